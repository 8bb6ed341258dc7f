// CPython's C API, without its headers: every function is looked up at run time.
#pragma once

#include <stdbool.h>

#include "layout.h"

// clang-format off
// F(result, name, parameters, arguments) is a function and P(name, parameters, arguments) a procedure.
#define CPY_FUNCTIONS(F, P) \
  P(Py_IncRef, (pyobj o), (o)) \
  P(Py_DecRef, (pyobj o), (o)) \
  P(Py_SetPath, (void *path), (path)) \
  F(int, Py_RunMain, (void), ()) \
  F(int, Py_FinalizeEx, (void), ()) \
  F(const char *, Py_GetVersion, (void), ()) \
  F(int, Py_EnterRecursiveCall, (const char *where), (where)) \
  P(Py_LeaveRecursiveCall, (void), ()) \
  P(PyObject_GetArenaAllocator, (void *a), (a)) \
  P(PyObject_SetArenaAllocator, (void *a), (a)) \
  P(PyMem_GetAllocator, (int domain, void *a), (domain, a)) \
  P(PyMem_SetAllocator, (int domain, void *a), (domain, a)) \
  P(PyConfig_InitPythonConfig, (void *c), (c)) \
  F(PyStatus, PyConfig_SetBytesArgv, (void *c, ssize_t n, char **v), (c, n, v)) \
  P(PyConfig_Clear, (void *c), (c)) \
  F(PyStatus, Py_InitializeFromConfig, (void *c), (c)) \
  F(int, PyGILState_Ensure, (void), ()) \
  P(PyGILState_Release, (int held), (held)) \
  F(pystate, PyGILState_GetThisThreadState, (void), ()) \
  F(pystate, PyEval_SaveThread, (void), ()) \
  P(PyEval_RestoreThread, (pystate s), (s)) \
  F(pystate, PyThreadState_New, (pyobj interpreter), (interpreter)) \
  F(pystate, PyThreadState_Swap, (pystate s), (s)) \
  P(PyThreadState_Clear, (pystate s), (s)) \
  P(PyThreadState_Delete, (pystate s), (s)) \
  P(PyThreadState_DeleteCurrent, (void), ()) \
  F(int, PyThreadState_SetAsyncExc, (unsigned long id, pyobj type), (id, type)) \
  F(pyobj, PyInterpreterState_Get, (void), ()) \
  F(pyobj, PyErr_Occurred, (void), ()) \
  P(PyErr_Clear, (void), ()) \
  P(PyErr_Fetch, (pyobj *t, pyobj *v, pyobj *b), (t, v, b)) \
  P(PyErr_Restore, (pyobj t, pyobj v, pyobj b), (t, v, b)) \
  P(PyErr_NormalizeException, (pyobj *t, pyobj *v, pyobj *b), (t, v, b)) \
  P(PyErr_SetObject, (pyobj t, pyobj v), (t, v)) \
  P(PyErr_SetString, (pyobj t, const char *s), (t, s)) \
  P(PyErr_WriteUnraisable, (pyobj o), (o)) \
  F(int, PyException_SetTraceback, (pyobj e, pyobj b), (e, b)) \
  F(pyobj, PyImport_Import, (pyobj name), (name)) \
  F(pyobj, PyImport_AddModule, (const char *name), (name)) \
  F(int, PyModule_AddFunctions, (pyobj m, PyMethodDef *d), (m, d)) \
  F(pyobj, PyModule_GetDict, (pyobj m), (m)) \
  F(pyobj, PyRun_StringFlags, (const char *s, int mode, pyobj g, pyobj l, void *f), (s, mode, g, l, f)) \
  F(pyobj, PyObject_GetAttr, (pyobj o, pyobj name), (o, name)) \
  F(int, PyObject_SetAttr, (pyobj o, pyobj name, pyobj v), (o, name, v)) \
  F(pyobj, PyObject_GetItem, (pyobj o, pyobj key), (o, key)) \
  F(int, PyObject_SetItem, (pyobj o, pyobj key, pyobj v), (o, key, v)) \
  F(pyobj, PyObject_Str, (pyobj o), (o)) \
  F(pyobj, PyObject_Repr, (pyobj o), (o)) \
  F(ssize_t, PyObject_Hash, (pyobj o), (o)) \
  F(pyobj, PySeqIter_New, (pyobj o), (o)) \
  F(int, PyObject_IsTrue, (pyobj o), (o)) \
  F(pyobj, PyObject_VectorcallDict, (pyobj f, const pyobj *a, size_t n, pyobj k), (f, a, n, k)) \
  F(pyobj, PyObject_VectorcallMethod, (pyobj name, const pyobj *a, size_t n, pyobj k), (name, a, n, k)) \
  F(pyobj, PyVectorcall_Call, (pyobj f, pyobj a, pyobj k), (f, a, k)) \
  F(int, PyObject_CheckBuffer, (pyobj o), (o)) \
  F(int, PyObject_GetBuffer, (pyobj o, Py_buffer *b, int flags), (o, b, flags)) \
  F(int, PyBuffer_FillInfo, (Py_buffer *b, pyobj o, void *p, ssize_t n, int ro, int flags), (b, o, p, n, ro, flags)) \
  P(PyBuffer_Release, (Py_buffer *b), (b)) \
  F(int, PyObject_IS_GC, (pyobj o), (o)) \
  F(int, PyObject_GC_IsFinalized, (pyobj o), (o)) \
  P(PyObject_CallFinalizer, (pyobj o), (o)) \
  F(int, PySys_AddAuditHook, (void *hook, void *data), (hook, data)) \
  F(pyobj, PyFunction_GetGlobals, (pyobj f), (f)) \
  F(ssize_t, PyGC_Collect, (void), ()) \
  F(int, PyGC_Disable, (void), ()) \
  F(int, PyGC_Enable, (void), ()) \
  F(pyobj, PyEval_GetFrame, (void), ()) \
  F(pyobj, PyFrame_GetBack, (pyobj f), (f)) \
  F(pyobj, PyFrame_GetCode, (pyobj f), (f)) \
  F(int, PyFrame_GetLineNumber, (pyobj f), (f)) \
  F(int, PyCallable_Check, (pyobj o), (o)) \
  F(int, PyNumber_Check, (pyobj o), (o)) \
  F(int, PySequence_Check, (pyobj o), (o)) \
  F(pyobj, PySequence_Tuple, (pyobj o), (o)) \
  F(pyobj, PyTuple_New, (ssize_t n), (n)) \
  F(ssize_t, PyTuple_Size, (pyobj t), (t)) \
  F(pyobj, PyTuple_GetItem, (pyobj t, ssize_t i), (t, i)) \
  F(int, PyTuple_SetItem, (pyobj t, ssize_t i, pyobj v), (t, i, v)) \
  F(pyobj, PyList_New, (ssize_t n), (n)) \
  F(int, PyList_SetItem, (pyobj l, ssize_t i, pyobj v), (l, i, v)) \
  F(pyobj, PyDict_New, (void), ()) \
  F(ssize_t, PyDict_Size, (pyobj d), (d)) \
  F(pyobj, PyLong_FromLongLong, (long long v), (v)) \
  F(pyobj, PyLong_FromUnsignedLongLong, (unsigned long long v), (v)) \
  F(long long, PyLong_AsLongLongAndOverflow, (pyobj o, int *overflow), (o, overflow)) \
  F(pyobj, PyFloat_FromDouble, (double v), (v)) \
  F(double, PyFloat_AsDouble, (pyobj o), (o)) \
  F(pyobj, PyBytes_FromStringAndSize, (const char *s, ssize_t n), (s, n)) \
  F(char *, PyBytes_AsString, (pyobj o), (o)) \
  F(ssize_t, PyBytes_Size, (pyobj o), (o)) \
  F(pyobj, PyUnicode_DecodeUTF8, (const char *s, ssize_t n, const char *e), (s, n, e)) \
  F(pyobj, PyUnicode_DecodeLatin1, (const char *s, ssize_t n, const char *e), (s, n, e)) \
  F(pyobj, PyUnicode_DecodeUTF16, (const void *s, ssize_t n, const char *e, int *order), (s, n, e, order)) \
  F(pyobj, PyUnicode_AsEncodedString, (pyobj o, const char *code, const char *e), (o, code, e)) \
  F(pyobj, PyUnicode_AsLatin1String, (pyobj o), (o)) \
  F(ssize_t, PyUnicode_GetLength, (pyobj o), (o)) \
  F(uint32_t *, PyUnicode_AsUCS4, (pyobj o, uint32_t *to, ssize_t n, int nul), (o, to, n, nul)) \
  P(PyUnicode_InternInPlace, (pyobj *o), (o)) \
  F(pyobj, _PyType_Lookup, (pyobj t, pyobj name), (t, name)) \
  F(int, PyType_IsSubtype, (pyobj a, pyobj b), (a, b)) \
  F(unsigned long, PyType_GetFlags, (pyobj t), (t)) \
  F(void *, PyType_GetSlot, (pyobj t, int slot), (t, slot)) \
  F(pyobj, PyType_FromSpecWithBases, (PyType_Spec *s, pyobj bases), (s, bases)) \
  F(pyobj, PyType_GenericAlloc, (pyobj t, ssize_t n), (t, n)) \
  F(pyobj, PyMethod_New, (pyobj f, pyobj self), (f, self)) \
  F(pyobj, PyCMethod_New, (PyMethodDef *d, pyobj self, pyobj m, pyobj c), (d, self, m, c)) \
  F(pyobj, PyCapsule_New, (uintptr_t p, const char *name, void (*end)(pyobj)), (p, name, end)) \
  F(const char *, PyCapsule_GetName, (pyobj c), (c)) \
  F(uintptr_t, PyCapsule_GetPointer, (pyobj c, const char *name), (c, name)) \
  P(_PyWeakref_ClearRef, (pyobj ref), (ref))

