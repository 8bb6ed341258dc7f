package rules

import (
	"math"
	"math/bits"
	"strings"

	"github.com/gojpy/gojpy/internal/abi"
)

// Span is a range of integers, with both ends.
type Span struct{ Low, High int64 }

// Has reports whether n lies in it.
func (r Span) Has(n int64) bool { return r.Low <= n && n <= r.High }

// SpanOf returns what an integral type takes. A byte takes the items of a bytes too.
func SpanOf(letter byte) Span {
	switch letter {
	case 'B':
		return Span{math.MinInt8, math.MaxUint8}
	case 'C':
		return Span{0, math.MaxUint16}
	case 'S':
		return Span{math.MinInt16, math.MaxInt16}
	case 'I':
		return Span{math.MinInt32, math.MaxInt32}
	}
	return Span{math.MinInt64, math.MaxInt64}
}

// Integral reports whether a primitive holds whole numbers.
func Integral(letter byte) bool { return strings.IndexByte("BCSIJ", letter) >= 0 }

// Place returns that of a primitive in JNI's order.
func Place(letter byte) int { return strings.IndexByte(abi.Primitives, letter) }

// SizeOf returns a primitive's size in bytes.
func SizeOf(letter byte) int { return []int{1, 1, 2, 2, 4, 8, 4, 8}[Place(letter)] }

// NameOf returns a primitive's name.
func NameOf(letter byte) string {
	return []string{"boolean", "byte", "char", "short", "int", "long", "float", "double"}[Place(letter)]
}

// BoxFor returns the letter of the primitive whose box a value becomes in target, or 0. That may
// depend on an int's size; within tests it.
func BoxFor(kind abi.Kind, target *Class, within func(Span) bool) byte {
	letter := target.Boxes
	if target.Primitive() {
		letter = target.Letter
	}
	whole := kind == abi.KindInt || kind == abi.KindBigInt
	loose := target.ID == abi.ClassLoose
	switch {
	case letter == 'Z', letter != 0 && (whole || kind == abi.KindBool), (letter == 'F' || letter == 'D') && kind == abi.KindFloat:
		return letter
	case kind == abi.KindBool && (loose || target.Is(abi.TakesBoolean)):
		return 'Z'
	case kind == abi.KindBool && target.Is(abi.TakesNarrowest):
		return 'B'
	case kind == abi.KindFloat && (loose || target.Is(abi.TakesDouble)):
		return 'D'
	case !whole || !loose && !target.Is(abi.TakesInteger):
		return 0
	case kind == abi.KindBigInt:
		return 'J'
	case target.Is(abi.TakesNarrowest) && within(Span{math.MinInt8, math.MaxInt8}):
		return 'B'
	case target.Is(abi.TakesNarrowest) && within(SpanOf('S')):
		return 'S'
	case within(SpanOf('I')):
		return 'I'
	}
	return 'J'
}

// ExactIn returns the ints around zero that a float or a double holds without a gap.
func ExactIn(letter byte) Span {
	if letter == 'F' {
		return Span{-1 << 24, 1 << 24}
	}
	return Span{-1 << 53, 1 << 53}
}

// Magnitude is right for the least int64 too.
func Magnitude(n int64) uint64 { return uint64(max(n, -n)) }

// Floating returns the bits of the float or double nearest to a whole number, and whether it is that number.
func Floating(negative bool, magnitude uint64, letter byte) (value uint64, exact bool) {
	exact = magnitude>>bits.TrailingZeros64(magnitude) <= uint64(ExactIn(letter).High)
	sign := float32(1 - 2*pick(negative, 1))
	if letter == 'F' {
		return uint64(math.Float32bits(sign * float32(magnitude))), exact
	}
	return math.Float64bits(float64(sign) * float64(magnitude)), exact
}
