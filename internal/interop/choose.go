package interop

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/interop/rules"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// choose raises jpy's message if it fails, with the arguments and the candidates as notes.
func (s scope) choose(set *overloads, args []argument) (rules.Match, bool) {
	m, ok := set.Choose(s, args)
	if !ok || m.Variant != nil && m.Rival == nil {
		return m, ok
	}
	message, candidates := "no matching Java method overloads found", set.Variants
	if m.Rival != nil {
		message, candidates = "ambiguous Java method call, too many matching method overloads found", []*variant{m.Variant, m.Rival}
	}
	if set.Bound || set.Constructs() {
		args = args[1:]
	}
	types := make([]string, len(args))
	for i, a := range args {
		types[i] = describe(cpy.Ptr(a.Object), a.Ref != 0)
	}
	notes := []string{"arguments: (" + strings.Join(types, ", ") + ")"}
	for _, candidate := range candidates {
		notes = append(notes, "candidate: "+candidate.String())
	}
	slices.Sort(notes[1:])
	cpy.Raise(cpy.RuntimeError, "%s", message)
	return m, annotate(notes...) != 0
}

// describe names an argument's type and, for a buffer, what decides which arrays it matches.
func describe(p cpy.Ptr, wrapper bool) string {
	name := p.TypeName()
	if !wrapper && p.Is(active.WrapperType()) {
		return name + " that has no Java object: it was never constructed, or belongs to a dead loop"
	}
	if wrapper || !p.HasBuffer() {
		return name
	}
	buffer, ok := p.Buffer(false)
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

func (s scope) inspect(p cpy.Ptr) argument {
	v := p.Classify()
	a := argument{Object: uintptr(p), Kind: v.Kind, Bits: v.Bits, Band: rules.SpanOf('J')}
	if a.Kind == abi.KindObject {
		a.Ref, a.Class = s.unwrap(p)
	}
	return a
}

// The rest makes a scope the rules.World.

func object(a *argument) cpy.Ptr { return cpy.Ptr(a.Object) }

func (s scope) IsInstance(a *argument, c *class) bool { return s.IsInstanceOf(a.Ref, c.Ref) }
func (s scope) IsType(a *argument) bool               { return s.classOfType(object(a)) != nil }
func (s scope) IsFunction(a *argument) bool           { return s.isFunction(object(a)) }
func (scope) IsNumber(a *argument) bool               { return object(a).IsNumber() }
func (scope) HasBuffer(a *argument) bool              { return object(a).HasBuffer() }

func (s scope) Extends(sub, super *class) bool {
	return sub == super || super.ID == abi.ClassObject && !sub.Primitive() || s.IsAssignableFrom(sub.Ref, super.Ref)
}

func (scope) IsSequence(a *argument, ofText bool) bool {
	if is := object(a).IsSequence(); !is || !ofText {
		return is
	}
	items, tuple := object(a).Items()
	defer tuple.Release()
	cpy.ClearError()
	return tuple != 0 && !slices.ContainsFunc(items, func(p cpy.Ptr) bool { return p.Classify().Kind != abi.KindStr })
}

func (scope) Buffer(a *argument, writable bool) rules.Buffer {
	buffer, ok := object(a).Buffer(writable)
	if ok {
		buffer.Release()
	} else {
		cpy.ClearError()
	}
	return shapeOf(buffer)
}

func shapeOf(b cpy.Buffer) rules.Buffer {
	return rules.Buffer{ItemSize: b.ItemSize, Format: b.Format, Swapped: b.Swapped}
}

func (s scope) Fit(a *argument, c *class) (rules.Fit, bool) {
	shape, ok := s.functionShape(c)
	if !ok || shape < 0 {
		return rules.Fit{}, ok
	}
	takes := s.host.Call("takes", object(a).Retain(), cpy.Int(shape/2))
	return rules.Fit{Functional: true, TakesArguments: takes == cpy.True, WantsResult: shape%2 == 1}, takes.Discard()
}
