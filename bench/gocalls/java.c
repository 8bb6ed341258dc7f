// The least that a call to Java takes from any thread: the thread's JNIEnv, the call and a look for an exception.
#include "../../internal/java/jni/gojni.h"
#include "fused.h"

enum {
  CALL_STATIC_LONG = GOJNI_CallStaticObjectMethodA + 3 * 6,
  CALL_STATIC_VOID = GOJNI_CallStaticObjectMethodA + 3 * 9,
};

static JavaVM *vm;
static jobject target;
static jmethodID add, nothing;

static JNIEnv *this_env(void) {
  static __thread JNIEnv *env;
  if (!env) GOJNI_VM(vm, AttachCurrentThreadAsDaemon, JNIEnv **, void *)(vm, &env, NULL);
  return env;
}

static jmethodID method(JNIEnv *env, const char *name, const char *signature) {
  return GOJNI_FN(env, GetStaticMethodID, jmethodID, jobject, const char *, const char *)(env, target, name, signature);
}

bool fused_bind_java(uintptr_t raw) {
  vm = (JavaVM *)raw;
  JNIEnv *env = this_env();
  jobject found = env ? GOJNI_FN(env, FindClass, jobject, const char *)(env, "org/gojpy/bench/Target") : NULL;
  return found && (target = GOJNI_FN(env, NewGlobalRef, jobject, jobject)(env, found)) && (add = method(env, "add", "(JJ)J")) &&
         (nothing = method(env, "nothing", "()V"));
}

fused_result fused_java_add(int64_t a, int64_t b) {
  JNIEnv *env = this_env();
  jvalue args[] = {{.j = a}, {.j = b}};
  jlong sum = GOJNI_AT(env, CALL_STATIC_LONG, jlong, jobject, jmethodID, const jvalue *)(env, target, add, args);
  return (fused_result){sum, !gojni_pending(env)};
}

bool fused_java_empty(void) {
  JNIEnv *env = this_env();
  GOJNI_AT(env, CALL_STATIC_VOID, void, jobject, jmethodID, const jvalue *)(env, target, nothing, NULL);
  return !gojni_pending(env);
}
