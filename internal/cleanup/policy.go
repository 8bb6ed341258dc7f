package cleanup

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/settings"
)

// policy is one period under the same settings.
type policy struct {
	settings.Settings
	strategy  strategy.Strategy
	occasions strategy.Occasions
	wake      chan struct{}
	lasts     context.Context
	end       context.CancelFunc

	// The queue as each kind of thread sees it.
	caller, constructor, worker view
}

func (e *Engine) adopt(s settings.Settings) *policy {
	p := &policy{Settings: s, strategy: s.Strategy.New(s.Tuning()), wake: make(chan struct{}, 1)}
	p.lasts, p.end = context.WithCancel(context.Background())
	p.occasions = p.strategy.Occasions()
	p.caller = view{e, p, func(f func()) { f() }}
	p.constructor = view{e, p, func(f func()) { e.py.Hold(Constructor, f) }}
	p.worker = view{e, p, func(f func()) { e.py.Hold(Cleaner, f) }}
	if old := e.policy.Swap(p); old != nil {
		old.end()
	}
	e.signals.OuterAt.Store(int64(cmp.Or(p.occasions.Outermost, math.MaxInt)))
	e.signals.NestedAt.Store(int64(cmp.Or(p.occasions.Nested, math.MaxInt)))
	e.signals.Polling.Store(int64(p.occasions.Poll))
	return p
}

// Constructed is called by whoever makes a Java handle, if the strategy asks for that.
func (e *Engine) Constructed() {
	// A destructor that makes a handle must not start another batch, or the stack would overflow.
	if p := e.policy.Load(); p.occasions.Constructed && p.constructor.Len() > 0 && !e.py.Releasing() {
		p.strategy.Constructed(&p.constructor)
	}
}

// Leaving is called, with the GIL, by a thread that leaves a bridge call when the signals ask for it.
func (e *Engine) Leaving(outermost, poll bool) {
	p := e.policy.Load()
	p.strategy.Leaving(&p.caller, strategy.Call{Outermost: outermost, Poll: poll})
}

// view is the strategy.Queue.
type view struct {
	engine *Engine
	policy *policy
	hold   func(func()) // runs a function with the GIL, unless the interpreter is stopping
}

func (v *view) Len() int                  { return int(v.engine.signals.Backlog.Load()) }
func (v *view) Arrivals() <-chan struct{} { return v.policy.wake }
func (v *view) Release(most int) int      { return v.release(most, 0, math.MaxInt64) }

func (v *view) ReleaseFor(least int, budget time.Duration) int {
	return v.release(math.MaxInt, least, budget)
}

func (v *view) release(most, least int, budget time.Duration) int {
	if v.Len() == 0 {
		return 0
	}
	released := 0
	v.hold(func() { released = v.engine.drain(most, least, budget) })
	return released
}

func (v *view) WatchMemory() {
	g, p := &v.engine.governor, v.policy
	if !p.Collect {
		return
	}
	if g.poll(p, v.hold); v == &p.worker {
		g.watchSurvivors(p, v.hold)
		g.watchQuiet(p, v.hold)
		g.watchLingering(v.hold)
	}
}
