package interp

import (
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gojpy/gojpy/internal/cleanup"
	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/stats"
)

var (
	// Engine holds the release queue, which Java's and Go's handles share.
	Engine = cleanup.New(cpython{}, memory{}, cpy.Signals())
	// Cells tracks Go's handles.
	Cells cleanup.Cells

	forcedGo, forcedPython atomic.Int64
	cleaners               sync.Map // the threads that hold the GIL in that role
)

func init() { cpy.Tend = Engine.Leaving }

// Hold calls f with the GIL, from any goroutine, unless the gate refuses. Run 0 is any run.
func Hold(role cpy.Role, run uint32, f func()) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	entry, err := cpy.Enter(role, run)
	if err != nil {
		return err
	}
	defer entry.Leave()
	f()
	return nil
}

// Assist is Hold for brief work that a call in flight may be waiting for, such as its interruption. It goes round the
// queue, and passes a closing gate, since the stop waits for that call in turn. Only the end of the run refuses it.
func Assist(f func()) (err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cpy.AsNested(func() { err = Hold(cpy.Cleaner, 0, f) })
	return err
}

// Release gives up the reference of a closed handle: at once, or through the queue if the gate
// refuses, since a stop that times out opens it again.
func Release(ref uintptr, run uint32) {
	if !cpy.Close(cpy.Ptr(ref), run) {
		Engine.Noticed(run, []uintptr{ref})
	}
}

// Stats returns all counters. It never waits for the GIL.
func Stats() (s stats.Snapshot) {
	// The last stage of a handle's life is read first, so that one which moves on meanwhile is not counted twice.
	cpy.Count(&s)
	Engine.Count(&s)
	countHandles(&s)
	s.ForcedGo, s.ForcedPython = forcedGo.Load(), forcedPython.Load()
	return s
}

func countHandles(s *stats.Snapshot) {
	s.Made, s.Closed, s.Noticed = Cells.Counts()
	theGuest().Count(s)
	s.Live = s.Made - s.Closed - s.Noticed
}

// cpython is the cleanup.Interpreter.
type cpython struct{}

func (cpython) Hold(role cleanup.Role, f func()) bool {
	if role == cleanup.Constructor {
		return Hold(cpy.Constructor, 0, func() {
			if !cpy.Interrupted() { // the exception is not meant for a destructor
				f()
			}
		}) == nil
	}
	return Hold(cpy.Cleaner, 0, func() {
		if _, nested := cleaners.LoadOrStore(cpy.Ident(), true); !nested {
			defer cleaners.Delete(cpy.Ident())
		}
		f()
	}) == nil
}

func (cpython) Release(refs []uintptr) { cpy.Release(refs) }
func (cpython) Releasing() bool        { return cpy.Releasing() }

func (cpython) Await(wait func()) {
	if _, cleaning := cleaners.Load(cpy.Ident()); !cleaning {
		cpy.WithoutGIL(wait)
	}
}

func (cpython) Worker(loop func()) { theGuest().Worker(loop) }

// memory is the cleanup.Memory.
type memory struct{}

func (memory) Resident() int64    { return platform.Resident() }
func (memory) Lingers() bool      { return cpy.FreeThreaded() }
func (memory) Trim()              { platform.TrimHeap() }
func (memory) Limit() int64       { return platform.MachineMemory() }
func (memory) Java() cleanup.Java { return theGuest().Java() }

func (memory) Handles() int64 {
	var s stats.Snapshot
	countHandles(&s)
	return s.Live
}

func (memory) Wrappers() int64 {
	var s stats.Snapshot
	cpy.Count(&s)
	return s.Wrappers
}

func (memory) CollectPython() {
	forcedPython.Add(1)
	cpy.Collect()
}

func (memory) PythonObjects() int64 {
	blocks := Support().Call("heap_blocks")
	if blocks == 0 {
		cpy.ClearError()
		return 0
	}
	defer blocks.Release()
	return blocks.Classify().Bits
}

func (memory) CollectGo() time.Duration {
	if made, closed, noticed := Cells.Counts(); made <= closed+noticed {
		return 0
	}
	var before, after debug.GCStats
	forcedGo.Add(1)
	debug.ReadGCStats(&before)
	runtime.GC()
	platform.AwaitCleanups(cleanupPatience)
	debug.ReadGCStats(&after)
	return after.PauseTotal - before.PauseTotal
}

// CollectPython runs Python's collector, even if the program has switched it off. The caller holds the GIL.
func CollectPython() {
	if !Support().Call("collect").Discard() {
		cpy.ReportError()
	}
}

// How long Go's cleanups may stand still before the worker, or a leak report, goes on without them.
// The program's own come in between, and may want the GIL or never end.
const cleanupPatience, reportPatience = 50 * time.Millisecond, 5 * time.Second

// CollectGo runs Go's collector, and waits until the handles that it found dead are queued.
// A caller that holds the GIL loses it if that takes long.
func CollectGo() {
	runtime.GC()
	wait := func() { platform.AwaitCleanups(reportPatience) }
	if !cpy.HasGIL() {
		wait()
	} else if !platform.AwaitCleanups(cleanupPatience) {
		cpy.WithoutGIL(wait)
	}
}

// Drain releases the backlog, and gives other threads a second to release what they have taken of it.
// The caller holds the GIL.
func Drain() {
	Engine.DrainAll()
	for deadline := time.Now().Add(time.Second); Engine.Draining() && !cpy.Releasing() && time.Now().Before(deadline); {
		cpy.WithoutGIL(func() { time.Sleep(time.Millisecond) })
	}
}
