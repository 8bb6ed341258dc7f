// Calls through the JNIEnv table.
#include "glue.h"

// X(descriptor letter, place in a typed family, C type, member of jvalue)
#define PRIMITIVES(X) \
  X('Z', 1, jboolean, z) \
  X('B', 2, jbyte, b) \
  X('C', 3, jchar, c) \
  X('S', 4, jshort, s) \
  X('I', 5, jint, i) \
  X('J', 6, jlong, j) \
  X('F', 7, jfloat, f) \
  X('D', 8, jdouble, d)

static jvalue call_nonvirtual(JNIEnv *env, char result, jobject target, jmethodID method, const jvalue *args) {
#define CALL(place, type) \
  GOJNI_AT(env, GOJNI_CallNonvirtualObjectMethodA + 3 * place, type, jobject, jobject, jmethodID, const jvalue *)( \
      env, target, class, method, args)
  jobject class = GOJNI_FN(env, GetObjectClass, jobject, jobject)(env, target);
  jvalue value = {.j = 0};
  switch (result) {
#define X(letter, place, type, member) \
  case letter: value.member = CALL(place, type); break;
    PRIMITIVES(X)
#undef X
  case 'V': CALL(9, void); break;
  default: value.l = CALL(0, jobject);
  }
  GOJNI_FN(env, DeleteLocalRef, void, jobject)(env, class);
  return value;
#undef CALL
}

jvalue gojni_call(JNIEnv *env, int how, char result, jobject target, jmethodID method, const jvalue *args) {
#define CALL(index, type) GOJNI_AT(env, index, type, jobject, jmethodID, const jvalue *)(env, target, method, args)
  jvalue value = {.j = 0};
  if (how == GOJNI_CONSTRUCTOR) {
    // If the constructor threw, NewObjectA would leave a local reference that nobody can delete.
    if (!(value.l = GOJNI_FN(env, AllocObject, jobject, jobject)(env, target))) return value;
    GOJNI_FN(env, CallNonvirtualVoidMethodA, void, jobject, jobject, jmethodID, const jvalue *)(env, value.l, target, method,
                                                                                                args);
    if (!gojni_pending(env)) return value;
    GOJNI_FN(env, DeleteLocalRef, void, jobject)(env, value.l);
    return (jvalue){.j = 0};
  }
  int first = how == GOJNI_STATIC ? GOJNI_CallStaticObjectMethodA : GOJNI_CallObjectMethodA;
  switch (result) {
#define X(letter, place, type, member) \
  case letter: value.member = CALL(first + 3 * place, type); break;
    PRIMITIVES(X)
#undef X
  case 'V': CALL(first + 3 * 9, void); break;
  default: value.l = CALL(first, jobject);
  }
  return value;
#undef CALL
}

// Linux passes integers and pointers alike, in registers, and a function ignores those it does not take.
// So one shape serves every function without floating-point values; Go narrows the result.
uintptr_t gojni_op(uintptr_t raw, int index, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d) {
  JNIEnv *env = (JNIEnv *)raw;
  return GOJNI_AT(env, index, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t)(env, a, b, c, d);
}

gojni_outcome gojni_checked_op(uintptr_t env, int index, uintptr_t a, uintptr_t b, uintptr_t c) {
  uintptr_t value = gojni_op(env, index, a, b, c, 0);
  return (gojni_outcome){value, gojni_pending((JNIEnv *)env)};
}

uintptr_t gojni_take_exception(uintptr_t raw) {
  JNIEnv *env = (JNIEnv *)raw;
  jobject thrown = GOJNI_FN(env, ExceptionOccurred, jobject)(env);
  if (thrown != NULL) GOJNI_FN(env, ExceptionClear, void)(env);
  return (uintptr_t)thrown;
}

// promote trades a local reference for a global one.
static uintptr_t promote(JNIEnv *env, jobject local) {
  jobject global = GOJNI_FN(env, NewGlobalRef, jobject, jobject)(env, local);
  GOJNI_FN(env, DeleteLocalRef, void, jobject)(env, local);
  return (uintptr_t)global;
}

// invoke_anywhere leaves nothing behind on the thread, which the goroutine may leave at once.
static gojni_outcome invoke_anywhere(int how, char result, jobject target, jmethodID method, const jvalue *args) {
  JNIEnv *env = gojni_env();
  if (env == NULL) return (gojni_outcome){0, GOJNI_NO_VM};
  jvalue value = gojni_call(env, how, result, target, method, args);
  if (gojni_pending(env)) {
    uintptr_t thrown = promote(env, (jobject)gojni_take_exception((uintptr_t)env));
    return (gojni_outcome){0, thrown != 0 ? thrown : GOJNI_NO_MEMORY};
  }
  if ((how == GOJNI_CONSTRUCTOR || result == 'L' || result == '[') && value.l != NULL) {
    uintptr_t global = promote(env, value.l);
    return (gojni_outcome){global, global != 0 ? 0 : GOJNI_NO_MEMORY};
  }
  return (gojni_outcome){(uint64_t)value.j, 0};
}

