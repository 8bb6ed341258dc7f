// The commonest cases of Python's operators on wrappers. All others go to their definitions in jpy._protocols and JField.
#include <string.h>

#include "interop.h"

static interop_hint item_hint;

static pyobj call_method(const char *name, const pyobj *args, size_t count) {
  pyobj key = PyUnicode_DecodeUTF8(name, strlen(name), NULL), result = key ? PyObject_VectorcallMethod(key, args, count, 0) : 0;
  Py_DecRef(key);
  return result;
}

// in_python calls a method of one of the classes that define the operators. The last arguments may be 0.
static pyobj in_python(pyobj definitions, const char *name, pyobj self, pyobj a, pyobj b) {
  return call_method(name, (pyobj[]){definitions, self, a, b}, 2 + !!a + !!b);
}

static int status(pyobj result) {
  Py_DecRef(result);
  return result ? 0 : -1;
}

// --- Objects

static pyobj run(JNIEnv *env, interop_plan *p, pyobj self, pyobj other) {
  jvalue values[] = {{.j = interop_ref(self)}, {.j = other ? interop_ref(other) : 0}};
  return interop_replay(env, p, NULL, values, 0);
}

pyobj interop_str(pyobj self) {
  JNIEnv *env = interop_env_for(self);
  return env ? run(env, &interop.text, self, 0) : in_python(interop.object_operators, "__str__", self, 0, 0);
}

ssize_t interop_hash(pyobj self) {
  JNIEnv *env = interop_env_for(self);
  pyobj code = env ? run(env, &interop.hash, self, 0) : in_python(interop.object_operators, "__hash__", self, 0, 0);
  ssize_t hash = code ? PyObject_Hash(code) : -1;
  Py_DecRef(code);
  return hash;
}

pyobj interop_compare(pyobj self, pyobj other, int operator) {
  static const char *names[] = {"__lt__", "__le__", [Py_EQ] = "__eq__", [Py_NE] = "__ne__", "__gt__", "__ge__"};
  JNIEnv *env =
      (operator == Py_EQ || operator == Py_NE) && interop_is_wrapper(other) && interop_ref(other) ? interop_env_for(self) : NULL;
  if (!env) return in_python(interop.object_operators, names[operator], self, other, 0);
  pyobj equal = run(env, &interop.equal, self, other);
  if (!equal || operator == Py_EQ) return equal;
  Py_DecRef(equal);
  return cpy_retain(equal == cpy.True ? cpy.False : cpy.True);
}

// --- Arrays

// open_array returns NULL if C cannot work on the array.
static inline JNIEnv *open_array(pyobj self, const interop_array **array) {
  JNIEnv *env = interop_env_for(self);
  interop_array *a = CPY_BODY(interop_array, self);
  *array = a;
  if (!env || __atomic_load_n(&a->item, __ATOMIC_ACQUIRE)) return env;
  const interop_class *c = interop_class_of(a->wrapper.class_id);
  if (!c || !c->item) return NULL;
  CPY_STORE(a->length, GOJNI_FN(env, GetArrayLength, jsize, uintptr_t)(env, a->wrapper.ref));
  __atomic_store_n(&a->item, c->item, __ATOMIC_RELEASE);
  return env;
}

JNIEnv *interop_open_array(pyobj self, const interop_array **array) { return open_array(self, array); }

static inline pyobj load(JNIEnv *env, const interop_array *a, int64_t at) {
  if (at < 0 || at >= a->length) return PyErr_SetString(cpy.IndexError, "Java array index out of bounds"), 0;
  jvalue value = {0};
  if (a->item < ABI_CLASS_BOXES) interop_region(env, GOJNI_GetBooleanArrayRegion, a, at, 1, &value);
  else value.l = GOJNI_FN(env, GetObjectArrayElement, jobject, uintptr_t, jsize)(env, a->wrapper.ref, at);
  return interop_from_value(env, value, a->item, &item_hint);
}

ssize_t interop_length(pyobj self) {
  const interop_array *a;
  if (open_array(self, &a)) return a->length;
  pyobj length = in_python(interop.array_operators, "__len__", self, 0, 0);
  ssize_t answer = length ? cpy_classify(length).bits : -1;
  Py_DecRef(length);
  return answer;
}

