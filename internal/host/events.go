package host

import (
	"time"

	"github.com/gojpy/gojpy/internal/interop"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// longWait is two of Python's switch intervals. One is the usual wait behind a busy thread.
const longWait = 10 * time.Millisecond

var (
	cleanupEvent = interop.Static{Class: "org.jpy.Events", Name: "cleanedUp", Signature: "(JJ)V"}
	waitEvent    = interop.Static{Class: "org.jpy.Events", Name: "waited", Signature: "(" + jni.StringType + "J)V"}
)

var purposes = map[cpy.Role]string{
	cpy.Caller: "to call Python", cpy.Returner: "to return to Python", cpy.Closer: "to close a handle",
	cpy.Constructor: "to clean up in a handle's constructor", cpy.Cleaner: "to clean up",
}

// recordEvents sends cleanups and long waits to Flight Recorder from now on.
func (h *Host) recordEvents() {
	interp.Engine.Observe(func(released int, took time.Duration) {
		h.commit(func(env jni.Env) { h.border.CallStatic(env, cleanupEvent, jni.Value(released), jni.Value(took)) })
	})
	cpy.ReportWaits(longWait, func(role cpy.Role, waited time.Duration) {
		h.commit(func(env jni.Env) {
			if purpose := env.NewString(purposes[role]); purpose != 0 {
				h.border.CallStatic(env, waitEvent, jni.Value(purpose), jni.Value(waited))
			}
		})
	})
}

// commit keeps an exception that is on its way to Python, and drops the event if it cannot be made.
func (h *Host) commit(event func(jni.Env)) {
	_ = h.border.InJava(func(env jni.Env) bool {
		pending := env.TakeException()
		event(env)
		if env.TakeException(); pending != 0 {
			env.Throw(pending)
		}
		return true
	})
}
