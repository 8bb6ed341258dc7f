package jvm

import (
	"fmt"
	"reflect"
	"runtime/debug"

	"github.com/gojpy/gojpy/internal/java/jni"
)

var errorType = reflect.TypeFor[error]()

// argument is a Java value with its descriptor letter.
type argument struct {
	kind byte
	bits jni.Value
}

// results reports whether a function returns a value, and whether an error follows it.
func results(t reflect.Type) (values int, fails bool) {
	if n := t.NumOut(); n > 0 && t.Out(n-1) == errorType {
		return n - 1, true
	}
	return t.NumOut(), false
}

// checkShape reports why a Go function cannot stand for a method that passes it so many arguments.
func checkShape(t reflect.Type, m *Method, arguments int) error {
	if t.NumIn() != arguments && (!t.IsVariadic() || t.NumIn()-1 > arguments) {
		return fmt.Errorf("%s.%s passes %d arguments, which %s does not take", m.owner.name, m.name, arguments, t)
	}
	wanted := 1
	if m.kind == 'V' {
		wanted = 0
	}
	if values, _ := results(t); values != wanted {
		return fmt.Errorf("%s.%s returns %s, which %s does not (an error may come last)", m.owner.name, m.name, m.result.name, t)
	}
	return nil
}

// callGo calls a function that passed checkShape, and converts its result for the method.
func (e env) callGo(function reflect.Value, m *Method, args []argument) (jni.Value, error) {
	t := function.Type()
	in := make([]reflect.Value, len(args))
	for i, arg := range args {
		parameter := t.In(min(i, t.NumIn()-1))
		if t.IsVariadic() && i >= t.NumIn()-1 {
			parameter = parameter.Elem()
		}
		in[i] = reflect.New(parameter).Elem()
		if err := (&decoder{env: e}).value(arg.kind, arg.bits, in[i]); err != nil {
			return 0, fmt.Errorf("jvm: %s.%s: argument %d: %w", m.owner.name, m.name, i+1, err)
		}
	}
	out := function.Call(in)
	values, fails := results(t)
	if fails {
		if err, _ := reflect.TypeAssert[error](out[values]); err != nil {
			return 0, err
		}
	}
	if values == 0 {
		return 0, nil
	}
	bits, err := (&encoder{env: e}).encode(out[0], m.result)
	if err != nil {
		return 0, fmt.Errorf("jvm: %s.%s: result: %w", m.owner.name, m.name, err)
	}
	return bits, nil
}

// serve runs the Go side of a native method. An error or a panic becomes the pending exception: unwinding
// through Java's frames would destroy the thread.
func serve(raw jni.Env, body func(env) (jni.Value, error)) (bits jni.Value) {
	e := env{Env: raw}
	defer hideFrames()()
	defer func() {
		if cause := recover(); cause != nil {
			bits = 0
			e.DeleteLocalRef(e.TakeException())
			e.throw(panicked(cause))
		}
	}()
	bits, err := body(e)
	if err != nil {
		e.throw(err) // guarded too, as it runs the error's own methods
		return 0
	}
	return bits
}

// panicError is a panic on its way through Java.
type panicError struct {
	text  string
	cause error
}

func (p *panicError) Error() string { return p.text }
func (p *panicError) Unwrap() error { return p.cause }

func panicked(cause any) error {
	err, _ := cause.(error)
	return &panicError{fmt.Sprintf("Go panic: %v\n%s", cause, debug.Stack()), err}
}
