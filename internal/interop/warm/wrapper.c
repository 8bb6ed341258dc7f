// Python objects that stand for Java objects.
#include <stdlib.h>

#include "interop.h"

static void release_buffer(pyobj self, Py_buffer *view) {
  if (cpy_is_forked() || (view && !view->internal)) return;
  pyobj type, value, traceback;
  PyErr_Fetch(&type, &value, &traceback);
  interopUnexport(self, view);
  PyErr_Restore(type, value, traceback);
}

static void dealloc(pyobj self) {
  int kept = CPY_BODY(interop_wrapper, self)->kept;
  if (kept & INTEROP_NOTED && !cpy_is_forked()) interopNote(self, false);
  if (kept & INTEROP_COPIES) release_buffer(self, NULL);
  if (kept & INTEROP_WEAK && !cpy_is_forked()) interopForgetWeak(self);
  uintptr_t ref = CPY_BODY(interop_wrapper, self)->ref;
  if (ref && !cpy_is_forked()) {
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

// interop_share lends a direct ByteBuffer from its position to its limit. The wrapper keeps it alive. Go refuses all others.
bool interop_share(pyobj self, Py_buffer *view, int flags) {
  const interop_class *c = interop_ref(self) ? interop_class_of(CPY_BODY(interop_wrapper, self)->class_id) : NULL;
  JNIEnv *env = c && c->traits & ABI_IS_BYTE_BUFFER ? interop_env() : NULL;
  if (!env) return false;
  uintptr_t raw = (uintptr_t)env, ref = interop_ref(self);
  char *memory = GOJNI_FN(env, GetDirectBufferAddress, void *, uintptr_t)(env, ref);
  jint position = gojni_get_field(raw, GOJNI_GetObjectField, 'I', ref, interop.buffer_position);
  jint limit = gojni_get_field(raw, GOJNI_GetObjectField, 'I', ref, interop.buffer_limit);
  bool read_only = gojni_get_field(raw, GOJNI_GetObjectField, 'Z', ref, interop.buffer_read_only);
  if (read_only && flags & PyBUF_WRITABLE) return false;
  if (!memory && GOJNI_FN(env, GetDirectBufferCapacity, jlong, uintptr_t)(env, ref))
    return false; // an empty one may have no address
  return !PyBuffer_FillInfo(view, self, memory ? memory + position : "", limit > position ? limit - position : 0, read_only,
                            flags);
}

static int get_buffer(pyobj self, Py_buffer *view, int flags) {
  view->obj = 0;
  return !cpy_forked() && (interop_share(self, view, flags) || interopExport(self, view, flags)) ? 0 : -1;
}

// interop_new_type makes a subtype of base, or without one JType. The name must never be freed.
pyobj interop_new_type(const char *name, pyobj base, bool exports, bool array) {
  PyType_Slot slots[16] = {{Py_tp_dealloc, dealloc}, {Py_tp_new, allocate}, {Py_tp_init, construct}}, *next = slots + 3;
#define SLOT(number, function) \
  *next++ = (PyType_Slot) { number, function }
  if (!base) SLOT(Py_tp_str, interop_str), SLOT(Py_tp_hash, interop_hash), SLOT(Py_tp_richcompare, interop_compare);
  if (!base) SLOT(Py_tp_getattro, interop_get_member);
  if (exports) SLOT(Py_bf_getbuffer, get_buffer), SLOT(Py_bf_releasebuffer, release_buffer);
  if (array) {
    SLOT(Py_sq_length, interop_length), SLOT(Py_sq_item, interop_item), SLOT(Py_tp_iter, cpy.PySeqIter_New);
    SLOT(Py_mp_length, interop_length), SLOT(Py_mp_subscript, interop_subscript), SLOT(Py_mp_ass_subscript, interop_assign);
  }
  PyType_Spec spec = {name, cpy.header + (array ? sizeof(interop_array) : sizeof(interop_wrapper)), 0, Py_TPFLAGS_BASETYPE,
                      slots};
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
