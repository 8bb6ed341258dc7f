package rules

import (
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/abi"
)

// Match is a variant that could take a call's arguments.
type Match struct {
	*Variant
	First   int  // the index of the argument for its first parameter
	Spread  bool // the last arguments are the items of its varargs
	total   int
	perfect bool
	settled bool     // it has won a tie by being the most specific
	Rival   *Variant // as good as this one
}

// Parameter returns the number of the parameter that takes an argument, and the class that the argument becomes.
// That is nil for the instance.
func (m Match) Parameter(argument int) (int, *Class) {
	switch i, last := argument-m.First, len(m.Parameters)-1; {
	case i < 0:
		return i, nil
	case m.Spread && i >= last:
		return last, m.Parameters[last].Item
	default:
		return i, m.Parameters[i]
	}
}

// Choose returns the best match. It has no Variant if none fits, and a Rival if the call is ambiguous.
// If Choose fails, the world has an exception pending.
func (set *Overloads) Choose(world World, args []Argument) (_ Match, ok bool) {
	return set.choose(&scorer{World: world}, args)
}

func (set *Overloads) choose(rater *scorer, args []Argument) (_ Match, ok bool) {
	for ; rater.round < rounds; rater.round++ {
		var best Match
		for level := set; level != nil; level = level.Inherited {
			found := rater.best(level, set.Bound, args, false)
			if found.Variant == nil {
				found = rater.best(level, set.Bound, args, true)
			}
			if found.perfect && found.Rival == nil {
				best = found
				break
			}
			if found.Variant != nil && (best.Variant == nil || found.total > best.total) {
				best = found
			}
		}
		if rater.round == overflowRound {
			best.Rival = nil // either will say that the number does not fit
		}
		if rater.failed || best.Variant != nil {
			return best, !rater.failed
		}
	}
	return Match{}, true
}

// best rates the variants of one class that have varargs, or those that have not.
func (s *scorer) best(set *Overloads, bound bool, args []Argument, varargs bool) (best Match) {
	var tied []Match
	for _, v := range set.Variants {
		if v.Is(abi.MemberVarargs) != varargs {
			continue
		}
		switch m := s.rate(v, set.Owner, bound, args); {
		case m.Variant == nil:
		case best.Variant == nil:
			best = m
		case m.perfect && best.perfect && !varargs:
			if slices.Compare(m.preference(), best.preference()) < 0 {
				best = m
			}
		case m.total > best.total:
			best = m
		case m.total == best.total:
			best.Rival, tied = v, append(tied, m)
		}
	}
	if best.Rival != nil && s.rank != nil {
		return s.mostSpecific(best, tied, args)
	}
	return best
}

// preference orders perfect matches, among which jpy takes whichever reflection lists first.
func (m Match) preference() []int {
	const order = "ZIJSBCDF"
	ranks := []int{pick(m.Is(abi.MemberStatic), 1)}
	for _, parameter := range m.Parameters {
		if parameter.Item != nil {
			parameter = parameter.Item
		}
		ranks = append(ranks, strings.IndexByte(order, parameter.Letter)+pick(parameter.Boxes != 0, len(order)+1+strings.IndexByte(order, parameter.Boxes)))
	}
	return ranks
}

func (s *scorer) rate(v *Variant, owner *Class, bound bool, args []Argument) Match {
	m := Match{Variant: v, First: pick(bound || !v.Is(abi.MemberStatic), 1)}
	fixed := len(v.Parameters) - pick(v.Is(abi.MemberVarargs), 1)
	given := len(args) - m.First
	if given < fixed || given > fixed && !v.Is(abi.MemberVarargs) {
		return Match{}
	}
	if m.First > 0 && !v.Is(abi.MemberConstructor) {
		if args[0].Ref != 0 {
			m.total = s.wrapperScore(&args[0], owner)
		}
		if m.total == 0 && !v.Is(abi.MemberStatic) {
			return Match{}
		}
	}
	for i := range v.Parameters {
		var score int
		s.writes = v.Marks[i].Load()&(abi.MarkMutable|abi.MarkOutput) != 0
		if i < fixed {
			score = s.score(&args[m.First+i], v.Parameters[i])
		} else {
			score, m.Spread = s.tailScore(args[m.First+i:], v.Parameters[i])
		}
		if score == 0 {
			return Match{}
		}
		m.total += score
	}
	m.perfect = m.total >= perfect*(len(args)-pick(v.Is(abi.MemberConstructor), 1))
	return m
}

// tailScore rates the arguments for a varargs parameter: as its items, or a lone one as the array.
func (s *scorer) tailScore(tail []Argument, array *Class) (score int, spread bool) {
	if len(tail) == 0 {
		return 20, true
	}
	score = perfect
	for i := range tail {
		score = min(score, s.score(&tail[i], array.Item))
	}
	if len(tail) == 1 && tail[0].Kind != abi.KindStr {
		// With the table too, a sequence is the array, unless it fits an item as more than an Object or the like.
		if whole := s.score(&tail[0], array); whole >= score || s.rank != nil && whole > 0 && score <= 20 && s.IsSequence(&tail[0], false) {
			return whole, false
		}
	}
	return score, true
}
