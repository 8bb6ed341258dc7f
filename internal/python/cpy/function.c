// The trampoline behind every Go function that Python can call.
#include "_cgo_export.h"
#include "crossing.h"

static pyobj call(pyobj capsule, pyobj *args, ssize_t count, pyobj keywords) {
  if (cpy_forked()) return 0;
  pyobj result = cpyCall(PyCapsule_GetPointer(capsule, NULL), args, count, keywords);
  if (result) cpy_tend(cpy_self(), cpy_now());
  return result;
}

static void forget(pyobj capsule) {
  if (CPY_LOAD(cpy_state.gate) != CPY_FORKED) cpyForget(PyCapsule_GetPointer(capsule, NULL));
}

// cpy_function takes over a cgo.Handle.
pyobj cpy_function(uintptr_t handle) {
  static PyMethodDef definition = {"go_function", call, METH_FASTCALL | METH_KEYWORDS, "A function written in Go."};
  pyobj capsule = PyCapsule_New(handle, NULL, forget);
  pyobj function = capsule ? PyCMethod_New(&definition, capsule, 0, 0) : 0;
  Py_DecRef(capsule);
  return function;
}
