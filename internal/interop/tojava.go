package interop

// #include "warm/interop.h"
import "C"

import (
	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/interop/rules"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// toValue converts for a field, an item or a parameter. A reference in the result is a new local one.
func (s scope) toValue(p cpy.Ptr, target *class) (jni.Value, bool) {
	if target.Primitive() {
		return s.toPrimitive(p, target.Letter)
	}
	ref, ok := s.toJava(p, target)
	return jni.Value(ref), ok
}

// toJava returns a new local reference, or zero for None. A primitive target gives its box.
func (s scope) toJava(p cpy.Ptr, target *class) (jni.Ref, bool) {
	v := p.Classify()
	if v.Kind == abi.KindNone {
		return 0, true
	}
	loose := target.ID == abi.ClassLoose
	if v.Kind == abi.KindObject && !target.Primitive() {
		ref, _ := s.unwrap(p)
		if c := s.classOfType(p); c != nil {
			ref = c.Ref
		}
		if ref != 0 && (loose || s.IsInstanceOf(ref, target.Ref)) {
			return s.NewLocalRef(ref), true
		}
	}
	if target.Item != nil {
		return s.toArray(p, target.Item)
	}
	if letter := rules.BoxFor(v.Kind, target, func(r rules.Span) bool { return r.Has(v.Bits) }); letter != 0 && letter != 'V' {
		value, ok := s.toPrimitive(p, letter)
		if ok {
			value, ok = s.call(s.boxer(letter), value)
		}
		return value.Ref(), ok
	}
	switch {
	case v.Kind == abi.KindStr && (loose || target.Is(abi.TakesString)):
		return s.newString(p)
	case loose || target.ID == abi.ClassHandle:
		return s.newHandle(p)
	case s.isFunction(p):
		if shape, ok := s.functionShape(target); !ok {
			return 0, false
		} else if shape >= 0 {
			return s.newFunction(p, target)
		}
	}
	return 0, cpy.Raise(cpy.ValueError, "cannot convert a Python '%s' to a Java '%s'", p.TypeName(), target.Name) != 0
}

// isFunction reports whether p can implement a functional interface. A Java type stands for its class.
func (s scope) isFunction(p cpy.Ptr) bool { return p.Callable() && s.classOfType(p) == nil }

func (s scope) newString(p cpy.Ptr) (jni.Ref, bool) {
	ref := jni.Ref(C.interop_string(C.uintptr_t(s.Env), C.pyobj(p)))
	if ref == 0 && !s.ExceptionCheck() && !p.WithUTF16(func(units []uint16) { ref = s.NewStringUTF16(units) }) {
		return 0, false
	}
	return ref, ref != 0 || s.exhausted()
}

// exhausted raises MemoryError in place of the JVM's refusal to allocate, and returns false.
func (s scope) exhausted() bool {
	s.DeleteLocalRef(s.TakeException())
	return cpy.Raise(cpy.MemoryError, "the Java heap has no room for the value (raise -Xmx)") != 0
}

func (s scope) newHandle(p cpy.Ptr) (jni.Ref, bool) {
	maker := &s.java.newHandle
	if s.result {
		maker = &s.java.newResult
	}
	handle, ok := s.call(maker, jni.Value(p.Retain().Share()), jni.Value(s.number))
	if !ok {
		p.Release()
	}
	return handle.Ref(), ok
}

func (s scope) newFunction(p cpy.Ptr, target *class) (jni.Ref, bool) {
	s.result = false // the proxy owns it
	handle, ok := s.newHandle(p)
	if !ok {
		return 0, false
	}
	defer s.DeleteLocalRef(handle)
	proxy, ok := s.callOutside(&s.java.newFunction, jni.Value(handle), jni.Value(target.ID))
	return proxy.Ref(), ok
}

// convert takes a value and a type, and returns a wrapper of that type.
func (s scope) convert(args []cpy.Ptr) cpy.Ptr {
	target := s.classOfType(args[1])
	if target.Primitive() && target.ID != abi.ClassVoid {
		if target = s.class(target.ID - abi.ClassPrimitives + abi.ClassBoxes); target == nil {
			return 0
		}
	}
	value, ok := s.assign(args[0], target, cpy.None)
	if !ok {
		return 0
	}
	if value == 0 {
		return cpy.None.Retain()
	}
	return s.present(value.Ref(), target)
}

// cast takes a wrapper and a type.
func (s scope) cast(args []cpy.Ptr) cpy.Ptr {
	ref, _ := s.unwrap(args[0])
	target := s.classOfType(args[1])
	if ref == 0 || target.Primitive() || !s.IsInstanceOf(ref, target.Ref) {
		return cpy.None.Retain()
	}
	return s.present(ref, target)
}

// extends takes a wrapper or a type, and then a type.
func (s scope) extends(args []cpy.Ptr) cpy.Ptr {
	sub, super := s.classOfType(args[0]), s.classOfType(args[1])
	ref, _ := s.unwrap(args[0])
	return cpy.Bool(!super.Primitive() && (ref != 0 && s.IsInstanceOf(ref, super.Ref) || sub != nil && s.Extends(sub, super)))
}

// classObject takes a type, and returns a wrapper of its Class.
func (s scope) classObject(args []cpy.Ptr) cpy.Ptr {
	return s.wrap(s.classOfType(args[0]).Ref, s.class(abi.ClassClass))
}
