package cleanup

import (
	"math"
	"runtime"
	"time"

	"github.com/gojpy/gojpy/internal/settings"
)

// The constants of the adaptive strategy.
const (
	callerSlice = 100 * time.Microsecond // the delay that a call accepts for cleanup
	workerSlice = 2 * time.Millisecond   // how long the worker keeps the GIL
	grace       = 20 * time.Millisecond  // how long a backlog sits before the worker takes it
	idlePoll    = 100 * time.Millisecond // how often the worker looks at memory
	helpAt      = 1 << 14                // the backlog from which producers help
	helpCount   = 64                     // what a helping call releases, however long it takes
)

// policy is one period under the same settings.
type policy struct {
	settings.Settings
	wake chan struct{}
	over chan struct{}
}

func (p *policy) onInit() bool {
	return p.Strategy == settings.Init || p.Strategy == settings.InitThread
}

// sleep reports whether the policy is still in force after d.
func (p *policy) sleep(d time.Duration) bool {
	if d == 0 {
		runtime.Gosched()
	}
	select {
	case <-p.over:
		return false
	case <-time.After(d):
		return true
	}
}

func (e *Engine) adopt(s settings.Settings) *policy {
	p := &policy{Settings: s, wake: make(chan struct{}, 1), over: make(chan struct{})}
	if old := e.policy.Swap(p); old != nil {
		close(old.over)
	}
	outerAt, nestedAt, polling := int64(never), int64(never), int64(0)
	if s.Strategy == settings.Deferred || s.Strategy == settings.Adaptive {
		outerAt = 1
	}
	if s.Strategy == settings.Adaptive {
		nestedAt = helpAt
		if s.Collect {
			polling = 1
		}
	}
	e.signals.OuterAt.Store(outerAt)
	e.signals.NestedAt.Store(nestedAt)
	e.signals.Polling.Store(polling)
	return p
}

// Constructed is the init strategy: whoever makes a handle releases a batch.
func (e *Engine) Constructed() {
	// A destructor that makes a handle must not start another batch, or the stack would overflow.
	if p := e.policy.Load(); p.onInit() && e.signals.Backlog.Load() > 0 && !e.py.Releasing() {
		e.releaseBatch(Constructor, p.Batch)
	}
}

// Leaving is called, with the GIL, by a thread that leaves a bridge call when Signals
// asks for it. poll is set if it is this thread's turn to look at memory.
func (e *Engine) Leaving(outermost, poll bool) {
	p := e.policy.Load()
	backlog := e.signals.Backlog.Load()
	switch {
	case p.Strategy == settings.Deferred && outermost:
		// Only what is there now, so that other threads cannot keep this one here.
		e.drain(int(backlog), 0, unbounded)
	case p.Strategy == settings.Adaptive:
		if backlog >= helpAt {
			e.drain(math.MaxInt, helpCount, callerSlice)
		} else if outermost && backlog > 0 {
			e.drain(math.MaxInt, 0, callerSlice)
		}
		if poll && p.Collect {
			e.governor.poll(p, func(f func()) { f() })
		}
	}
}

// workerLoop returns nil for the strategies that have no worker.
func (e *Engine) workerLoop(p *policy) func() {
	switch p.Strategy {
	case settings.Thread, settings.InitThread:
		return func() { e.threadLoop(p) }
	case settings.Adaptive:
		return func() { e.adaptiveLoop(p) }
	default:
		return nil
	}
}

func (e *Engine) threadLoop(p *policy) {
	for {
		pause := p.PassiveSleep
		if e.releaseBatch(Cleaner, p.Batch) == p.Batch {
			pause = p.ActiveSleep
		}
		if !p.sleep(pause) {
			return
		}
	}
}

func (e *Engine) adaptiveLoop(p *policy) {
	tick := time.NewTicker(idlePoll)
	defer tick.Stop()
	hold := func(f func()) { e.py.Hold(Cleaner, f) }
	for {
		select {
		case <-p.over:
			return
		case <-p.wake:
		case <-tick.C:
			if p.Collect {
				e.governor.poll(p, hold)
				e.governor.watchSurvivors(p, hold)
				e.governor.watchQuiet(p, hold)
				e.governor.watchLingering(hold)
			}
		}
		if e.signals.Backlog.Load() == 0 || !p.sleep(grace) {
			continue
		}
		for progress := true; progress && e.signals.Backlog.Load() > 0 && p.sleep(0); {
			progress = false
			hold(func() { progress = e.drain(math.MaxInt, 0, workerSlice) > 0 })
		}
	}
}
