// Binding CPython, and its reference counts.
#include <stdlib.h>

#include "cpy.h"

cpy_api cpy;
platform_image cpy_libpython;

// cpy_bind returns the name of a missing symbol, or NULL.
const char *cpy_bind(void *library) {
  void *found;
#define FIND(symbol) \
  if (!(found = dlsym(library, symbol))) return symbol;
#define F(result, name, parameters, arguments) FIND(#name) cpy.name = found;
#define P(name, parameters, arguments) FIND(#name) cpy.name = found;
#define O(name, symbol) FIND(#symbol) cpy.name = (pyobj)found;
#define E(name) FIND("PyExc_" #name) cpy.name = *(pyobj *)found;
  CPY_FUNCTIONS(F, P)
  CPY_OBJECTS(O, E)
  if (!(found = dlsym(library, "PyThreadState_GetUnchecked"))) FIND("_PyThreadState_UncheckedGet")
  cpy.current_state = found;
  cpy.refcount = dlsym(library, "Py_REFCNT");
  cpy.frame_variable = dlsym(library, "PyFrame_GetVar");
  cpy.frames_apart = dlsym(library, "PyFrame_GetLocals");
  cpy.stop_the_world = dlsym(library, "_PyEval_StopTheWorld");
  cpy.start_the_world = dlsym(library, "_PyEval_StartTheWorld");

  // The header ends with the type, and the type of `type` is itself.
  for (cpy.header = sizeof(pyobj); cpy_type(cpy.Type) != cpy.Type;) cpy.header += sizeof(pyobj);
  cpy_libpython = platform_image_around(cpy.PyGILState_Ensure);
  cpy_threads_init();
  return NULL;
}

// Before 3.14 this serves builds with a GIL only. An immortal object has a huge count.
ssize_t cpy_refcount(pyobj o) { return cpy.refcount ? cpy.refcount(o) : ((PyObject_start *)o)->ob_refcnt; }

// A free-threaded build counts a reference of the thread that made an object privately. If another
// thread drops that one, the object lingers until its maker next runs Python code. So this trades
// it for a reference in the shared count, as if another thread had taken it.
void cpy_share_reference(pyobj o) {
  PyObject_free_start *header = (void *)o;
  if (!CPY_LOAD(header->ob_tid)) return; // immortal, or shared already
  __atomic_fetch_add(&header->ob_ref_shared, 1 << _Py_REF_SHARED_SHIFT, __ATOMIC_RELAXED);
  Py_DecRef(o);
}

int cpy_run_main(void) {
  int status = Py_RunMain();
  if (cpy_state.gate == CPY_FORKED) exit(status); // there is no Go to return to
  return status;
}
