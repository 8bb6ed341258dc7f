package cleanup

import (
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/settings"
	"github.com/gojpy/gojpy/internal/stats"
)

// Role says on whose account a thread waits for the GIL.
type Role int

// The roles in which this package takes the GIL.
const (
	Constructor Role = iota
	Cleaner
)

// Interpreter is what the strategies need of CPython.
type Interpreter interface {
	// Hold calls f with the GIL, and keeps the interpreter from stopping meanwhile.
	// It does nothing and returns false if the interpreter is stopping or down.
	Hold(role Role, f func()) bool
	// Release gives up one reference to each object. The caller holds the GIL.
	Release(refs []uintptr)
	// Await gives up the GIL around a wait for the worker. A cleaner, whose finalisers may make calls, skips both.
	Await(wait func())
	// Releasing reports whether the calling thread is inside Release.
	Releasing() bool
	// Worker runs the cleanup worker's loop on the calling goroutine.
	Worker(loop func())
}

// largestChunk bounds how many references go in one call to Release.
const largestChunk = 256

// Engine owns the release queue and applies the strategy in force.
type Engine struct {
	py      Interpreter
	signals *abi.Signals
	queue   queue
	memory  Memory
	run     atomic.Uint32
	policy  atomic.Pointer[policy]
	workers sync.WaitGroup

	signalling        sync.Mutex
	draining, drained atomic.Int64 // threads that are releasing, and references that they have released

	// What outlasts a governor.
	javaCost, pythonCost         cost
	paused, longestPause, slowed atomic.Int64
	warned                       atomic.Bool

	observer           atomic.Pointer[func(int, time.Duration)]
	peakBacklog, stale atomic.Int64
	releaseWait        stats.Histogram
}

// New returns an engine that does nothing until Begin.
func New(py Interpreter, memory Memory, signals *abi.Signals) *Engine {
	e := &Engine{py: py, memory: memory, signals: signals}
	e.queue.init()
	e.javaCost.perUnit, e.pythonCost.perUnit = javaNanosPerByte, pythonNanosPerObject
	e.adopt(settings.Settings{Strategy: strategy.Manual})
	return e
}

// Begin applies settings to a run of the interpreter. It may be called again for the same run.
func (e *Engine) Begin(run uint32, s settings.Settings) {
	e.run.Store(run)
	if p := e.adopt(s); p.occasions.Work {
		if p.occasions.Poll > 0 {
			p.governor.begin()
		}
		e.workers.Go(func() { e.py.Worker(func() { p.strategy.Work(p.lasts, &p.worker) }) })
	}
}

// Halt ends all automatic cleanup, and returns once the worker has ended.
// The caller must not hold the GIL.
func (e *Engine) Halt() {
	e.Quiet()
	e.workers.Wait()
}

// Quiet is Halt without the wait.
func (e *Engine) Quiet() {
	e.adopt(settings.Settings{Strategy: strategy.Manual, Batch: e.policy.Load().Batch})
}

// End marks the run as over. Its references are stale from now on, and never released.
func (e *Engine) End() {
	e.run.Store(0)
	e.DrainAll()
}

// Noticed queues references whose handles are dead, and keeps refs. It never blocks.
func (e *Engine) Noticed(run uint32, refs []uintptr) {
	if run != e.run.Load() {
		e.stale.Add(int64(len(refs)))
		return
	}
	backlog := e.signals.Backlog.Add(int64(len(refs)))
	e.queue.push(&batch{run: run, refs: refs, noticed: time.Now()})
	stats.Raise(&e.peakBacklog, backlog)
	select {
	case e.policy.Load().wake <- struct{}{}:
	default:
	}
}

// Cleanup releases one batch, whatever the strategy, and returns its size.
func (e *Engine) Cleanup() int {
	p := e.policy.Load()
	return p.worker.Release(p.Batch)
}

// DrainAll releases the whole backlog. The caller holds the GIL.
func (e *Engine) DrainAll() int { return e.policy.Load().caller.Release(math.MaxInt) }

// Draining reports whether a thread is releasing references that it took from the queue.
func (e *Engine) Draining() bool { return e.draining.Load() > 0 }

// Busy reports whether any reference is on its way to being released.
func (e *Engine) Busy() bool { return e.signals.Backlog.Load() > 0 || e.Draining() }

// drain releases at most `most` references, and stops once it has released `least` and
// spent the budget. The caller holds the GIL. No lock is held, so destructors may do anything.
func (e *Engine) drain(most, least int, budget time.Duration) (released int) {
	began := time.Now()
	e.draining.Add(1)
	defer e.draining.Add(-1)
	// Chunks start small, because one destructor may use up the whole budget.
	for chunk := 1; released < most; chunk = min(2*chunk, largestChunk) {
		refs, from := e.queue.take(min(chunk, most-released))
		if len(refs) == 0 {
			break
		}
		count := int64(len(refs))
		e.signals.Backlog.Add(-count)
		if from.run != e.run.Load() {
			e.stale.Add(count)
			continue
		}
		e.py.Release(refs)
		released += len(refs)
		e.drained.Add(count)
		now := time.Now()
		e.releaseWait.Add(now.Sub(from.noticed), count)
		if released >= least && now.Sub(began) >= budget {
			break
		}
	}
	if observer := e.observer.Load(); observer != nil && released > 0 {
		(*observer)(released, time.Since(began))
	}
	return released
}

// Observe has each thread that has released queued references call observer, with the GIL.
func (e *Engine) Observe(observer func(released int, took time.Duration)) {
	e.observer.Store(&observer)
}

// Count adds the engine's counters to s.
func (e *Engine) Count(s *stats.Snapshot) {
	s.Stale += e.stale.Load()
	s.Backlog += e.signals.Backlog.Load()
	s.PeakBacklog += e.peakBacklog.Load()
	s.ForcedPause += time.Duration(e.paused.Load())
	s.Slowed += time.Duration(e.slowed.Load())
	s.LongestForcedPause += time.Duration(e.longestPause.Load())
}

// ReleaseWait returns how long references lay in the queue.
func (e *Engine) ReleaseWait() []stats.Bucket { return e.releaseWait.Buckets() }
