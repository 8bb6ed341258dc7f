package interop

// #include "warm/interop.h"
import "C"

import (
	"sync/atomic"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/interop/rules"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

var listProtected = Static{"org.jpy.Member", "listProtected", "(I)[" + jni.ObjectType}

// memberList names the public or the protected members of a class.
type memberList struct {
	of        *class
	protected bool
}

func how(v *rules.Member) jni.How {
	switch {
	case v.Is(abi.MemberConstructor):
		return jni.Constructor
	case v.Is(abi.MemberStatic):
		return jni.Static
	}
	return jni.Virtual
}

func (s scope) members(c *class, protected bool) (_ []*rules.Member, ok bool) {
	if known, ok := s.memberLists.load(memberList{c, protected}); ok {
		return known, true
	}
	var list jni.Value
	s.outside(func() {
		if protected {
			list, ok = s.CallStatic(s.Env, listProtected, jni.Value(c.ID))
		} else {
			list, ok = s.java.members.Call(s.Env, jni.Value(c.ID))
		}
	})
	if !ok {
		return nil, s.raise() != 0
	}
	members := make([]*rules.Member, s.ArrayLength(list.Ref())/3)
	// Asking for an ID initialises the class.
	s.outside(func() {
		for i := 0; ok && i < len(members); i++ {
			members[i] = s.readMember(list.Ref(), 3*i)
			ok = members[i] != nil
		}
	})
	if !ok {
		return nil, s.raise() != 0
	}
	return s.memberLists.keep(memberList{c, protected}, members), true
}

// readMember leaves a Java exception pending if it fails.
func (s scope) readMember(list jni.Ref, at int) *rules.Member {
	reflected, _ := s.GetElement(list, at)
	defer s.DeleteLocalRef(reflected)
	name, _ := s.GetElement(list, at+1)
	defer s.DeleteLocalRef(name)
	numbers, _ := s.GetElement(list, at+2)
	shape := jni.TakeArray[int32](s.Env, 'I', numbers)
	types := make([]*class, len(shape)-1)
	for i, id := range shape[1:] {
		if types[i] = s.loadClass(s.Env, id); types[i] == nil {
			return nil
		}
	}
	m := &rules.Member{Name: s.String(name), Flags: shape[0], Owner: types[0], Result: types[1], Parameters: types[2:]}
	if m.Is(abi.MemberField) {
		m.ID = uintptr(s.FromReflectedField(reflected))
	} else {
		m.ID = uintptr(s.FromReflectedMethod(reflected))
	}
	if m.ID == 0 {
		return nil
	}
	return m
}

// listMembers gives a type's public members, or after True its protected ones, as tuples of number, name, flags and parameter types.
func (s scope) listMembers(args []cpy.Ptr) cpy.Ptr {
	c := s.classOfType(args[0])
	s.Trace(abi.TraceTypes, "resolving %s", c.Name)
	members, ok := s.members(c, len(args) > 1 && args[1] == cpy.True)
	if !ok {
		return 0
	}
	items := make([]cpy.Ptr, len(members))
	for i, m := range members {
		types := make([]cpy.Ptr, len(m.Parameters))
		ok = s.pythonType(m.Result) != 0
		for j := 0; ok && j < len(types); j++ {
			types[j] = s.pythonType(m.Parameters[j]).Retain()
			ok = types[j] != 0
		}
		if !ok {
			cpy.ReleaseAll(types)
			break
		}
		v := &variant{Member: m, Marks: make([]atomic.Int32, len(types))}
		v.Number = s.variants.add(v)
		items[i] = cpy.Tuple(cpy.Int(v.Number), cpy.Str(m.Name), cpy.Int(m.Flags), cpy.Tuple(types...))
	}
	return cpy.List(items...)
}

func (r *run) variant(number cpy.Ptr) *variant { return r.variants.all()[number.Classify().Bits] }

// reflect takes a variant, and returns its Method, Constructor or Field.
func (s scope) reflect(args []cpy.Ptr) cpy.Ptr {
	var ref jni.Ref
	if v := s.variant(args[0]); v.Is(abi.MemberField) {
		ref = s.ToReflectedField(v.Owner.Ref, jni.Field(v.ID), v.Is(abi.MemberStatic))
	} else {
		ref = s.ToReflectedMethod(v.Owner.Ref, jni.Method(v.ID), v.Is(abi.MemberStatic))
	}
	if ref == 0 {
		return s.raise()
	}
	return s.wrapActual(ref)
}

// markParameter takes a variant, an index, a mark and True, False or None, and returns whether it is set.
func (r *run) markParameter(args []cpy.Ptr) cpy.Ptr {
	marks, mark := &r.variant(args[0]).Marks[args[1].Classify().Bits], int32(args[2].Classify().Bits)
	if args[3] != cpy.None {
		if marks.And(^mark); args[3] == cpy.True {
			marks.Or(mark)
		}
		voidPlans()
	}
	return cpy.Bool(marks.Load()&mark != 0)
}

// bindField takes a JField and its variant, and lets C read and write the field.
func (r *run) bindField(args []cpy.Ptr) cpy.Ptr {
	v := r.variant(args[1])
	owner, _ := r.pythonTypes.load(v.Owner)
	*cpy.Body[C.interop_field](args[0]) = C.interop_field{
		id: C.uintptr_t(v.ID), owner: C.uintptr_t(v.Owner.Ref), owner_type: C.pyobj(owner),
		owner_id: C.int32_t(v.Owner.ID), class_id: C.int32_t(v.Result.ID),
		is_static: C.bool(v.Is(abi.MemberStatic)), is_final: C.bool(v.Is(abi.MemberFinal)),
	}
	return cpy.None.Retain()
}

// fieldOwner returns the object or class whose field args[0] is meant.
func (s scope) fieldOwner(field *variant, instance cpy.Ptr) jni.Ref {
	if field.Is(abi.MemberStatic) {
		return field.Owner.Ref
	}
	ref, _ := s.unwrap(instance)
	if ref == 0 || !s.IsInstanceOf(ref, field.Owner.Ref) {
		return jni.Ref(cpy.Raise(cpy.TypeError, "the field %s needs a constructed %s, not a '%s'", field.Name, field.Owner.Name, instance.TypeName()))
	}
	return ref
}

// getField takes a variant and an instance.
func (s scope) getField(args []cpy.Ptr) cpy.Ptr {
	field := s.variant(args[0])
	switch owner := s.fieldOwner(field, args[1]); {
	case owner == 0:
		return 0
	case field.Is(abi.MemberStatic):
		return s.fromValue(s.GetStaticField(field.Result.Letter, owner, jni.Field(field.ID)), field.Result)
	default:
		return s.fromValue(s.GetField(field.Result.Letter, owner, jni.Field(field.ID)), field.Result)
	}
}

// setField takes a variant, an instance and a value.
func (s scope) setField(args []cpy.Ptr) cpy.Ptr {
	field := s.variant(args[0])
	owner := s.fieldOwner(field, args[1])
	if owner == 0 {
		return 0
	}
	value, ok := s.assign(args[2], field.Result, args[0])
	switch {
	case !ok:
		return 0
	case field.Is(abi.MemberStatic):
		s.SetStaticField(field.Result.Letter, owner, jni.Field(field.ID), value)
	default:
		s.SetField(field.Result.Letter, owner, jni.Field(field.ID), value)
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