// O(name, symbol) is an object, and E(name) the variable PyExc_name.
#define CPY_OBJECTS(O, E) \
  O(None, _Py_NoneStruct) O(True, _Py_TrueStruct) O(False, _Py_FalseStruct) O(NotImplemented, _Py_NotImplementedStruct) \
  O(Object, PyBaseObject_Type) O(Type, PyType_Type) O(Long, PyLong_Type) O(Float, PyFloat_Type) \
  O(Bytes, PyBytes_Type) O(Tuple, PyTuple_Type) O(List, PyList_Type) \
  O(Dict, PyDict_Type) O(Module, PyModule_Type) O(Function, PyFunction_Type) \
  O(Generator, PyGen_Type) O(Coroutine, PyCoro_Type) O(AsyncGenerator, PyAsyncGen_Type) \
  E(RuntimeError) E(ValueError) E(TypeError) E(OverflowError) E(IndexError) E(MemoryError) \
  E(AttributeError) E(BufferError) E(KeyboardInterrupt)

typedef struct {
#define F(result, name, parameters, arguments) result(*name) parameters;
#define P(name, parameters, arguments) void(*name) parameters;
#define O(name, symbol) pyobj name;
#define E(name) pyobj name;
  CPY_FUNCTIONS(F, P)
  CPY_OBJECTS(O, E)
#undef F
#undef P
#undef O
#undef E
  pystate (*current_state)(void);
  ssize_t (*refcount)(pyobj); // from 3.14
  void (*stop_the_world)(pyobj), (*start_the_world)(pyobj); // from 3.14
  pyobj (*frame_variable)(pyobj, pyobj); // from 3.12
  bool frames_apart; // from 3.11, a frame object only points to the variables
  size_t header; // sizeof(PyObject)
} cpy_api;

