// The least that a call to Python takes from any thread: the GIL, the arguments, the call and its result.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>

#include "fused.h"

#define FUNCTIONS(X) \
  X(void *, PyGILState_GetThisThreadState, void) \
  X(int, PyGILState_Ensure, void) \
  X(void, PyEval_RestoreThread, void *) \
  X(void *, PyEval_SaveThread, void) \
  X(void *, PyLong_FromLongLong, long long) \
  X(long long, PyLong_AsLongLong, void *) \
  X(void *, PyObject_VectorcallDict, uintptr_t, void **, size_t, void *) \
  X(void, Py_DecRef, void *)

#define DECLARE(result, name, ...) static result (*name)(__VA_ARGS__);
FUNCTIONS(DECLARE)

bool fused_bind_python(void) {
#define BIND(result, name, ...) \
  if (!(name = dlsym(RTLD_DEFAULT, #name))) return false;
  FUNCTIONS(BIND)
  return true;
}

static void take_gil(void) {
  void *state = PyGILState_GetThisThreadState();
  if (state) PyEval_RestoreThread(state);
  else PyGILState_Ensure();
}

fused_result fused_python_add(uintptr_t function, int64_t a, int64_t b) {
  take_gil();
  void *args[] = {PyLong_FromLongLong(a), PyLong_FromLongLong(b)};
  void *sum = args[0] && args[1] ? PyObject_VectorcallDict(function, args, 2, NULL) : NULL;
  fused_result result = {sum ? PyLong_AsLongLong(sum) : 0, sum != NULL};
  Py_DecRef(args[0]);
  Py_DecRef(args[1]);
  Py_DecRef(sum);
  PyEval_SaveThread();
  return result;
}

bool fused_python_empty(uintptr_t function) {
  take_gil();
  void *none = PyObject_VectorcallDict(function, NULL, 0, NULL);
  Py_DecRef(none);
  PyEval_SaveThread();
  return none != NULL;
}
