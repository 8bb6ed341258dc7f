package core

import (
	"strings"
	"sync/atomic"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// The flags of org.jpy.Member.
const (
	staticMember = 1 << iota
	finalMember
	varargsMember
	fieldMember
	constructorMember
)

// member is a public constructor, method or field.
type member struct {
	name       string
	flags      int32
	owner      *class // that declares it
	result     *class // or the field's type
	parameters []*class
	method     jni.Method
	field      jni.Field
}

func (m *member) is(flag int32) bool { return m.flags&flag != 0 }

func (m *member) how() jni.How {
	switch {
	case m.is(constructorMember):
		return jni.Constructor
	case m.is(staticMember):
		return jni.Static
	}
	return jni.Virtual
}

func (m *member) String() string {
	names := make([]string, len(m.parameters))
	for i, parameter := range m.parameters {
		if names[i] = parameter.name; m.is(varargsMember) && i == len(names)-1 {
			names[i] = parameter.item.name + "..."
		}
	}
	name := m.owner.name + "." + m.name
	if m.is(constructorMember) {
		name = m.owner.name
	}
	return name + "(" + strings.Join(names, ", ") + ")"
}

// What jpy.JMethod can say of a parameter.
const (
	mutableParameter = 1 << iota
	outputParameter
	returnParameter
)

// variant is a member as one Python type of this run has it.
type variant struct {
	*member
	marks []atomic.Int32 // for each parameter
}

func (s scope) members(c *class) ([]*member, bool) {
	if known := c.members.Load(); known != nil {
		return *known, true
	}
	list, ok := s.callOutside(&java.members, jni.Value(c.id))
	if !ok {
		return nil, false
	}
	members := make([]*member, s.ArrayLength(list.Ref())/3)
	// Asking for an ID initialises the class.
	outside(func() {
		for i := 0; ok && i < len(members); i++ {
			members[i] = readMember(s.Env, list.Ref(), 3*i)
			ok = members[i] != nil
		}
	})
	if !ok {
		return nil, s.raise() != 0
	}
	c.members.Store(&members)
	return members, true
}

// readMember leaves a Java exception pending if it fails.
func readMember(env jni.Env, list jni.Ref, at int) *member {
	reflected, _ := env.GetElement(list, at)
	defer env.DeleteLocalRef(reflected)
	name, _ := env.GetElement(list, at+1)
	defer env.DeleteLocalRef(name)
	numbers, _ := env.GetElement(list, at+2)
	shape := scope{Env: env}.ints(numbers)
	types := make([]*class, len(shape)-1)
	for i, id := range shape[1:] {
		if types[i] = loadClass(env, id); types[i] == nil {
			return nil
		}
	}
	m := &member{name: env.String(name), flags: shape[0], owner: types[0], result: types[1], parameters: types[2:]}
	if m.is(fieldMember) {
		m.field = env.FromReflectedField(reflected)
	} else {
		m.method = env.FromReflectedMethod(reflected)
	}
	if m.field == 0 && m.method == 0 {
		return nil
	}
	return m
}

// listMembers gives a type's members as tuples of number, name, flags and parameter types.
func (s scope) listMembers(args []cpy.Ptr) cpy.Ptr {
	c := s.classOfType(args[0])
	trace(traceTypes, "resolving %s", c.name)
	members, ok := s.members(c)
	if !ok {
		return 0
	}
	items := make([]cpy.Ptr, len(members))
	for i, m := range members {
		types := make([]cpy.Ptr, len(m.parameters))
		ok = s.pythonType(m.result) != 0
		for j := 0; ok && j < len(types); j++ {
			types[j] = s.pythonType(m.parameters[j]).Retain()
			ok = types[j] != 0
		}
		if !ok {
			cpy.ReleaseAll(types)
			break
		}
		number := s.variants.add(&variant{m, make([]atomic.Int32, len(types))})
		items[i] = cpy.Tuple(cpy.Int(number), cpy.Str(m.name), cpy.Int(m.flags), cpy.Tuple(types...))
	}
	return cpy.List(items...)
}

func (r *run) variant(number cpy.Ptr) *variant { return r.variants.all()[number.Classify().Bits] }

// markParameter takes a variant, an index, a mark and True, False or None, and returns whether it is set.
func (r *run) markParameter(args []cpy.Ptr) cpy.Ptr {
	marks, mark := &r.variant(args[0]).marks[args[1].Classify().Bits], int32(args[2].Classify().Bits)
	if args[3] != cpy.None {
		if marks.And(^mark); args[3] == cpy.True {
			marks.Or(mark)
		}
		voidPlans()
	}
	return cpy.Bool(marks.Load()&mark != 0)
}

// fieldOwner returns the object or class whose field args[0] is meant.
func (s scope) fieldOwner(field *variant, instance cpy.Ptr) jni.Ref {
	if field.is(staticMember) {
		return field.owner.ref
	}
	ref, _ := s.unwrap(instance)
	if ref == 0 || !s.IsInstanceOf(ref, field.owner.ref) {
		return jni.Ref(cpy.Raise(cpy.TypeError, "the field %s needs a constructed %s, not a '%s'", field.name, field.owner.name, instance.TypeName()))
	}
	return ref
}

// getField takes a variant and an instance.
func (s scope) getField(args []cpy.Ptr) cpy.Ptr {
	field := s.variant(args[0])
	switch owner := s.fieldOwner(field, args[1]); {
	case owner == 0:
		return 0
	case field.is(staticMember):
		return s.fromValue(s.GetStaticField(field.result.letter, owner, field.field), field.result)
	default:
		return s.fromValue(s.GetField(field.result.letter, owner, field.field), field.result)
	}
}

// setField takes a variant, an instance and a value.
func (s scope) setField(args []cpy.Ptr) cpy.Ptr {
	field := s.variant(args[0])
	owner := s.fieldOwner(field, args[1])
	if owner == 0 {
		return 0
	}
	value, ok := s.toValue(args[2], field.result)
	switch {
	case !ok:
		return 0
	case field.is(staticMember):
		s.SetStaticField(field.result.letter, owner, field.field, value)
	default:
		s.SetField(field.result.letter, owner, field.field, value)
	}
	return cpy.None.Retain()
}

// constant is getField for a value that its type keeps. Types are never freed, so End deletes the
// reference of such a wrapper.
func (s scope) constant(args []cpy.Ptr) cpy.Ptr {
	value := s.getField(args)
	if ref, _ := s.unwrap(value); ref != 0 {
		s.constants.add(ref)
		value.Retain()
	}
	return value
}
