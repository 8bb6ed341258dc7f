package jvm

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/gojpy/gojpy/internal/java/jni"
)

// Exception is a Java Throwable as a Go error. If a Go function that Java called returns it, or the error of
// the call that threw it, it is thrown again as the same object.
type Exception struct {
	Class   string  // such as "java.lang.IllegalStateException"
	Message string  // from getMessage
	Stack   string  // what printStackTrace prints, causes included
	Object  *Object // the Throwable
	cause   error
}

// Error returns the class and the message.
func (e *Exception) Error() string {
	if e.Message == "" {
		return e.Class
	}
	return e.Class + ": " + e.Message
}

// Unwrap returns the *Exception for the Throwable's cause or, if the Throwable was made from a Go error,
// that error.
func (e *Exception) Unwrap() error { return e.cause }

const maxCauses = 64

var (
	className        = virtual("java/lang/Class", "getName", "()Ljava/lang/String;")
	throwableMessage = virtual("java/lang/Throwable", "getMessage", "()Ljava/lang/String;")
	throwableCause   = virtual("java/lang/Throwable", "getCause", "()Ljava/lang/Throwable;")
	throwablePrint   = virtual("java/lang/Throwable", "printStackTrace", "(Ljava/io/PrintWriter;)V")
	newStringWriter  = constructor("java/io/StringWriter", "()V")
	newPrintWriter   = constructor("java/io/PrintWriter", "(Ljava/io/Writer;)V")
)

// exhaustions are the errors that may leave Java no stack or heap with which to tell their class.
var exhaustions = []*builtin{constructor("java/lang/StackOverflowError", "()V"), constructor("java/lang/OutOfMemoryError", "()V")}

// prepareForExhaustion looks up what cannot be looked up once it is needed.
var prepareForExhaustion = sync.OnceFunc(func() {
	_ = openFrame(func(f *Frame) error { // what fails here is tried again on first use
		for _, method := range slices.Concat(exhaustions, []*builtin{throwableCause, throwableMessage}) {
			if method.find(f.thread.env) == nil {
				f.thread.env.DeleteLocalRef(f.thread.env.TakeException())
			}
		}
		return nil
	})
})

// failure takes the pending exception as an error.
func (e env) failure() error {
	thrown := e.TakeException()
	if thrown == 0 {
		return errNoMemory // the only way for JNI to fail without throwing
	}
	defer e.DeleteLocalRef(thrown)
	return e.exception(thrown, nil)
}

// adoptException describes a Throwable, and releases the global reference to it.
func adoptException(thrown jni.Ref) error {
	defer jni.DeleteGlobalRef(thrown)
	return openFrame(func(f *Frame) error { return env{Env: f.thread.env}.exception(thrown, nil) })
}

// exception describes what it can: the calls that it makes may throw too, above all when the stack or the
// heap is exhausted. effects lists the throwables that this one caused.
func (e env) exception(thrown jni.Ref, effects []jni.Ref) error {
	x := &Exception{Class: "java.lang.Throwable", Object: own(e.NewGlobalRef(thrown))}
	for _, kind := range exhaustions {
		if found := kind.found.Load(); found != nil && e.IsInstanceOf(thrown, found.class) {
			x.Class = strings.ReplaceAll(kind.class, "/", ".")
		}
	}
	if !e.PushLocalFrame(frameCapacity) {
		e.DeleteLocalRef(e.TakeException())
		return x
	}
	defer e.PopLocalFrame(0)

	if name := e.attempt(className, e.GetObjectClass(thrown)); name != 0 {
		x.Class = e.String(name)
	}
	x.Message = e.String(e.attempt(throwableMessage, thrown))
	x.Stack = e.stack(thrown, x.Class)

	if x.cause = e.goError(thrown); x.cause != nil {
		return x
	}
	effects = append(effects, thrown)
	cause := e.attempt(throwableCause, thrown)
	repeats := func(effect jni.Ref) bool { return e.IsSameObject(effect, cause) }
	if cause != 0 && len(effects) < maxCauses && !slices.ContainsFunc(effects, repeats) {
		x.cause = e.exception(cause, effects)
	}
	return x
}

// overflow is the StackOverflowError that was printed last. On its way out of a recursion through Go it
// is described at each of thousands of levels.
var overflow struct {
	sync.Mutex
	thrown *Object
	stack  string
}

// stack returns what printStackTrace prints, or "" if that fails.
func (e env) stack(thrown jni.Ref, class string) (stack string) {
	isOverflow := class == "java.lang.StackOverflowError"
	if isOverflow {
		overflow.Lock()
		if overflow.thrown != nil && e.IsSameObject(overflow.thrown.ref, thrown) {
			stack = overflow.stack
		}
		overflow.Unlock()
	}
	if stack != "" {
		return stack
	}
	text := e.attempt(newStringWriter, 0)
	if text == 0 {
		return ""
	}
	printer := e.attempt(newPrintWriter, 0, jni.Value(text))
	if printer == 0 {
		return ""
	}
	if _, whole := throwablePrint.try(e.Env, thrown, jni.Value(printer)); !whole {
		e.DeleteLocalRef(e.TakeException())
		isOverflow = false
	}
	stack = e.String(e.attempt(objectToString, text))
	if isOverflow {
		overflow.Lock()
		defer overflow.Unlock()
		overflow.thrown, overflow.stack = own(e.NewGlobalRef(thrown)), stack
	}
	return stack
}

// attempt calls a method, and returns null if it throws.
func (e env) attempt(method *builtin, target jni.Ref, args ...jni.Value) jni.Ref {
	value, ok := method.try(e.Env, target, args...)
	if !ok {
		e.DeleteLocalRef(e.TakeException())
		return 0
	}
	return value.Ref()
}

// isBare reports whether err is x as a call returned it, with no words of the program's own.
//
//nolint:errorlint // any further wrapping must show
func isBare(err error, x *Exception) bool {
	if call, ok := err.(*callError); ok {
		err = call.err
	}
	return err == error(x)
}

// throw makes err the pending exception.
func (e env) throw(err error) {
	var cause jni.Ref
	if x, ok := errors.AsType[*Exception](err); ok && x != nil {
		cause, _ = e.reference(x.Object.Value()) // null if it was closed
		s := script{env: e}
		if cause != 0 && !s.is(cause, throwableCause) {
			cause = 0
		}
		// With the stack exhausted nothing new can be made, so the Throwable goes on without its Go wrapping.
		if cause != 0 && (isBare(err, x) || x.Stack == "") {
			e.Throw(cause)
			return
		}
	}
	thrown, failure := e.newGoException(err, cause)
	if x, ok := errors.AsType[*Exception](failure); ok {
		thrown, _ = e.reference(x.Object.Value())
	}
	if thrown != 0 {
		e.Throw(thrown)
	} else if fallback := e.FindClass("java/lang/RuntimeException"); fallback != 0 {
		e.ThrowNew(fallback, err.Error())
	}
}
