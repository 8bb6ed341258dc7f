// The Java objects that a replayed call needs for its arguments.
#include "interop.h"

static jobject make_one(JNIEnv *env, const interop_guard *g, pyobj o, jvalue *primitive) {
  if (!g->box) return (jobject)(g->to == INTEROP_TEXT ? interop_string((uintptr_t)env, o) : interop_bytes(env, o));
  jobject box = gojni_call(env, GOJNI_STATIC, 'L', (jobject)g->box, (jmethodID)g->value_of, primitive).l;
  return gojni_pending(env) ? NULL : box;
}

// gather puts the last values in an array, which takes the place of the first of them.
static bool gather(JNIEnv *env, const interop_plan *p, jvalue *values, unsigned *made) {
  int at = p->spread_at;
  jobject array = GOJNI_FN(env, NewObjectArray, jobject, jsize, uintptr_t, jobject)(env, p->count - at, p->spread, NULL);
  if (!array) return false;
  for (int i = at; i < p->count; i++)
    GOJNI_FN(env, SetObjectArrayElement, void, jobject, jsize, jobject)(env, array, i - at, values[i].l);
  interop_forget(env, values, *made >> at << at);
  values[at].l = array;
  *made = (*made & ((1u << at) - 1)) | 1u << at;
  return true;
}

// The converter gives None, or for each argument that is its own a Java array of one. It comes last, since it may use an iterator
// up.
static int convert(JNIEnv *env, const interop_plan *p, const pyobj *args, jvalue *values, unsigned *made) {
  pyobj holders = cpy_vectorcall(p->converter, args, p->count, 0);
  int outcome = !holders ? INTEROP_RAISED : holders == cpy.None ? INTEROP_UNFIT : INTEROP_MADE;
  if (CPY_LOAD(interop.dead)) {
    Py_DecRef(holders);
    return *made = 0, interop_raise_dead(), INTEROP_RAISED;
  }
  for (int i = 0, taken = 0; outcome == INTEROP_MADE && i < p->count; i++) {
    if (p->guards[i].to != INTEROP_TABLE) continue;
    pyobj holder = PyTuple_GetItem(holders, taken++);
    if (interop_is_wrapper(holder)) {
      values[i].l = GOJNI_FN(env, GetObjectArrayElement, jobject, uintptr_t, jsize)(env, interop_ref(holder), 0);
      *made |= 1u << i;
    } else {
      outcome = (interop_raise_translated(), INTEROP_RAISED);
    }
  }
  Py_DecRef(holders);
  return outcome;
}

int interop_make(JNIEnv *env, const interop_plan *p, const pyobj *args, jvalue *values, unsigned *made) {
  bool fit = true;
  for (int i = 0; fit && i < p->count; i++) {
    const interop_guard *g = &p->guards[i];
    if (g->to != INTEROP_TEXT && g->to != INTEROP_BYTES && !g->box) continue;
    if ((fit = (values[i].l = make_one(env, g, args[i], &values[i])))) *made |= 1u << i;
  }
  int outcome = INTEROP_MADE;
  if (!fit || (p->spread && !gather(env, p, values, made))) {
    GOJNI_FN(env, ExceptionClear, void)(env);
    outcome = INTEROP_UNFIT;
  } else if (p->converter) {
    outcome = convert(env, p, args, values, made);
  }
  if (outcome != INTEROP_MADE) interop_forget(env, values, *made);
  return outcome;
}
