// Package rules chooses among overloads, and says what a value becomes. It needs neither runtime.
package rules

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gojpy/gojpy/internal/abi"
)

// Class describes a Java class or primitive type. It lives, and keeps its class loaded, for ever.
type Class struct {
	ID         int32
	Ref        abi.Ref
	Name       string
	Base, Item *Class
	Traits     abi.Traits
	Letter     byte // of the descriptor; L for any reference
	Boxes      byte // the letter of the primitive that it boxes, or 0
}

// NewClass fills in what follows from the number.
func NewClass(id int32, name string, traits abi.Traits) *Class {
	c := &Class{ID: id, Name: name, Traits: traits, Letter: 'L'}
	if id < abi.ClassBoxes {
		c.Letter = ("V" + abi.Primitives)[id]
	} else if id < abi.ClassString {
		c.Boxes = abi.Primitives[id-abi.ClassBoxes]
	}
	return c
}

// Is reports whether it has one of the traits.
func (c *Class) Is(t abi.Traits) bool { return c.Traits&t != 0 }

// Primitive is true of void too.
func (c *Class) Primitive() bool { return c.Letter != 'L' }

// Member is a public constructor, method or field.
type Member struct {
	ID         uintptr // JNI's
	Name       string
	Flags      int32
	Owner      *Class // that declares it
	Result     *Class // or the field's type
	Parameters []*Class
}

// Is reports whether it has one of the flags.
func (m *Member) Is(flag int32) bool { return m.Flags&flag != 0 }

func (m *Member) String() string {
	names := make([]string, len(m.Parameters))
	for i, parameter := range m.Parameters {
		if names[i] = parameter.Name; m.Is(abi.MemberVarargs) && i == len(names)-1 {
			names[i] = parameter.Item.Name + "..."
		}
	}
	name := m.Owner.Name + "." + m.Name
	if m.Is(abi.MemberConstructor) {
		name = m.Owner.Name
	}
	return name + "(" + strings.Join(names, ", ") + ")"
}

// Variant is a member as one Python type has it.
type Variant struct {
	*Member
	Number int            // by which Python knows it
	Marks  []atomic.Int32 // for each parameter
}

// Overloads is the constructors of a type, or its methods of one name.
type Overloads struct {
	Owner     *Class
	Variants  []*Variant
	Inherited *Overloads
	Bound     bool // the first argument is the instance on which it was looked up
}

// Constructs reports whether they are constructors.
func (set *Overloads) Constructs() bool { return set.Variants[0].Is(abi.MemberConstructor) }

// HasStatic looks at the inherited ones too.
func (set *Overloads) HasStatic() bool {
	return set != nil && (set.Inherited.HasStatic() || slices.ContainsFunc(set.Variants, func(v *Variant) bool { return v.Is(abi.MemberStatic) }))
}
