// Python objects that stand for Java objects, and the values that need no wrapper.
#include <stdlib.h>

#include "_cgo_export.h"
#include "interop.h"

static void release_buffer(pyobj self, Py_buffer *view) {
  if (CPY_LOAD(cpy_state.gate) == CPY_FORKED) return;
  pyobj type, value, traceback;
  PyErr_Fetch(&type, &value, &traceback);
  interopUnexport(self, view);
  PyErr_Restore(type, value, traceback);
}

static void dealloc(pyobj self) {
  int kept = CPY_BODY(interop_wrapper, self)->kept;
  if (kept & INTEROP_NOTED && CPY_LOAD(cpy_state.gate) != CPY_FORKED) interopNote(self, false);
  if (kept & INTEROP_COPIES) release_buffer(self, NULL);
  if (kept & INTEROP_WEAK && CPY_LOAD(cpy_state.gate) != CPY_FORKED) interopForgetWeak(self);
  uintptr_t ref = CPY_BODY(interop_wrapper, self)->ref;
  if (ref && CPY_LOAD(cpy_state.gate) != CPY_FORKED) {
    JNIEnv *env = interop_env();
    if (env) GOJNI_FN(env, DeleteGlobalRef, void, uintptr_t)(env, ref);
    cpy_count(cpy_self(), CPY_WRAPPERS, -1);
  }
  pyobj type = cpy_type(self);
  ((void (*)(pyobj))PyType_GetSlot(type, Py_tp_free))(self);
  Py_DecRef(type);
}

static pyobj allocate(pyobj type, pyobj args, pyobj keywords) {
  (void)args, (void)keywords;
  return PyType_GenericAlloc(type, 0);
}

// construct calls the type's __jinit__, with the empty wrapper as the first argument.
static int construct(pyobj self, pyobj args, pyobj keywords) {
  pyobj constructors = PyObject_GetAttr(cpy_type(self), interop.constructor_name);
  if (!constructors) return -1;
  ssize_t count = PyTuple_Size(args);
  pyobj few[INTEROP_MOST_GUARDS], *all = count < INTEROP_MOST_GUARDS ? few : malloc((1 + count) * sizeof(pyobj)), result = 0;
  if (all) {
    all[0] = self;
    cpy_tuple_items(args, all + 1, count);
    result = PyObject_VectorcallDict(constructors, all, 1 + count, keywords);
  } else {
    PyErr_SetString(cpy.MemoryError, "too many arguments");
  }
  if (all != few) free(all);
  Py_DecRef(constructors);
  Py_DecRef(result);
  return result ? 0 : -1;
}

// interop_create is allocate and construct for a call of a resolved type, which then needs no tuple.
pyobj interop_create(pyobj type, const pyobj *args, size_t flagged, pyobj keywords) {
  size_t count = flagged & ~PY_VECTORCALL_ARGUMENTS_OFFSET, given = count + (keywords ? PyTuple_Size(keywords) : 0);
  pyobj few[1 + INTEROP_MOST_GUARDS], *all = given < INTEROP_MOST_GUARDS ? few : malloc((2 + given) * sizeof(pyobj));
  if (!all) return PyErr_SetString(cpy.MemoryError, "too many arguments"), 0;
  pyobj self = PyType_GenericAlloc(type, 0);
  all[0] = type, all[1] = self;
  for (size_t i = 0; i < given; i++) all[2 + i] = args[i];
  // A resolved type's members never change, so a borrowed one will do.
  pyobj found = _PyType_Lookup(type, interop.constructor_name), result = 0;
  if (self && found && (cpy_type(found) == interop.overloads_type || cpy_type(found) == interop.descriptor_type)) {
    result = interop_call(found, all + 1, 1 + count, keywords);
  } else if (self) {
    result = PyObject_VectorcallMethod(interop.constructor_name, all, 2 + count, keywords);
  }
  if (all != few) free(all);
  Py_DecRef(result ? result : self);
  return result ? self : 0;
}

static int get_buffer(pyobj self, Py_buffer *view, int flags) {
  view->obj = 0;
  return !cpy_forked() && interopExport(self, view, flags) ? 0 : -1;
}

// interop_new_type makes a subtype of base, or without one JType. The name must never be freed.
pyobj interop_new_type(const char *name, pyobj base, bool exports) {
  PyType_Slot slots[] = {{Py_tp_dealloc, dealloc},
                         {Py_tp_new, allocate},
                         {Py_tp_init, construct},
                         {exports ? Py_bf_getbuffer : 0, get_buffer},
                         {Py_bf_releasebuffer, release_buffer},
                         {0, NULL}};
  PyType_Spec spec = {name, cpy.header + sizeof(interop_wrapper), 0, Py_TPFLAGS_BASETYPE, slots};
  return PyType_FromSpecWithBases(&spec, base);
}

