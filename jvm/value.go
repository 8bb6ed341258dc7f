package jvm

import (
	"fmt"
	"reflect"

	"github.com/gojpy/gojpy/internal/java/jni"
)

// Value is a Java value: a primitive, null, an Object, or a local reference that lives as long as the Frame
// that returned it. The zero Value is null, which is also what a void method returns.
type Value struct {
	// With a fifth field the compiler would keep a Value in memory, which makes a call a fifth slower.
	bits   jni.Value // a primitive, the local reference, or fresh
	object *Object
	frame  *Frame // the owner of a local reference
	kind   byte   // the descriptor letter of a primitive, and 0 for a reference
}

// fresh, as the bits beside an object, says that the object was made for this Value.
const fresh = 1

// Of returns the Java boolean, byte, char, short, int, long, float or double for a Go value.
func Of[T bool | int8 | uint16 | int16 | int32 | int64 | float32 | float64](value T) Value {
	switch v := any(value).(type) {
	case int32:
		return Value{kind: 'I', bits: jni.Value(v)}
	case int64:
		return Value{kind: 'J', bits: jni.Value(v)}
	case float64:
		return Value{kind: 'D', bits: jni.Double(v)}
	case float32:
		return Value{kind: 'F', bits: jni.Float(v)}
	case bool:
		return Value{kind: 'Z', bits: jni.Bool(v)}
	case int8:
		return Value{kind: 'B', bits: jni.Value(v)}
	case uint16:
		return Value{kind: 'C', bits: jni.Value(v)}
	case int16:
		return Value{kind: 'S', bits: jni.Value(v)}
	}
	panic("unreachable")
}

func result(object *Object) Value { return Value{object: object, bits: fresh} }

// As decodes the result of a call into a T, and closes the Object that the call made for it:
//
//	text, err := jvm.As[string](list.Call("toString", "()Ljava/lang/String;"))
func As[T any](value Value, err error) (T, error) {
	var target T
	if err == nil {
		err = value.Decode(&target)
	}
	if value.object != nil && value.bits == fresh {
		_ = value.object.Close()
	}
	return target, err
}

// Decode converts the value into what target points to. On an error that is left as it was.
func (v Value) Decode(target any) error {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return fmt.Errorf("jvm: Decode needs a non-nil pointer, not %T", target)
	}
	decoded := reflect.New(pointer.Type().Elem()).Elem()
	var err error
	if v.kind != 0 && decoded.Kind() != reflect.Pointer {
		err = decodePrimitive(v.kind, v.bits, decoded)
	} else {
		err = v.with(func(e env, ref jni.Ref) error { return (&decoder{env: e}).decode(ref, decoded) })
	}
	if err != nil {
		return fmt.Errorf("jvm: decoding into %s: %w", decoded.Type(), err)
	}
	pointer.Elem().Set(decoded)
	return nil
}

// with lends the value as a local reference, boxed if it is a primitive.
func (v Value) with(use func(env, jni.Ref) error) error {
	return openFrame(func(f *Frame) error {
		e := f.env()
		ref, err := e.reference(v)
		if err != nil {
			return err
		}
		return use(e, ref)
	})
}

// IsNull reports whether the value is null.
func (v Value) IsNull() bool { return v.kind == 0 && v.object == nil && v.frame == nil }

// Bool returns a boolean. It panics for another type; Decode does not.
func (v Value) Bool() bool {
	if v.kind != 'Z' {
		panic(v.misuse("Bool"))
	}
	return v.bits.Bool()
}

// Int returns a byte, char, short, int or long. It panics for another type; Decode does not.
func (v Value) Int() int64 {
	switch v.kind {
	case 'I':
		return int64(int32(v.bits))
	case 'J':
		return int64(v.bits)
	case 'B':
		return int64(int8(v.bits))
	case 'C':
		return int64(uint16(v.bits))
	case 'S':
		return int64(int16(v.bits))
	}
	panic(v.misuse("Int"))
}

// Float returns a float or double. It panics for another type; Decode does not.
func (v Value) Float() float64 {
	switch v.kind {
	case 'F':
		return float64(v.bits.Float())
	case 'D':
		return v.bits.Double()
	}
	panic(v.misuse("Float"))
}

// Object returns the object that a call outside a Frame returned, or nil for null. It panics for a primitive,
// and for a local reference, which needs Frame.Promote.
func (v Value) Object() *Object {
	if v.kind != 0 || v.frame != nil {
		panic(v.misuse("Object"))
	}
	return v.object
}

func (v Value) misuse(method string) string {
	what := "a reference (use Decode)"
	if v.kind != 0 {
		what = "a Java " + primitives[v.kind].name
	} else if v.frame != nil {
		what = "a local reference (use Decode or Frame.Promote)"
	}
	return "jvm: Value." + method + " was called on " + what
}

// String returns the value as Java's String.valueOf would, or says why it cannot.
func (v Value) String() string {
	var text string
	err := v.with(func(e env, ref jni.Ref) error {
		s := script{env: e}
		text = s.text(stringValueOf, 0, jni.Value(ref))
		return s.err
	})
	if err != nil {
		return "<" + err.Error() + ">"
	}
	return text
}

// reference returns a value as a new local reference, boxed if it is a primitive.
func (e env) reference(v Value) (jni.Ref, error) {
	switch {
	case v.kind != 0:
		return e.box(v.kind, v.bits)
	case v.frame != nil:
		if e.frame == nil || v.frame.thread.family != e.frame.thread.family || v.frame.ended {
			return 0, ErrExpired
		}
		return e.NewLocalRef(v.bits.Ref()), nil
	case v.object == nil:
		return 0, nil
	}
	if err := v.object.acquire(); err != nil {
		return 0, err
	}
	defer v.object.release()
	return e.NewLocalRef(v.object.ref), nil
}
