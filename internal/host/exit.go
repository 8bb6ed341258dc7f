package host

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/interop"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/leaks"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// exitLeaks adds, for gojpy compare, the handles that were there before the report ran the collectors.
type exitLeaks struct {
	leaks.Report
	Uncollected []leaks.Type `json:"uncollected"`
}

// observe starts what watches the process from the first runtime's start to its end.
func (h *Host) observe() {
	h.listenForDumps()
	if !record.Enabled() {
		return
	}
	cpy.TimeCalls()
	h.recorder.Store(record.Start(record.Source{
		Settings: interp.Settings, Stats: interp.Stats, Collections: jni.Collections, JavaPauses: jni.PausesAfter,
		CallLatency: cpy.CallLatency, ReleaseWait: interp.Engine.ReleaseWait,
		Python: pythonVersion, JavaOptions: h.javaOptions, Collector: h.collector, Look: h.look, LeaksNow: h.leaksNow,
		Java: func() string {
			if !h.border.Linked() {
				return ""
			}
			return h.java.version
		},
		Leaks: func() []byte {
			if cpy.HasGIL() {
				h.noteLeaks()
			}
			if report := h.lastLeaks.Load(); report != nil {
				text, _ := json.Marshal(report) // it holds only text and numbers
				return text
			}
			return nil
		},
	}))
}

func pythonVersion() string {
	python, _ := interp.Python()
	if python.FreeThreaded {
		return python.Version + "t"
	}
	return python.Version
}

func (h *Host) noteLeaks() {
	h.recorder.Load().Aside(func() {
		var before []leaks.Type
		if record.Enabled() {
			_ = interp.Hold(cpy.Caller, 0, func() { before = h.roots.HandleTypes() }) // Leaks fails likewise
		}
		// A comparison has many timed runs, and one that looks for growth. Only that is worth a long walk.
		brief := !interp.Settings().Leaks && os.Getenv(record.LookVariable) == ""
		if report, err := h.leaks(brief); err == nil {
			h.lastLeaks.Store(&exitLeaks{report, before})
		}
	})
}

// beforeStop takes the leak report, if anybody wants it, while there still is one to take.
func (h *Host) beforeStop() {
	if !h.finished.Load() && (interp.Settings().Leaks || record.Enabled() && os.Getenv(record.NoLeaksVariable) == "") {
		h.noteLeaks()
	}
}

// finish writes what is due at exit. It uses Python only if the caller holds the GIL.
func (h *Host) finish() {
	if h.finished.Swap(true) {
		return
	}
	h.recorder.Load().Finish()
	if !interp.Settings().Leaks {
		return
	}
	if cpy.HasGIL() {
		h.noteLeaks()
	}
	if report := h.lastLeaks.Load(); report != nil {
		fmt.Fprint(os.Stderr, report)
	}
}

// Exit runs Java's shutdown hooks as a Python main program ends. They may still call Python.
func (h *Host) Exit() {
	if h.exiting.Store(true); h.createdJava() {
		_ = h.border.InJava(func(env jni.Env) bool { return h.java.shutDown.Do(env) }) // the program may have destroyed it
	}
	_ = interp.Hold(cpy.Cleaner, 0, h.finish) // the gate is still open
}

// addLastHook is for a concurrent collector, whose threads have stopped by the time of Dying. A leak report or an
// exit handler that asked for a collection then would wait for ever.
func (h *Host) addLastHook(env jni.Env) bool {
	const lastSlot = 9 // of the JDK's own hooks, which run in turn. The program's are in slot 1
	hook, ok := h.border.CallStatic(env, interop.Static{Class: "org.jpy.Natives", Name: "lastHook", Signature: "()Ljava/lang/Runnable;"})
	if ok {
		add := interop.Static{Class: "java.lang.Shutdown", Name: "add", Signature: "(IZLjava/lang/Runnable;)V"}
		_, ok = h.border.CallStatic(env, add, lastSlot, jni.Bool(true), hook)
	}
	return ok
}

func (h *Host) lastHook() {
	if h.main == javaMain || !jni.Ending() && !h.exiting.Load() {
		interp.Exit(h.finish)
	}
}

// Dying is called after Java's shutdown hooks, while the JVM still works.
func (h *Host) Dying() {
	if h.main == javaMain || !jni.Ending() {
		if !h.halting() {
			interp.Exit(h.finish)
		}
		h.finish()
		interp.Engine.Quiet() // the JVM would wait 0.3 s for the worker, which is in native code
		return
	}
	// The process goes on. A thread that called Java from now on would stall, perhaps with the GIL.
	h.border.Trace(abi.TraceJVM, "destroying the JVM")
	if !interp.Running() || interp.Hold(cpy.Cleaner, 0, h.border.Unlink) != nil {
		h.border.Unlink()
	}
	interp.Engine.Halt()
	interp.Configure(interp.Settings())
	h.border.Abandon()
}

// halting reports whether Java is ending without its shutdown hooks, and so without Python's.
func (h *Host) halting() bool {
	var orderly jni.Value
	err := h.border.InJava(func(env jni.Env) (ok bool) {
		orderly, ok = h.java.isShutDown.Call(env)
		return ok
	})
	return err == nil && !orderly.Bool()
}
