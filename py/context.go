package py

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"

	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// CallContext is [Call] inside [HoldContext].
func CallContext[T any](ctx context.Context, function *Object, args ...any) (result T, err error) {
	err = HoldContext(ctx, func(*GIL) (err error) {
		result, err = Call[T](function, args...)
		return err
	})
	return result, err
}

// HoldContext is Hold, and interrupts the Python code that f runs when ctx ends. That code
// sees KeyboardInterrupt at its next instruction, so a blocking call in C finishes first.
// The error is then both the context's and Python's.
//
// If ctx ends during the wait for the GIL, HoldContext returns its cause and never calls f. No thread can
// give up that wait. So while other goroutines use Python, a new one waits and calls f, and hands back any
// panic, and HoldContext returns at once. A caller that is alone, or locked to its thread as in a Scope or
// a callback, waits and calls f itself. It returns late if another thread gets the GIL first and keeps it.
func HoldContext(ctx context.Context, f func(*GIL) error) error {
	if ctx.Done() == nil {
		return Hold(f)
	}
	err := holdUntil(ctx, func() error {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		alarm, err := interp.NewAlarm()
		if err != nil {
			return err
		}
		defer alarm.End()
		defer context.AfterFunc(ctx, alarm.Ring)()
		return withToken(f)
	})
	if err != nil && ctx.Err() != nil && !errors.Is(err, context.Cause(ctx)) {
		return errors.Join(context.Cause(ctx), err)
	}
	return err
}

// holdUntil is hold, and stops waiting when ctx ends.
func holdUntil(ctx context.Context, f func() error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if entrance.EnterAlone() { // the rest costs ten times as much
		defer entrance.Leave()
		return holdEntered(0, f)
	}
	if cpy.HasGIL() {
		return hold(0, f)
	}
	if !platform.LockedToThread() {
		return holdElsewhere(ctx, f)
	}
	// The gate may refuse another thread and yet admit this one, so only the context's error counts.
	if holdElsewhere(ctx, func() error { return nil }) != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := entrance.Enter(ctx); err != nil {
		return err
	}
	defer entrance.Leave()
	return holdEntered(0, f)
}

// holdElsewhere calls f on another goroutine and ends as f does, unless ctx ends before f begins.
func holdElsewhere(ctx context.Context, f func() error) error {
	if err := entrance.Enter(ctx); err != nil {
		return err
	}
	var (
		decided  atomic.Bool // whether to call f
		err      error
		returned bool
		panicked any
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer entrance.Leave() // not before, or the threads of abandoned waits would pile up
		defer func() { panicked = recover() }()
		err = holdEntered(0, func() error {
			if decided.Swap(true) {
				return nil
			}
			return f()
		})
		returned = true
	}()
	select {
	case <-done:
	case <-ctx.Done():
		if !decided.Swap(true) {
			return context.Cause(ctx)
		}
		<-done
	}
	if panicked != nil {
		panic(panicked)
	}
	if !returned {
		runtime.Goexit()
	}
	return err
}
