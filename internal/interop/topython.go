package interop

// #include "warm/interop.h"
import "C"

import (
	"sync/atomic"
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// fromValue converts a Java value by its declared type.
func (s scope) fromValue(v jni.Value, declared *class) cpy.Ptr {
	switch declared.Letter {
	case 'V':
		return cpy.None.Retain()
	case 'Z':
		return cpy.Bool(v.Bool())
	case 'B':
		return cpy.Int(int64(int8(v)))
	case 'C':
		return cpy.Int(int64(uint16(v)))
	case 'S':
		return cpy.Int(int64(int16(v)))
	case 'I':
		return cpy.Int(int32(v))
	case 'J':
		return cpy.Int(int64(v))
	case 'F':
		return cpy.Float(float64(v.Float()))
	case 'D':
		return cpy.Float(v.Double())
	}
	return s.toPython(v.Ref(), declared)
}

//export interopToPython
func interopToPython(env, ref C.uintptr_t, id C.int32_t, exact C.bool) C.pyobj {
	defer cpy.Recover()
	return C.pyobj(active.framed(jni.Env(env), func(s scope) cpy.Ptr {
		if exact {
			return s.presentExactly(jni.Ref(ref), s.class(int32(id)))
		}
		return s.toPythonObject(jni.Ref(ref), s.class(int32(id)))
	}))
}

// toPython converts a reference, which it borrows. A nil class passes a failure on.
func (s scope) toPython(ref jni.Ref, declared *class) cpy.Ptr {
	switch {
	case declared == nil:
		return 0
	case ref == 0:
		return cpy.None.Retain()
	case declared.ID <= abi.ClassObject:
		if p := cpy.Ptr(C.interop_scalar(C.uintptr_t(s.Env), C.uintptr_t(ref), C.int(declared.ID))); p != 0 || cpy.Failed() {
			return p
		}
	}
	return s.toPythonObject(ref, declared)
}

// toPythonObject is toPython for what is neither null, nor a String, nor a box.
func (s scope) toPythonObject(ref jni.Ref, declared *class) cpy.Ptr {
	if declared != nil && (declared.Is(abi.MayBeProxy|abi.IsHandle) || s.isDerived(ref)) {
		number, ok := s.call(&s.java.classify, jni.Value(ref), jni.Bool(declared.ID == abi.ClassObject || declared.Is(abi.IsHandle)))
		if !ok {
			return 0
		}
		if int64(number) > 0 {
			return cpy.Ptr(number)
		}
		if declared.ID == abi.ClassObject {
			return s.presentExactly(ref, s.class(int32(^number)))
		}
	}
	return s.present(ref, declared)
}

// present wraps an object that may be of a subclass of the one declared.
func (s scope) present(ref jni.Ref, declared *class) cpy.Ptr {
	return s.translate(s.wrapAs(ref, s.declaredType(declared), declared), declared)
}

// presentExactly is for an object of just that class, which spares its type the slower lookup of members.
func (s scope) presentExactly(ref jni.Ref, c *class) cpy.Ptr {
	if c != nil && c.Is(abi.MayBeNumber) {
		return s.present(ref, c)
	}
	return s.translate(s.wrap(ref, c), c)
}

// wrapActual makes a wrapper of the object's own class.
func (s scope) wrapActual(ref jni.Ref) cpy.Ptr {
	return s.wrap(ref, s.classOf(s.GetObjectClass(ref)))
}

// actual takes a wrapper. It gives None for one without an object.
func (s scope) actual(args []cpy.Ptr) cpy.Ptr {
	if ref, _ := s.unwrap(args[0]); ref != 0 {
		return s.wrapActual(ref)
	}
	return cpy.None.Retain()
}

// wrap makes a wrapper of exactly that class.
func (s scope) wrap(ref jni.Ref, c *class) cpy.Ptr { return s.wrapAs(ref, s.pythonType(c), c) }

func (s scope) wrapAs(ref jni.Ref, pythonType cpy.Ptr, c *class) cpy.Ptr {
	if pythonType == 0 {
		return 0
	}
	return cpy.Ptr(C.interop_wrap(C.uintptr_t(s.Env), C.uintptr_t(ref), C.pyobj(pythonType), C.int(c.ID)))
}

// translate takes over a new wrapper, and applies jpy.type_translations to it. A Throwable becomes an exception.
func (s scope) translate(wrapper cpy.Ptr, c *class) cpy.Ptr {
	if wrapper == 0 || cpy.Ptr(C.interop.translations).DictSize() == 0 && !c.Is(abi.IsThrowable) {
		return wrapper
	}
	return s.types.Call("translate", wrapper)
}

// unwrap returns a wrapper's reference, which lives as long as the wrapper, and its declared
// class. For anything else, a wrapper that was never constructed too, it returns zero.
func (s scope) unwrap(p cpy.Ptr) (jni.Ref, *class) {
	if p == 0 || !p.Is(s.jtype) {
		if p == 0 || !p.Is(s.thrown) {
			return 0, nil
		}
		wrapper := p.Attr("_java") // which the exception keeps for good
		defer wrapper.Release()
		return s.unwrap(wrapper)
	}
	body := cpy.Body[C.interop_wrapper](p)
	ref := atomic.LoadUintptr((*uintptr)(unsafe.Pointer(&body.ref)))
	if ref == 0 {
		// Python has found a way to a weak wrapper that passes no handle.
		if s.Tighten(s.Env, p); *RefOf(p) == 0 {
			return 0, nil
		}
		ref = uintptr(*RefOf(p))
	}
	c, _ := s.classes.load(int32(body.class_id))
	return jni.Ref(ref), c
}
