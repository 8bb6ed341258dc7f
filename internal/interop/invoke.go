package interop

// #include "warm/interop.h"
import "C"

import (
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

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
		if frame.Plain == abi.KindOther && dropMismatch() {
			frame.Status, frame.Pointer = abi.StatusEntered, uintptr(cpy.Ptr(result).Retain().Share())
			return 0
		}
	}
	frame.Status = abi.StatusFailed
	return C.uintptr_t(s.throwable())
}

// dropMismatch clears the pending exception if it says that a value does not convert.
func dropMismatch() bool {
	pending := cpy.TakeError()
	if pending != 0 && !pending.Is(cpy.ValueError) && !pending.Is(cpy.TypeError) && !pending.Is(cpy.OverflowError) {
		return pending.Throw() != 0
	}
	pending.Release()
	return true
}

func (s scope) deliver(result cpy.Ptr, want int32) (ref jni.Ref, ok bool) {
	defer cpy.Recover()
	if want > abi.ClassVoid && want < abi.ClassString && result.Classify().Kind == abi.KindObject {
		// It may stand for a number, as NumPy's scalars do.
		box := s.class(abi.ClassBoxes + (want-abi.ClassPrimitives)%int32(len(abi.Primitives)))
		if box == nil {
			return 0, false
		}
		value, ok := s.assign(result, box, cpy.None)
		return value.Ref(), ok
	}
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
