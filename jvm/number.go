package jvm

import (
	"fmt"
	"math"
	"math/big"
	"reflect"

	"github.com/gojpy/gojpy/internal/java/jni"
)

// naturalKind returns the descriptor letter of the primitive for a Go type, or 0 if it has none.
func naturalKind(t reflect.Type) byte {
	switch t.Kind() {
	case reflect.Bool:
		return 'Z'
	case reflect.Int8, reflect.Uint8:
		return 'B'
	case reflect.Uint16:
		return 'C'
	case reflect.Int16:
		return 'S'
	case reflect.Int32:
		return 'I'
	case reflect.Int, reflect.Int64, reflect.Uint, reflect.Uint32, reflect.Uint64:
		return 'J'
	case reflect.Float32:
		return 'F'
	case reflect.Float64:
		return 'D'
	default:
		return 0
	}
}

func isInteger(t reflect.Type) bool {
	kind := naturalKind(t)
	return kind != 0 && kind != 'Z' && !isFloating(kind)
}

// sameLayout reports whether elements of a Go type may be copied to and from a Java array as they are.
func sameLayout(t reflect.Type, kind byte) bool {
	wideUnsigned := t.Kind() == reflect.Uint || t.Kind() == reflect.Uint32 || t.Kind() == reflect.Uint64
	return naturalKind(t) == kind && !wideUnsigned
}

// encodePrimitive converts a Go bool or number to the Java primitive with the letter kind.
func encodePrimitive(from reflect.Value, kind byte) (jni.Value, error) {
	if from.Kind() == reflect.Uint8 && kind == 'B' {
		return jni.Value(from.Uint()), nil
	}
	if from.Kind() == reflect.Float64 && kind == 'D' {
		return jni.Double(from.Float()), nil
	}
	if from.CanInt() && (kind == 'J' || kind == 'I' && from.Int() == int64(int32(from.Int()))) {
		return jni.Value(from.Int()), nil
	}
	to := reflect.New(primitives[kind].goType).Elem()
	if err := assign(to, from, from.Type().String(), "Java "+primitives[kind].name); err != nil {
		return 0, err
	}
	switch kind {
	case 'Z':
		return jni.Bool(to.Bool()), nil
	case 'F':
		return jni.Float(float32(to.Float())), nil
	case 'D':
		return jni.Double(to.Float()), nil
	case 'C':
		return jni.Value(to.Uint()), nil
	}
	return jni.Value(to.Int()), nil
}

// goPrimitive returns a Java primitive as the Go type that matches it.
func goPrimitive(kind byte, bits jni.Value) reflect.Value {
	switch kind {
	case 'Z':
		return reflect.ValueOf(bits.Bool())
	case 'F':
		return reflect.ValueOf(bits.Float())
	case 'D':
		return reflect.ValueOf(bits.Double())
	}
	return reflect.ValueOf(Value{kind: kind, bits: bits}.Int()).Convert(primitives[kind].goType)
}

// decodePrimitive stores a Java primitive in a Go variable.
func decodePrimitive(kind byte, bits jni.Value, to reflect.Value) error {
	switch {
	case isAny(to.Type()):
		to.Set(goPrimitive(kind, bits))
		return nil
	case to.Kind() == reflect.Float64 && kind == 'D':
		to.SetFloat(bits.Double())
		return nil
	case (to.Kind() == reflect.Int || to.Kind() == reflect.Int64) && (kind == 'I' || kind == 'J'):
		to.SetInt(Value{kind: kind, bits: bits}.Int())
		return nil
	case to.Type() == bigIntType && isInteger(primitives[kind].goType):
		to.Set(reflect.ValueOf(big.NewInt(Value{kind: kind, bits: bits}.Int())).Elem())
		return nil
	case to.Kind() == reflect.Uint8 && kind == 'B':
		to.SetUint(uint64(uint8(bits)))
		return nil
	}
	return assign(to, goPrimitive(kind, bits), "Java "+primitives[kind].name, to.Type().String())
}

func isAny(t reflect.Type) bool { return t.Kind() == reflect.Interface && t.NumMethod() == 0 }

// assign stores one bool or number in another, unless that would change it by more than float rounding.
func assign(to, from reflect.Value, fromName, toName string) error {
	isWhole := func(v reflect.Value) bool { return v.CanInt() || v.CanUint() }
	var fits bool
	switch {
	case from.Kind() == reflect.Bool && to.Kind() == reflect.Bool:
		to.SetBool(from.Bool())
		return nil
	case from.CanFloat() && to.CanFloat():
		to.SetFloat(from.Float())
		fits = math.IsInf(to.Float(), 0) == math.IsInf(from.Float(), 0)
	case isWhole(from) && (isWhole(to) || to.CanFloat()):
		to.Set(from.Convert(to.Type()))
		fromSign, fromSize, _ := magnitude(from)
		toSign, toSize, ok := magnitude(to)
		fits = ok && fromSign == toSign && fromSize == toSize
	default:
		return mismatch(fromName, toName)
	}
	if !fits {
		return fmt.Errorf("%w: %v as %s", ErrOverflow, from, toName)
	}
	return nil
}

// magnitude returns the sign and size of a whole number, unless its size needs more than 64 bits.
func magnitude(v reflect.Value) (negative bool, size uint64, ok bool) {
	switch {
	case v.CanUint():
		return false, v.Uint(), true
	case v.CanFloat():
		return v.Float() < 0, uint64(math.Abs(v.Float())), math.Abs(v.Float()) < 1<<64
	case v.Int() < 0:
		return true, -uint64(v.Int()), true
	}
	return false, uint64(v.Int()), true
}

func mismatch(from, to string) error { return fmt.Errorf("cannot convert %s to %s", from, to) }
