package interop

import (
	"math"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/interop/rules"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// toPrimitive converts exactly or fails, except that a float is rounded to Java's. It takes None for zero.
func (s scope) toPrimitive(p cpy.Ptr, letter byte) (jni.Value, bool) {
	v, integral := p.Classify(), rules.Integral(letter)
	switch {
	case v.Kind == abi.KindNone:
		return 0, true
	case v.Kind == abi.KindObject && !s.complete(p, letter):
		return 0, false
	case letter == 'Z' && v.Kind == abi.KindObject && p.TypeName() == "coroutine": // or an async def would always say yes
		return 0, cpy.Raise(cpy.ValueError, "cannot convert a Python 'coroutine' to a Java 'boolean' (declare a CompletableFuture)") != 0
	case letter == 'Z':
		truth, ok := p.Truth()
		return jni.Bool(truth), ok
	case v.Kind == abi.KindInt && integral, v.Kind == abi.KindBool && integral:
		return jni.Value(v.Bits), rules.SpanOf(letter).Has(v.Bits) || s.wraps.Load() || overflow(p, letter)
	case v.Kind == abi.KindInt, v.Kind == abi.KindBool:
		bits, exact := rules.Floating(v.Bits < 0, rules.Magnitude(v.Bits), letter)
		return jni.Value(bits), exact || s.wraps.Load() || inexact(p, letter)
	case !integral:
		return s.toFloating(p, v, letter)
	case v.Kind == abi.KindBigInt && !s.wraps.Load():
		return 0, overflow(p, letter)
	}
	helper := "index"
	if v.Kind == abi.KindBigInt {
		helper = "low_bits"
	}
	plain := s.host.Call(helper, p.Retain())
	if plain == 0 {
		return 0, false
	}
	defer plain.Release()
	return s.toPrimitive(plain, letter)
}

// complete refuses a value with masked or null items, whose buffer or items would pass for numbers.
// The types that have such items are written in Python, so no other costs a call.
func (s scope) complete(p cpy.Ptr, letter byte) bool {
	if !p.HasMutableType() {
		return true
	}
	gaps := s.host.Call("has_gaps", p.Retain())
	return gaps.Discard() && (gaps == cpy.False ||
		cpy.Raise(cpy.ValueError, "a Java %s cannot be masked or null (fill the gaps in the '%s' first)", rules.NameOf(letter), p.TypeName()) != 0)
}

func (s scope) toFloating(p cpy.Ptr, v cpy.Value, letter byte) (jni.Value, bool) {
	x, ok := v.Float(), true
	if v.Kind != abi.KindFloat {
		x, ok = p.AsFloat()
	}
	value, held := jni.Double(x), x
	if letter == 'F' {
		value, held = jni.Float(float32(x)), float64(float32(x))
	}
	switch {
	case !ok || s.wraps.Load() && v.Kind != abi.KindObject:
		return value, ok
	case math.IsInf(held, 0) && !math.IsInf(x, 0):
		return 0, overflow(p, letter)
	case v.Kind == abi.KindFloat:
		return value, true
	}
	exact := s.host.Call("is_exactly", p.Retain(), cpy.Float(held))
	return value, exact.Discard() && (exact == cpy.True || inexact(p, letter))
}

func overflow(p cpy.Ptr, letter byte) bool {
	return cpy.Raise(cpy.OverflowError, "%s does not fit a Java %s", shortly(p), rules.NameOf(letter)) != 0
}

func inexact(p cpy.Ptr, letter byte) bool {
	return cpy.Raise(cpy.ValueError, "a Java %s cannot hold %s exactly (pass it through float() to round it)", rules.NameOf(letter), shortly(p)) != 0
}

func shortly(p cpy.Ptr) string {
	text, ok := p.Repr().TakeText()
	if cpy.ClearError(); !ok || len(text) > 60 {
		return "the number"
	}
	return text
}
