package jni

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
)

// Descriptors of common types.
const (
	ObjectType = "Ljava/lang/Object;"
	StringType = "Ljava/lang/String;"
	BufferType = "Ljava/nio/ByteBuffer;"
)

// Routine is a static method or a constructor that has been looked up.
type Routine struct {
	Class  Ref
	ID     Method
	how    How
	result byte
}

// Routine looks a static method up, or the constructor "<init>". The class must outlive the result.
func (e Env) Routine(class Ref, name, signature string) (r Routine, ok bool) {
	if name == "<init>" {
		r = Routine{class, e.MethodID(class, name, signature), Constructor, 'L'}
	} else {
		r = Routine{class, e.StaticMethodID(class, name, signature), Static, signature[strings.IndexByte(signature, ')')+1]}
	}
	return r, r.ID != 0
}

// Call calls it.
func (r *Routine) Call(env Env, args ...Value) (value Value, ok bool) {
	value, threw := env.Call(r.how, r.result, r.Class, r.ID, args...)
	return value, !threw
}

// Do is Call without the result.
func (r *Routine) Do(env Env, args ...Value) (ok bool) {
	_, ok = r.Call(env, args...)
	return ok
}

// IsCallerSensitive reports whether a reflected Method looks at its caller. It asks what method handles ask, since
// reading the annotation would load a hundred classes. It leaves local references behind.
func (e Env) IsCallerSensitive(method Ref) (sensitive, ok bool) {
	class := e.FindClass("java/lang/invoke/MemberName")
	if class == 0 {
		return false, false
	}
	describe, ok := e.Routine(class, "<init>", "(Ljava/lang/reflect/Method;)V")
	if !ok {
		return false, false
	}
	ask := e.MethodID(class, "isCallerSensitive", "()Z")
	if ask == 0 {
		return false, false
	}
	member, ok := describe.Call(e, Value(method))
	if !ok {
		return false, false
	}
	answer, threw := e.Call(Virtual, 'Z', member.Ref(), ask)
	return !threw && answer.Bool(), !threw
}

// Linker looks many things up. It keeps the first failure, so that its user can go straight through.
type Linker struct {
	Env Env
	Err error
}

// Check takes the pending exception for the failure, unless what was looked for was found.
func (l *Linker) Check(found bool, what string) {
	if !found && l.Err == nil {
		l.Err = fmt.Errorf("bridge: cannot find %s in the JVM: %w", what, l.Env.TakeError())
	}
}

// Class returns a global reference.
func (l *Linker) Class(name string) Ref {
	if l.Err != nil {
		return 0
	}
	local := l.Env.FindClass(name)
	l.Check(local != 0, name)
	defer l.Env.DeleteLocalRef(local)
	return l.Env.NewGlobalRef(local)
}

// Routine is Env.Routine.
func (l *Linker) Routine(class Ref, name, signature string) (r Routine) {
	if l.Err == nil {
		r, _ = l.Env.Routine(class, name, signature)
		l.Check(r.ID != 0, name+signature)
	}
	return r
}

// Bind is RegisterNatives.
func (l *Linker) Bind(class Ref, natives ...Native) {
	l.Check(l.Err != nil || l.Env.RegisterNatives(class, natives), "the native method "+natives[0].Name)
}

// TakeError turns the pending Java exception into a Go error.
func (e Env) TakeError() error {
	thrown := e.TakeException()
	if thrown == 0 {
		return errors.New("the JVM gave no reason")
	}
	defer e.DeleteLocalRef(thrown)
	class := e.GetObjectClass(thrown)
	defer e.DeleteLocalRef(class)
	text, threw := e.Call(Virtual, 'L', thrown, e.MethodID(class, "toString", "()"+StringType))
	if threw {
		e.DeleteLocalRef(e.TakeException())
		return errors.New("a Java exception that cannot be described")
	}
	defer e.DeleteLocalRef(text.Ref())
	return errors.New(e.String(text.Ref()))
}

// InFrame runs f in a local frame, from any goroutine. If f fails, the error is Java's exception.
func InFrame(room int, f func(Env) bool) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	env := Current()
	if env == 0 {
		return ErrNotRunning
	}
	if !env.PushLocalFrame(room) {
		return env.TakeError()
	}
	defer env.PopLocalFrame(0)
	if !f(env) {
		return env.TakeError()
	}
	return nil
}

// AttachWithLoaderOf gives the threads that are attached from now on a class's loader, and not the system's, as their
// context class loader.
func (l *Linker) AttachWithLoaderOf(class Ref) {
	if l.Err != nil {
		return
	}
	classes := l.Env.GetObjectClass(class)
	defer l.Env.DeleteLocalRef(classes)
	loader, threw := l.Env.Call(Virtual, 'L', class, l.Env.MethodID(classes, "getClassLoader", "()Ljava/lang/ClassLoader;"))
	if l.Check(!threw, "the bridge's class loader"); !threw {
		setContextLoader(l.Env.NewGlobalRef(loader.Ref()))
		l.Env.DeleteLocalRef(loader.Ref())
	}
}
