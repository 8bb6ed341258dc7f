// The native methods of org.jpy.Natives, and the functions of _gojpy that are written in C.
#include "interop.h"

interop_shared interop;

static inline pyobj call(const abi_frame *f) {
  if (f->name > ABI_NAME_HASH || !f->name) return cpy_call(f->name, f->values, f->count);
  pyobj value = cpy_from_value(f->values[0]), result = value;
  if (!value || f->name == ABI_NAME_SELF) return value;
  ssize_t hash;
  if (f->name == ABI_NAME_STR) result = PyObject_Str(value);
  else result = (hash = PyObject_Hash(value)) == -1 ? 0 : PyLong_FromLongLong(hash);
  Py_DecRef(value);
  return cpy_back_to_host(result);
}

// Each Java object among the values becomes a Python one for the time of the call, which its length then marks.
static pyobj call_with_objects(JNIEnv *env, abi_frame *f, jobject references) {
  enum { MADE = -1 };
  static interop_hint hint;
  abi_value *v = f->values, *end = v + f->count;
  for (; v < end; v++) {
    if (v->kind != ABI_KIND_JAVA) continue;
    jvalue item = {.l = GOJNI_FN(env, GetObjectArrayElement, jobject, jobject, jsize)(env, references, v->bits)};
    *v = (abi_value){.kind = ABI_KIND_OBJECT, .length = MADE, .bits = interop_from_value(env, item, v->length, &hint)};
    if (!v->bits) break;
  }
  pyobj result = v == end ? call(f) : 0;
  while (v-- > f->values) {
    if (v->length == MADE) Py_DecRef(v->bits);
  }
  return result;
}

static inline int kind_of_container(pyobj o) {
  unsigned long flags = PyType_GetFlags(cpy_type(o));
  if (flags & Py_TPFLAGS_LIST_SUBCLASS) return ABI_KIND_LIST;
  return flags & Py_TPFLAGS_TUPLE_SUBCLASS ? ABI_KIND_TUPLE : flags & Py_TPFLAGS_DICT_SUBCLASS ? ABI_KIND_DICT : ABI_KIND_OTHER;
}

// deliver takes over the result, and leaves it in the frame or in *answer, unless Go must convert it.
static inline bool deliver(JNIEnv *env, abi_frame *f, pyobj result, jvalue *answer) {
  if (f->want != ABI_WANT_NOTHING) {
    abi_value v = cpy_classify(result);
    if (v.kind == ABI_KIND_STR && (f->want == ABI_WANT_POINTER || f->plain == ABI_KIND_TEXT)) {
      v.length = cpy_to_utf16(result, f->text);
      if (v.length >= 0) v.kind = ABI_KIND_TEXT;
    }
    f->result = v;
    if (f->want == ABI_WANT_POINTER) {
      if (v.kind == ABI_KIND_OBJECT) f->result.kind = kind_of_container(result);
      f->pointer = cpy_share(result);
      return true;
    }
    if (v.kind != f->plain || v.kind == ABI_KIND_OBJECT) {
      if (f->want < ABI_CLASS_BOXES || !interop_to_java(env, result, f->want, answer)) return false;
      f->status = ABI_STATUS_CONVERTED;
    } else if (v.kind == ABI_KIND_INT && (v.bits > f->limit || v.bits < -f->limit - 1)) {
      return false;
    }
  }
  Py_DecRef(result);
  return true;
}

// An exception is returned, not thrown: leaving may run destructors, which may call Java.
jobject interop_invoke(JNIEnv *env, jobject class, abi_frame *f, jobject references) {
  (void)class;
  cpy_crossing c = cpy_enter(CPY_CALL, f->run);
  if ((f->status = c.refusal)) return NULL;
  pyobj result = references ? call_with_objects(env, f, references) : call(f);
  jvalue answer = {0};
  if (!result || !deliver(env, f, result, &answer)) answer.j = interopDeliver((uintptr_t)env, f, result);
  cpy_leave(c);
  return answer.l;
}

void interop_release(JNIEnv *env, jobject class, pyobj pointer, uint32_t run) {
  (void)env, (void)class;
  if (!cpy_close(pointer, run)) interopRefused(pointer, run);
}

bool interop_add_builtins(pyobj module) {
  enum { FAST = METH_FASTCALL | METH_KEYWORDS };
  static PyMethodDef all[] = {{"quick_cast", interop_cast, FAST, NULL},
                              {"quick_array", interop_new_array, FAST, NULL},
                              {"map_rows", interop_map_rows, FAST, NULL},
                              {"arrow_capsule", interop_arrow_capsule, FAST, NULL},
                              {0}};
  return !PyModule_AddFunctions(module, all);
}
