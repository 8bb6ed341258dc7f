package cpy

// #include "cpy.h"
import "C"

import (
	"runtime/cgo"
	"unsafe"
)

// Native is a Go function that Python calls with the GIL. It borrows its arguments.
type Native func(args []Ptr) Ptr

// Function makes a built-in function that takes positional arguments only.
func Function(native Native) Ptr { return Ptr(C.cpy_function(C.uintptr_t(cgo.NewHandle(native)))) }

// Recover turns a panic into an exception, so that it never unwinds foreign frames. Defer it.
func Recover() {
	if cause := recover(); cause != nil {
		Raise(RuntimeError, "Go panic: %v", cause)
	}
}

// recoverAside is Recover for work that is no part of the call under way, and so must not fail it.
func recoverAside() {
	if cause := recover(); cause != nil {
		pending := TakeError()
		Raise(RuntimeError, "Go panic: %v", cause)
		ReportError()
		pending.Throw()
	}
}

//export cpyCall
func cpyCall(handle C.uintptr_t, args *C.pyobj, count C.ssize_t, keywords C.pyobj) C.pyobj {
	defer Recover()
	if keywords != 0 && C.PyTuple_Size(keywords) > 0 {
		return Raise(TypeError, "a Go function takes no keyword arguments").c()
	}
	native, _ := cgo.Handle(handle).Value().(Native)
	return native(unsafe.Slice((*Ptr)(unsafe.Pointer(args)), count)).c()
}

// cpyForget cannot panic, since a capsule ends once.
//
//export cpyForget
func cpyForget(handle C.uintptr_t) { cgo.Handle(handle).Delete() }
