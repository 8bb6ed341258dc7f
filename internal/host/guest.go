package host

import (
	"runtime"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/host/assets"
	"github.com/gojpy/gojpy/internal/host/cyclepass"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/internal/stats"
)

// Begin makes the built-in module and imports jpy.
func (h *Host) Begin(number uint32) bool {
	h.spread(interp.Settings())
	if !h.border.Begin(number, h.natives()) {
		return false
	}
	if h.main == pythonGuest {
		return true // the jpy package is importing us, not we it
	}
	dir, err := assets.PythonDir()
	if err != nil {
		return cpy.Raise(cpy.RuntimeError, "%v", err) != 0
	}
	sys := cpy.AddModule("sys")
	defer sys.Release()
	path := sys.Attr("path")
	defer path.Release()
	return path.Call("insert", cpy.Int(0), cpy.Str(dir)).Discard() && cpy.Import("jpy").Discard()
}

// End frees what the run held outside Python.
func (h *Host) End() { h.border.End() }

// Worker runs the loop on a Java daemon, whose thread ends with it.
func (h *Host) Worker(loop func()) {
	runtime.LockOSThread()
	if h.border.Linked() && jni.Attach(abi.WorkerName, true) != 0 {
		_ = h.border.InJava(func(env jni.Env) bool { return h.java.nameWorker.Do(env) }) // it works without a name
	}
	platform.NameThread(abi.WorkerName)
	loop()
}

// Queue hands a reference to the strategy.
func (*Host) Queue(run uint32, pointer uintptr) { interp.Engine.Noticed(run, []uintptr{pointer}) }

// Notice queues the handles that Java's collector has found dead.
func (h *Host) Notice() {
	_ = h.border.InJava(func(env jni.Env) bool { return h.java.scan.Do(env) }) // what a full heap hides is found later
}

// FreeCycles is the pass that a program asks for.
func (h *Host) FreeCycles() (freed cyclepass.Freed, err error) {
	err = interp.Hold(cpy.Caller, 0, func() { freed = h.cycles.Collect(cyclepass.Patience) })
	return freed, err
}

// Count adds Java's counters to s.
func (h *Host) Count(s *stats.Snapshot) {
	for i := range h.stripes {
		// The ends come first, so that no more handles seem to have ended than were made.
		s.CycleHandles += h.stripes[i].InLoops.Load()
		s.Closed += h.stripes[i].Closed.Load()
		s.Noticed += h.stripes[i].Noticed.Load()
		s.Made += h.stripes[i].Made.Load()
	}
	s.ForcedJava, s.ForcedFull = h.heap.forced.Load(), h.heap.forcedFull.Load()
	h.cycles.Count(s)
}
