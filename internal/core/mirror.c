// The cycle pass's steps for each object, fused because Python waits meanwhile.
#include "core.h"

static inline uintptr_t item(JNIEnv *env, uintptr_t array, int index) {
  uintptr_t local = GOJNI_FN(env, GetObjectArrayElement, uintptr_t, uintptr_t, jsize)(env, array, index);
  gojni_pending(env); // there is no exception, but -Xcheck:jni wants the question asked
  return local;
}

uintptr_t core_global_item(uintptr_t raw, uintptr_t array, int index) {
  JNIEnv *env = (JNIEnv *)raw;
  uintptr_t local = item(env, array, index), global = GOJNI_FN(env, NewGlobalRef, uintptr_t, uintptr_t)(env, local);
  GOJNI_FN(env, DeleteLocalRef, void, uintptr_t)(env, local);
  return global;
}

// core_peek replaces each object of an Object[] by the value of its field.
void core_peek(uintptr_t raw, uintptr_t array, uintptr_t field) {
  JNIEnv *env = (JNIEnv *)raw;
  for (jsize i = GOJNI_FN(env, GetArrayLength, jsize, uintptr_t)(env, array); i--;) {
    uintptr_t object = item(env, array, i);
    uintptr_t value = GOJNI_FN(env, GetObjectField, uintptr_t, uintptr_t, uintptr_t)(env, object, field);
    GOJNI_FN(env, SetObjectArrayElement, void, uintptr_t, jsize, uintptr_t)(env, array, i, value);
    gojni_pending(env);
    GOJNI_FN(env, DeleteLocalRef, void, uintptr_t)(env, object);
    GOJNI_FN(env, DeleteLocalRef, void, uintptr_t)(env, value);
  }
}
