// The native methods of org.jpy.Natives.
#include "_cgo_export.h"
#include "interop.h"

interop_shared interop;

// deliver takes over the result, and leaves it in the frame, if Java can do the rest.
static inline bool deliver(abi_frame *f, pyobj result) {
  if (f->want != ABI_WANT_NOTHING) {
    abi_value v = cpy_classify(result);
    if (v.kind == ABI_KIND_STR && (f->want == ABI_WANT_POINTER || f->plain == ABI_KIND_TEXT)) {
      v.length = cpy_to_utf16(result, f->text);
      if (v.length >= 0) v.kind = ABI_KIND_TEXT;
    }
    f->result = v;
    if (f->want == ABI_WANT_POINTER) {
      f->pointer = cpy_share(result);
      return true;
    }
    if (v.kind != f->plain || v.kind == ABI_KIND_OBJECT) return false;
    if (v.kind == ABI_KIND_INT && (v.bits > f->limit || v.bits < -f->limit - 1)) return false;
  }
  Py_DecRef(result);
  return true;
}

// An exception is returned, not thrown: leaving may run destructors, which may call Java.
jobject interop_invoke(JNIEnv *env, jobject class, abi_frame *f, jobject references) {
  (void)class;
  cpy_crossing c = cpy_enter(CPY_CALL, f->run);
  if ((f->status = c.refusal)) return NULL;
  pyobj result;
  if (f->general) {
    result = interopInvoke((uintptr_t)env, f, (uintptr_t)references);
  } else {
    result = f->name == ABI_NAME_SELF ? cpy_from_value(f->values[0]) : cpy_call(f->name, f->values, f->count);
  }
  jobject answer = result && deliver(f, result) ? NULL : (jobject)interopDeliver((uintptr_t)env, f, result);
  cpy_leave(c);
  return answer;
}

void interop_release(JNIEnv *env, jobject class, pyobj pointer, uint32_t run) {
  (void)env, (void)class;
  if (!cpy_close(pointer, run)) interopRefused(pointer, run);
}
