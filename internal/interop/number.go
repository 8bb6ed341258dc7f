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
	case letter == 'Z':
		truth, ok := p.Truth()
		return jni.Bool(truth), ok
	case v.Kind == abi.KindFloat && !integral:
		return s.toFloating(p, v.Float(), letter, false)
	case v.Kind == abi.KindInt && integral, v.Kind == abi.KindBool && integral:
		return jni.Value(v.Bits), rules.SpanOf(letter).Has(v.Bits) || s.wraps.Load() || overflow(p, letter)
	case v.Kind == abi.KindInt, v.Kind == abi.KindBool:
		bits, exact := rules.Floating(v.Bits < 0, rules.Magnitude(v.Bits), letter)
		return jni.Value(bits), exact || s.wraps.Load() || inexact(p, letter)
	case v.Kind == abi.KindBigInt && integral && !s.wraps.Load():
		return 0, overflow(p, letter)
	}
	// Python brings the rest down to an int or a float.
	helper := "index"
	switch {
	case v.Kind == abi.KindBigInt && integral:
		helper = "low_bits"
	case v.Kind == abi.KindBigInt:
		helper = "as_double"
	case !integral:
		helper = "real"
	}
	plain := s.host.Call(helper, p.Retain())
	if plain == 0 {
		return 0, false
	}
	defer plain.Release()
	if integral || !plain.Is(cpy.TupleType) {
		return s.toPrimitive(plain, letter)
	}
	parts, tuple := plain.Items() // the nearest double, and whether that is the number itself
	defer tuple.Release()
	rounds := s.wraps.Load() && v.Kind == abi.KindBigInt
	if parts[1] != cpy.True && !rounds {
		return 0, inexact(p, letter)
	}
	return s.toFloating(p, parts[0].Classify().Float(), letter, !rounds)
}

func (s scope) toFloating(p cpy.Ptr, x float64, letter byte, exactly bool) (jni.Value, bool) {
	narrow := float64(float32(x))
	switch {
	case letter == 'D':
		return jni.Double(x), true
	case math.IsInf(narrow, 0) && !math.IsInf(x, 0) && !s.wraps.Load():
		return 0, overflow(p, letter)
	}
	return jni.Float(float32(x)), !exactly || narrow == x || math.IsNaN(x) || inexact(p, letter)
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
