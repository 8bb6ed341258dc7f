package cpy

// #include <stdlib.h>
// #include "cpy.h"
import "C"

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
)

// Ptr is a PyObject*.
type Ptr uintptr

func (p Ptr) c() C.pyobj { return C.pyobj(p) }

func first(ptrs []Ptr) *C.pyobj { return (*C.pyobj)(unsafe.Pointer(unsafe.SliceData(ptrs))) }

// At turns an address in C's memory into a pointer.
func At[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

// Body returns what follows the object's header.
func Body[T any](p Ptr) *T { return At[T](uintptr(p) + uintptr(C.cpy.header)) }

// Retain is Py_XINCREF.
func (p Ptr) Retain() Ptr { return Ptr(C.cpy_retain(p.c())) }

// Release is Py_XDECREF.
func (p Ptr) Release() {
	if p != 0 {
		C.Py_DecRef(p.c())
	}
}

// Share makes an owned reference fit for a handle, which any thread may release, and returns it.
func (p Ptr) Share() Ptr {
	if FreeThreaded() {
		C.cpy_share(p.c())
	}
	return p
}

// FreeThreaded reports whether the build is free-threaded, which its larger object header shows. It needs no GIL.
func FreeThreaded() bool { return uintptr(C.cpy.header) > 2*unsafe.Sizeof(None) }

// Discard releases a result, and reports whether there was one.
func (p Ptr) Discard() bool {
	p.Release()
	return p != 0
}

// Type is Py_TYPE. The result is borrowed.
func (p Ptr) Type() Ptr { return *p.typeField() }

func (p Ptr) typeField() *Ptr { return At[Ptr](uintptr(p) + uintptr(C.cpy.header) - unsafe.Sizeof(p)) }

// Is is PyObject_TypeCheck.
func (p Ptr) Is(class Ptr) bool {
	return p.Type() == class || C.PyType_IsSubtype(p.Type().c(), class.c()) != 0
}

// TypeName is the tp_name of the object's type. It runs no Python code.
func (p Ptr) TypeName() string { return p.Type().Name() }

// Name is the tp_name of a type.
func (p Ptr) Name() string { return C.GoString(Body[C.PyTypeObject_body](p).tp_name) }

// SetMetaclass changes the type of a type, which before 3.12 a spec cannot name. The metaclass must add no fields.
// If direct, call takes the calls of the type, though not those of its subclasses.
func (p Ptr) SetMetaclass(metaclass Ptr, call unsafe.Pointer, direct bool) {
	if direct {
		atomic.StoreUintptr(At[uintptr](uintptr(p)+uintptr(Body[C.PyTypeObject_body](TypeType).tp_vectorcall_offset)), uintptr(call))
		// Before 3.12 a metaclass that is written in Python lacks the flag.
		atomic.OrUint64((*uint64)(&Body[C.PyTypeObject_body](metaclass).tp_flags), C.Py_TPFLAGS_HAVE_VECTORCALL)
	}
	atomic.StoreUintptr((*uintptr)(p.typeField()), uintptr(metaclass.Retain()))
}

// Callable is PyCallable_Check.
func (p Ptr) Callable() bool { return C.PyCallable_Check(p.c()) != 0 }

// HasMutableType reports whether the object's type lacks Py_TPFLAGS_IMMUTABLETYPE, as all written in Python do.
func (p Ptr) HasMutableType() bool {
	return C.PyType_GetFlags(p.Type().c())&C.Py_TPFLAGS_IMMUTABLETYPE == 0
}

// IsSequence is PySequence_Check.
func (p Ptr) IsSequence() bool { return C.PySequence_Check(p.c()) != 0 }

// IsNumber is PyNumber_Check.
func (p Ptr) IsNumber() bool { return C.PyNumber_Check(p.c()) != 0 }

// Truth is PyObject_IsTrue.
func (p Ptr) Truth() (truth, ok bool) {
	answer := C.PyObject_IsTrue(p.c())
	return answer > 0, answer >= 0
}

// Get is PyObject_GetAttr.
func (p Ptr) Get(name Ptr) Ptr {
	if p == 0 || name == 0 {
		return 0
	}
	return Ptr(C.PyObject_GetAttr(p.c(), name.c()))
}

// Attr is Get for a name in Go.
func (p Ptr) Attr(name string) Ptr {
	key := Str(name)
	defer key.Release()
	return p.Get(key)
}

// SetAttr is PyObject_SetAttr. It takes over value.
func (p Ptr) SetAttr(name string, value Ptr) bool {
	key := Str(name)
	defer key.Release()
	defer value.Release()
	return p != 0 && key != 0 && value != 0 && C.PyObject_SetAttr(p.c(), key.c(), value.c()) == 0
}

// Item is PyObject_GetItem.
func (p Ptr) Item(key Ptr) Ptr {
	if p == 0 || key == 0 {
		return 0
	}
	return Ptr(C.PyObject_GetItem(p.c(), key.c()))
}

// SetItem is PyObject_SetItem. It takes over key and value.
func (p Ptr) SetItem(key, value Ptr) bool {
	defer key.Release()
	defer value.Release()
	return p != 0 && key != 0 && value != 0 && C.PyObject_SetItem(p.c(), key.c(), value.c()) == 0
}

// Str is PyObject_Str.
func (p Ptr) Str() Ptr { return Ptr(C.PyObject_Str(p.c())) }

// Repr is PyObject_Repr.
func (p Ptr) Repr() Ptr { return Ptr(C.PyObject_Repr(p.c())) }

// CallWith is PyObject_VectorcallDict. It borrows everything; keywords may be zero.
func (p Ptr) CallWith(args []Ptr, keywords Ptr) Ptr {
	if p == 0 || slices.Contains(args, 0) {
		return 0
	}
	return Ptr(C.cpy_vectorcall(p.c(), first(args), C.size_t(len(args)), keywords.c()))
}

// Call calls the attribute name, and takes over the arguments.
func (p Ptr) Call(name string, args ...Ptr) Ptr {
	defer ReleaseAll(args)
	if slices.Contains(args, 0) {
		return 0
	}
	function := p.Attr(name)
	defer function.Release()
	return function.CallWith(args, 0)
}

// ReleaseAll releases each object.
func ReleaseAll(ptrs []Ptr) {
	for _, p := range ptrs {
		p.Release()
	}
}

// Tuple takes over the items.
func Tuple(items ...Ptr) Ptr { return Ptr(C.cpy_tuple(first(items), C.ssize_t(len(items)), false)) }

// List takes over the items.
func List(items ...Ptr) Ptr { return Ptr(C.cpy_tuple(first(items), C.ssize_t(len(items)), true)) }

// Dict is PyDict_New.
func Dict() Ptr { return Ptr(C.PyDict_New()) }

// DictSize is PyDict_Size.
func (p Ptr) DictSize() int { return int(C.PyDict_Size(p.c())) }

// Items copies an iterable into a tuple, which the caller releases. The items live as long as it.
func (p Ptr) Items() (items []Ptr, tuple Ptr) {
	if p == 0 {
		return nil, 0
	}
	if tuple = Ptr(C.PySequence_Tuple(p.c())); tuple == 0 {
		return nil, 0
	}
	items = make([]Ptr, C.PyTuple_Size(tuple.c()))
	C.cpy_tuple_items(tuple.c(), first(items), C.ssize_t(len(items)))
	return items, tuple
}

// Import is PyImport_Import, which returns the leaf of a dotted name.
func Import(name string) Ptr {
	key := Str(name)
	defer key.Release()
	if key == 0 {
		return 0
	}
	return Ptr(C.PyImport_Import(key.c()))
}

// AddModule is PyImport_AddModule, with a new reference.
func AddModule(name string) Ptr {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return Ptr(C.PyImport_AddModule(text)).Retain()
}

// Execute runs statements in a module's namespace.
func (p Ptr) Execute(source string) bool {
	text := C.CString(source)
	defer C.free(unsafe.Pointer(text))
	namespace := C.PyModule_GetDict(p.c())
	return Ptr(C.PyRun_StringFlags(text, abi.InputFile, namespace, namespace, nil)).Discard()
}

// Collect is PyGC_Collect, which does nothing while the program has switched the collector off.
func Collect() { C.PyGC_Collect() }

// Raise sets an exception of the given class, and returns zero.
func Raise(class Ptr, format string, args ...any) Ptr {
	text := fmt.Sprintf(format, args...)
	message := Str(text)
	if message == 0 { // a Go error may hold any bytes
		ClearError()
		message = Str(strings.ToValidUTF8(text, "\uFFFD"))
	}
	if message != 0 {
		C.PyErr_SetObject(class.c(), message.c())
		message.Release()
	}
	return 0
}

// Throw raises the exception p, which it takes over, and returns zero.
func (p Ptr) Throw() Ptr {
	if p != 0 {
		C.cpy_raise(p.c())
	}
	return 0
}

// Failed is PyErr_Occurred.
func Failed() bool { return C.PyErr_Occurred() != 0 }

// TakeError returns the pending exception, or zero, and clears it.
func TakeError() Ptr { return Ptr(C.cpy_take_error()) }

// ClearError is PyErr_Clear.
func ClearError() { C.PyErr_Clear() }

// ReportError hands the pending exception to sys.unraisablehook.
func ReportError() { C.PyErr_WriteUnraisable(0) }
