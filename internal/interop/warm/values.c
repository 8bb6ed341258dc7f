// The conversions that need no decision. Each leaves to Go what it is not sure of.
#include <stdlib.h>
#include <string.h>

#include "interop.h"

#define IS_INSTANCE(ref, class) GOJNI_FN(env, IsInstanceOf, jboolean, uintptr_t, uintptr_t)(env, ref, class)
#define FORGET(ref) GOJNI_FN(env, DeleteLocalRef, void, uintptr_t)(env, ref)

static inline jvalue call(JNIEnv *env, const interop_plan *p, const jvalue *args) {
  return gojni_call(env, p->how, p->result, (jobject)p->target, (jmethodID)p->method, args);
}

// A String keeps Latin-1 or UTF-16 in a byte[]. JNI's own functions copy that one char at a time.
static pyobj from_long_string(JNIEnv *env, uintptr_t ref, jsize length) {
  bool wide = GOJNI_AT(env, GOJNI_GetObjectField + 2, jbyte, uintptr_t, uintptr_t)(env, ref, interop.string_coder);
  uintptr_t bytes = GOJNI_FN(env, GetObjectField, uintptr_t, uintptr_t, uintptr_t)(env, ref, interop.string_value);
  size_t size = (size_t)length << wide;
  jchar few[ABI_SHORT_TEXT];
  void *copy = size <= sizeof few ? few : malloc(size);
  pyobj text = 0;
  if (copy) {
    GOJNI_AT(env, GOJNI_GetBooleanArrayRegion + 1, void, uintptr_t, jsize, jsize, void *)(env, bytes, 0, size, copy);
    text = wide ? cpy_from_utf16(copy, length) : PyUnicode_DecodeLatin1(copy, length, NULL);
  } else {
    PyErr_SetString(cpy.MemoryError, "no memory to copy a Java string");
  }
  if (copy != few) free(copy);
  FORGET(bytes);
  return text;
}

static pyobj from_string(JNIEnv *env, uintptr_t ref) {
  jchar units[64];
  jsize length = GOJNI_FN(env, GetStringLength, jsize, uintptr_t)(env, ref);
  if (length > (jsize)(sizeof units / sizeof *units)) return from_long_string(env, ref, length);
  GOJNI_FN(env, GetStringRegion, void, uintptr_t, jsize, jsize, jchar *)(env, ref, 0, length, units);
  return cpy_from_utf16(units, length);
}

// interop_scalar converts a String or a box. For an Object that is neither it returns 0, with no exception.
pyobj interop_scalar(uintptr_t raw, uintptr_t ref, int class_id) {
  JNIEnv *env = (JNIEnv *)raw;
  int which = class_id - ABI_CLASS_BOXES;
  if (class_id == ABI_CLASS_OBJECT) {
    const char *likely = "\10\4\7\5\0\1\3\6\2", *end = likely + 9;
    while (likely < end && !IS_INSTANCE(ref, interop.scalar_classes[(int)*likely])) likely++;
    if (likely == end) return 0;
    which = *likely;
  }
  if (which == ABI_CLASS_STRING - ABI_CLASS_BOXES) return from_string(env, ref);
  char letter = interop_letter(ABI_CLASS_PRIMITIVES + which);
  jvalue value = {.j = gojni_get_field(raw, GOJNI_GetObjectField, letter, ref, interop.scalar_fields[which])};
  return interop_from_primitive(letter, value);
}

