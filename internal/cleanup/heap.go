package cleanup

import (
	"sync"
	"sync/atomic"
	"time"
)

// heapSteps is the share of the Java heap's limit that calls for a Python collection.
const heapSteps = 16

// heapWatch keeps wrappers in Python's cyclic garbage from filling Java's heap. That needs Python's collector
// and so the GIL, wherever it runs. So callers see to it themselves.
type heapWatch struct {
	// It is only ever tried. Its holder may lose the GIL, so waiting for it could deadlock.
	sync.Mutex
	used        gauge
	wrappers    int64 // at the last look
	collections int64
	relieved    bool // the last collection freed wrappers
	restUntil   time.Time

	floor    atomic.Int64 // the bytes in use soon after Java's last collection
	suspects atomic.Bool  // the worker is to look for loops
	marked   atomic.Bool  // its last look found some
}

func (h *heapWatch) try(f func()) {
	if h.TryLock() {
		defer h.Unlock()
		f()
	}
}

func (g *governor) watchHeap(v *view) {
	h, due := &g.heap, false
	h.try(func() {
		// Growth without new wrappers is Java's own.
		before := h.wrappers
		h.wrappers = g.memory.Wrappers()
		due = h.wrappers > before && g.heapGrown()
	})
	if !due {
		return
	}
	// The GIL comes first: while the worker waits for it, producers must be able to collect.
	v.hold(func() {
		h.try(func() {
			if g.heapGrown() {
				g.relieveHeap()
			}
		})
	})
	if v != &g.policy.worker && h.suspects.Load() {
		if done := g.alarm(); h.marked.Load() || g.heapNearlyFull() {
			g.await(done, g.policy.Pause)
		}
	}
}

func (g *governor) heapGrown() bool {
	h, java := &g.heap, g.memory.Java()
	collections := java.Collections()
	used, limit := java.Heap()
	if h.used.step == 0 {
		h.used = gauge{used, min(leastStep, limit/heapSteps)}
	}
	if collections != h.collections {
		h.collections = collections
		h.floor.Store(used)
	}
	// While collections help, more pauses are better than an OutOfMemoryError.
	urgent := used > limit/4*3 && h.relieved
	return limit > 0 && h.used.grown(used) && (urgent || !time.Now().Before(h.restUntil))
}

// heapNearlyFull reports whether Java's collector can hardly make room.
func (g *governor) heapNearlyFull() bool {
	used, limit := g.memory.Java().Heap()
	return min(used, g.heap.floor.Load()) > limit/4*3
}

func (g *governor) relieveHeap() {
	h, before := &g.heap, g.memory.Wrappers()
	fits := g.pythonFits()
	collects := fits || g.heapNearlyFull()
	if collects {
		took, rest := g.collectPython(), time.Duration(fullRest)
		if h.relieved = g.memory.Wrappers() < before; !fits && !h.relieved {
			rest = youngRest
		}
		h.restUntil = time.Now().Add(rest * took)
	}
	used, limit := g.memory.Java().Heap()
	h.wrappers = g.memory.Wrappers()
	h.suspects.Store(h.wrappers >= before && g.policy.AutoCycles && g.memory.Handles() > 0)
	h.used.reset(used, min(leastStep, limit/heapSteps), limit/4, !collects || h.relieved || h.marked.Load())
}
