package core

// #include "core.h"
import "C"

import (
	"unsafe"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// coreInvoke carries out a call from Java that has Java objects, or very many values, among its arguments.
//
//export coreInvoke
func coreInvoke(env C.uintptr_t, frame *C.core_frame, references C.uintptr_t) C.pyobj {
	defer cpy.Recover()
	s := scope{jni.Env(env), current.Load()}
	values := unsafe.Slice((*cpy.Value)(unsafe.Pointer(&frame.values)), frame.count)
	args := make([]cpy.Ptr, len(values))
	defer cpy.ReleaseAll(args)
	for i, value := range values {
		if args[i] = s.unpack(value, jni.Ref(references)); args[i] == 0 {
			return 0
		}
	}
	switch frame.name {
	case C.CORE_SELF:
		return C.pyobj(args[0].Retain())
	case 0:
		return C.pyobj(args[0].CallWith(args[1:], 0))
	}
	function := args[0].Get(cpy.Ptr(frame.name))
	defer function.Release()
	return C.pyobj(function.CallWith(args[1:], 0))
}

func (s scope) unpack(value cpy.Value, references jni.Ref) cpy.Ptr {
	if value.Kind != C.CORE_JAVA {
		return value.New()
	}
	ref, _ := s.GetElement(references, int(value.Bits))
	defer s.DeleteLocalRef(ref)
	return s.toPython(ref, s.class(value.Length))
}

// coreDeliver takes over the result of a call from Java and converts it. If there is none, or it
// does not convert, the answer is the Throwable.
//
//export coreDeliver
func coreDeliver(env C.uintptr_t, frame *C.core_frame, result C.pyobj) C.uintptr_t {
	s := scope{jni.Env(env), current.Load()}
	frame.status = C.CORE_CONVERTED
	if result != 0 {
		defer cpy.Ptr(result).Release()
		if ref, ok := s.deliver(cpy.Ptr(result), int32(frame.want)); ok {
			return C.uintptr_t(ref)
		}
	}
	frame.status = C.CORE_FAILED
	return C.uintptr_t(s.throwable())
}

func (s scope) deliver(result cpy.Ptr, want int32) (ref jni.Ref, ok bool) {
	defer cpy.Recover()
	if target := s.class(want); target != nil {
		return s.toJava(result, target)
	}
	return 0, false
}
