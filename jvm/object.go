package jvm

import (
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"

	"github.com/gojpy/gojpy/internal/java/jni"
)

// Object owns a global reference to a Java object, and is safe for concurrent use. A nil *Object is null.
//
// An Object that is dropped is released once Go collects it, which this package brings about if Objects pile
// up while Java's heap fills. That takes several of them, so Close those that hold much of the heap.
type Object struct {
	ref     jni.Ref
	state   atomic.Int64 // inUse for each user, plus closed
	cleanup runtime.Cleanup
	checked atomic.Pointer[class] // a class that it is known to be an instance of
}

const (
	closed = 1
	inUse  = 2
)

var (
	errNull     = errors.New("the Java object is null")
	errNoMemory = errors.New("the JVM has no memory for another reference")
)

// AdoptGlobal takes over a JNI global reference that the caller owns. It returns nil for 0.
func (vm *VM) AdoptGlobal(global uintptr) *Object { return own(jni.Ref(global)) }

// Retain makes a new global reference from a jobject of any kind, which stays the caller's. A local one
// must be passed on the thread that it belongs to. It returns nil for null.
func (vm *VM) Retain(jobject uintptr) (object *Object, err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	current := jni.Current()
	if current == 0 {
		return nil, fmt.Errorf("jvm: %w", ErrStopped)
	}
	if object, err = (env{Env: current}).retain(jni.Ref(jobject)); err != nil {
		return nil, fmt.Errorf("jvm: %w", err)
	}
	return object, nil
}

func own(global jni.Ref) *Object {
	if global == 0 {
		return nil
	}
	object := &Object{ref: global}
	jni.NoteOwned(global, true)
	object.cleanup = runtime.AddCleanup(object, func(global jni.Ref) {
		jni.NoteOwned(global, false)
		// A call that meets the end of the JVM never returns, and would hold up other cleanups.
		if !theVM.stopping.Load() {
			jni.DeleteGlobalRef(global)
		}
		ownedObjects.noteDropped()
	}, global)
	ownedObjects.noteMade()
	return object
}

func (e env) retain(ref jni.Ref) (*Object, error) {
	global := e.NewGlobalRef(ref)
	if global == 0 && !e.IsSameObject(ref, 0) {
		return nil, errNoMemory
	}
	return own(global), nil
}

// Close releases the reference: at once or, if calls are using it, when the last of them ends. Closing
// again, or closing nil, does nothing. The error is always nil.
func (o *Object) Close() error {
	if o != nil && o.state.Or(closed) == 0 {
		o.free()
	}
	return nil
}

// acquire keeps the reference valid until release.
func (o *Object) acquire() error {
	if o == nil {
		return errNull
	}
	if o.ref == 0 {
		return ErrClosed
	}
	for {
		state := o.state.Load()
		if state&closed != 0 {
			return ErrClosed
		}
		if o.state.CompareAndSwap(state, state+inUse) {
			return nil
		}
	}
}

func (o *Object) release() {
	if o.state.Add(-inUse) == closed {
		o.free()
	}
}

func (o *Object) free() {
	if o.ref == 0 {
		return // the zero Object
	}
	o.cleanup.Stop()
	jni.NoteOwned(o.ref, false)
	jni.DeleteGlobalRef(o.ref)
	ownedObjects.noteClosed()
	runtime.KeepAlive(o) // or the cleanup might be queued before Stop
}

// Borrow lends the global reference, as a jobject, until use returns. For nil it lends 0.
func (o *Object) Borrow(use func(jobject uintptr) error) error {
	if o == nil {
		return use(0)
	}
	if err := o.acquire(); err != nil {
		return fmt.Errorf("jvm: %w", err)
	}
	defer o.release()
	return use(uintptr(o.ref))
}

// Call calls an instance method.
func (o *Object) Call(name, signature string, args ...any) (Value, error) {
	return theVM.keep(func(f *Frame) (Value, error) { return f.Call(o.Value(), name, signature, args...) })
}

// Value returns the object as a Value, which is valid until Close.
func (o *Object) Value() Value { return Value{object: o} }

// String returns the result of toString, or says why there is none.
func (o *Object) String() string { return o.Value().String() }
