// Package cyclepass frees loops that cross the heaps. It copies Python's edges into Java's heap and lets Java's
// collector judge: at once in an eager pass, or whenever it next runs, by lasting mirrors that are made in slices.
package cyclepass

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gojpy/gojpy/internal/cycles"
	"github.com/gojpy/gojpy/internal/interop"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/leaks"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/internal/stats"
)

// Freed says what a cycle pass freed.
type Freed struct {
	// Handles counts the Java handles that it closed.
	Handles int
	// Wrappers counts the Python wrappers of Java objects in the dead loops.
	Wrappers int
	// JavaCollections counts the Java collections that it forced.
	JavaCollections int
	// Reason says why the pass could not be run safely. It is empty if it ran.
	Reason string
}

var (
	errNoStop  = errors.New("this free-threaded Python cannot stop its threads for a pass (use 3.14t or later)")
	errRunning = errors.New("another pass is running")
)

// Java is what a Collector needs to know and say of Java's collector.
type Java interface {
	// Notice queues the handles that it has found dead.
	Notice()
	// Concurrent reports whether it lets the program run even when it is forced.
	Concurrent() bool
	// Forced counts complete collections.
	Forced(collections int)
}

// Collector runs one pass at a time. The callers of its methods hold the GIL.
type Collector struct {
	border *interop.Border
	java   Java

	turn          chan struct{}
	turnOwner     atomic.Uint64
	guardianWorks bool // a trial without candidates has kept its box

	touring    sync.Mutex
	watchedRun uint32 // whose listings of the heap undo the mirrors
	restUntil  atomic.Pointer[time.Time]

	passes, handles atomic.Int64
}

// New returns the Collector of a border.
func New(border *interop.Border, java Java) *Collector {
	return &Collector{border: border, java: java, turn: make(chan struct{}, 1)}
}

// Count adds its counters to s. It needs no GIL.
func (c *Collector) Count(s *stats.Snapshot) {
	s.CyclePasses, s.CycleHandles = c.passes.Load(), s.CycleHandles+c.handles.Load()
}

// Patience bounds the wait for another thread's pass, whose finalisers may be waiting for this thread.
const Patience = 30 * time.Second

// scope is the owner of the turn, with a local frame open.
type scope struct {
	jni.Env
	*Collector
}

func (c *Collector) exclusively(wait time.Duration, pass func(scope) error) (err error) {
	if !cpy.CanStopOthers() {
		return errNoStop
	}
	select {
	case c.turn <- struct{}{}:
	default:
		got := false
		if wait > 0 && c.turnOwner.Load() != cpy.Ident() {
			cpy.WithoutGIL(func() {
				select {
				case c.turn <- struct{}{}:
					got = true
				case <-time.After(wait):
				}
			})
		}
		if !got {
			return errRunning
		}
	}
	c.turnOwner.Store(cpy.Ident())
	defer func() {
		c.turnOwner.Store(0)
		<-c.turn
	}()
	if !c.border.Linked() {
		return nil // without a JVM there are no loops through it
	}
	failure := c.border.InJava(func(env jni.Env) bool {
		err = pass(scope{env, c})
		return true
	})
	return errors.Join(failure, err)
}

// Loops describes the dead loops, and frees nothing.
func (c *Collector) Loops() (loops []leaks.Loop, err error) {
	loops = []leaks.Loop{}
	err = c.exclusively(Patience, func(s scope) error {
		return s.examine(func(r *round) (err error) {
			if m := r.graph.Mirror(); len(m.Handles) > 0 {
				if err = r.judge(m); err == nil {
					loops = leaks.Verdict{Heap: r, Graph: r.graph, DeadHandles: r.deadHandles, Dead: r.dead}.Loops()
				}
			}
			return err
		})
	})
	return loops, err
}

// Collect frees the dead loops. It waits that long for another thread's pass.
func (c *Collector) Collect(wait time.Duration) (freed Freed) {
	if err := c.exclusively(wait, func(s scope) error {
		// Finalisers may revive anything, so the heaps are judged again after them.
		finalised, err := s.sweep(&freed, false)
		if err == nil && finalised {
			_, err = s.sweep(&freed, true)
		}
		if freed.Handles > 0 {
			interp.CollectPython()
		}
		c.passes.Add(1)
		c.handles.Add(int64(freed.Handles))
		c.java.Forced(freed.JavaCollections)
		return err
	}); err != nil {
		freed.Reason = err.Error()
	}
	return freed
}

