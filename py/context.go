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
// If ctx ends during the wait for the GIL, HoldContext returns its cause at once and never calls f.
// No thread can give up that wait, so another goroutine waits and calls f, and hands back any panic.
// A caller that is locked to its thread, as in a Scope or a callback, calls f itself. It may return
// late, if another thread takes the GIL just as that has become free.
func HoldContext(ctx context.Context, f func(*GIL) error) error {
	if ctx.Done() == nil {
		return Hold(f)
	}
	err := holdUntil(ctx, func() error {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		interruption := interp.Interruptible()
		defer interruption.End()
		defer context.AfterFunc(ctx, interruption.Fire)()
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
	if !platform.LockedToThread() {
		return holdElsewhere(ctx, func() error {
			err := f()
			if ctx.Err() != nil { // only here is there surely no outer context, whose interruption this could swallow
				cpy.Settle(interp.Support(), "do_nothing")
			}
			return err
		})
	}
	// The gate may refuse another thread and yet admit this one, so only the context's error counts.
	if !cpy.HasGIL() && holdElsewhere(ctx, func() error { return nil }) != nil && ctx.Err() != nil {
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
