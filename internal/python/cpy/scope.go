package cpy

// #include "cpy.h"
import "C"

import "unsafe"

// OuterScope is what EnterScope displaced.
type OuterScope struct{ mark C.cpy_scope_mark }

// EnterScope makes a number that is not zero the thread's scope. The goroutine stays locked to its thread until Restore.
func EnterScope(scope uintptr) OuterScope {
	return OuterScope{C.cpy_scope(true, C.cpy_scope_mark{scope: C.uintptr_t(scope)}).mark}
}

// Restore undoes EnterScope.
func (o OuterScope) Restore() { C.cpy_scope(true, o.mark) }

// Scope returns the thread's scope. It is zero if there is none, or if the caller is a callback from within it.
func Scope() uintptr {
	if state := C.cpy_scope(false, C.cpy_scope_mark{}); state.direct {
		return uintptr(state.mark.scope)
	}
	return 0
}

// CloseAll is Close for many references, in one crossing.
func CloseAll(refs []uintptr, run uint32) bool {
	return bool(C.cpy_close_all((*C.pyobj)(unsafe.Pointer(unsafe.SliceData(refs))), C.size_t(len(refs)), C.uint32_t(run)))
}
