package strategy

import (
	"context"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
)

// Register adds a strategy. Call it from main or init, before the bridge starts.
// Whenever the settings are read, as at each start of Python, build makes a fresh one.
//
// A name starts with a lower-case letter, and goes on with such letters, digits, - and _, to at most 32.
// Register panics if the name is of another form or is taken, or if build is nil.
func Register(name string, build func(Tuning) Strategy) {
	if build == nil {
		panic("strategy: Register needs a function that builds the strategy")
	}
	err := strategy.Add(name, func(t strategy.Tuning) strategy.Hooks {
		s := build(Tuning{Batch: t.Batch, ActiveSleep: t.ActiveSleep, PassiveSleep: t.PassiveSleep})
		return adapter{s}
	})
	if err != nil {
		panic("strategy: " + err.Error())
	}
}

type adapter struct{ own Strategy }

func (a adapter) Leaving(q strategy.Queue, call strategy.Call) {
	a.own.Leaving(q, Call{Outermost: call.Outermost})
}

func (a adapter) Work(ctx context.Context, q strategy.Queue) { a.own.Work(ctx, q) }
