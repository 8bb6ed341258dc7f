package core

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/python/cpy"
)

// match is a variant that could take a call's arguments.
type match struct {
	*variant
	first   int  // the index of the argument for its first parameter
	spread  bool // the last arguments are the items of its varargs
	total   int
	perfect bool
	rival   *variant // as good as this one
}

// choose returns a match without a variant if it fails.
func (s scope) choose(set *overloads, args []argument) match {
	rater := scorer{scope: s}
	for ; rater.round < rounds; rater.round++ {
		var best match
		for level := set; level != nil; level = level.inherited {
			found := rater.best(level, set.bound, args, false)
			if found.variant == nil {
				found = rater.best(level, set.bound, args, true)
			}
			if found.perfect && found.rival == nil {
				best = found
				break
			}
			if found.variant != nil && (best.variant == nil || found.total > best.total) {
				best = found
			}
		}
		switch {
		case rater.failed:
			return match{}
		case best.rival != nil && rater.round < overflowRound:
			return refuse("ambiguous Java method call, too many matching method overloads found", set, args, best.variant, best.rival)
		case best.variant != nil:
			return best
		}
	}
	return refuse("no matching Java method overloads found", set, args, set.variants...)
}

// refuse raises jpy's message, with the arguments and the candidates as notes.
func refuse(message string, set *overloads, args []argument, candidates ...*variant) match {
	if set.bound || set.constructs {
		args = args[1:]
	}
	types := make([]string, len(args))
	for i, a := range args {
		types[i] = a.describe()
	}
	notes := []string{"arguments: (" + strings.Join(types, ", ") + ")"}
	for _, candidate := range candidates {
		notes = append(notes, "candidate: "+candidate.String())
	}
	slices.Sort(notes[1:])
	cpy.Raise(cpy.RuntimeError, "%s", message)
	annotate(notes...)
	return match{}
}

// describe names an argument's type and, for a buffer, what decides which arrays it matches.
func (a argument) describe() string {
	name := a.p.TypeName()
	if a.ref != 0 || !a.p.HasBuffer() {
		return name
	}
	buffer, ok := a.p.Buffer(false)
	if !ok {
		cpy.ClearError()
		return name + " that is not contiguous"
	}
	defer buffer.Release()
	if buffer.ReadOnly {
		name = "read-only " + name
	}
	return fmt.Sprintf("%s of %d-byte items", name, buffer.ItemSize)
}

// best rates the variants of one class that have varargs, or those that have not.
func (s *scorer) best(set *overloads, bound bool, args []argument, varargs bool) (best match) {
	for _, v := range set.variants {
		if v.is(varargsMember) != varargs {
			continue
		}
		switch m := s.rate(v, set.owner, bound, args); {
		case m.variant == nil:
		case best.variant == nil:
			best = m
		case m.perfect && best.perfect && !varargs:
			if slices.Compare(m.preference(), best.preference()) < 0 {
				best = m
			}
		case m.total > best.total:
			best = m
		case m.total == best.total:
			best.rival = v
		}
	}
	return best
}

// preference orders perfect matches, among which jpy takes whichever reflection lists first.
func (m match) preference() []int {
	const order = "ZIJSBCDF"
	ranks := []int{pick(m.is(staticMember), 1)}
	for _, parameter := range m.parameters {
		if parameter.item != nil {
			parameter = parameter.item
		}
		ranks = append(ranks, strings.IndexByte(order, parameter.letter)+pick(parameter.boxes != 0, len(order)+1+strings.IndexByte(order, parameter.boxes)))
	}
	return ranks
}

func (s *scorer) rate(v *variant, owner *class, bound bool, args []argument) match {
	m := match{variant: v, first: pick(bound || !v.is(staticMember), 1)}
	fixed := len(v.parameters) - pick(v.is(varargsMember), 1)
	given := len(args) - m.first
	if given < fixed || given > fixed && !v.is(varargsMember) {
		return match{}
	}
	if m.first > 0 && !v.is(constructorMember) {
		if args[0].ref != 0 {
			m.total = s.wrapperScore(&args[0], owner)
		}
		if m.total == 0 && !v.is(staticMember) {
			return match{}
		}
	}
	for i := range v.parameters {
		var score int
		s.writes = v.marks[i].Load()&(mutableParameter|outputParameter) != 0
		if i < fixed {
			score = s.score(&args[m.first+i], v.parameters[i])
		} else {
			score, m.spread = s.tailScore(args[m.first+i:], v.parameters[i])
		}
		if score == 0 {
			return match{}
		}
		m.total += score
	}
	m.perfect = m.total >= perfect*(len(args)-pick(v.is(constructorMember), 1))
	return m
}

// tailScore rates the arguments for a varargs parameter: as its items, or a lone one as the array.
func (s *scorer) tailScore(tail []argument, array *class) (score int, spread bool) {
	if len(tail) == 0 {
		return 20, true
	}
	score = perfect
	for i := range tail {
		score = min(score, s.score(&tail[i], array.item))
	}
	if len(tail) == 1 && tail[0].value.Kind != cpy.KindStr {
		if whole := s.score(&tail[0], array); whole >= score {
			return whole, false
		}
	}
	return score, true
}
