// Package turnstile keeps a burst of goroutines waiting in Go, where each would otherwise occupy an OS thread in C.
//
// A fixed limit would deadlock once all who are inside wait for one who is outside. So the limit rises quickly while
// those inside are blocked, and slowly while they compute but none comes out.
package turnstile

import (
	"container/list"
	"context"
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

// Turnstile counts the calls that are inside. Its functions are set before the first use.
type Turnstile struct {
	// Nested reports whether the caller is inside already, and so must not wait.
	Nested func() bool
	// Busy reports whether the calls inside use all that more of them would compete for.
	Busy func() bool
	// AwaitUse, unless it is nil, returns once one more call could get anything done.
	AwaitUse func()

	inside, extra, waiting atomic.Int64

	mutex   sync.Mutex
	queue   list.List     // of channels, each closed to admit its goroutine
	vacancy chan struct{} // wakes the usher; nil while there is none
}

const (
	tick = time.Millisecond
	// How long nobody may come out of a busy inside before the limit rises. It doubles each time.
	leastPatience, mostPatience = 250 * time.Millisecond, time.Second
)

var usual = int64(max(32, 2*runtime.NumCPU()))

func (t *Turnstile) limit() int64 { return usual + t.extra.Load() }

// Enter waits for a place, which the caller must Leave. It fails only if ctx ends first.
//
// A free place goes to whoever asks, since changing threads costs as much as a hundred small calls.
// The usher overbooks for those in the queue, so they are not kept out.
func (t *Turnstile) Enter(ctx context.Context) error {
	if t.inside.Add(1) <= usual {
		return nil
	}
	return t.wait(ctx)
}

// EnterAlone takes a place only if nobody is inside.
func (t *Turnstile) EnterAlone() bool { return t.inside.CompareAndSwap(0, 1) }

// Leave gives a place up.
func (t *Turnstile) Leave() {
	if inside := t.inside.Add(-1); t.waiting.Load() > 0 {
		t.vacated(inside)
	}
}

func (t *Turnstile) vacated(inside int64) {
	if inside > t.limit()/2 {
		return // those inside have work until the next tick
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	select {
	case t.vacancy <- struct{}{}:
	default:
	}
}

func (t *Turnstile) wait(ctx context.Context) error {
	if t.inside.Load() <= t.limit() || t.Nested() {
		return nil
	}
	t.inside.Add(-1)
	admitted := make(chan struct{})
	t.mutex.Lock()
	place := t.queue.PushBack(admitted)
	t.waiting.Add(1)
	if t.vacancy == nil {
		t.vacancy = make(chan struct{}, 1)
		go t.usher(t.vacancy)
	}
	t.mutex.Unlock()

	select {
	case <-admitted:
		return nil
	case <-ctx.Done():
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	select {
	case <-admitted:
		t.inside.Add(-1)
	default:
		t.queue.Remove(place)
		t.waiting.Add(-1)
	}
	return context.Cause(ctx)
}

// usher runs for as long as there is a queue, or the limit is raised.
func (t *Turnstile) usher(vacancy <-chan struct{}) {
	timer := time.NewTimer(tick)
	defer timer.Stop()
	moved, patience, idleTicks := time.Now(), leastPatience, 0
	for {
		select {
		case <-vacancy:
			if t.admit(t.limit()) {
				moved, patience = time.Now(), leastPatience
			}
			continue
		case <-timer.C:
		}
		if t.admit(t.overbooked()) || t.waiting.Load() == 0 {
			moved, patience = time.Now(), leastPatience
		}
		next := tick
		switch {
		case t.waiting.Load() == 0:
			if t.retire() {
				return
			}
			idleTicks, next = 0, 10*tick
		case !goIsBusy(t.inside.Load()/2) && !t.Busy():
			if idleTicks++; idleTicks >= 2 { // one look may fall between two threads' turns
				idleTicks = 0
				t.raise()
			}
		case time.Since(moved) >= patience:
			if t.AwaitUse != nil {
				t.AwaitUse()
			}
			t.raise()
			moved, patience, idleTicks = time.Now(), min(2*patience, mostPatience), 0
		default:
			idleTicks = 0
		}
		timer.Reset(next)
	}
}

func (t *Turnstile) overbooked() int64 { return t.limit() + usual/4 }

func (t *Turnstile) raise() {
	t.extra.Add(t.limit() / 2)
	t.admit(t.overbooked())
}

// admit lets goroutines in until so many are inside, and reports whether there was any.
func (t *Turnstile) admit(most int64) (some bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for t.queue.Len() > 0 && t.inside.Load() < most {
		t.inside.Add(1)
		t.waiting.Add(-1)
		admitted, _ := t.queue.Remove(t.queue.Front()).(chan struct{})
		close(admitted)
		some = true
	}
	return some
}

// retire lowers the limit to what those inside need, and reports whether the usher's work is over.
func (t *Turnstile) retire() bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	inside := t.inside.Load()
	if inside < usual/2 {
		inside = 0
	}
	t.extra.Store(min(t.extra.Load(), inside))
	if t.queue.Len() > 0 || t.extra.Load() > 0 {
		return false
	}
	t.vacancy = nil
	return true
}

// goIsBusy reports whether more than so many goroutines wait for a processor. The thread of such a one looks blocked.
// A busy service nearly always has a few, which must not keep its blocked calls from raising the limit.
func goIsBusy(most int64) bool {
	runnable := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
	metrics.Read(runnable)
	return runnable[0].Value.Uint64() > uint64(most)
}
