package cpy

// #include <stdlib.h>
// #include "cpy.h"
import "C"

import (
	"slices"
	"unsafe"
)

// CanStopOthers reports whether StopOthers works: it does not on 3.13t.
func CanStopOthers() bool { return !FreeThreaded() || C.cpy.stop_the_world != nil }

// StopOthers runs f while no other thread can use Python. f must run no Python code.
func StopOthers(f func()) {
	if FreeThreaded() {
		C.cpy_stop_others(true)
		defer C.cpy_stop_others(false)
	}
	f()
}

// Inspector reads objects inside StopOthers.
type Inspector struct{ facts *C.cpy_facts }

// NewInspector takes the base type of wrappers. The caller must Close the result.
func NewInspector(wrapperType Ptr) Inspector {
	facts := (*C.cpy_facts)(C.malloc(C.sizeof_cpy_facts))
	*facts = C.cpy_facts{wrapper_type: wrapperType.c()}
	return Inspector{facts}
}

// Close frees its memory.
func (i Inspector) Close() {
	C.free(unsafe.Pointer(i.facts.referents))
	C.free(unsafe.Pointer(i.facts))
}

// Inspect is Py_REFCNT and tp_traverse. The referents are only the containers and wrappers, and
// are valid until the next call.
func (i Inspector) Inspect(p Ptr) (references int64, wrapper bool, referents []uintptr) {
	C.cpy_inspect(p.c(), i.facts)
	referents = unsafe.Slice((*uintptr)(unsafe.Pointer(i.facts.referents)), i.facts.count)
	if i.facts.borrows {
		slices.Sort(referents)
		referents = slices.Compact(referents)
	}
	return int64(i.facts.references), bool(i.facts.wrapper), referents
}

// AwaitsFinaliser reports whether the object has a finaliser that has not run.
func (p Ptr) AwaitsFinaliser() bool { return bool(C.cpy_awaits_finaliser(p.c())) }

// Finalise is PyObject_CallFinalizer, which runs a finaliser once in an object's life.
func (p Ptr) Finalise() { C.PyObject_CallFinalizer(p.c()) }

// HasInstanceDict reports whether the object belongs to a Python class without __slots__.
func (p Ptr) HasInstanceDict() bool { return bool(C.cpy_has_instance_dict(p.c())) }

// ClearWeakref clears one weak reference to the object, without calling its callback. It returns
// both, borrowed, or zero if there is none left.
func (p Ptr) ClearWeakref() (ref, callback Ptr) {
	cleared := C.cpy_clear_weakref(p.c())
	return Ptr(cleared.ref), Ptr(cleared.callback)
}
