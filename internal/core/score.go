package core

import (
	"strings"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// perfect is the best score of an argument, and 0 means that it does not match. The others are jpy's.
const perfect = 100

// argument is what scoring knows of a Python value.
type argument struct {
	p     cpy.Ptr
	value cpy.Value
	ref   jni.Ref // of a wrapper
	class *class  // of a wrapper

	// band holds the ints for which every test so far would have come out the same.
	band span
	// particular is set once a test has depended on more than the value's type and band.
	particular bool
}

func (s scope) inspect(p cpy.Ptr) argument {
	a := argument{p: p, value: p.Classify(), band: anyLong}
	if a.value.Kind == cpy.KindObject {
		a.ref, a.class = s.unwrap(p)
	}
	return a
}

func (a *argument) within(r span) bool {
	switch n := a.value.Bits; {
	case a.value.Kind == cpy.KindBigInt:
		return false
	case a.value.Kind != cpy.KindInt:
		return true
	case n > r.high:
		a.band.low = max(a.band.low, r.high+1)
	case n < r.low:
		a.band.high = min(a.band.high, r.low-1)
	default:
		a.band = span{max(a.band.low, r.low), min(a.band.high, r.high)}
		return true
	}
	return false
}

// scorer rates arguments. Each round allows more than the one before.
type scorer struct {
	scope
	round  int
	writes bool // the parameter at hand is marked as mutable or output
	failed bool // an exception is pending
}

const (
	plainRound    = iota // as jpy, except that an int must fit
	functionRound        // a callable matches a functional interface
	overflowRound        // an int matches though it does not fit, so that the error can say so
	rounds
)

func (s *scorer) score(a *argument, parameter *class) int {
	kind := a.value.Kind
	switch {
	case parameter.id == handleID:
		return 10
	case kind == cpy.KindNone:
		return pick(!parameter.primitive(), 1)
	case a.ref != 0:
		return s.wrapperScore(a, parameter)
	case parameter.primitive():
		return s.numberScore(a, parameter.letter, false)
	case parameter.boxes != 0:
		return s.numberScore(a, parameter.boxes, true)
	case parameter.id == stringID:
		return pick(kind == cpy.KindStr, perfect)
	case parameter.id == objectID:
		// A callable does not convert to Object, so another overload may have it.
		return pick(s.round > plainRound || kind != cpy.KindObject || !s.isFunction(a.p), 10)
	case parameter.item != nil:
		return s.arrayScore(a, parameter.item)
	case kind == cpy.KindObject && parameter.id == classID:
		return pick(s.classOfType(a.p) != nil, perfect)
	case kind == cpy.KindObject:
		return s.functionScore(a, parameter)
	}
	return pick(parameter.is([cpy.KindCount]traits{
		cpy.KindBool: takesBoolean, cpy.KindInt: takesInteger, cpy.KindBigInt: takesInteger,
		cpy.KindFloat: takesDouble, cpy.KindStr: takesString,
	}[kind]), 80)
}

func pick(matches bool, score int) int {
	if matches {
		return score
	}
	return 0
}

func (s *scorer) numberScore(a *argument, letter byte, boxed bool) int {
	kind := a.value.Kind
	whole := kind == cpy.KindInt || kind == cpy.KindBigInt || kind == cpy.KindBool
	switch {
	case letter == 'Z' && kind == cpy.KindBool:
		return perfect
	case letter == 'Z':
		// A number too large for the int overload must not quietly become true.
		return pick(whole && (s.round == overflowRound || a.within(anyInt)), 10)
	case integral(letter):
		return pick(whole && (s.round == overflowRound || a.within(spanOf(letter))), perfect)
	case kind == cpy.KindFloat:
		return perfect - pick(letter == 'F' && !boxed, 10)
	case boxed:
		return pick(whole, 90)
	}
	return pick(whole || kind == cpy.KindObject && a.p.IsNumber(), 50)
}

func (s *scorer) wrapperScore(a *argument, parameter *class) int {
	own := a.class
	switch {
	case parameter.primitive():
		return 0
	case own == parameter:
		return perfect
	case !s.extends(own, parameter):
		if !s.overlap(own, parameter) {
			return 0
		}
		if a.particular = true; !s.IsInstanceOf(a.ref, parameter.ref) {
			return 0
		}
	}
	switch {
	case parameter.id == stringID:
		return perfect
	case own.item == nil && parameter.item == nil:
		return 90
	case own.item != nil && parameter.item != nil && s.extends(own.item, parameter.item):
		return 80
	}
	return 10
}

// overlap reports whether an object declared as own can be a parameter, which own does not extend.
func (s *scorer) overlap(own, parameter *class) bool {
	return s.extends(parameter, own) || own.item != nil && parameter.item != nil ||
		own.is(isInterface) && !parameter.is(isFinal) || parameter.is(isInterface) && !own.is(isFinal)
}

func (s *scorer) arrayScore(a *argument, item *class) int {
	switch kind := a.value.Kind; {
	case kind == cpy.KindStr && item.id == stringID:
		return 80
	case kind == cpy.KindStr:
		return 10
	case kind != cpy.KindObject:
		return 0
	case item.primitive() && a.p.HasBuffer():
		buffer, ok := a.p.Buffer(s.writes)
		if !ok {
			cpy.ClearError()
			return 0
		}
		defer buffer.Release()
		return bufferScore(buffer, item.letter)
	}
	if !a.p.IsSequence() {
		return 0
	}
	if item.id != stringID {
		return 10
	}
	items, tuple := a.p.Items()
	if tuple == 0 {
		cpy.ClearError()
		return 0
	}
	defer tuple.Release()
	for _, p := range items {
		if p.Classify().Kind != cpy.KindStr {
			return 0
		}
	}
	return 80
}

func bufferScore(buffer cpy.Buffer, letter byte) int {
	if buffer.ItemSize != sizeOf(letter) {
		return 0
	}
	// The formats that score 100, 90 and 80.
	best := [][]string{{"bB"}, {"b", "B"}, {"u", "H", "h"}, {"h", "H"}, {"i", "I"}, {"ql", "QL"}, {"f"}, {"d"}}
	for rank, formats := range best[strings.IndexByte(jni.Primitives, letter)] {
		if strings.IndexByte(formats, buffer.Format) >= 0 {
			return perfect - 10*rank
		}
	}
	return 10
}

// functionScore prefers an interface whose arguments the callable takes, then one that wants a result.
func (s *scorer) functionScore(a *argument, parameter *class) int {
	if s.round == plainRound || s.failed || !s.isFunction(a.p) {
		return 0
	}
	shape, ok := s.functionShape(parameter)
	if s.failed = !ok; !ok || shape < 0 {
		return 0
	}
	takes := s.host.Call("takes", a.p.Retain(), cpy.Int(shape/2))
	s.failed = !takes.Discard()
	return 50 + pick(takes == cpy.True, 10) + int(shape%2)
}