gojni_outcome gojni_invoke_long(uintptr_t raw, int how, char result, uintptr_t target, uintptr_t method, uint64_t *args) {
  JNIEnv *env = (JNIEnv *)raw;
  if (env == NULL) return invoke_anywhere(how, result, (jobject)target, (jmethodID)method, (jvalue *)args);
  jvalue value = how == GOJNI_NONVIRTUAL ? call_nonvirtual(env, result, (jobject)target, (jmethodID)method, (jvalue *)args)
                                         : gojni_call(env, how, result, (jobject)target, (jmethodID)method, (jvalue *)args);
  return (gojni_outcome){(uint64_t)value.j, gojni_pending(env)};
}

gojni_outcome gojni_invoke(uintptr_t env, int how, char result, uintptr_t target, uintptr_t method, gojni_args args) {
  return gojni_invoke_long(env, how, result, target, method, args.at);
}

void gojni_delete_global(uintptr_t ref) {
  JNIEnv *env = gojni_env();
  if (env != NULL) GOJNI_FN(env, DeleteGlobalRef, void, jobject)(env, (jobject)ref);
}

uint64_t gojni_get_field(uintptr_t raw, int first, char kind, uintptr_t target, uintptr_t field) {
#define GET(index, type) GOJNI_AT(env, index, type, jobject, jfieldID)(env, (jobject)target, (jfieldID)field)
  JNIEnv *env = (JNIEnv *)raw;
  jvalue value = {.j = 0};
  switch (kind) {
#define X(letter, place, type, member) \
  case letter: value.member = GET(first + place, type); break;
    PRIMITIVES(X)
#undef X
  default: value.l = GET(first, jobject);
  }
  return (uint64_t)value.j;
#undef GET
}

void gojni_set_field(uintptr_t raw, int first, char kind, uintptr_t target, uintptr_t field, uint64_t bits) {
#define SET(index, type, content) \
  GOJNI_AT(env, index, void, jobject, jfieldID, type)(env, (jobject)target, (jfieldID)field, content)
  JNIEnv *env = (JNIEnv *)raw;
  jvalue value = {.j = (jlong)bits};
  switch (kind) {
#define X(letter, place, type, member) \
  case letter: SET(first + place, type, value.member); break;
    PRIMITIVES(X)
#undef X
  default: SET(first, jobject, value.l);
  }
#undef SET
}

jboolean gojni_region(uintptr_t raw, int index, uintptr_t array, jsize start, jsize count, void *data) {
  JNIEnv *env = (JNIEnv *)raw;
  GOJNI_AT(env, index, void, jobject, jsize, jsize, void *)(env, (jobject)array, start, count, data);
  return !gojni_pending(env);
}

uintptr_t gojni_new_string(uintptr_t raw, const jchar *units, jsize count) {
  static const jchar empty;
  JNIEnv *env = (JNIEnv *)raw;
  return (uintptr_t)GOJNI_FN(env, NewString, jobject, const jchar *, jsize)(env, count > 0 ? units : &empty, count);
}

// gojni_read_string returns the string's length, and copies it if there is room.
jsize gojni_read_string(uintptr_t raw, uintptr_t string, jchar *units, jsize room) {
  JNIEnv *env = (JNIEnv *)raw;
  jsize count = GOJNI_FN(env, GetStringLength, jsize, jobject)(env, (jobject)string);
  if (count > 0 && count <= room) gojni_region(raw, GOJNI_GetStringRegion, string, 0, count, units);
  return count;
}

void *gojni_buffer_address(uintptr_t raw, uintptr_t buffer) {
  JNIEnv *env = (JNIEnv *)raw;
  return GOJNI_FN(env, GetDirectBufferAddress, void *, jobject)(env, (jobject)buffer);
}

static inline uintptr_t item(JNIEnv *env, uintptr_t array, int index) {
  uintptr_t local = GOJNI_FN(env, GetObjectArrayElement, uintptr_t, uintptr_t, jsize)(env, array, index);
  gojni_pending(env); // there is no exception, but -Xcheck:jni wants the question asked
  return local;
}

uintptr_t gojni_global_item(uintptr_t raw, uintptr_t array, int index) {
  JNIEnv *env = (JNIEnv *)raw;
  uintptr_t local = item(env, array, index), global = GOJNI_FN(env, NewGlobalRef, uintptr_t, uintptr_t)(env, local);
  GOJNI_FN(env, DeleteLocalRef, void, uintptr_t)(env, local);
  return global;
}

void gojni_read_fields(uintptr_t raw, uintptr_t array, uintptr_t field) {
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
