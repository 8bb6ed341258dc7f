// The plain cases of jpy.cast and jpy.array. Each takes any two objects, and returns NotImplemented for all other cases.
#include "interop.h"

// class_of_type returns the number of the class that a type of wrappers stands for, or 0. No translation may be in the way.
static int64_t class_of_type(pyobj type) {
  bool plain = PyType_IsSubtype(cpy_type(type), cpy.Type) && !PyDict_Size(interop.translations);
  pyobj number = plain ? _PyType_Lookup(type, interop.number_name) : 0;
  abi_value id = number ? cpy_classify(number) : (abi_value){0};
  const interop_class *c = id.kind == ABI_KIND_INT && id.bits >= ABI_CLASS_BOXES ? interop_class_of(id.bits) : NULL;
  return c && c->type == type ? id.bits : 0;
}

pyobj interop_cast(pyobj module, const pyobj *args, ssize_t count, pyobj keywords) {
  (void)module, (void)keywords;
  JNIEnv *env = count == 2 && interop_is_wrapper(args[0]) ? interop_env_for(args[0]) : NULL;
  int64_t id = env ? class_of_type(args[1]) : 0;
  if (!id || !CPY_ACQUIRE(interop_class_of(id)->declared) || !interop_is_instance(env, args[0], id))
    return cpy_retain(cpy.NotImplemented);
  return interop_wrap((uintptr_t)env, interop_ref(args[0]), args[1], id);
}

// interop_new_array takes the type of an array of primitives, and a length, a list or a tuple.
pyobj interop_new_array(pyobj module, const pyobj *args, ssize_t count, pyobj keywords) {
  (void)module, (void)keywords;
  JNIEnv *env = count == 2 && !cpy_is_forked() ? interop_env() : NULL;
  int64_t id = env ? class_of_type(args[0]) : 0, item = id ? interop_class_of(id)->item : 0;
  pyobj given = item && item < ABI_CLASS_BOXES ? cpy_type(args[1]) : 0, items = 0;
  int64_t length = -1;
  if (given == cpy.List || given == cpy.Tuple) {
    if (!(items = PySequence_Tuple(args[1]))) return 0;
    length = PyTuple_Size(items);
  } else if (given == cpy.Long) {
    length = PyLong_AsLongLongAndOverflow(args[1], &(int){0}); // -1 if it is too large
  }
  uintptr_t raw = (uintptr_t)env, array = 0;
  if (length >= 0 && length <= INT32_MAX) {
    array = GOJNI_AT(env, GOJNI_NewBooleanArray + item - ABI_CLASS_PRIMITIVES, uintptr_t, jsize)(env, length);
    if (!array) GOJNI_FN(env, ExceptionClear, void)(env);
  }
  bool whole = array && (!items || interop_fill(raw, array, items, 0, length, item) == (size_t)length);
  pyobj made = whole ? interop_wrap(raw, array, args[0], id) : cpy_retain(cpy.NotImplemented);
  if (array) GOJNI_FN(env, DeleteLocalRef, void, uintptr_t)(env, array);
  Py_DecRef(items);
  return made;
}