extern cpy_api cpy;

// clang-format on

// cpy_park never returns. It is for threads whose interpreter has gone.
_Noreturn void cpy_park(void);

// Up to 3.13, CPython ends a thread that wants the GIL of a finalised interpreter with
// pthread_exit, which must not unwind Go or Java frames. Each call below stops the unwinding
// and parks the thread, as later versions do. With -fexceptions that costs nothing.
static inline void cpy_guard(const bool *returned) {
  if (!*returned) cpy_park();
}
#define CPY_GUARD __attribute__((cleanup(cpy_guard))) bool returned = false

#define F(result, name, parameters, arguments) \
  static inline result name parameters { \
    CPY_GUARD; \
    result r = cpy.name arguments; \
    returned = true; \
    return r; \
  }
#define P(name, parameters, arguments) \
  static inline void name parameters { \
    CPY_GUARD; \
    cpy.name arguments; \
    returned = true; \
  }
CPY_FUNCTIONS(F, P)
#undef F
#undef P

// The type is the last field of the object header in every build.
static inline pyobj *cpy_type_field(pyobj o) { return (pyobj *)(o + cpy.header) - 1; }
static inline pyobj cpy_type(pyobj o) { return *cpy_type_field(o); }

#define CPY_BODY(type, o) ((type *)((o) + cpy.header))

static inline pyobj cpy_retain(pyobj o) {
  Py_IncRef(o);
  return o;
}
