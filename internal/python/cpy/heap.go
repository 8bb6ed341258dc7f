package cpy

// #include <stdlib.h>
// #include "cpy.h"
import "C"

import (
	"math"
	"slices"
	"strings"
	"sync/atomic"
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
	*facts = C.cpy_facts{wrapper_type: wrapperType.c(), budget: math.MaxInt64}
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

// ListAll has Inspect leave no referent out.
func (i Inspector) ListAll() { i.facts.all = true }

// WithoutCollector keeps what f allocates from starting a collection, which would run finalisers.
func WithoutCollector(f func()) {
	if C.PyGC_Disable() != 0 {
		defer C.PyGC_Enable()
	}
	f()
}

// BasicSize is the tp_basicsize of a type.
func (p Ptr) BasicSize() int { return int(Body[C.PyTypeObject_body](p).tp_basicsize) }

// Limit lets Inspect look at only that many more references. From then on it also leaves the globals of functions out.
func (i Inspector) Limit(references int) {
	i.facts.budget, i.facts.shallow = C.ssize_t(references), true
}

// Left returns what is left of the limit. It is negative once a reference has been left out.
func (i Inspector) Left() int { return int(i.facts.budget) }

// Watched reports, under a limit, whether the last object has a weak reference or a finaliser.
func (i Inspector) Watched() bool { return bool(i.facts.watched) }

// CompiledBase returns the first of a type and its bases that a class statement did not make, as it did sample.
func (p Ptr) CompiledBase(sample Ptr) Ptr {
	for C.PyType_GetSlot(p.c(), C.Py_tp_dealloc) == C.PyType_GetSlot(sample.c(), C.Py_tp_dealloc) {
		p = Ptr(uintptr(C.PyType_GetSlot(p.c(), C.Py_tp_base)))
	}
	return p
}

// IsBuiltInException reports whether a type is one of the language's own exceptions.
func (p Ptr) IsBuiltInException() bool {
	return C.PyType_GetFlags(p.c())&C.Py_TPFLAGS_BASE_EXC_SUBCLASS != 0 && !strings.Contains(p.Name(), ".")
}

var listing atomic.Pointer[func()]

// BeforeListings has gc.get_objects and gc.get_referrers call f first, for the rest of the run.
// If another audit hook forbids that, an exception may be pending.
func BeforeListings(f func()) {
	listing.Store(&f)
	C.cpy_watch_heap_listings()
}

//export cpyListing
func cpyListing() {
	defer recoverAside()
	(*listing.Load())()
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
