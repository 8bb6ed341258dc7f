package core

import (
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gojpy/gojpy/internal/cycles"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// Cycles says what a cycle pass freed.
type Cycles struct {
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

// There is one pass at a time.
var (
	turn      = make(chan struct{}, 1)
	turnOwner atomic.Uint64
)

// patience bounds the wait for another thread's pass, whose finalisers may be waiting for this thread.
const patience = 30 * time.Second

// exclusively runs a pass. The caller holds the GIL.
func exclusively(wait time.Duration, pass func(scope) error) (err error) {
	if !cpy.CanStopOthers() {
		return errNoStop
	}
	select {
	case turn <- struct{}{}:
	default:
		got := false
		if wait > 0 && turnOwner.Load() != cpy.Ident() {
			cpy.WithoutGIL(func() {
				select {
				case turn <- struct{}{}:
					got = true
				case <-time.After(wait):
				}
			})
		}
		if !got {
			return errRunning
		}
	}
	turnOwner.Store(cpy.Ident())
	defer func() {
		turnOwner.Store(0)
		<-turn
	}()
	if !linked.Load() {
		return nil // without a JVM there are no loops through it
	}
	failure := inJava(func(env jni.Env) bool {
		err = pass(scope{env, current.Load()})
		return true
	})
	return errors.Join(failure, err)
}

// CollectCycles frees the loops that cross the heaps.
func CollectCycles() (freed Cycles, err error) {
	err = interp.Hold(cpy.Caller, 0, func() { freed = collectCycles(patience) })
	return freed, err
}

// CollectCycles is the automatic pass.
func (guest) CollectCycles() int { return collectCycles(0).Handles }

func collectCycles(wait time.Duration) (freed Cycles) {
	if err := exclusively(wait, func(s scope) error {
		// Finalisers may revive anything, so the heaps are judged again after them.
		finalised, err := s.sweep(&freed, false)
		if err == nil && finalised {
			_, err = s.sweep(&freed, true)
		}
		if freed.Handles > 0 {
			collectPython()
		}
		cyclePasses.Add(1)
		cycleHandles.Add(int64(freed.Handles))
		forcedJava.Add(int64(freed.JavaCollections))
		return err
	}); err != nil {
		freed.Reason = err.Error()
	}
	return freed
}

func collectPython() {
	if !interp.Support().Call("collect").Discard() {
		cpy.ReportError()
	}
}

// examine calls use with a walked graph, while Python is stopped.
func (s scope) examine(use func(*round) error) (err error) {
	// Garbage, and counts that a free-threaded build has yet to merge, would look like roots.
	guest{}.Notice()
	interp.Engine.DrainAll()
	collectPython()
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
		_, failure := r.ask(&passEnd)
		err = errors.Join(err, failure)
	})
	return err
}

// sweep frees the dead part or, if that has finalisers to run, runs them instead. The last sweep
// takes objects with finalisers for roots, so that a stream of new ones cannot hold up the rest.
func (s scope) sweep(freed *Cycles, last bool) (finalised bool, err error) {
	var (
		callbacks [][2]cpy.Ptr // each with its weak reference
		pending   []cpy.Ptr
		closed    []uintptr
	)
	err = s.examine(func(r *round) error {
		defer func() { freed.JavaCollections += r.collections }()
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
		pointers, err := r.ask(&passClose)
		if err != nil {
			return err
		}
		closed = slices.DeleteFunc(r.pointers(pointers.Ref()), func(p uintptr) bool { return p == 0 })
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
