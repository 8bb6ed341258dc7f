package interop

// #include "warm/interop.h"
import "C"

import (
	"strings"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/interop/rules"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// The descriptions that overloads are chosen by.
type (
	class    = rules.Class
	variant  = rules.Variant
	argument = rules.Argument
)

// class returns nil if it fails.
func (s scope) class(id int32) *class {
	c := s.loadClass(s.Env, id)
	if c == nil {
		s.raise()
	}
	return c
}

// loadClass runs none of the user's code. If it fails, a Java exception is pending.
func (b *Border) loadClass(env jni.Env, id int32) *class {
	if c, ok := b.classes.load(id); ok {
		return c
	}
	if !env.PushLocalFrame(localRoom) {
		return nil
	}
	defer env.PopLocalFrame(0)
	var parts [3]jni.Value
	for i, r := range []*jni.Routine{&b.java.byID, &b.java.className, &b.java.describe} {
		var ok bool
		if parts[i], ok = r.Call(env, jni.Value(id)); !ok {
			return nil
		}
	}
	shape := jni.TakeArray[int32](env, 'I', parts[2].Ref())
	c := rules.NewClass(id, env.String(parts[1].Ref()), abi.Traits(shape[2]))
	for i, related := range []**class{&c.Base, &c.Item} {
		if shape[i] >= 0 {
			if *related = b.loadClass(env, shape[i]); *related == nil {
				return nil
			}
		}
	}
	c.Ref = env.NewGlobalRef(parts[0].Ref())
	winner := b.classes.keep(id, c)
	if winner != c {
		env.DeleteGlobalRef(c.Ref)
	}
	return winner
}

// typeName is never freed, since types point into it.
func (b *Border) typeName(c *class) *C.char {
	if known, ok := b.typeNames.load(c); ok {
		return known
	}
	if !strings.Contains(c.Name, ".") {
		return b.typeNames.keep(c, C.CString("builtins."+c.Name)) // CPython warns of a type without a module
	}
	return b.typeNames.keep(c, C.CString(c.Name))
}

// functionShape is Member.functionShape, which gives -1 for anything but a functional interface.
func (s scope) functionShape(c *class) (shape int32, ok bool) {
	if !c.Is(abi.IsInterface) {
		return -1, true
	}
	if known, ok := s.shapes.load(c); ok {
		return known, true
	}
	answer, ok := s.callOutside(&s.java.functionShape, jni.Value(c.ID))
	if !ok {
		return 0, false
	}
	return s.shapes.keep(c, int32(answer)), true
}

// pythonType returns the class's type in this run, borrowed. A new one is not resolved.
func (s scope) pythonType(c *class) cpy.Ptr {
	if c == nil {
		return 0
	}
	if known, ok := s.pythonTypes.load(c); ok {
		return known
	}
	base := s.jtype
	if c.Base != nil {
		if base = s.pythonType(c.Base); base == 0 {
			return 0
		}
	}
	exports := c.Item != nil && c.Item.Primitive() || c.Is(abi.IsByteBuffer)
	made := cpy.Ptr(C.interop_new_type(s.typeName(c), C.pyobj(base), C.bool(exports), c.Item != nil))
	if made == 0 || !s.types.Call("prepare", made.Retain(), cpy.Int(c.ID), cpy.Str(c.Name), cpy.Int(int(c.Traits))).Discard() {
		made.Release()
		return 0
	}
	p := s.pythonTypes.keep(c, made)
	if p != made {
		made.Release()
	} else {
		teach(c, p)
	}
	if !s.types.Call("publish", p.Retain()).Discard() {
		return 0
	}
	return p
}

// teach lets C wrap and check the class's objects by itself.
func teach(c *class, pythonType cpy.Ptr) {
	facts := C.interop_class{_type: C.pyobj(pythonType), ref: C.uintptr_t(c.Ref), traits: C.uint32_t(c.Traits)}
	if c.Item != nil {
		facts.item = C.int32_t(c.Item.ID)
	}
	C.interop_learn(C.int(c.ID), facts)
}

// declaredType is pythonType for wrappers whose objects may be of a subclass, or numbers. jpy._types readies it for them.
func (s scope) declaredType(c *class) cpy.Ptr {
	if known, ok := s.declaredTypes.load(c); ok {
		return known
	}
	p := s.pythonType(c)
	if p == 0 || !s.types.Call("declare", p.Retain()).Discard() {
		return 0
	}
	if !c.Is(abi.IsThrowable) {
		C.interop_declare(C.int(c.ID))
	}
	return s.declaredTypes.keep(c, p)
}

// classOf describes a Class, or returns nil.
func (s scope) classOf(ref jni.Ref) *class {
	if id, ok := s.call(&s.java.id, jni.Value(ref)); ok {
		return s.class(int32(id))
	}
	return nil
}

// classOfType returns the class behind a Java type or a subclass of one. For any other object it
// returns nil, with no exception.
func (s scope) classOfType(p cpy.Ptr) *class {
	if !p.Is(cpy.TypeType) || C.PyType_IsSubtype(C.pyobj(p), C.pyobj(s.jtype))|C.PyType_IsSubtype(C.pyobj(p), C.pyobj(s.thrown)) == 0 {
		return nil
	}
	number := p.Attr("__jid__")
	if number == 0 {
		cpy.ClearError()
		return nil
	}
	defer number.Release()
	c, _ := s.classes.load(int32(number.Classify().Bits))
	return c
}

// findType is jpy.get_type without the resolving. It also takes a Class.
func (s scope) findType(args []cpy.Ptr) cpy.Ptr {
	if ref, _ := s.unwrap(args[0]); ref != 0 {
		return s.pythonType(s.classOf(ref)).Retain()
	}
	name, ok := s.newString(args[0])
	if !ok {
		return 0
	}
	id, ok := s.callOutside(&s.java.find, jni.Value(name))
	if !ok {
		return 0
	}
	return s.pythonType(s.class(int32(id))).Retain()
}
