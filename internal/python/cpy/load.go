// Package cpy binds CPython's C API at run time. It holds no policy.
//
// It keeps that API's conventions. Unless a function says otherwise, the caller holds the GIL,
// a returned Ptr is a new reference, and a zero Ptr or false means that an exception is pending.
// A zero receiver or argument passes that failure on, so calls can be chained.
package cpy

/*
#cgo CFLAGS: -O3 -fexceptions
#cgo LDFLAGS: -ldl -lpthread
#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>
#include "cpy.h"
*/
import "C"

import (
	"fmt"
	"runtime"
	"unsafe"
)

// Objects of the interpreter, borrowed for ever. Load sets them.
var (
	None  Ptr
	True  Ptr
	False Ptr

	TypeType     Ptr
	BytesType    Ptr
	TupleType    Ptr
	ListType     Ptr
	DictType     Ptr
	ModuleType   Ptr
	FunctionType Ptr

	RuntimeError      Ptr
	ValueError        Ptr
	TypeError         Ptr
	OverflowError     Ptr
	IndexError        Ptr
	MemoryError       Ptr
	AttributeError    Ptr
	BufferError       Ptr
	KeyboardInterrupt Ptr
)

// Load opens libpython and binds its functions. An empty path means the Python that is
// already in the process. It must succeed exactly once before anything else is used.
func Load(path string) error {
	var name *C.char
	if path != "" {
		name = C.CString(path)
		defer C.free(unsafe.Pointer(name))
	}
	runtime.LockOSThread() // dlerror belongs to the thread
	defer runtime.UnlockOSThread()
	// Extension modules expect libpython's symbols to be global.
	library := C.dlopen(name, C.RTLD_LAZY|C.RTLD_GLOBAL)
	if library == nil {
		return fmt.Errorf("py: cannot load libpython: %s", C.GoString(C.dlerror()))
	}
	if missing := C.cpy_bind(library); missing != nil {
		return fmt.Errorf("py: %q lacks %s, so it is no supported libpython", path, C.GoString(missing))
	}
	api := &C.cpy
	None, True, False = Ptr(api.None), Ptr(api.True), Ptr(api.False)
	TypeType, BytesType, TupleType, ListType = Ptr(api.Type), Ptr(api.Bytes), Ptr(api.Tuple), Ptr(api.List)
	DictType, ModuleType, FunctionType = Ptr(api.Dict), Ptr(api.Module), Ptr(api.Function)
	RuntimeError, ValueError, TypeError = Ptr(api.RuntimeError), Ptr(api.ValueError), Ptr(api.TypeError)
	OverflowError, IndexError, MemoryError = Ptr(api.OverflowError), Ptr(api.IndexError), Ptr(api.MemoryError)
	AttributeError, BufferError = Ptr(api.AttributeError), Ptr(api.BufferError)
	KeyboardInterrupt = Ptr(api.KeyboardInterrupt)
	return nil
}

// Banner is Py_GetVersion. It needs no GIL.
func Banner() string { return C.GoString(C.Py_GetVersion()) }

// ExitError says that Python's command line, such as --version, has been dealt with in full.
type ExitError struct{ Status int }

func (e *ExitError) Error() string { return fmt.Sprintf("py: exit status %d", e.Status) }

// Initialize is Py_InitializeFromConfig. It leaves the calling thread with the GIL.
// A main program gets Python's signal handlers.
func Initialize(argv []string, asMain bool) error {
	words := make([]*C.char, len(argv))
	for i, word := range argv {
		words[i] = C.CString(word)
		defer C.free(unsafe.Pointer(words[i]))
	}
	if asMain {
		C.cpy_default_signals()
	}
	const failed, exited = 1, 2
	switch status := C.cpy_initialize(&words[0], C.int(len(words)), C.bool(asMain)); status._type {
	case failed:
		return fmt.Errorf("py: %s failed to start: %s (check PYTHONHOME and PYTHONPATH)", argv[0], C.GoString(status.message))
	case exited:
		return &ExitError{Status: int(status.exitcode)}
	}
	return nil
}

// SaveThread is PyEval_SaveThread, for the thread that called Initialize.
func SaveThread() { C.PyEval_SaveThread() }

// RestoreThread undoes SaveThread without passing the gate.
func RestoreThread() { C.PyEval_RestoreThread(C.PyGILState_GetThisThreadState()) }

// RunMain is Py_RunMain, which also finalises.
func RunMain() int { return int(C.cpy_run_main()) }

// Finalize is Py_FinalizeEx.
func Finalize() { C.Py_FinalizeEx() }

// TrimHeap hands the C heap's free pages back to the system. It needs no GIL.
func TrimHeap() { C.malloc_trim(0) }
