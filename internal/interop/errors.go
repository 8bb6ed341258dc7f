package interop

// #include "warm/interop.h"
import "C"

import (
	"errors"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// verbosity takes True or False to set it, or None, and returns it.
func (b *Border) verbosity(args []cpy.Ptr) cpy.Ptr {
	if args[0] != cpy.None {
		b.verbose.Store(args[0] == cpy.True)
	}
	return cpy.Bool(b.verbose.Load())
}

// Outcome turns a Go error into a RuntimeError, and no error into None.
func Outcome(err error) cpy.Ptr {
	if err != nil {
		return cpy.Raise(cpy.RuntimeError, "%v", err)
	}
	return cpy.None.Retain()
}

func raiseNoJVM(cause error) cpy.Ptr {
	if errors.Is(cause, jni.ErrDestroyed) || errors.Is(cause, jni.ErrNotRunning) {
		cpy.Raise(cpy.RuntimeError, "jpy: No JVM available.")
		return annotate(cause.Error())
	}
	return Outcome(cause)
}

// annotate adds notes to the pending exception, and returns zero.
func annotate(notes ...string) cpy.Ptr {
	exception := cpy.TakeError()
	list := exception.Attr("__notes__")
	if list == 0 {
		cpy.ClearError()
		list = cpy.List()
	}
	ok := exception.SetAttr("__notes__", list.Retain())
	for i := 0; ok && i < len(notes); i++ {
		ok = list.Call("append", cpy.Str(notes[i])).Discard()
	}
	list.Release()
	cpy.ClearError() // the exception matters more than its notes
	return exception.Throw()
}

//export interopRaise
func interopRaise(env C.uintptr_t) C.pyobj {
	defer cpy.Recover()
	return C.pyobj(active.framed(jni.Env(env), scope.raise))
}

// raise moves the pending Java exception to Python, and returns zero.
func (s scope) raise() cpy.Ptr {
	thrown := s.TakeException()
	if thrown == 0 {
		return cpy.Raise(cpy.MemoryError, "the JVM is out of memory")
	}
	defer s.DeleteLocalRef(thrown)
	var (
		description jni.Value
		ok          bool
	)
	s.outside(func() {
		description, ok = s.java.describeError.Call(s.Env, jni.Value(thrown), jni.Bool(s.verbose.Load()))
	})
	if !ok {
		s.DeleteLocalRef(s.TakeException())
		return s.raiseExhausted(thrown)
	}
	defer s.DeleteLocalRef(description.Ref())
	items := make([]cpy.Ptr, s.ArrayLength(description.Ref()))
	for i := range items {
		item, _ := s.GetElement(description.Ref(), i)
		items[i] = s.describing(item)
		s.DeleteLocalRef(item)
		if items[i] == 0 {
			cpy.ReleaseAll(items)
			if s.ExceptionCheck() {
				s.DeleteLocalRef(s.TakeException())
				return s.raiseExhausted(thrown)
			}
			return 0
		}
	}
	if s.tracing(abi.TraceErrors) {
		text, _ := items[1].Text()
		s.Trace(abi.TraceErrors, "Java threw %s", text)
	}
	return s.errors.Call("from_java", items...).Throw()
}

// describing converts a part of an exception's description. It must not call raise, which would
// recur for ever on a full stack or heap, so it may leave a Java exception pending.
func (s scope) describing(item jni.Ref) cpy.Ptr {
	if item == 0 {
		return cpy.None.Retain()
	}
	if text := cpy.Ptr(C.interop_scalar(C.uintptr_t(s.Env), C.uintptr_t(item), abi.ClassObject)); text != 0 || cpy.Failed() {
		return text
	}
	number, ok := s.java.classify.Call(s.Env, jni.Value(item), jni.Bool(true))
	if !ok {
		return 0
	}
	if int64(number) > 0 {
		return cpy.Ptr(number)
	}
	if class := s.loadClass(s.Env, int32(^number)); class != nil {
		return s.wrap(item, class)
	}
	return 0
}

// raiseExhausted is raise for when Java has no stack or heap left to describe an exception with.
func (s scope) raiseExhausted(thrown jni.Ref) cpy.Ptr {
	switch {
	case s.IsInstanceOf(thrown, s.java.outOfMemory):
		return cpy.Raise(cpy.RuntimeError, "java.lang.OutOfMemoryError")
	case s.IsInstanceOf(thrown, s.java.stackOverflow):
		return cpy.Raise(cpy.RuntimeError, "java.lang.StackOverflowError")
	}
	return cpy.Raise(cpy.RuntimeError, "a Java exception that cannot be described")
}

// throwable takes the pending Python exception, and returns a local reference to its Java form.
func (s scope) throwable() jni.Ref {
	exception := cpy.TakeError()
	defer exception.Release()
	message := "Error in Python interpreter, no information available"
	if exception != 0 {
		s.Trace(abi.TraceErrors, "Python raised %s", exception.TypeName())
		var converted cpy.Ptr
		cpy.Undisturbed(func() { converted = s.errors.Call("to_java", exception.Retain()) })
		defer converted.Release()
		if ref, _ := s.unwrap(converted); ref != 0 {
			return s.NewLocalRef(ref)
		}
		// Python is out of stack or memory, so this must do.
		cpy.ClearError()
		text, _ := exception.Str().TakeText()
		cpy.ClearError()
		message = "Error in Python interpreter:\n" + exception.TypeName() + ": " + text + "\n"
	}
	s.ThrowNew(s.java.runtimeException, message)
	return s.TakeException()
}
