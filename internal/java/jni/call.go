package jni

// #include "glue.h"
import "C"

import (
	"errors"
	"math"
)

// Value holds the bits of a jvalue. Convert an integer or a Ref to it directly, and back by the Java type's
// own width, as in int32(v): the bits above that width mean nothing.
type Value uint64

// Bool returns the Value of a boolean.
func Bool(b bool) Value {
	if b {
		return 1
	}
	return 0
}

// Float returns the Value of a float.
func Float(f float32) Value { return Value(math.Float32bits(f)) }

// Double returns the Value of a double.
func Double(f float64) Value { return Value(math.Float64bits(f)) }

// Bool reads a boolean.
func (v Value) Bool() bool { return uint8(v) != 0 }

// Float reads a float.
func (v Value) Float() float32 { return math.Float32frombits(uint32(v)) }

// Double reads a double.
func (v Value) Double() float64 { return math.Float64frombits(uint64(v)) }

// Ref reads a reference.
func (v Value) Ref() Ref { return Ref(v) }

// How is a way to call a method.
type How int

// The target of a Virtual call is an object, and that of the others a class. Nonvirtual, which only Env.Call
// takes, runs just that method or constructor on an object.
const (
	Static      How = C.GOJNI_STATIC
	Virtual     How = C.GOJNI_VIRTUAL
	Constructor How = C.GOJNI_CONSTRUCTOR
	Nonvirtual  How = C.GOJNI_NONVIRTUAL
)

// InlineArgs is the most arguments that a call takes without allocating.
const InlineArgs = C.GOJNI_INLINE_ARGS

func (e Env) invoke(how How, result byte, target Ref, method Method, args []Value) C.gojni_outcome {
	if len(args) > InlineArgs {
		list := make([]C.uint64_t, len(args))
		for i, arg := range args {
			list[i] = C.uint64_t(arg)
		}
		return C.gojni_invoke_long(C.uintptr_t(e), C.int(how), C.char(result), C.uintptr_t(target), C.uintptr_t(method), &list[0])
	}
	var inline C.gojni_args
	for i, arg := range args {
		inline.at[i] = C.uint64_t(arg)
	}
	return C.gojni_invoke(C.uintptr_t(e), C.int(how), C.char(result), C.uintptr_t(target), C.uintptr_t(method), inline)
}

// Call calls a method whose result has the given descriptor letter, and reports whether it threw. The
// exception stays pending.
func (e Env) Call(how How, result byte, target Ref, method Method, args ...Value) (value Value, threw bool) {
	outcome := e.invoke(how, result, target, method, args)
	return Value(outcome.value), outcome.thrown != 0
}

var errNoMemory = errors.New("the JVM has no memory for another global reference")

// CallAnywhere is Call for a goroutine that is not locked to its thread: in one cgo call it attaches, calls
// and takes any exception. References going in must be global; those coming out are, and are the caller's.
func CallAnywhere(how How, result byte, target Ref, method Method, args ...Value) (value Value, thrown Ref, err error) {
	outcome := Env(0).invoke(how, result, target, method, args)
	switch outcome.thrown {
	case C.GOJNI_NO_VM:
		return 0, 0, ErrNotRunning
	case C.GOJNI_NO_MEMORY:
		return 0, 0, errNoMemory
	}
	return Value(outcome.value), Ref(outcome.thrown), nil
}

// GetField reads an instance field whose type has the descriptor letter kind.
func (e Env) GetField(kind byte, object Ref, field Field) Value {
	return Value(C.gojni_get_field(C.uintptr_t(e), C.GOJNI_GetObjectField, C.char(kind), C.uintptr_t(object), C.uintptr_t(field)))
}

// SetField writes an instance field whose type has the descriptor letter kind.
func (e Env) SetField(kind byte, object Ref, field Field, value Value) {
	C.gojni_set_field(C.uintptr_t(e), C.GOJNI_SetObjectField, C.char(kind), C.uintptr_t(object), C.uintptr_t(field), C.uint64_t(value))
}

// GetStaticField reads a static field whose type has the descriptor letter kind.
func (e Env) GetStaticField(kind byte, class Ref, field Field) Value {
	return Value(C.gojni_get_field(C.uintptr_t(e), C.GOJNI_GetStaticObjectField, C.char(kind), C.uintptr_t(class), C.uintptr_t(field)))
}

// SetStaticField writes a static field whose type has the descriptor letter kind.
func (e Env) SetStaticField(kind byte, class Ref, field Field, value Value) {
	C.gojni_set_field(C.uintptr_t(e), C.GOJNI_SetStaticObjectField, C.char(kind), C.uintptr_t(class), C.uintptr_t(field), C.uint64_t(value))
}
