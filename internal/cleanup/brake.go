package cleanup

import (
	"sync"
	"sync/atomic"
	"time"
)

// limitPatience is how long a call waits for the worker when the memory limit is at stake.
const limitPatience = time.Second

// marks tells callers, who look at memory far more often than the worker, when to wake it and when to wait for it.
// The sizes are values of Memory.Resident.
type marks struct {
	alarm, slow, ceiling int64
	quota                int64     // the number of handles that counts as alarm does
	restUntil            time.Time // before which only slow and ceiling count
	brief                bool      // the worker will not be long, so whoever wakes it may as well wait
	raised               atomic.Bool
}

// brake makes callers wait for the worker, without the GIL.
type brake struct {
	mutex    sync.Mutex
	done     chan struct{} // closed when the worker has had its look
	patience atomic.Int64  // how long each call waits for that; zero while the brake is off
}

// look is a caller's part of the watch on resident memory. It holds the GIL.
func (g *governor) look() {
	m := g.marks.Load()
	if m == nil {
		return
	}
	switch size := g.memory.Resident(); {
	case size >= m.ceiling:
		g.apply(limitPatience)
	case size >= m.slow:
		g.apply(g.policy.Pause)
	case (size >= m.alarm || g.memory.Handles() >= m.quota) && !time.Now().Before(m.restUntil) && !m.raised.Swap(true):
		if done := g.alarm(); m.brief {
			g.await(done, g.policy.Pause)
		}
	}
}

// alarm wakes the worker, and returns what tells that it has had its look.
func (g *governor) alarm() <-chan struct{} {
	g.brake.mutex.Lock()
	defer g.brake.mutex.Unlock()
	if g.brake.done == nil {
		g.brake.done = make(chan struct{})
		select {
		case g.alarms <- struct{}{}:
		default:
		}
	}
	return g.brake.done
}

// apply makes every call wait until the worker has had its look.
func (g *governor) apply(patience time.Duration) {
	g.brake.patience.Store(int64(patience))
	g.engine.signal()
	g.alarm()
}

// lift lets the callers go on.
func (g *governor) lift() {
	if g.brake.patience.Swap(0) != 0 {
		g.engine.signal()
	}
	g.brake.mutex.Lock()
	defer g.brake.mutex.Unlock()
	if g.brake.done != nil {
		close(g.brake.done)
		g.brake.done = nil
	}
}

// obey is called, with the GIL, by each thread that leaves a call while the brake is on.
func (g *governor) obey() {
	if patience := g.brake.patience.Load(); patience > 0 {
		g.await(g.alarm(), time.Duration(patience))
	}
}

func (g *governor) await(done <-chan struct{}, patience time.Duration) {
	began := time.Now()
	g.engine.py.Await(func() {
		select {
		case <-done:
		case <-g.policy.lasts.Done():
		case <-time.After(patience):
		}
	})
	g.engine.slowed.Add(int64(time.Since(began)))
}
