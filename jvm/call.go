package jvm

import "github.com/gojpy/gojpy/internal/java/jni"

// callError names the call that failed.
type callError struct {
	method string
	err    error
}

func (e *callError) Error() string { return "jvm: " + e.method + ": " + e.err.Error() }
func (e *callError) Unwrap() error { return e.err }

// New calls the constructor of class that has the signature, such as "(I)V".
func (f *Frame) New(class, signature string, args ...any) (Value, error) {
	return f.callClass(jni.Constructor, class, constructorName, signature, args)
}

// CallStatic calls a static method.
func (f *Frame) CallStatic(class, name, signature string, args ...any) (Value, error) {
	return f.callClass(jni.Static, class, name, signature, args)
}

func (f *Frame) callClass(how jni.How, class, name, signature string, args []any) (Value, error) {
	value, err := f.step(func(e env) (jni.Value, byte, error) {
		ref, err := e.classRef(class)
		if err != nil {
			return 0, 0, err
		}
		method, err := e.method(how, ref, name, signature)
		if err != nil {
			return 0, 0, err
		}
		return e.invoke(method, args)
	})
	if err != nil {
		return Value{}, &callError{class + "." + name + signature, err}
	}
	return value, nil
}

// Call calls an instance method of target.
func (f *Frame) Call(target Value, name, signature string, args ...any) (Value, error) {
	value, err := f.step(func(e env) (jni.Value, byte, error) {
		ref, err := e.receiver(target)
		if err != nil {
			return 0, 0, err
		}
		method, err := e.method(jni.Virtual, e.GetObjectClass(ref), name, signature)
		if err != nil {
			return 0, 0, err
		}
		receiver := Value{frame: f, bits: jni.Value(ref)}
		return e.invoke(method, append([]any{receiver}, args...))
	})
	if err != nil {
		return Value{}, &callError{name + signature, err}
	}
	return value, nil
}

func (e env) receiver(target Value) (jni.Ref, error) {
	if target.IsNull() {
		return 0, errNull
	}
	return e.reference(target)
}
