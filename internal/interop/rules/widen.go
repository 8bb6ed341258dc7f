package rules

import (
	"slices"

	"github.com/gojpy/gojpy/internal/abi"
)

// Ranker rates a parameter for a value of some form, by the table of conversions.
type Ranker func(form int32, parameter *Class) int

// FailsAlike reports whether jpy's rules refuse every call whose arguments have the types and, afterwards, the bands of these.
// None of them may be a function or a Java type.
func (set *Overloads) FailsAlike(world World, args []Argument) bool {
	m, ok := set.Choose(world, args)
	fails := m.Variant == nil || m.Rival != nil
	for at := m.First; !fails && at < len(args); at++ {
		_, parameter := m.Parameter(at) // anything matches Object, but not everything converts
		fails = parameter.ID == abi.ClassObject && args[at].Kind == abi.KindObject && args[at].Ref == 0
	}
	return ok && fails && !slices.ContainsFunc(args, func(a Argument) bool { return a.Particular })
}

// ChooseWidely is Choose for a call that has failed by jpy's rules. Those still rate what they can convert, and
// rank rates the rest. Each argument that has a stand-in, and whose parameter wants that, is replaced by it.
// byTable lists the parameters that the table must convert.
func (set *Overloads) ChooseWidely(world World, rank Ranker, args []Argument) (m Match, byTable []int, ok bool) {
	rater := scorer{World: world, rank: rank, round: functionRound}
	if m, ok = set.choose(&rater, args); !ok || m.Variant == nil || m.Rival != nil {
		return m, nil, ok
	}
	widened := m.settled
	for at := m.First; at < len(args); at++ {
		i, parameter := m.Parameter(at)
		rater.writes = m.Marks[i].Load()&(abi.MarkMutable|abi.MarkOutput) != 0
		passed, _, table := rater.route(&args[at], parameter)
		widened = widened || table || passed != &args[at] || parameter.Primitive() && passed.Kind == abi.KindObject
		if args[at] = *passed; table {
			byTable = append(byTable, i)
		}
	}
	if !widened {
		return Match{}, nil, !rater.failed // jpy's rules have had their say on such a call
	}
	// A collection's ints are Integers, so in Collections.frequency([1], 1) the lone one must not be a Byte.
	if m.Is(abi.MemberStatic) && slices.ContainsFunc(byTable, func(i int) bool { return m.Parameters[i].Is(abi.IsIterable | abi.IsMap) }) {
		for i, parameter := range m.Parameters {
			if parameter.Is(abi.TakesNarrowest) && args[m.First+i].Kind == abi.KindInt {
				byTable = append(byTable, i)
			}
		}
	}
	slices.Sort(byTable)
	return m, slices.Compact(byTable), !rater.failed
}

// HasDeeper reports whether parameter i of a match is an array of primitives, where another variant takes an array of arrays.
func (set *Overloads) HasDeeper(m Match, i int) bool {
	item := m.Parameters[i].Item
	return item != nil && item.Primitive() && slices.ContainsFunc(set.Variants, func(v *Variant) bool {
		return len(v.Parameters) == len(m.Parameters) && v.Parameters[i].Item != nil && v.Parameters[i].Item.Item != nil
	})
}

// mostSpecific settles a tie as Java would, if the matches differ only in parameters that get Java objects.
// Some of the others may have tied with an earlier best.
func (s *scorer) mostSpecific(best Match, others []Match, args []Argument) Match {
	tied := append(slices.DeleteFunc(others, func(m Match) bool { return m.total != best.total }), best)
	for _, m := range tied {
		if !slices.ContainsFunc(tied, func(other Match) bool { return other.Variant != m.Variant && !s.narrows(m, other, args) }) {
			m.Rival, m.settled = nil, true
			return m
		}
	}
	return best
}

func (s *scorer) narrows(m, other Match, args []Argument) bool {
	if m.First != other.First || m.Spread != other.Spread || len(m.Parameters) != len(other.Parameters) {
		return false
	}
	for i, own := range m.Parameters {
		if at := m.First + i; own != other.Parameters[i] && (at >= len(args) || args[at].Ref == 0 || !s.Extends(own, other.Parameters[i])) {
			return false
		}
	}
	return true
}

// route says what is passed for a parameter, how well that fits, and whether it is the table that converts it.
func (s *scorer) route(a *Argument, parameter *Class) (passed *Argument, score int, table bool) {
	switch {
	case a.Kind == abi.KindStr && (parameter.Letter == 'C' || parameter.Boxes == 'C'):
		if a.Particular = true; a.StandIn != nil { // one character, whose stand-in is its number
			return a.StandIn, 1, false
		}
	case a.StandIn == nil, a.Kind == abi.KindStr:
	case parameter.ID != abi.ClassHandle && (a.Ref == 0 || parameter.Primitive()):
		a = a.StandIn
	}
	score = s.plainScore(a, parameter)
	// jpy's rules match these with more parameters than they can convert them for.
	foreign := a.Ref == 0 && (a.Kind == abi.KindObject || a.Kind == abi.KindBigInt) && a.Form != abi.FormJava
	switch item := parameter.Item; {
	case item != nil && a.Kind == abi.KindStr:
		return a, 0, false // jpy's rules would split it into characters
	case a.Form == abi.FormOther, parameter.ID == abi.ClassHandle, !foreign && (score > 0 || parameter.Primitive()):
		return a, score, false
	case a.Kind == abi.KindBigInt && Integral(parameter.Letter):
		return a, score, false
	case parameter.Primitive():
		return a, s.rank(a.Form, parameter), false
	case item != nil && item.Primitive() && (score > 0 || s.writes || SizeOf(item.Letter) == 1 || item.Letter == 'C') && s.hasBuffer(a):
		// Bytes and chars are often there for Java to fill, which a converted copy would hide.
		if a.Form>>abi.ShiftDimensions > 1 {
			score = min(score, 4) // flattening it is the last resort
		}
		return a, score, false
	case item != nil && item.ID == abi.ClassString && s.IsSequence(a, false):
		return a, score, false
	}
	return a, s.rank(a.Form, parameter), true
}
