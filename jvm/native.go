package jvm

// #include "glue.h"
import "C"

import (
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/gojpy/gojpy/internal/java/jni"
)

type native struct {
	method   *Method
	function reflect.Value
}

// natives maps the IDs of bound methods to natives.
var natives sync.Map

// Bind makes a Go function the body of a native method with at most 16 parameters (RegisterNatives).
//
// The function takes the receiver, unless the method is static, and then the method's arguments, as any
// types that they convert to. It returns a value unless the method is void, and then may return an error.
// An error or a panic is thrown as a RuntimeException, which unwraps to the error if it comes back to Go.
// The function runs on Java's thread, and must not call runtime.Goexit.
func (vm *VM) Bind(class, name, signature string, function any) error {
	err := openFrame(func(f *Frame) error {
		e := f.env()
		method, err := e.anyMethod(class, name, signature)
		if err != nil {
			return err
		}
		return e.bind(method, signature, reflect.ValueOf(function))
	})
	if err != nil {
		return fmt.Errorf("jvm: binding %s.%s%s: %w", class, name, signature, err)
	}
	return nil
}

func (e env) bind(m *Method, signature string, function reflect.Value) error {
	switch {
	case function.Kind() != reflect.Func || function.IsNil():
		return errors.New("the body must be a Go function")
	case m.modifiers&nativeModifier == 0:
		return errors.New("the method is not declared native")
	case len(m.parameters)-m.receivers() > C.GOJVM_MAX_PARAMETERS:
		return fmt.Errorf("the method has more than %d parameters", C.GOJVM_MAX_PARAMETERS)
	}
	if err := checkShape(function.Type(), m, len(m.parameters)); err != nil {
		return err
	}
	entry := C.gojvm_native_entry(C.int(jni.Bool(isFloating(m.kind))))
	if entry == nil {
		return errors.New("this JVM has no JVMTI, which Bind needs (use Implement)")
	}
	natives.Store(m.id, native{m, function})
	if !e.RegisterNatives(m.owner.ref, []jni.Native{{Name: m.name, Signature: signature, Function: entry}}) {
		return e.failure()
	}
	return nil
}

func isFloating(kind byte) bool { return kind == 'F' || kind == 'D' }

//export gojvmNative
func gojvmNative(raw, method, self C.uintptr_t, passed *C.gojvm_arguments) C.uint64_t {
	return C.uint64_t(serve(jni.Env(raw), func(e env) (jni.Value, error) {
		found, _ := natives.Load(jni.Method(method))
		n, ok := found.(native)
		if !ok {
			return 0, errors.New("jvm: the JVM did not say which native method was called")
		}
		return e.callGo(n.function, n.method, unpack(n.method, jni.Ref(self), passed))
	}))
}

// unpack follows the calling convention that glue.h describes.
func unpack(m *Method, self jni.Ref, passed *C.gojvm_arguments) []argument {
	args := make([]argument, 0, len(m.parameters))
	if m.how == jni.Virtual {
		args = append(args, argument{'L', jni.Value(self)})
	}
	registers, stack := passed.words[:C.GOJVM_INTEGER_REGISTERS], passed.words[C.GOJVM_INTEGER_REGISTERS:]
	floats := passed.floats[:]
	for _, parameter := range m.parameters[len(args):] {
		var bits jni.Value
		switch floating := isFloating(parameter.kind); {
		case floating && len(floats) > 0:
			bits, floats = jni.Double(float64(floats[0])), floats[1:]
		case !floating && len(registers) > 0:
			bits, registers = jni.Value(registers[0]), registers[1:]
		default:
			bits, stack = jni.Value(stack[0]), stack[1:]
		}
		args = append(args, argument{parameter.kind, bits})
	}
	return args
}
