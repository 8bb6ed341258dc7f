package rules

import (
	"strings"

	"github.com/gojpy/gojpy/internal/abi"
)

// perfect is the best score of an argument, and 0 means that it does not match. The others are jpy's.
const perfect = 100

// Argument is what the rules know of a Python value.
type Argument struct {
	Object uintptr
	Kind   abi.Kind
	Bits   int64
	Ref    abi.Ref // of a wrapper
	Class  *Class  // of a wrapper

	// Band holds the ints for which every test so far would have come out the same. It starts as all of them.
	Band Span
	// Particular is set once a test has depended on more than the value's type and band.
	Particular bool

	// For ChooseWidely: its form in the table of conversions, and the plain value that it stands for.
	Form    int32
	StandIn *Argument

	probed, exports bool
	buffer          Buffer
}

// World answers what only a runtime knows. Where it has no answer it says no.
type World interface {
	Extends(sub, super *Class) bool
	IsInstance(wrapper *Argument, class *Class) bool
	// IsType reports whether the object is a Java type, and IsFunction whether it is any other callable.
	IsType(a *Argument) bool
	IsFunction(a *Argument) bool
	IsNumber(a *Argument) bool
	// IsSequence can ask that all items be text.
	IsSequence(a *Argument, ofText bool) bool
	HasBuffer(a *Argument) bool
	// Buffer is zero if the object refuses.
	Buffer(a *Argument, writable bool) Buffer
	// Fit says how a callable would implement a class. If it fails, an exception is pending.
	Fit(a *Argument, class *Class) (fit Fit, ok bool)
}

// Fit describes a callable as the implementation of an interface.
type Fit struct{ Functional, TakesArguments, WantsResult bool }

// Within reports whether an int lies in r, and narrows the band accordingly.
func (a *Argument) Within(r Span) bool {
	switch n := a.Bits; {
	case a.Kind == abi.KindBigInt:
		return false
	case a.Kind != abi.KindInt:
		return true
	case n > r.High:
		a.Band.Low = max(a.Band.Low, r.High+1)
	case n < r.Low:
		a.Band.High = min(a.Band.High, r.Low-1)
	default:
		a.Band = Span{max(a.Band.Low, r.Low), min(a.Band.High, r.High)}
		return true
	}
	return false
}

