// Package interop carries calls, values and exceptions between Java and Python.
//
// Code that has a scope holds the GIL and follows package cpy's convention: a zero Ptr or false
// means that a Python exception is pending. A Java exception is turned into one at once.
package interop

/*
#cgo CFLAGS: -O3 -fexceptions
#include "warm/interop.h"
*/
import "C"
import (
	"sync"
	"sync/atomic"

	"github.com/gojpy/gojpy/internal/interop/rules"
	_ "github.com/gojpy/gojpy/internal/interop/warm" // the C that this package calls
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// Owner is what a Border needs of the host.
type Owner interface {
	// NeedJava starts the JVM and links the border. It is called without the GIL.
	NeedJava() error
	// Queue takes over a reference that cannot be released just now.
	Queue(run uint32, pointer uintptr)
	// NoteWrapper is told of a new wrapper, with the GIL. If it returns true, it is told of its end too.
	NoteWrapper(wrapper cpy.Ptr, born bool) bool
}

// Border holds what outlives a run of the interpreter.
type Border struct {
	owner  Owner
	java   routines    // written once, before linked is set
	linked atomic.Bool // while the JVM runs with the natives bound

	current    atomic.Pointer[run]
	announcing sync.Mutex // orders what Java is told of runs

	openScopes atomic.Int64 // the operations from Python that would go on to use Java
	javaGone   atomic.Bool  // the JVM waits for them no longer

	classes         cache[int32, *class]
	memberLists     cache[memberList, []*rules.Member]
	routes          cache[*rules.Member, route]
	implementations cache[override, jni.Method]
	shapes          cache[*class, int32]
	ranks           cache[[2]int32, jni.Value] // by form and class
	typeNames       cache[*class, *C.char]
	later           cache[Static, *jni.Routine]

	wraps atomic.Bool
	weak  weakWrappers

	traceFlags atomic.Int64
	verbose    atomic.Bool // jpy.VerboseExceptions.enabled
}

// active is how calls from C find the Border.
var active *Border

// New makes the process's one Border.
func New(owner Owner) *Border {
	active = &Border{owner: owner}
	return active
}

// Configure says whether all calls into Java keep the GIL or the brief ones do, and whether an int that does not fit is narrowed.
func (b *Border) Configure(hold, lazy, wrap bool) {
	b.wraps.Store(wrap)
	atomic.StoreInt32((*int32)(&C.interop.hold), int32(jni.Bool(hold)))
	atomic.StoreInt32((*int32)(&C.interop.lazy), int32(jni.Bool(lazy)))
}

// localRoom is how many local references one operation may hold.
const localRoom = 32

// InJava runs f in a local frame, from any goroutine. If f fails, the error is Java's exception.
func (b *Border) InJava(f func(jni.Env) bool) error {
	if !b.Linked() {
		return jni.ErrNotRunning
	}
	return jni.InFrame(localRoom, f)
}

// scope is the right to use both runtimes on this thread: the GIL is held and a local frame is open.
type scope struct {
	jni.Env
	*run
	result bool // it converts the result of a call from Java, whose handles are the caller's own
}

// enter makes the scope of a call from C, which has opened the frame.
func enter(env C.uintptr_t) scope { return scope{Env: jni.Env(env), run: active.current.Load()} }

// withJava runs f for a caller that holds the GIL. It starts the JVM if need be.
func (b *Border) withJava(f func(scope) cpy.Ptr) cpy.Ptr {
	if !b.Linked() {
		var err error
		cpy.WithoutGIL(func() { err = b.owner.NeedJava() })
		if err != nil {
			return raiseNoJVM(err)
		}
	}
	return b.framed(0, f)
}

// framed runs f in a local frame of its own, so that no path through it can leave a reference behind.
// A zero env is looked up.
func (b *Border) framed(env jni.Env, f func(scope) cpy.Ptr) cpy.Ptr {
	b.openScopes.Add(1)
	defer b.openScopes.Add(-1)
	if env == 0 && b.Linked() {
		env = jni.Current()
	}
	s := scope{Env: env, run: b.current.Load()}
	switch {
	case !b.Linked():
		return raiseNoJVM(jni.ErrDestroyed)
	case env == 0:
		return raiseNoJVM(jni.ErrNotRunning)
	case !s.PushLocalFrame(localRoom):
		return s.raise()
	}
	defer s.PopLocalFrame(0)
	return f(s)
}

// outside runs code of the user's, without the GIL unless the settings or the thread want it kept.
// Like the JVM's own daemons, a thread that is still in there when the JVM ends never returns.
func (b *Border) outside(f func()) {
	cpy.Outside(bool(C.interop_keeps_gil()), f)
	if b.javaGone.Load() {
		cpy.WithoutGIL(func() { C.cpy_park() })
	}
}

// call runs one of the bridge's own Java methods, with the GIL.
func (s scope) call(r *jni.Routine, args ...jni.Value) (jni.Value, bool) {
	value, ok := r.Call(s.Env, args...)
	return value, ok || s.raise() != 0
}

// callOutside is call for a method that may run the user's code, such as a class loader's.
func (s scope) callOutside(r *jni.Routine, args ...jni.Value) (value jni.Value, ok bool) {
	s.outside(func() { value, ok = r.Call(s.Env, args...) })
	return value, ok || s.raise() != 0
}
