package core

// #include "core.h"
import "C"

import (
	"math"
	"strings"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// span is a range of integers, with both ends.
type span struct{ low, high int64 }

func (r span) has(n int64) bool { return r.low <= n && n <= r.high }

var (
	anyLong    = span{math.MinInt64, math.MaxInt64}
	anyInt     = span{math.MinInt32, math.MaxInt32}
	signedByte = span{math.MinInt8, math.MaxInt8}
)

// spanOf returns what an integral type takes. A byte takes the items of a bytes too.
func spanOf(letter byte) span {
	switch letter {
	case 'B':
		return span{math.MinInt8, math.MaxUint8}
	case 'C':
		return span{0, math.MaxUint16}
	case 'S':
		return span{math.MinInt16, math.MaxInt16}
	case 'I':
		return anyInt
	}
	return anyLong
}

func integral(letter byte) bool { return strings.IndexByte("BCSIJ", letter) >= 0 }

func primitiveName(letter byte) string {
	return []string{"boolean", "byte", "char", "short", "int", "long", "float", "double"}[strings.IndexByte(jni.Primitives, letter)]
}

func overflow(p cpy.Ptr, letter byte) bool {
	text, ok := p.Repr().TakeText()
	if cpy.ClearError(); !ok || len(text) > 40 {
		text = "the number"
	}
	return cpy.Raise(cpy.OverflowError, "%s does not fit a Java %s", text, primitiveName(letter)) != 0
}

// toPrimitive takes None for zero.
func (s scope) toPrimitive(p cpy.Ptr, letter byte) (jni.Value, bool) {
	v := p.Classify()
	switch {
	case v.Kind == cpy.KindNone:
		return 0, true
	case letter == 'Z':
		truth, ok := p.Truth()
		return jni.Bool(truth), ok
	case !integral(letter):
		x, ok := v.Float(), true
		if v.Kind != cpy.KindFloat {
			x, ok = p.AsFloat()
		}
		if letter == 'D' {
			return jni.Double(x), ok
		}
		return jni.Float(float32(x)), ok && (math.IsInf(x, 0) || !math.IsInf(float64(float32(x)), 0) || overflow(p, letter))
	case v.Kind != cpy.KindInt && v.Kind != cpy.KindBool && v.Kind != cpy.KindBigInt:
		number := s.host.Call("index", p.Retain())
		if number == 0 {
			return 0, false
		}
		defer number.Release()
		v = number.Classify()
	}
	return jni.Value(v.Bits), v.Kind != cpy.KindBigInt && spanOf(letter).has(v.Bits) || overflow(p, letter)
}

// toValue converts for a field, an item or a parameter. A reference in the result is a new local one.
func (s scope) toValue(p cpy.Ptr, target *class) (jni.Value, bool) {
	if target.primitive() {
		return s.toPrimitive(p, target.letter)
	}
	ref, ok := s.toJava(p, target)
	return jni.Value(ref), ok
}

// boxFor returns the letter of the primitive whose box a value becomes in target, or 0. That may
// depend on an int's size; within tests it.
func boxFor(v cpy.Value, target *class, within func(span) bool) byte {
	letter := target.boxes
	if target.primitive() {
		letter = target.letter
	}
	whole := v.Kind == cpy.KindInt || v.Kind == cpy.KindBigInt
	loose := target.id == looseID
	switch {
	case letter == 'Z', letter != 0 && (whole || v.Kind == cpy.KindBool), (letter == 'F' || letter == 'D') && v.Kind == cpy.KindFloat:
		return letter
	case v.Kind == cpy.KindBool && (loose || target.is(takesBoolean)):
		return 'Z'
	case v.Kind == cpy.KindBool && target.is(takesNarrowest):
		return 'B'
	case v.Kind == cpy.KindFloat && (loose || target.is(takesDouble)):
		return 'D'
	case !whole || !loose && !target.is(takesInteger):
		return 0
	case v.Kind == cpy.KindBigInt:
		return 'J'
	case target.is(takesNarrowest) && within(signedByte):
		return 'B'
	case target.is(takesNarrowest) && within(spanOf('S')):
		return 'S'
	case within(anyInt):
		return 'I'
	}
	return 'J'
}

// toJava returns a new local reference, or zero for None. A primitive target gives its box.
func (s scope) toJava(p cpy.Ptr, target *class) (jni.Ref, bool) {
	v := p.Classify()
	if v.Kind == cpy.KindNone {
		return 0, true
	}
	loose := target.id == looseID
	if v.Kind == cpy.KindObject && !target.primitive() {
		ref, _ := s.unwrap(p)
		if c := s.classOfType(p); c != nil {
			ref = c.ref
		}
		if ref != 0 && (loose || s.IsInstanceOf(ref, target.ref)) {
			return s.NewLocalRef(ref), true
		}
	}
	if target.item != nil {
		return s.toArray(p, target.item)
	}
	if letter := boxFor(v, target, func(r span) bool { return r.has(v.Bits) }); letter != 0 && letter != 'V' {
		value, ok := s.toPrimitive(p, letter)
		if ok {
			value, ok = s.call(boxer(letter), value)
		}
		return value.Ref(), ok
	}
	switch {
	case v.Kind == cpy.KindStr && (loose || target.is(takesString)):
		return s.newString(p)
	case loose || target.id == handleID:
		return s.newHandle(p)
	case s.isFunction(p):
		if shape, ok := s.functionShape(target); !ok {
			return 0, false
		} else if shape >= 0 {
			return s.newFunction(p, target)
		}
	}
	return 0, cpy.Raise(cpy.ValueError, "cannot convert a Python '%s' to a Java '%s'", p.TypeName(), target.name) != 0
}

// isFunction reports whether p can implement a functional interface. A Java type stands for its class.
func (s scope) isFunction(p cpy.Ptr) bool { return p.Callable() && s.classOfType(p) == nil }

func (s scope) newString(p cpy.Ptr) (jni.Ref, bool) {
	ref := jni.Ref(C.core_string(C.uintptr_t(s.Env), C.pyobj(p)))
	if ref == 0 && !s.ExceptionCheck() && !p.WithUTF16(func(units []uint16) { ref = s.NewStringUTF16(units) }) {
		return 0, false
	}
	return ref, ref != 0 || s.exhausted()
}

// exhausted raises MemoryError in place of the JVM's refusal to allocate, and returns false.
func (s scope) exhausted() bool {
	s.DeleteLocalRef(s.TakeException())
	return cpy.Raise(cpy.MemoryError, "the Java heap has no room for the value (raise -Xmx)") != 0
}

func (s scope) newHandle(p cpy.Ptr) (jni.Ref, bool) {
	handle, ok := s.call(&java.newHandle, jni.Value(p.Retain().Share()), jni.Value(s.number))
	if !ok {
		p.Release()
	}
	return handle.Ref(), ok
}

func (s scope) newFunction(p cpy.Ptr, target *class) (jni.Ref, bool) {
	handle, ok := s.newHandle(p)
	if !ok {
		return 0, false
	}
	defer s.DeleteLocalRef(handle)
	proxy, ok := s.callOutside(&java.newFunction, jni.Value(handle), jni.Value(target.id))
	return proxy.Ref(), ok
}

// convert takes a value and a type, and returns a wrapper of that type.
func (s scope) convert(args []cpy.Ptr) cpy.Ptr {
	target := s.classOfType(args[1])
	if target.primitive() && target.id != voidID {
		if target = s.class(target.id - 1 + boxesID); target == nil {
			return 0
		}
	}
	ref, ok := s.toJava(args[0], target)
	if !ok {
		return 0
	}
	if ref == 0 {
		return cpy.None.Retain()
	}
	return s.translate(s.wrap(ref, target))
}

// cast takes a wrapper and a type.
func (s scope) cast(args []cpy.Ptr) cpy.Ptr {
	ref, _ := s.unwrap(args[0])
	target := s.classOfType(args[1])
	if ref == 0 || target.primitive() || !s.IsInstanceOf(ref, target.ref) {
		return cpy.None.Retain()
	}
	return s.translate(s.wrap(ref, target))
}

// classObject takes a type, and returns a wrapper of its Class.
func (s scope) classObject(args []cpy.Ptr) cpy.Ptr {
	return s.wrap(s.classOfType(args[0]).ref, s.class(classID))
}
