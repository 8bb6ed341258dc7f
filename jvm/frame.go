package jvm

// #include "glue.h"
import "C"

import (
	"cmp"
	"fmt"
	"runtime"
	"sync/atomic"

	"github.com/gojpy/gojpy/internal/java/jni"
)

// Frame is the proof that a goroutine is on a thread attached to the JVM, and the owner of the local
// references that its methods return. It works only inside the function that was given it, on that
// goroutine, while no other Frame is open within it. Anywhere else its methods fail with ErrExpired.
type Frame struct {
	thread         *thread
	ended          bool
	used, capacity int // local references
}

// thread is an outermost Frame's hold on its OS thread.
type thread struct {
	id     C.uint64_t // stands in a C thread-local while the hold is the thread's innermost
	family C.uint64_t // the id of the outermost hold whose local references are valid in this one
	env    jni.Env
	top    *Frame
}

// frameCapacity is enough local references for any one step of this package.
const frameCapacity = 16

var lastThreadID atomic.Uint64

// Frame runs body in a JNI local frame, with the goroutine locked to its thread, and returns body's error.
// A thread is attached as a daemon on first use, and stays so until it ends.
func (vm *VM) Frame(body func(*Frame) error) error {
	var bodyErr error
	if err := openFrame(func(f *Frame) error { bodyErr = body(f); return nil }); err != nil {
		return fmt.Errorf("jvm: %w", err)
	}
	return bodyErr
}

// Frame runs body in a frame within f, where f's references may be used too. It keeps a long loop from
// piling up references.
func (f *Frame) Frame(body func(*Frame) error) error {
	if !f.current() {
		return fmt.Errorf("jvm: %w", ErrExpired)
	}
	return f.nest(body)
}

func openFrame(body func(*Frame) error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	current := jni.Current()
	if current == 0 {
		return ErrStopped
	}
	t := &thread{id: C.uint64_t(lastThreadID.Add(1)), env: current}
	t.top = &Frame{thread: t}
	previous := C.gojvm_take(t.id, 0)
	defer C.gojvm_restore(previous)
	t.family = cmp.Or(previous.family, t.id)
	return t.top.nest(body)
}

// hideFrames makes the thread's open frames invalid until restore: a native method has references of its own.
func hideFrames() (restore func()) {
	previous := C.gojvm_take(C.uint64_t(lastThreadID.Add(1)), 1)
	return func() { C.gojvm_restore(previous) }
}

func insideFrame() bool { return C.gojvm_owner() != 0 }

func (f *Frame) nest(body func(*Frame) error) error {
	t := f.thread
	if !t.env.PushLocalFrame(frameCapacity) {
		return env{Env: t.env}.failure()
	}
	inner := &Frame{thread: t, capacity: frameCapacity}
	t.top = inner
	defer func() {
		inner.ended, t.top = true, f
		t.env.PopLocalFrame(0)
	}()
	return body(inner)
}

// current asks the thread first: only its own goroutine may read the rest of a Frame.
func (f *Frame) current() bool {
	return f != nil && f.thread != nil && C.gojvm_owner() == f.thread.id && f.thread.top == f
}

// step runs work, whose result has the descriptor letter that it returns, and keeps only that result.
func (f *Frame) step(work func(env) (jni.Value, byte, error)) (Value, error) {
	if !f.current() {
		return Value{}, ErrExpired
	}
	e := f.env()
	if f.used++; f.used > f.capacity {
		// The JVM grows frames by itself, and refuses very large requests; only -Xcheck:jni wants to be told.
		f.capacity *= 2
		if !e.EnsureLocalCapacity(f.capacity) && e.ExceptionCheck() {
			return Value{}, e.failure()
		}
	}
	var value Value
	ref, err := e.scoped(func() (jni.Ref, error) {
		bits, kind, err := work(e)
		if err != nil || kind == 'V' {
			return 0, err
		}
		if isReference(kind) {
			return bits.Ref(), nil
		}
		value = Value{kind: kind, bits: bits}
		return 0, nil
	})
	if ref != 0 {
		value = Value{frame: f, bits: jni.Value(ref)}
	}
	return value, err
}

// Promote returns a new Object for a value, so that it outlives the frame. A primitive is boxed.
func (f *Frame) Promote(value Value) (object *Object, err error) {
	_, err = f.step(func(e env) (jni.Value, byte, error) {
		ref, err := e.reference(value)
		if err == nil {
			object, err = e.retain(ref)
		}
		return 0, 'V', err
	})
	if err != nil {
		return nil, fmt.Errorf("jvm: %w", err)
	}
	return object, nil
}

// Convert makes an instance of class, such as "java.lang.Object" or "[D", from a Go value.
func (f *Frame) Convert(value any, class string) (Value, error) {
	converted, err := f.step(func(e env) (jni.Value, byte, error) {
		to, err := e.findClass(class)
		if err != nil {
			return 0, 0, err
		}
		bits, err := e.encode(value, to)
		return bits, 'L', err
	})
	if err != nil {
		return Value{}, fmt.Errorf("jvm: converting %T to %s: %w", value, class, err)
	}
	return converted, nil
}

// Raw returns the JNIEnv*, which is valid while the frame is, or 0 if the frame is not valid here.
// Leave no exception pending on it.
func (f *Frame) Raw() uintptr {
	if !f.current() {
		return 0
	}
	return uintptr(f.thread.env)
}
