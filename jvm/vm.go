package jvm

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/gojpy/gojpy/internal/java/jdk"
	"github.com/gojpy/gojpy/internal/java/jni"
)

// Errors to look for with errors.Is.
var (
	// ErrStopped means that the JVM no longer runs.
	ErrStopped = jni.ErrNotRunning
	// ErrClosed means that an Object was used after Close.
	ErrClosed = errors.New("the Java object is closed")
	// ErrExpired means that a Frame, or a reference that belongs to one, was used where it is not valid.
	ErrExpired = errors.New("the frame has ended, or is not this goroutine's innermost (use Promote to keep a reference)")
	// ErrOverflow means that a number does not fit the type that is wanted.
	ErrOverflow = errors.New("the number does not fit")
)

// VM is the process's Java virtual machine.
type VM struct {
	stopping atomic.Bool
}

var (
	theVM    VM
	starting sync.Mutex
)

// Start creates the JVM (JNI_CreateJavaVM). If one already runs in the process, whoever made it, Start
// returns that one and config has no effect.
//
// A process gets one JVM: after Stop, or after the JVM has refused its options, Start fails. For some faults,
// such as too small a heap, the JVM prints a message and ends the process with status 1.
func Start(config Config) (*VM, error) {
	starting.Lock()
	defer starting.Unlock()
	if jni.Adopt() {
		prepareForExhaustion()
		return &theVM, nil
	}
	found, err := jdk.Find(config.Home)
	if err != nil {
		return nil, err
	}
	options, err := config.options()
	if err == nil {
		err = jni.Create(found.Library, options)
	}
	if err != nil {
		return nil, fmt.Errorf("jvm: %w", err)
	}
	prepareForExhaustion()
	return &theVM, nil
}

// Adopt returns the VM for a JavaVM* that other code created.
func Adopt(javaVM uintptr) (*VM, error) {
	if err := jni.AdoptRaw(javaVM); err != nil {
		return nil, fmt.Errorf("jvm: %w", err)
	}
	prepareForExhaustion()
	return &theVM, nil
}

// Stop waits for the Java threads that are not daemons, runs the shutdown hooks and ends the JVM for good
// (DestroyJavaVM). Later calls fail with ErrStopped, but one that is still under way never returns, so
// finish with Java first. A program need not call Stop unless it wants the hooks to run.
func (vm *VM) Stop() error {
	if insideFrame() {
		return errors.New("jvm: Stop was called inside a frame or a call from Java, which could then never end")
	}
	vm.stopping.Store(true)
	if err := jni.Destroy(); err != nil {
		return fmt.Errorf("jvm: %w", err)
	}
	return nil
}

// Raw returns the JavaVM*, or 0 after Stop.
func (vm *VM) Raw() uintptr { return jni.VM() }

// New calls the constructor of class that has the signature, such as "(I)V".
func (vm *VM) New(class, signature string, args ...any) (*Object, error) {
	value, err := vm.keep(func(f *Frame) (Value, error) { return f.New(class, signature, args...) })
	return value.object, err
}

// CallStatic calls a static method.
func (vm *VM) CallStatic(class, name, signature string, args ...any) (Value, error) {
	return vm.keep(func(f *Frame) (Value, error) { return f.CallStatic(class, name, signature, args...) })
}

// Convert makes an instance of class, such as "java.lang.Object" or "[D", from a Go value. It returns nil
// for null.
func (vm *VM) Convert(value any, class string) (*Object, error) {
	result, err := vm.keep(func(f *Frame) (Value, error) { return f.Convert(value, class) })
	return result.object, err
}

// keep runs one step in a frame of its own, and promotes the result.
func (vm *VM) keep(step func(*Frame) (Value, error)) (Value, error) {
	var kept Value
	err := vm.Frame(func(f *Frame) error {
		value, err := step(f)
		if err != nil || value.frame == nil {
			kept = value
			return err
		}
		object, err := f.Promote(value)
		kept = result(object)
		return err
	})
	return kept, err
}
