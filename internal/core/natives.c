// The native methods of org.jpy.Natives.
#include "_cgo_export.h"
#include "core.h"

core_shared core;

// deliver takes over the result, and leaves it in the frame, if Java can do the rest.
static inline bool deliver(core_frame *f, pyobj result) {
  if (f->want != CORE_WANT_NOTHING) {
    cpy_value v = cpy_classify(result);
    if (v.kind == CPY_STR && (f->want == CORE_WANT_POINTER || f->plain == CPY_UTF16)) {
      v.length = cpy_to_utf16(result, f->text);
      if (v.length >= 0) v.kind = CPY_UTF16;
    }
    f->result = v;
    if (f->want == CORE_WANT_POINTER) {
      f->pointer = cpy_share(result);
      return true;
    }
    if (v.kind != f->plain || v.kind == CPY_OBJECT) return false;
    if (v.kind == CPY_INT && (v.bits > f->limit || v.bits < -f->limit - 1)) return false;
  }
  Py_DecRef(result);
  return true;
}

// An exception is returned, not thrown: leaving may run destructors, which may call Java.
static jobject invoke(JNIEnv *env, jobject class, core_frame *f, jobject references) {
  (void)class;
  cpy_crossing c = cpy_enter(CPY_CALL, f->run);
  if ((f->status = c.refusal)) return NULL;
  pyobj result;
  if (f->general) {
    result = coreInvoke((uintptr_t)env, f, (uintptr_t)references);
  } else {
    result = f->name == CORE_SELF ? cpy_from_value(f->values[0]) : cpy_call(f->name, f->values, f->count);
  }
  jobject answer = result && deliver(f, result) ? NULL : (jobject)coreDeliver((uintptr_t)env, f, result);
  cpy_leave(c);
  return answer;
}

static void release(JNIEnv *env, jobject class, pyobj pointer, uint32_t run) {
  (void)env, (void)class;
  if (!cpy_close(pointer, run)) coreRefused(pointer, run);
}

static jobject control(JNIEnv *env, jobject class, jint request, jlong number, jobject argument) {
  (void)class;
  return (jobject)coreControl((uintptr_t)env, request, number, (uintptr_t)argument);
}

void *core_native(int which) { return (void *[]){invoke, release, control}[which]; }
