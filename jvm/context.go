package jvm

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/platform/turnstile"
)

var (
	currentThread       = static("java/lang/Thread", "currentThread", "()Ljava/lang/Thread;")
	threadInterrupt     = virtual("java/lang/Thread", "interrupt", "()V")
	threadIsInterrupted = virtual("java/lang/Thread", "isInterrupted", "()Z")
	clearInterrupt      = static("java/lang/Thread", "interrupted", "()Z")
)

// FrameContext is Frame, and interrupts the Java thread when ctx ends. Java code that waits, as in sleep or
// BlockingQueue.take, then throws InterruptedException, and the error is both the context's and Java's. Code that
// computes without checking for interrupts, or reads from a classic socket, runs to its end.
//
// If ctx has ended already, body is not called. The interrupt never reaches a later call.
func (vm *VM) FrameContext(ctx context.Context, body func(*Frame) error) error {
	ran := false
	err := admitted(ctx, func(e env) error {
		ran = true
		return body(e.frame)
	})
	if err != nil && !ran {
		return fmt.Errorf("jvm: %w", err)
	}
	return err
}

var entrance = turnstile.Turnstile{Nested: insideFrame, Busy: func() bool {
	if visitorsRun() {
		return true
	}
	// During a collection they all look blocked. Entering the JVM waits for its end.
	_ = openFrame(func(*Frame) error { return nil }) // a JVM that has stopped lets nobody wait
	return visitorsRun()
}}

func visitorsRun() bool {
	visits.Lock()
	threads := slices.Collect(maps.Keys(visits.innermost))
	visits.Unlock()
	return platform.AreRunning(threads, runtime.GOMAXPROCS(0))
}

// A visit is a stretch of one thread's work that has passed the entrance, and that a context may cut short.
type visit struct {
	outer *visit

	sync.Mutex
	thread jni.Ref // a global reference, for as long as it may be interrupted
	fired  bool
}

var visits = struct {
	sync.Mutex
	innermost map[int]*visit // by thread
}{innermost: map[int]*visit{}}

// admitted runs body in a frame, once it is this goroutine's turn.
func admitted(ctx context.Context, body func(env) error) error {
	if err := entrance.Enter(ctx); err != nil {
		return err
	}
	defer entrance.Leave()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	err := openFrame(func(f *Frame) error {
		e, v := f.env(), new(visit)
		defer v.register()()
		if ctx.Done() == nil {
			return body(e)
		}
		return v.interruptible(ctx, e, body)
	})
	if err != nil && ctx.Err() != nil && !errors.Is(err, context.Cause(ctx)) {
		return fmt.Errorf("%w: %w", context.Cause(ctx), err)
	}
	return err
}

func (v *visit) register() (undo func()) {
	id := platform.ThreadID()
	visits.Lock()
	defer visits.Unlock()
	v.outer, visits.innermost[id] = visits.innermost[id], v
	return func() {
		visits.Lock()
		defer visits.Unlock()
		if visits.innermost[id] = v.outer; v.outer == nil {
			delete(visits.innermost, id)
		}
	}
}

func (v *visit) interruptible(ctx context.Context, e env, body func(env) error) error {
	s := script{env: e}
	self := s.ref(currentThread, 0)
	pending := s.call(threadIsInterrupted, self).Bool()
	if s.err != nil {
		return s.err
	}
	if v.thread = e.NewGlobalRef(self); v.thread == 0 {
		return errNoMemory
	}
	defer func() {
		if !v.end(e) {
			return
		}
		// A thread has one flag for all. Look only after clearing it, or an outer interrupt could come in between.
		e.attempt(clearInterrupt, 0)
		for outer := v.outer; outer != nil && !pending; outer = outer.outer {
			outer.Lock()
			pending = outer.fired
			outer.Unlock()
		}
		if pending {
			e.attempt(threadInterrupt, self)
		}
	}()
	defer context.AfterFunc(ctx, v.fire)()
	return body(e)
}

func (v *visit) fire() {
	_ = openFrame(func(f *Frame) error { // a JVM that has stopped has nothing to interrupt
		v.Lock()
		defer v.Unlock()
		if v.fired = v.thread != 0; v.fired {
			env{Env: f.thread.env}.attempt(threadInterrupt, v.thread)
		}
		return nil
	})
}

// end waits for an interrupt that is under way, bars any other, and reports whether there was one.
func (v *visit) end(e env) bool {
	v.Lock()
	defer v.Unlock()
	e.DeleteGlobalRef(v.thread)
	v.thread = 0
	return v.fired
}
