package jvm

import (
	"errors"
	"fmt"

	"github.com/gojpy/gojpy/internal/java/jni"
)

// field is a field of a Java class.
type field struct {
	id        jni.Field
	name      string
	typ       *class
	modifiers int32
}

var fieldType = virtual("java/lang/reflect/Field", "getType", "()Ljava/lang/Class;")

var errFinal = errors.New("the field is final")

// Field reads an instance field of target. The descriptor gives its type, such as "I" or "Ljava/lang/String;".
func (f *Frame) Field(target Value, name, descriptor string) (Value, error) {
	return f.access(name, descriptor, false, func(e env) (jni.Ref, error) { return e.receiver(target) }, env.get)
}

// SetField writes an instance field of target.
func (f *Frame) SetField(target Value, name, descriptor string, value any) error {
	_, err := f.access(name, descriptor, false, func(e env) (jni.Ref, error) { return e.receiver(target) }, setter(value))
	return err
}

// StaticField reads a static field.
func (f *Frame) StaticField(class, name, descriptor string) (Value, error) {
	return f.access(name, descriptor, true, func(e env) (jni.Ref, error) { return e.classRef(class) }, env.get)
}

// SetStaticField writes a static field.
func (f *Frame) SetStaticField(class, name, descriptor string, value any) error {
	_, err := f.access(name, descriptor, true, func(e env) (jni.Ref, error) { return e.classRef(class) }, setter(value))
	return err
}

// An accessor reads or writes a field of holder, which is an object or, for a static field, a class.
type accessor func(e env, holder jni.Ref, f field) (jni.Value, byte, error)

func (f *Frame) access(name, descriptor string, static bool, find func(env) (jni.Ref, error), use accessor) (Value, error) {
	value, err := f.step(func(e env) (jni.Value, byte, error) {
		holder, err := find(e)
		if err != nil {
			return 0, 0, err
		}
		found, err := e.field(holder, name, descriptor, static)
		if err != nil {
			return 0, 0, err
		}
		return use(e, holder, found)
	})
	if err != nil {
		return Value{}, fmt.Errorf("jvm: field %s of type %s: %w", name, descriptor, err)
	}
	return value, nil
}

func (e env) field(holder jni.Ref, name, descriptor string, static bool) (field, error) {
	if !isDescriptor(descriptor) {
		return field{}, errors.New("that is not a type descriptor (two are I and Ljava/lang/String;)")
	}
	class, lookUp := holder, e.StaticFieldID
	if !static {
		class, lookUp = e.GetObjectClass(holder), e.FieldID
	}
	id := lookUp(class, name, descriptor)
	if id == 0 {
		return field{}, e.failure()
	}
	reflected, err := e.made(e.ToReflectedField(class, id, static))
	if err != nil {
		return field{}, err
	}
	return e.reflectedField(reflected)
}

func (e env) reflectedField(reflected jni.Ref) (field, error) {
	id := e.FromReflectedField(reflected)
	if id == 0 {
		return field{}, e.failure()
	}
	s := script{env: e}
	f := field{id, s.text(memberName, reflected), s.class(fieldType, reflected), int32(s.call(memberModifiers, reflected))}
	return f, s.err
}

func (e env) get(holder jni.Ref, f field) (jni.Value, byte, error) {
	if f.modifiers&staticModifier != 0 {
		return e.GetStaticField(f.typ.kind, holder, f.id), f.typ.kind, nil
	}
	return e.GetField(f.typ.kind, holder, f.id), f.typ.kind, nil
}

func setter(value any) accessor {
	return func(e env, holder jni.Ref, f field) (jni.Value, byte, error) {
		bits, err := e.encode(value, f.typ)
		if err != nil {
			return 0, 0, err
		}
		return 0, 'V', e.set(holder, f, bits)
	}
}

func (e env) set(holder jni.Ref, f field, bits jni.Value) error {
	switch {
	case f.modifiers&finalModifier != 0:
		return errFinal // JNI would allow it, but compiled code may never notice
	case f.modifiers&staticModifier != 0:
		e.SetStaticField(f.typ.kind, holder, f.id, bits)
	default:
		e.SetField(f.typ.kind, holder, f.id, bits)
	}
	return nil
}
