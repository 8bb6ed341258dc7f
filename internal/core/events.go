package core

import (
	"time"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// longWait is two of Python's switch intervals. One is the usual wait behind a busy thread.
const longWait = 10 * time.Millisecond

var (
	cleanupEvent = later{class: "org.jpy.Events", name: "cleanedUp", signature: "(JJ)V"}
	waitEvent    = later{class: "org.jpy.Events", name: "waited", signature: "(" + stringType + "J)V"}
)

var purposes = map[cpy.Role]string{
	cpy.Caller: "to call Python", cpy.Returner: "to return to Python", cpy.Closer: "to close a handle",
	cpy.Constructor: "to clean up in a handle's constructor", cpy.Cleaner: "to clean up",
}

// recordEvents sends cleanups and long waits to Flight Recorder from now on.
func recordEvents() {
	interp.Engine.Observe(func(released int, took time.Duration) {
		commit(func(env jni.Env) { cleanupEvent.call(env, jni.Value(released), jni.Value(took)) })
	})
	cpy.ReportWaits(longWait, func(role cpy.Role, waited time.Duration) {
		commit(func(env jni.Env) {
			if purpose := env.NewString(purposes[role]); purpose != 0 {
				waitEvent.call(env, jni.Value(purpose), jni.Value(waited))
			}
		})
	})
}

// commit keeps an exception that is on its way to Python, and drops the event if it cannot be made.
func commit(event func(jni.Env)) {
	_ = inJava(func(env jni.Env) bool {
		pending := env.TakeException()
		event(env)
		if env.TakeException(); pending != 0 {
			env.Throw(pending)
		}
		return true
	})
}
