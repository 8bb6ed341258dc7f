// The C functions behind native methods that Go implements.
//
// JNI wants a function of the method's own shape, and tells it nothing of which method was called. So that
// no code is made at run time, one entry takes every register and stack word that could hold an argument,
// and asks JVMTI for the method on top of the stack.
#include <string.h>

#include "_cgo_export.h"
#include "glue.h"

#define EIGHT(prefix) prefix##0, prefix##1, prefix##2, prefix##3, prefix##4, prefix##5, prefix##6, prefix##7
#define PARAMETERS JNIEnv *env, jobject self, EIGHT(uint64_t a), EIGHT(uint64_t b), EIGHT(double f)
#define ARGUMENTS \
  &(gojvm_arguments) { \
    {EIGHT(a), EIGHT(b)}, { EIGHT(f) } \
  }

static uint64_t dispatch(JNIEnv *env, jobject self, gojvm_arguments *arguments) {
  jmethodID method = NULL;
  jlong location;
  GOJNI_TOOL(GetFrameLocation, jobject, jint, jmethodID *, jlong *)(gojni_tool, NULL, 0, &method, &location);
  return gojvmNative((uintptr_t)env, (uintptr_t)method, (uintptr_t)self, arguments);
}

static uint64_t integer_entry(PARAMETERS) { return dispatch(env, self, ARGUMENTS); }

// A float is the low half of the register that holds a double.
static double floating_entry(PARAMETERS) {
  uint64_t bits = dispatch(env, self, ARGUMENTS);
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// gojvm_native_entry must be called on an attached thread. It returns NULL if the JVM has no JVMTI.
void *gojvm_native_entry(int floating) {
  if (!gojni_open_tool()) return NULL;
  return floating ? (void *)floating_entry : (void *)integer_entry;
}

static jobject invoke(JNIEnv *env, jobject self, jobject proxy, jobject method, jobject args) {
  return (jobject)gojvmInvoke((uintptr_t)env, (uintptr_t)self, (uintptr_t)proxy, (uintptr_t)method, (uintptr_t)args);
}

static void release(JNIEnv *env, jobject self) { gojvmRelease((uintptr_t)env, (uintptr_t)self); }

void *gojvm_invoke_entry(void) { return (void *)invoke; }
void *gojvm_release_entry(void) { return (void *)release; }
