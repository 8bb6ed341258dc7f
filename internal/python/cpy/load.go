package cpy

/*
#cgo CFLAGS: -O3 -fexceptions
#include <stdlib.h>
#include "cpy.h"
*/
import "C"

import (
	"fmt"
	"unsafe"

	"github.com/gojpy/gojpy/internal/platform"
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
	// Extension modules expect libpython's symbols to be global.
	library, err := platform.Load(path, platform.Lazy|platform.Global)
	if err != nil {
		return fmt.Errorf("py: cannot load libpython: %w", err)
	}
	if missing := C.cpy_bind(library.Handle()); missing != nil {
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
	if initialised {
		C.Py_SetPath(nil) // or a 3.14 venv loses its compiled modules
	}
	initialised = true
	config := (*C.PyConfig_start)(C.calloc(1, C.sizeof_PyConfig_start))
	defer C.free(unsafe.Pointer(config))
	C.PyConfig_InitPythonConfig(unsafe.Pointer(config))
	defer C.PyConfig_Clear(unsafe.Pointer(config))
	config.faulthandler = 0 // Go and the JVM need their own handlers for faults
	status := C.PyConfig_SetBytesArgv(unsafe.Pointer(config), C.ssize_t(len(words)), &words[0])
	if status._type == 0 {
		if !asMain {
			config.install_signal_handlers = 0
			C.cpy_watch_arenas()
		}
		status = C.Py_InitializeFromConfig(unsafe.Pointer(config))
	}
	switch status._type {
	case C._PyStatus_TYPE_ERROR:
		return fmt.Errorf("py: %s failed to start: %s (check PYTHONHOME and PYTHONPATH)", argv[0], C.GoString(status.err_msg))
	case C._PyStatus_TYPE_EXIT:
		return &ExitError{Status: int(status.exitcode)}
	}
	C.cpy_fit_stack()
	return nil
}

var initialised bool // once before

// SaveThread is PyEval_SaveThread, for the thread that called Initialize.
func SaveThread() { C.PyEval_SaveThread() }

// RestoreThread undoes SaveThread without passing the gate.
func RestoreThread() { C.PyEval_RestoreThread(C.PyGILState_GetThisThreadState()) }

// RunMain is Py_RunMain, which also finalises.
func RunMain() int { return int(C.cpy_run_main()) }

// Finalize is Py_FinalizeEx.
func Finalize() {
	C.Py_FinalizeEx()
	C.cpy_forget_own_states()
}
