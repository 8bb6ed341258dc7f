// Every size, offset and number of CPython's that is compiled in. tests/layout compares each with
// the headers of every version that package find accepts, so all must keep CPython's own names.
//
// A struct named X_body is what follows the object header in an X, and X_start is the start of an X.
// Fields whose names begin with _ only take up room.
// clang-format off
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

typedef uintptr_t pyobj;   // PyObject *
typedef uintptr_t pystate; // PyThreadState *

typedef struct {
  void *buf;
  pyobj obj;
  ssize_t len, itemsize;
  int readonly, ndim;
  const char *format;
  ssize_t *shape, *strides, *suboffsets;
  void *internal;
} Py_buffer;
typedef struct { const char *ml_name; void *ml_meth; int ml_flags; const char *ml_doc; } PyMethodDef;
typedef struct { const char *name; int type; ssize_t offset; int flags; const char *doc; } PyMemberDef;
typedef struct { const char *name; void *get, *set; const char *doc; void *closure; } PyGetSetDef;
typedef struct { int slot; void *pfunc; } PyType_Slot;
typedef struct { const char *name; int basicsize, itemsize; unsigned flags; PyType_Slot *slots; } PyType_Spec;
typedef struct { int _type; const char *func, *err_msg; int exitcode; } PyStatus;
typedef struct { void *ctx, *(*alloc)(void *, size_t), (*free)(void *, void *, size_t); } PyObjectArenaAllocator;
typedef struct { void *ctx, *malloc, *calloc, *(*realloc)(void *, void *, size_t), (*free)(void *, void *); } PyMemAllocatorEx;
typedef struct { int _0[4], install_signal_handlers; long _1; int faulthandler; char _room[4096]; } PyConfig_start;

typedef struct { ssize_t ob_refcnt; } PyObject_start;                                   // with a GIL, before 3.14
typedef struct { uintptr_t ob_tid, _0; ssize_t ob_ref_shared; } PyObject_free_start; // without one
typedef struct { pyobj _0, wr_callback; } PyWeakReference_body;
typedef struct {
  ssize_t _0;
  const char *tp_name;
  ssize_t tp_basicsize, _1[2], tp_vectorcall_offset, _2[13];
  unsigned long tp_flags;
  ssize_t _3[4], tp_weaklistoffset, _4[9], tp_dictoffset;
} PyTypeObject_body;

#define PY_VECTORCALL_ARGUMENTS_OFFSET ((size_t)1 << (8 * sizeof(size_t) - 1))
enum { Py_TPFLAGS_DISALLOW_INSTANTIATION = 1 << 7, Py_TPFLAGS_IMMUTABLETYPE = 1 << 8, Py_TPFLAGS_HEAPTYPE = 1 << 9 };
enum { Py_TPFLAGS_BASETYPE = 1 << 10, Py_TPFLAGS_HAVE_VECTORCALL = 1 << 11, Py_TPFLAGS_METHOD_DESCRIPTOR = 1 << 17 };
enum { Py_TPFLAGS_LONG_SUBCLASS = 1 << 24, Py_TPFLAGS_UNICODE_SUBCLASS = 1 << 28, Py_TPFLAGS_BASE_EXC_SUBCLASS = 1 << 30 };
enum { Py_TPFLAGS_LIST_SUBCLASS = 1 << 25, Py_TPFLAGS_TUPLE_SUBCLASS = 1 << 26, Py_TPFLAGS_DICT_SUBCLASS = 1 << 29 };
enum { Py_bf_getbuffer = 1, Py_bf_releasebuffer = 2, Py_tp_base = 48, Py_tp_call = 50, Py_tp_dealloc = 52, Py_tp_descr_get = 54 };
enum { Py_tp_getattro = 58, Py_tp_init = 60, Py_tp_new = 65, Py_tp_repr = 66, Py_tp_str = 70, Py_tp_traverse = 71 };
enum { Py_mp_ass_subscript = 3, Py_mp_length = 4, Py_mp_subscript = 5, Py_sq_item = 44, Py_sq_length = 45 };
enum { Py_tp_descr_set = 55, Py_tp_hash = 59, Py_tp_iter = 62, Py_tp_richcompare = 67, Py_EQ = 2, Py_NE = 3 };
enum { Py_tp_members = 72, Py_tp_getset = 73, Py_tp_free = 74, Py_tp_finalize = 80 };
enum { PyBUF_WRITABLE = 0x1, PyBUF_FORMAT = 0x4, PyBUF_ND = 0x8, PyBUF_STRIDES = 0x18, PyBUF_C_CONTIGUOUS = 0x38 };
enum { METH_KEYWORDS = 0x2, METH_FASTCALL = 0x80, T_OBJECT = 6, T_PYSSIZET = 19, READONLY = 1 };
enum { _PyStatus_TYPE_ERROR = 1, _PyStatus_TYPE_EXIT = 2, PYMEM_DOMAIN_RAW = 0 };
enum { _Py_REF_SHARED_SHIFT = 2 };                            // without a GIL
enum { Py_TPFLAGS_INLINE_VALUES = 1 << 2, MANAGED_DICT_OFFSET = -24, FREE_MANAGED_DICT_OFFSET = -8 }; // from 3.13
enum { FRAME_OBJECT_LOCALS = 352 };                           // in 3.10
enum { FRAME_OBJECT_DATA = 24, FRAME_DATA_LOCALS = 72 };      // in 3.11
enum { ARENA_SIZE = 1 << 20, SMALL_REQUEST_THRESHOLD = 512 }; // in 3.12