pyobj interop_to_python(JNIEnv *env, uintptr_t ref, int class_id, interop_hint *hint) {
  if (!ref) return cpy_retain(cpy.None);
  bool plain = false; // known to be neither a handle nor a proxy for one
  if (class_id == ABI_CLASS_OBJECT) {
    class_id = CPY_LOAD(*hint);
    if (!class_id || !IS_INSTANCE(ref, interop.scalar_classes[class_id - ABI_CLASS_BOXES])) {
      jvalue args[] = {{.j = ref}, {.z = true}};
      int64_t answer = call(env, &interop.classify, args).j;
      if (gojni_pending(env)) return interopRaise((uintptr_t)env);
      if (answer > 0) return answer;
      class_id = ~answer, plain = true;
      if (class_id < ABI_CLASS_OBJECT || CPY_LOAD(*hint)) CPY_STORE(*hint, class_id < ABI_CLASS_OBJECT ? class_id : 0);
    }
  }
  if (class_id < ABI_CLASS_OBJECT) return interop_scalar((uintptr_t)env, ref, class_id);
  const interop_class *c = interop_class_of(class_id);
  bool exact = plain, ready = c && (CPY_ACQUIRE(c->declared) || (exact && !(c->traits & (ABI_IS_THROWABLE | ABI_MAY_BE_NUMBER))));
  plain =
      plain || (c && !(c->traits & ABI_IS_HANDLE) && !(c->traits & ABI_MAY_BE_PROXY && IS_INSTANCE(ref, interop.proxy_class)));
  uintptr_t derived = CPY_ACQUIRE(interop.derived_class);
  if (derived && plain && !exact && !(c->traits & (ABI_IS_FINAL | ABI_IS_ARRAY))) plain = !IS_INSTANCE(ref, derived);
  if (ready && plain && !PyDict_Size(interop.translations)) return interop_wrap((uintptr_t)env, ref, c->type, class_id);
  return interopToPython((uintptr_t)env, ref, class_id, exact);
}

// interop_bytes copies a bytes to a byte[]. If it fails, a Java exception may be pending.
uintptr_t interop_bytes(JNIEnv *env, pyobj bytes) {
  ssize_t size = PyBytes_Size(bytes);
  uintptr_t array = size > INT32_MAX ? 0 : GOJNI_AT(env, GOJNI_NewBooleanArray + 1, uintptr_t, jsize)(env, size);
  if (array)
    GOJNI_AT(env, GOJNI_SetBooleanArrayRegion + 1, void, uintptr_t, jsize, jsize, void *)(env, array, 0, size,
                                                                                          PyBytes_AsString(bytes));
  return array;
}

static uintptr_t from_latin1(JNIEnv *env, pyobj text) {
  pyobj encoded = PyUnicode_AsLatin1String(text);
  if (!encoded) return PyErr_Clear(), 0;
  jvalue args[2] = {{.j = interop_bytes(env, encoded)}}, made = {0};
  if (args[0].l) {
    made = call(env, &interop.from_latin1, args);
    FORGET(args[0].j);
  }
  Py_DecRef(encoded);
  return made.j;
}

// interop_string converts a str that is short or Latin-1. It returns 0 for any other, or with a Java exception pending.
uintptr_t interop_string(uintptr_t raw, pyobj text) {
  JNIEnv *env = (JNIEnv *)raw;
  jchar units[ABI_TEXT_ROOM];
  ssize_t length = cpy_to_utf16(text, units);
  return length < 0 ? from_latin1(env, text) : GOJNI_FN(env, NewString, uintptr_t, const jchar *, jsize)(env, units, length);
}

// interop_classify_scalar knows NumPy's ints, bool and float32 by their buffers, which have no dimensions. It runs no Python
// code.
abi_value interop_classify_scalar(pyobj o) {
  abi_value v = {.kind = ABI_KIND_OBJECT};
  Py_buffer view;
  if (PyType_GetFlags(cpy_type(o)) & Py_TPFLAGS_HEAPTYPE || !PyNumber_Check(o) || !PyObject_CheckBuffer(o)) return v;
  if (PyObject_GetBuffer(o, &view, PyBUF_FORMAT | PyBUF_ND)) return PyErr_Clear(), v;
  char format = view.ndim || !view.format || !view.format[0] || view.format[1] ? '-' : view.format[0];
  jvalue held = {0};
  if (view.len <= (ssize_t)sizeof held) memcpy(&held, view.buf, view.len);
  if (format == 'f') {
    v = (abi_value){.kind = ABI_KIND_FLOAT, .bits = (jvalue){.d = held.f}.j};
  } else if (format == '?') {
    v = (abi_value){.kind = ABI_KIND_BOOL, .bits = held.z != 0};
  } else if (strchr("bhilq", format)) {
    v = (abi_value){.kind = ABI_KIND_INT,
                    .bits = view.len == 1   ? held.b
                            : view.len == 2 ? held.s
                            : view.len == 4 ? held.i
                                            : held.j};
  } else if (strchr("BHILQ", format) && held.j >= 0) {
    v = (abi_value){.kind = ABI_KIND_INT, .bits = held.j};
  }
  PyBuffer_Release(&view);
  return v;
}

