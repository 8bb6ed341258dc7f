// Attributes that are looked for only once the usual way has failed. A __getattr__ would slow that way down.
#include "interop.h"

// The function jpy._types.missing returns the attribute, or else the error.
static inline pyobj look_up(pyobj usual, pyobj self, pyobj name) {
  pyobj found = ((pyobj (*)(pyobj, pyobj))PyType_GetSlot(usual, Py_tp_getattro))(self, name);
  if (found || PyErr_Occurred() != cpy.AttributeError || !interop.missing) return found;
  pyobj args[] = {self, name, cpy_take_error()};
  found = PyObject_VectorcallDict(interop.missing, args, 3, 0);
  Py_DecRef(args[2]);
  return found == args[2] ? (cpy_raise(found), 0) : found;
}

pyobj interop_get_member(pyobj wrapper, pyobj name) { return look_up(cpy.Object, wrapper, name); }
static pyobj get_nested(pyobj type, pyobj name) { return look_up(cpy.Type, type, name); }

pyobj interop_new_metaclass(void) {
  interop.missing = 0; // an earlier run's
  PyType_Spec spec = {"_gojpy.Metaclass", 0, 0, Py_TPFLAGS_BASETYPE, (PyType_Slot[]){{Py_tp_getattro, get_nested}, {0, NULL}}};
  return PyType_FromSpecWithBases(&spec, cpy.Type);
}