// examine calls use with a walked graph, while Python is stopped.
func (s scope) examine(use func(*round) error) (err error) {
	if err := s.undoMirrors(); err != nil {
		return err
	}
	// Garbage, counts that a free-threaded build has yet to merge, and references on their way through
	// the queue would all look like roots. A busy program may never be without the last.
	s.java.Notice()
	for try := 0; try == 0 || try < 3 && interp.Engine.Busy(); try++ {
		interp.Drain()
		interp.CollectPython()
		s.java.Notice()
	}
	list := interp.Support().Call("module_roots")
	defer list.Release()
	roots, tuple := list.Items()
	defer tuple.Release()
	cpy.ClearError() // without them the walk is longer, but as right
	cpy.StopOthers(func() {
		r := &round{scope: s}
		if err = r.walk(roots); err == nil {
			err = use(r)
		}
		_, failure := r.ask(passEnd)
		err = errors.Join(err, failure)
	})
	return err
}

// sweep frees the dead part or, if that has finalisers to run, runs them instead. The last sweep
// takes objects with finalisers for roots, so that a stream of new ones cannot hold up the rest.
func (s scope) sweep(freed *Freed, last bool) (finalised bool, err error) {
	var (
		callbacks [][2]cpy.Ptr // each with its weak reference
		pending   []cpy.Ptr
		closed    []uintptr
	)
	err = s.examine(func(r *round) error {
		defer func() { freed.JavaCollections += r.forced }()
		m := r.graph.Mirror()
		if last {
			if roots := r.awaitingFinalisers(m.Nodes); len(roots) > 0 {
				r.graph.Root(roots)
				m = r.graph.Mirror()
			}
		}
		if len(m.Handles) == 0 {
			return nil
		}
		if err := r.judge(m); err != nil {
			return err
		}
		callbacks = r.clearWeakrefs()
		dead := slices.DeleteFunc(m.Nodes, func(n cycles.Node) bool { return !r.dead[n] })
		for _, n := range r.awaitingFinalisers(dead) {
			pending = append(pending, r.object(n).Retain())
		}
		if len(pending) > 0 {
			return nil
		}
		pointers, err := r.ask(passClose)
		if err != nil {
			return err
		}
		closed = slices.DeleteFunc(jni.TakeArray[uintptr](r.Env, 'J', pointers.Ref()), func(p uintptr) bool { return p == 0 })
		freed.Handles += len(closed)
		freed.Wrappers += len(slices.DeleteFunc(dead, func(n cycles.Node) bool { return !r.graph.IsWrapper(n) }))
		return nil
	})
	for _, pair := range callbacks {
		if !pair[0].CallWith(pair[1:], 0).Discard() {
			cpy.ReportError()
		}
		cpy.ReleaseAll(pair[:])
	}
	for _, p := range pending {
		p.Finalise()
	}
	cpy.ReleaseAll(pending)
	cpy.Release(closed)
	return len(pending) > 0, err
}

func (r *round) awaitingFinalisers(nodes []cycles.Node) (found []cycles.Node) {
	for _, n := range nodes {
		if r.object(n).AwaitsFinaliser() {
			found = append(found, n)
		}
	}
	return found
}

// clearWeakrefs cuts off the dead part. It returns new references to the callbacks that are due.
func (r *round) clearWeakrefs() (callbacks [][2]cpy.Ptr) {
	for n, dead := range r.dead {
		for more := dead; more; {
			ref, callback := r.object(cycles.Node(n)).ClearWeakref()
			if more = ref != 0; callback != 0 {
				callbacks = append(callbacks, [2]cpy.Ptr{callback, ref})
			}
		}
	}
	// As in CPython, a weak reference that dies with its object has no callback.
	callbacks = slices.DeleteFunc(callbacks, func(pair [2]cpy.Ptr) bool {
		n := r.graph.Find(uintptr(pair[1]))
		return n != cycles.NoNode && r.dead[n]
	})
	for _, pair := range callbacks {
		pair[0].Retain()
		pair[1].Retain()
	}
	return callbacks
}