pyobj interop_subscript(pyobj self, pyobj key) {
  const interop_array *a;
  abi_value at = cpy_classify(key);
  JNIEnv *env = at.kind == ABI_KIND_INT ? open_array(self, &a) : NULL;
  if (!env) return in_python(interop.array_operators, "__getitem__", self, key, 0);
  return load(env, a, at.bits < 0 ? at.bits + a->length : at.bits);
}

pyobj interop_item(pyobj self, ssize_t at) {
  const interop_array *a;
  JNIEnv *env = open_array(self, &a);
  if (env) return load(env, a, at);
  pyobj key = PyLong_FromLongLong(at), item = key ? interop_subscript(self, key) : 0;
  Py_DecRef(key);
  return item;
}

int interop_assign(pyobj self, pyobj key, pyobj item) {
  const interop_array *a;
  jvalue value;
  abi_value at = cpy_classify(key);
  JNIEnv *env = item && at.kind == ABI_KIND_INT ? open_array(self, &a) : NULL;
  if (!env || at.bits < 0 || at.bits >= a->length || !interop_to_java(env, item, a->item, &value)) {
    return status(in_python(interop.array_operators, item ? "__setitem__" : "__delitem__", self, key, item));
  }
  if (a->item < ABI_CLASS_BOXES) return interop_region(env, GOJNI_SetBooleanArrayRegion, a, at.bits, 1, &value), 0;
  GOJNI_FN(env, SetObjectArrayElement, void, uintptr_t, jsize, jobject)(env, a->wrapper.ref, at.bits, value.l);
  bool refused = gojni_pending(env); // the array may be of a narrower class than it was declared to be
  GOJNI_FN(env, DeleteLocalRef, void, jobject)(env, value.l);
  return refused ? status(interopRaise((uintptr_t)env)) : 0;
}

// --- Fields

// owner_of returns the object or class whose field is meant, or 0 if C cannot tell.
static inline uintptr_t owner_of(const interop_field *f, pyobj instance, JNIEnv **env) {
  if (!f->id || cpy_is_forked() || !(*env = interop_env())) return 0;
  if (f->is_static) return f->owner;
  if (!instance || (cpy_type(instance) != f->owner_type && !interop_is_wrapper(instance))) return 0;
  return interop_ref(instance) && interop_is_instance(*env, instance, f->owner_id) ? interop_ref(instance) : 0;
}

static pyobj get_field(pyobj self, pyobj instance, pyobj type) {
  (void)type;
  interop_field *f = CPY_BODY(interop_field, self);
  JNIEnv *env;
  uintptr_t owner = owner_of(f, instance, &env);
  if (!owner) return call_method("_get", (pyobj[]){self, instance ? instance : cpy.None}, 2);
  int family = f->is_static ? GOJNI_GetStaticObjectField : GOJNI_GetObjectField;
  jvalue value = {.j = gojni_get_field((uintptr_t)env, family, interop_letter(f->class_id), owner, f->id)};
  return interop_from_value(env, value, f->class_id, &f->hint);
}

static int set_field(pyobj self, pyobj instance, pyobj item) {
  interop_field *f = CPY_BODY(interop_field, self);
  JNIEnv *env;
  jvalue value;
  uintptr_t owner = item && !f->is_final ? owner_of(f, instance, &env) : 0;
  if (!owner || !interop_to_java(env, item, f->class_id, &value)) {
    return status(call_method(item ? "_set" : "_delete", (pyobj[]){self, instance, item}, 2 + !!item));
  }
  int family = f->is_static ? GOJNI_SetStaticObjectField : GOJNI_SetObjectField;
  gojni_set_field((uintptr_t)env, family, interop_letter(f->class_id), owner, f->id, value.j);
  if (f->class_id >= ABI_CLASS_BOXES) GOJNI_FN(env, DeleteLocalRef, void, jobject)(env, value.l);
  return 0;
}

pyobj interop_new_field_type(void) {
  PyType_Slot slots[] = {{Py_tp_descr_get, get_field}, {Py_tp_descr_set, set_field}, {0, NULL}};
  PyType_Spec spec = {"_gojpy.Field", cpy.header + sizeof(interop_field), 0, Py_TPFLAGS_BASETYPE, slots};
  return PyType_FromSpecWithBases(&spec, 0);
}
