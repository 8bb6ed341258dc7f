package core

// #include "core.h"
import "C"

import (
	"encoding/json"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

var (
	recorder atomic.Pointer[record.Recorder]
	// lastLeaks is the report taken just before Python stopped or the process began to end.
	lastLeaks atomic.Pointer[exitLeaks]
)

// exitLeaks adds, for gojpy compare, the handles that were there before the report ran the collectors.
type exitLeaks struct {
	LeakReport
	Uncollected []LeakType `json:"uncollected"`
}

// observe starts what watches the process from the first runtime's start to its end.
var observe = sync.OnceFunc(func() {
	listenForDumps()
	if !record.Enabled() {
		return
	}
	cpy.TimeCalls()
	recorder.Store(record.Start(record.Source{
		Settings: interp.Settings, Stats: interp.Stats, Collections: guest{}.JavaCollections,
		CallLatency: cpy.CallLatency, ReleaseWait: interp.Engine.ReleaseWait,
		Python: pythonVersion,
		Java: func() string {
			if !linked.Load() {
				return ""
			}
			return java.version
		},
		Leaks: func() []byte {
			if cpy.HasGIL() {
				noteLeaks()
			}
			if report := lastLeaks.Load(); report != nil {
				text, _ := json.Marshal(report) // it holds only text and numbers
				return text
			}
			return nil
		},
	}))
})

func pythonVersion() string {
	python, _ := interp.Python()
	if python.FreeThreaded {
		return python.Version + "t"
	}
	return python.Version
}

func noteLeaks() {
	recorder.Load().Aside(func() {
		var before LeakReport
		if record.Enabled() {
			_ = interp.Hold(cpy.Caller, 0, func() { before, _ = census() }) // Leaks fails likewise
		}
		if report, err := Leaks(); err == nil {
			lastLeaks.Store(&exitLeaks{report, before.Types})
		}
	})
}

// beforeStop takes the leak report, if anybody wants it, while there still is one to take.
func beforeStop() {
	if !finished.Load() && (interp.Settings().Leaks || record.Enabled() && os.Getenv(record.NoLeaksVariable) == "") {
		noteLeaks()
	}
}

var finished atomic.Bool

// finish writes what is due at exit. It uses Python only if the caller holds the GIL.
func finish() {
	if finished.Swap(true) {
		return
	}
	recorder.Load().Finish()
	if !interp.Settings().Leaks {
		return
	}
	if cpy.HasGIL() {
		noteLeaks()
	}
	if report := lastLeaks.Load(); report != nil {
		fmt.Fprint(os.Stderr, report)
	}
}

// Exit runs Java's shutdown hooks as a Python main program ends. They may still call Python.
func (guest) Exit() {
	host.Lock()
	created := host.created
	host.Unlock()
	if created {
		_ = inJava(func(env jni.Env) bool { return java.shutDown.do(env) }) // the program may have destroyed it
	}
	_ = interp.Hold(cpy.Cleaner, 0, finish) // the gate is still open
}

// coreDying is called after Java's shutdown hooks, while the JVM still works.
//
//export coreDying
func coreDying() {
	if javaIsMain || !jni.Ending() {
		if !halting() {
			interp.Exit(finish)
		}
		finish()
		interp.Engine.Quiet() // the JVM would wait 0.3 s for the worker, which is in native code
		return
	}
	// The process goes on. A thread that called Java from now on would stall, perhaps with the GIL.
	trace(traceJVM, "destroying the JVM")
	unlink := func() {
		linked.Store(false)
		atomic.StoreInt32((*int32)(&C.core.dead), 1)
	}
	if !interp.Running() || interp.Hold(cpy.Cleaner, 0, unlink) != nil {
		unlink()
	}
	interp.Engine.Halt()
	interp.Configure(interp.Settings())
	for deadline := time.Now().Add(time.Second); openScopes.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	javaGone.Store(true)
}

var (
	// openScopes counts the operations from Python that would go on to use Java.
	openScopes atomic.Int64
	// javaGone is set when the JVM waits for them no longer.
	javaGone atomic.Bool
)

// outside runs code of the user's, without the GIL unless the settings or the thread want it kept.
// Like the JVM's own daemons, a thread that is still in there when the JVM ends never returns.
func outside(f func()) {
	cpy.Outside(bool(C.core_keeps_gil()), f)
	if javaGone.Load() {
		cpy.WithoutGIL(func() { C.cpy_park() })
	}
}

// halting reports whether Java is ending without its shutdown hooks, and so without Python's.
func halting() bool {
	var orderly jni.Value
	err := inJava(func(env jni.Env) (ok bool) {
		orderly, ok = java.isShutDown.call(env)
		return ok
	})
	return err == nil && !orderly.Bool()
}
