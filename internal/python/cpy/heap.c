// Reading Python's heap while it is stopped. Nothing here runs Python code.
#include <stdlib.h>
#include <string.h>

#include "_cgo_export.h"
#include "cpy.h"

static int note(pyobj o, cpy_facts *f) {
  if (f->budget-- <= 0) return 1; // a reference left out makes its object a root, which is safe
  if (o == f->skipped) return 0;
  if (!f->all && !PyObject_IS_GC(o) && !PyType_IsSubtype(cpy_type(o), f->wrapper_type)) return 0;
  if (f->count == f->room) {
    pyobj *larger = realloc(f->referents, (2 * f->room + 64) * sizeof(pyobj));
    if (!larger) return 1;
    f->referents = larger;
    f->room = 2 * f->room + 64;
  }
  f->referents[f->count++] = o;
  return 0;
}

static int found(pyobj o, void *data) { return (void)o, (void)data, 1; }

// Before a fix in 2026, Python 3.13 and 3.14 report the values in an instance's __dict__ as the instance's alone.
// Whoever else holds that dict reaches them unseen.
static bool has_shared_view(pyobj o) {
  if (!(PyType_GetFlags(cpy_type(o)) & Py_TPFLAGS_INLINE_VALUES)) return false;
  bool free_threaded = cpy.header > 2 * sizeof(pyobj);
  pyobj dict = *(pyobj *)(o + (free_threaded ? FREE_MANAGED_DICT_OFFSET : MANAGED_DICT_OFFSET));
  if (!dict || cpy_refcount(dict) == 1 || PyDict_Size(dict) == 0) return false;
  int (*traverse)(pyobj, int (*)(pyobj, void *), void *) = PyType_GetSlot(cpy.Dict, Py_tp_traverse);
  return !traverse(dict, found, NULL);
}

// cpy_inspect lists the referents that are containers or wrappers.
void cpy_inspect(pyobj o, cpy_facts *f) {
  pyobj type = cpy_type(o);
  f->count = 0;
  f->references = cpy_refcount(o);
  f->wrapper = PyType_IsSubtype(type, f->wrapper_type);
  intptr_t weak_list = CPY_BODY(PyTypeObject_body, type)->tp_weaklistoffset;
  f->watched = f->shallow && (PyType_GetSlot(type, Py_tp_finalize) || (weak_list && *(pyobj *)(o + weak_list)));
  f->skipped = f->shallow && type == cpy.Function ? PyFunction_GetGlobals(o) : 0;
  f->borrows = cpy.refcount && (type == cpy.Generator || type == cpy.Coroutine || type == cpy.AsyncGenerator);
  int (*traverse)(pyobj, int (*)(pyobj, cpy_facts *), cpy_facts *) =
      PyObject_IS_GC(o) ? PyType_GetSlot(type, Py_tp_traverse) : NULL;
  if (traverse) traverse(o, note, f);
  if (has_shared_view(o)) f->references++; // which makes it a root
}

bool cpy_awaits_finaliser(pyobj o) {
  return PyType_GetSlot(cpy_type(o), Py_tp_finalize) && PyObject_IS_GC(o) && !PyObject_GC_IsFinalized(o);
}

bool cpy_has_instance_dict(pyobj o) {
  return PyType_GetFlags(cpy_type(o)) & Py_TPFLAGS_HEAPTYPE && CPY_BODY(PyTypeObject_body, cpy_type(o))->tp_dictoffset;
}

// cpy_clear_weakref clears one weak reference to o, and returns it and its callback, borrowed.
cpy_weakref cpy_clear_weakref(pyobj o) {
  intptr_t offset = CPY_BODY(PyTypeObject_body, cpy_type(o))->tp_weaklistoffset;
  pyobj ref = offset ? *(pyobj *)(o + offset) : 0;
  if (ref) _PyWeakref_ClearRef(ref);
  return (cpy_weakref){ref, ref ? CPY_BODY(PyWeakReference_body, ref)->wr_callback : 0};
}

// cpy_stop_others stops or resumes the other threads of a free-threaded build.
void cpy_stop_others(bool stop) { (stop ? cpy.stop_the_world : cpy.start_the_world)(PyInterpreterState_Get()); }

// cpy_local returns a frame's variable, or None. Up to 3.12, f_locals would leave a copy of them all on the frame.
pyobj cpy_local(pyobj frame, ssize_t index, pyobj name) {
  pyobj value;
  if (cpy.frame_variable) {
    if ((value = cpy.frame_variable(frame, name))) return value;
    PyErr_Clear();
  } else {
    value = ((pyobj *)(cpy.frames_apart ? *(uintptr_t *)(frame + FRAME_OBJECT_DATA) + FRAME_DATA_LOCALS
                                        : frame + FRAME_OBJECT_LOCALS))[index];
  }
  return cpy_retain(value ? value : cpy.None);
}

static int audit(const char *event, pyobj arguments, void *data) {
  (void)arguments, (void)data;
  bool listing = *event == 'g' && (!strcmp(event, "gc.get_objects") || !strcmp(event, "gc.get_referrers"));
  if (listing && CPY_LOAD(cpy_state.gate) != CPY_FORKED) cpyListing();
  return 0;
}

void cpy_watch_heap_listings(void) { PySys_AddAuditHook(audit, NULL); }