// interop_adopt gives an empty wrapper a reference of its own. It returns self, borrowed.
pyobj interop_adopt(uintptr_t raw, uintptr_t ref, pyobj self, int class_id) {
  JNIEnv *env = (JNIEnv *)raw;
  interop_wrapper *wrapper = CPY_BODY(interop_wrapper, self);
  uintptr_t global = GOJNI_FN(env, NewGlobalRef, uintptr_t, uintptr_t)(env, ref), none = 0;
  if (!global) return PyErr_SetString(cpy.MemoryError, "the JVM has no memory for another reference"), 0;
  if (!CPY_LOAD(wrapper->ref)) wrapper->class_id = class_id;
  if (!__atomic_compare_exchange_n(&wrapper->ref, &none, global, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
    GOJNI_FN(env, DeleteGlobalRef, void, uintptr_t)(env, global);
    return PyErr_SetString(cpy.TypeError, "the Java object has already been constructed"), 0;
  }
  cpy_count(cpy_self(), CPY_WRAPPERS, 1);
  if (__builtin_expect(CPY_LOAD(interop.noting), 0)) interopNote(self, true);
  return self;
}

pyobj interop_wrap(uintptr_t env, uintptr_t ref, pyobj type, int class_id) {
  pyobj self = PyType_GenericAlloc(type, 0);
  if (!self || interop_adopt(env, ref, self, class_id)) return self;
  Py_DecRef(self);
  return 0;
}

static pyobj from_string(JNIEnv *env, uintptr_t ref) {
  jsize length = GOJNI_FN(env, GetStringLength, jsize, uintptr_t)(env, ref);
  jchar few[ABI_SHORT_TEXT], *units = length <= ABI_SHORT_TEXT ? few : malloc(length * sizeof(jchar));
  if (!units) return PyErr_SetString(cpy.MemoryError, "no memory to copy a Java string"), 0;
  GOJNI_FN(env, GetStringRegion, void, uintptr_t, jsize, jsize, jchar *)(env, ref, 0, length, units);
  gojni_pending(env); // there is no exception, but -Xcheck:jni wants the question asked
  pyobj text = cpy_from_utf16(units, length);
  if (units != few) free(units);
  return text;
}

// interop_scalar converts a String or a box. For an Object that is neither it returns 0, with no exception.
pyobj interop_scalar(uintptr_t raw, uintptr_t ref, int class_id) {
  JNIEnv *env = (JNIEnv *)raw;
  int which = class_id - ABI_CLASS_BOXES;
  if (class_id == ABI_CLASS_OBJECT) {
    const char *likely = "\10\4\7\5\0\1\3\6\2", *end = likely + 9;
    while (likely < end &&
           !GOJNI_FN(env, IsInstanceOf, jboolean, uintptr_t, uintptr_t)(env, ref, interop.scalar_classes[(int)*likely]))
      likely++;
    if (likely == end) return 0;
    which = *likely;
  }
#define GET(type) \
  GOJNI_AT(env, GOJNI_GetObjectField + 1 + which, type, uintptr_t, uintptr_t)(env, ref, interop.scalar_fields[which])
  switch (which) {
  case 0: return cpy_retain(GET(jboolean) ? cpy.True : cpy.False);
  case 1: return PyLong_FromLongLong(GET(jbyte));
  case 2: return PyLong_FromLongLong(GET(jchar));
  case 3: return PyLong_FromLongLong(GET(jshort));
  case 4: return PyLong_FromLongLong(GET(jint));
  case 5: return PyLong_FromLongLong(GET(jlong));
  case 6: return PyFloat_FromDouble(GET(jfloat));
  case 7: return PyFloat_FromDouble(GET(jdouble));
  default: return from_string(env, ref);
  }
}

// interop_string converts a short str. It returns 0 for a long one, or with a Java exception pending.
uintptr_t interop_string(uintptr_t raw, pyobj text) {
  JNIEnv *env = (JNIEnv *)raw;
  jchar units[ABI_TEXT_ROOM];
  ssize_t length = cpy_to_utf16(text, units);
  return length < 0 ? 0 : GOJNI_FN(env, NewString, uintptr_t, const jchar *, jsize)(env, units, length);
}
