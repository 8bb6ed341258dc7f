package interop

// #include "warm/interop.h"
import "C"

import (
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/interop/rules"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

var (
	makeRelay      = Static{"org.jpy.Callers", "relay", "(Ljava/lang/reflect/Method;)I"}
	implementation = Static{"org.jpy.Subclass", "implementation", "(Ljava/lang/Class;Ljava/lang/reflect/Method;)Ljava/lang/reflect/Method;"}
	joinInstance   = Static{"org.jpy.Subclass", "join", "(" + jni.ObjectType + "Lorg/jpy/PyObject;)V"}
)

// route is the JNI call that carries a match out.
type route struct {
	how    jni.How
	target jni.Ref
	method jni.Method
}

// override is a method of a base, as one class that was made for a Python class has it.
type override struct {
	derived *class
	member  *rules.Member
}

// route begins the life of a Python class's instance, if the match constructs one.
func (s scope) route(m rules.Match, args []argument) (route, bool) {
	if m.Is(abi.MemberStatic) {
		r, _ := s.usualRoute(m.Member)
		return r, true
	}
	switch derived := s.derivedClass(&args[0]); {
	case derived == nil:
	case m.Is(abi.MemberConstructor):
		instance := s.allocate(object(&args[0]), derived)
		return route{jni.Nonvirtual, instance, jni.Method(m.ID)}, instance != 0
	default:
		// Python has passed its own override by to get here, so a virtual call would only lead back to that.
		if method, ok := s.inherited(override{derived, m.Member}); method != 0 || !ok {
			return route{jni.Nonvirtual, args[0].Ref, method}, ok
		}
	}
	r, _ := s.usualRoute(m.Member)
	if r.how == jni.Virtual {
		r.target = args[0].Ref
	}
	return r, true
}

// usualRoute goes through a static relay if the method looks at its caller. The answer does not last if
// Java had no room to find that out: the call may be the very one that makes room.
func (s scope) usualRoute(m *rules.Member) (_ route, lasts bool) {
	r, known := s.routes.load(m)
	if known {
		return r, true
	}
	r = route{how(m), m.Owner.Ref, jni.Method(m.ID)}
	if root, _, _ := strings.Cut(m.Owner.Name, "."); r.how != jni.Constructor && slices.Contains([]string{"java", "javax", "jdk", "sun"}, root) {
		relay, ok := s.relay(m)
		if !ok {
			s.DeleteLocalRef(s.TakeException())
			cpy.ClearError()
			return r, false
		}
		if relay != nil {
			r = route{jni.Static, relay.Owner.Ref, jni.Method(relay.ID)}
		}
	}
	return s.routes.keep(m, r), true
}

// relay returns nil for a method that needs none. If it fails, an exception of either runtime may be pending.
func (s scope) relay(m *rules.Member) (_ *rules.Member, ok bool) {
	if !s.PushLocalFrame(localRoom) {
		return nil, false
	}
	defer s.PopLocalFrame(0)
	method := s.ToReflectedMethod(m.Owner.Ref, jni.Method(m.ID), m.Is(abi.MemberStatic))
	if method == 0 {
		return nil, false
	}
	if sensitive, ok := s.IsCallerSensitive(method); !sensitive {
		return nil, ok
	}
	var id jni.Value
	if s.outside(func() { id, ok = s.CallStatic(s.Env, makeRelay, jni.Value(method)) }); !ok || int32(id) < 0 {
		return nil, ok
	}
	if c := s.class(int32(id)); c != nil {
		if members, ok := s.members(c, false); ok {
			return members[slices.IndexFunc(members, func(each *rules.Member) bool { return each.Owner == c })], true
		}
	}
	return nil, false
}

// derivedMarker returns the interface of the classes that are made for Python's, or zero while there are none.
func derivedMarker() jni.Ref {
	return jni.Ref(atomic.LoadUintptr((*uintptr)(unsafe.Pointer(&C.interop.derived_class))))
}

// HasSubclasses reports whether a Java class has been made for a Python class.
func HasSubclasses() bool { return derivedMarker() != 0 }

// watchDerived takes the type of that interface.
func (s scope) watchDerived(args []cpy.Ptr) cpy.Ptr {
	atomic.StoreUintptr((*uintptr)(unsafe.Pointer(&C.interop.derived_class)), uintptr(s.classOfType(args[0]).Ref))
	return cpy.None.Retain()
}

func (s scope) isDerived(ref jni.Ref) bool {
	marker := derivedMarker()
	return marker != 0 && s.IsInstanceOf(ref, marker)
}

// derivedClass returns the class that was made for an object's Python class, or nil.
func (s scope) derivedClass(a *argument) *class {
	if derivedMarker() == 0 {
		return nil
	}
	if own, _ := s.pythonTypes.load(a.Class); own == object(a).Type() {
		return nil
	}
	made := object(a).Type().Attr("__jmade__")
	defer made.Release()
	if made == 0 {
		cpy.ClearError()
		return nil
	}
	return s.classOfType(made)
}

// inherited returns what to call in place of the override, or zero if there is none.
func (s scope) inherited(o override) (_ jni.Method, ok bool) {
	id, known := s.implementations.load(o)
	if known {
		return id, true
	}
	s.outside(func() {
		var found jni.Value
		if called := s.ToReflectedMethod(o.member.Owner.Ref, jni.Method(o.member.ID), false); called != 0 {
			found, ok = s.CallStatic(s.Env, implementation, jni.Value(o.derived.Ref), jni.Value(called))
		}
		if ok && found != 0 {
			id = s.FromReflectedMethod(found.Ref())
			ok = id != 0
		}
	})
	if !ok {
		return 0, s.raise() != 0
	}
	return s.implementations.keep(o, id), true
}

// allocate joins a Python object and a new instance to each other, before any constructor can call an override.
func (s scope) allocate(self cpy.Ptr, derived *class) jni.Ref {
	var instance jni.Ref
	if s.outside(func() { instance = s.AllocObject(derived.Ref) }); instance == 0 {
		return jni.Ref(s.raise())
	}
	handle, ok := s.newHandle(self)
	if !ok {
		return 0
	}
	if _, ok = s.CallStatic(s.Env, joinInstance, jni.Value(instance), jni.Value(handle)); !ok {
		return jni.Ref(s.raise())
	}
	// Overloads are chosen as for an instance of the base, or failing that of the first interface.
	declared := derived.Base
	if declared.ID == abi.ClassObject {
		declared = s.classOfType(self.Type())
	}
	if self.Is(s.thrown) {
		ok = self.Call("_hold", s.wrap(instance, declared)).Discard()
	} else {
		ok = C.interop_adopt(C.uintptr_t(s.Env), C.uintptr_t(instance), C.pyobj(self), C.int(declared.ID)) != 0
	}
	if !ok {
		return 0
	}
	return instance
}
