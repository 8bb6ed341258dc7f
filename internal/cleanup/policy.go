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
	governor  governor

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
	p.governor = governor{engine: e, policy: p, memory: e.memory, alarms: make(chan struct{}, 1)}
	if old := e.policy.Swap(p); old != nil {
		old.end()
	}
	e.signal()
	return p
}

// signal tells the C side when to call Leaving.
func (e *Engine) signal() {
	e.signalling.Lock()
	defer e.signalling.Unlock()
	p := e.policy.Load()
	outer, nested := cmp.Or(p.occasions.Outermost, math.MaxInt), cmp.Or(p.occasions.Nested, math.MaxInt)
	if p.governor.brake.patience.Load() > 0 {
		outer, nested = 0, 0
	}
	e.signals.OuterAt.Store(int64(outer))
	e.signals.NestedAt.Store(int64(nested))
	e.signals.Polling.Store(int64(p.occasions.Poll))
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
	p.governor.obey()
}

// view is the strategy.Queue.
type view struct {
	engine *Engine
	policy *policy
	hold   func(func()) // runs a function with the GIL, unless the interpreter is stopping
}

func (v *view) Len() int                  { return int(v.engine.signals.Backlog.Load()) }
func (v *view) Arrivals() <-chan struct{} { return v.policy.wake }
func (v *view) Alarms() <-chan struct{}   { return v.policy.governor.alarms }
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
	switch p := v.policy; {
	case !p.Collect:
	case v == &p.worker:
		p.governor.watch()
	default:
		p.governor.watchHeap(v)
		p.governor.look()
	}
}