bool interop_to_java(JNIEnv *env, pyobj o, int class_id, jvalue *to) {
  if (class_id < ABI_CLASS_BOXES) return interop_to_primitive(o, interop_letter(class_id), to);
  bool any = class_id == ABI_CLASS_OBJECT || class_id == ABI_CLASS_LOOSE;
  if (o == cpy.None) return to->j = 0, true;
  if (PyType_GetFlags(cpy_type(o)) & Py_TPFLAGS_UNICODE_SUBCLASS) {
    if (!any && class_id != ABI_CLASS_STRING) return false;
    if (!(to->j = interop_string((uintptr_t)env, o))) GOJNI_FN(env, ExceptionClear, void)(env);
    return to->j;
  }
  uintptr_t ref = interop_is_wrapper(o) ? interop_ref(o) : 0;
  if (!ref || !(any || interop_is_instance(env, o, class_id))) return false;
  return (to->j = GOJNI_FN(env, NewLocalRef, uintptr_t, uintptr_t)(env, ref));
}

static size_t pack(JNIEnv *env, uintptr_t array, pyobj tuple, size_t at, size_t count, int class_id) {
  enum { CHUNK = 512 };
  size_t size = interop_size(class_id), done = CHUNK;
  char letter = interop_letter(class_id), chunk[CHUNK * sizeof(jvalue)];
  for (jvalue value; done == CHUNK; at += done) {
    // Each value is written whole, over the start of the next.
    for (done = 0; done < CHUNK && at + done < count && interop_to_primitive(PyTuple_GetItem(tuple, at + done), letter, &value);
         done++) {
      memcpy(chunk + done * size, &value, sizeof value);
    }
    int set_region = GOJNI_SetBooleanArrayRegion + class_id - ABI_CLASS_PRIMITIVES;
    if (done) GOJNI_AT(env, set_region, void, uintptr_t, jsize, jsize, void *)(env, array, at, done, chunk);
  }
  return at;
}

// interop_fill stores a tuple's items, from an index on, in a new array of that item class. It returns where it stopped.
size_t interop_fill(uintptr_t raw, uintptr_t array, pyobj tuple, size_t at, size_t count, int class_id) {
  JNIEnv *env = (JNIEnv *)raw;
  if (class_id < ABI_CLASS_BOXES) return pack(env, array, tuple, at, count, class_id);
  for (jvalue value; at < count && interop_to_java(env, PyTuple_GetItem(tuple, at), class_id, &value); at++) {
    GOJNI_FN(env, SetObjectArrayElement, void, uintptr_t, jsize, jobject)(env, array, at, value.l);
    FORGET(value.j);
  }
  return at;
}

// interop_learn tells C of a class whose type Go has made. If there is no room, Go just goes on converting it.
void interop_learn(int class_id, interop_class facts) {
  if (class_id >= INTEROP_PAGES * INTEROP_PAGE) return;
  interop_class **place = &interop.classes[class_id / INTEROP_PAGE], *page = __atomic_load_n(place, __ATOMIC_ACQUIRE);
  if (!page) {
    interop_class *made = calloc(INTEROP_PAGE, sizeof *made);
    if (!made) return;
    if (__atomic_compare_exchange_n(place, &page, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) page = made;
    else free(made);
  }
  interop_class *c = &page[class_id % INTEROP_PAGE];
  c->ref = facts.ref, c->item = facts.item, c->traits = facts.traits;
  __atomic_store_n(&c->type, facts.type, __ATOMIC_RELEASE);
}

void interop_declare(int class_id) {
  interop_class *c = (interop_class *)interop_class_of(class_id);
  if (c) CPY_PUBLISH(c->declared, true);
}

void interop_forget_classes(void) {
  for (int i = 0; i < INTEROP_PAGES; i++) {
    if (interop.classes[i]) memset(interop.classes[i], 0, INTEROP_PAGE * sizeof(interop_class));
  }
}