// scorer rates arguments. Each round allows more than the one before.
type scorer struct {
	World
	rank   Ranker // nil under jpy's rules alone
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

func (s *scorer) score(a *Argument, parameter *Class) int {
	if s.rank == nil {
		return s.plainScore(a, parameter)
	}
	_, score, _ := s.route(a, parameter)
	return score
}

func (s *scorer) plainScore(a *Argument, parameter *Class) int {
	kind := a.Kind
	switch {
	case parameter.ID == abi.ClassHandle:
		return 10
	case kind == abi.KindNone:
		return pick(!parameter.Primitive(), 1)
	case a.Ref != 0:
		return s.wrapperScore(a, parameter)
	case parameter.Primitive():
		return s.numberScore(a, parameter.Letter, false)
	case parameter.Boxes != 0:
		return s.numberScore(a, parameter.Boxes, true)
	case parameter.ID == abi.ClassString:
		return pick(kind == abi.KindStr, perfect)
	case parameter.ID == abi.ClassObject:
		// A callable does not convert to Object, so another overload may have it.
		return pick(s.round > plainRound || kind != abi.KindObject || !s.IsFunction(a), 10)
	case parameter.Item != nil:
		return s.arrayScore(a, parameter.Item)
	case kind == abi.KindObject && parameter.ID == abi.ClassClass:
		return pick(s.IsType(a), perfect)
	case kind == abi.KindObject:
		return s.functionScore(a, parameter)
	}
	return pick(parameter.Is([abi.KindJava]abi.Traits{
		abi.KindBool: abi.TakesBoolean, abi.KindInt: abi.TakesInteger, abi.KindBigInt: abi.TakesInteger,
		abi.KindFloat: abi.TakesDouble, abi.KindStr: abi.TakesString,
	}[kind]), 80)
}

func pick(matches bool, score int) int {
	if matches {
		return score
	}
	return 0
}

func (s *scorer) numberScore(a *Argument, letter byte, boxed bool) int {
	kind := a.Kind
	whole := kind == abi.KindInt || kind == abi.KindBigInt || kind == abi.KindBool
	switch {
	case letter == 'Z' && kind == abi.KindBool:
		return perfect
	case letter == 'Z':
		// A number too large for the int overload must not quietly become true.
		return pick(whole && (s.round == overflowRound || a.Within(SpanOf('I'))), 10)
	case Integral(letter):
		return pick(whole && (s.round == overflowRound || a.Within(SpanOf(letter))), perfect)
	case kind == abi.KindFloat:
		return perfect - pick(letter == 'F' && !boxed, 10)
	case boxed:
		return pick(whole, 90)
	}
	return pick(whole || kind == abi.KindObject && s.IsNumber(a), 50)
}

func (s *scorer) wrapperScore(a *Argument, parameter *Class) int {
	own := a.Class
	switch {
	case parameter.Primitive():
		return 0
	case own == parameter:
		return perfect
	case !s.Extends(own, parameter):
		if !s.overlap(own, parameter) {
			return 0
		}
		if a.Particular = true; !s.IsInstance(a, parameter) {
			return 0
		}
	}
	switch {
	case parameter.ID == abi.ClassString:
		return perfect
	case own.Item == nil && parameter.Item == nil:
		return 90
	case own.Item != nil && parameter.Item != nil && s.Extends(own.Item, parameter.Item):
		return 80
	}
	return 10
}

// overlap reports whether an object declared as own can be a parameter, which own does not extend.
func (s *scorer) overlap(own, parameter *Class) bool {
	return s.Extends(parameter, own) || own.Item != nil && parameter.Item != nil ||
		own.Is(abi.IsInterface) && !parameter.Is(abi.IsFinal) || parameter.Is(abi.IsInterface) && !own.Is(abi.IsFinal)
}

func (s *scorer) arrayScore(a *Argument, item *Class) int {
	switch kind := a.Kind; {
	case kind == abi.KindStr && item.ID == abi.ClassString:
		return 80
	case kind == abi.KindStr:
		return 10
	case kind != abi.KindObject:
		return 0
	case item.Primitive() && s.hasBuffer(a):
		buffer := a.buffer
		if s.writes {
			buffer = s.Buffer(a, true)
		}
		return bufferScore(buffer, item.Letter)
	case item.ID == abi.ClassString:
		a.Particular = true
		return pick(s.IsSequence(a, true), 80)
	}
	return pick(s.IsSequence(a, false), 10)
}

// hasBuffer asks the world once, however many overloads take arrays.
func (s *scorer) hasBuffer(a *Argument) bool {
	if !a.probed {
		if a.probed, a.exports = true, s.HasBuffer(a); a.exports {
			a.buffer = s.Buffer(a, false)
		}
	}
	return a.exports
}

func bufferScore(buffer Buffer, letter byte) int {
	if buffer.ItemSize != SizeOf(letter) {
		return 0
	}
	// The formats that score 100, 90 and 80.
	best := [][]string{{"bB"}, {"b", "B"}, {"u", "H", "h"}, {"h", "H"}, {"i", "I"}, {"ql", "QL"}, {"f"}, {"d"}}
	for rank, formats := range best[Place(letter)] {
		if strings.IndexByte(formats, buffer.Format) >= 0 {
			return perfect - 10*rank
		}
	}
	return 10
}

// functionScore prefers an interface whose arguments the callable takes, then one that wants a result.
func (s *scorer) functionScore(a *Argument, parameter *Class) int {
	if s.round == plainRound || s.failed || !s.IsFunction(a) {
		return 0
	}
	fit, ok := s.Fit(a, parameter)
	s.failed = !ok
	return pick(ok && fit.Functional, 50+pick(fit.TakesArguments, 10)+pick(fit.WantsResult, 1))
}
