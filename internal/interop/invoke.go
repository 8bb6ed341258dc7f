package interop

// #include "interop.h"
import "C"

import (
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// interopInvoke carries out a call from Java that has Java objects, or very many values, among its arguments.
//
//export interopInvoke
func interopInvoke(env C.uintptr_t, raw *C.abi_frame, references C.uintptr_t) C.pyobj {
	defer cpy.Recover()
	s, frame := enter(env), (*abi.Frame)(unsafe.Pointer(raw))
	values := unsafe.Slice((*cpy.Value)(unsafe.Pointer(&frame.Values)), frame.Count)
	args := make([]cpy.Ptr, len(values))
	defer cpy.ReleaseAll(args)
	for i, value := range values {
		if args[i] = s.unpack(value, jni.Ref(references)); args[i] == 0 {
			return 0
		}
	}
	switch frame.Name {
	case abi.NameSelf:
		return C.pyobj(args[0].Retain())
	case 0:
		return C.pyobj(args[0].CallWith(args[1:], 0))
	}
	function := args[0].Get(cpy.Ptr(frame.Name))
	defer function.Release()
	return C.pyobj(function.CallWith(args[1:], 0))
}

func (s scope) unpack(value cpy.Value, references jni.Ref) cpy.Ptr {
	if value.Kind != abi.KindJava {
		return value.New()
	}
	ref, _ := s.GetElement(references, int(value.Bits))
	defer s.DeleteLocalRef(ref)
	return s.toPython(ref, s.class(value.Length))
}

// interopDeliver takes over the result of a call from Java and converts it. If there is none, or it
// does not convert, the answer is the Throwable.
//
//export interopDeliver
func interopDeliver(env C.uintptr_t, raw *C.abi_frame, result C.pyobj) C.uintptr_t {
	s, frame := enter(env), (*abi.Frame)(unsafe.Pointer(raw))
	defer func() {
		if recover() != nil { // Java reports a failure without a reason
			frame.Status = abi.StatusFailed
		}
	}()
	frame.Status = abi.StatusConverted
	if result != 0 {
		defer cpy.Ptr(result).Release()
		s := s
		s.result = true
		if ref, ok := s.deliver(cpy.Ptr(result), frame.Want); ok {
			return C.uintptr_t(ref)
		}
	}
	frame.Status = abi.StatusFailed
	return C.uintptr_t(s.throwable())
}

func (s scope) deliver(result cpy.Ptr, want int32) (ref jni.Ref, ok bool) {
	defer cpy.Recover()
	if target := s.class(want); target != nil {
		return s.toJava(result, target)
	}
	return 0, false
}

// interopRefused queues the reference of a closed handle, since a stop that times out opens the gate again. It cannot panic.
//
//export interopRefused
func interopRefused(pointer C.pyobj, run C.uint32_t) {
	active.owner.Queue(uint32(run), uintptr(pointer))
}
