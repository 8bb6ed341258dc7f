// Calls through the tables of JNI and JVMTI.
#pragma once

#include "../../platform/platform.h"
#include "layout.h"

// GOJNI_AT is the function at an index of the table, given its result type and the types of its
// parameters after the JNIEnv *. GOJNI_FN takes the function's name instead:
//
//	GOJNI_FN(env, DeleteLocalRef, void, jobject)(env, ref);
#define GOJNI_AT(env, index, result, ...) ((result (*)(JNIEnv *, ##__VA_ARGS__))(*(env))[index])
#define GOJNI_FN(env, name, result, ...) GOJNI_AT(env, GOJNI_##name, result, ##__VA_ARGS__)
#define GOJNI_VM(vm, name, ...) GOJNI_AT(vm, GOVM_##name, jint, ##__VA_ARGS__)
#define GOJNI_TOOL(name, ...) GOJNI_AT(gojni_tool, GOTI_##name, jint, ##__VA_ARGS__)

// gojni_open_tool sets the process's jvmtiEnv, on an attached thread. It fails if the JVM has none.
bool gojni_open_tool(void);
extern JNIEnv *_Atomic gojni_tool;

// gojni_pending is ExceptionCheck.
static inline jboolean gojni_pending(JNIEnv *env) { return GOJNI_FN(env, ExceptionCheck, jboolean)(env); }

// gojni_env returns this thread's JNIEnv. A thread that has none is attached as a daemon, with a context
// class loader, until it ends. The result is NULL while no JVM runs.
JNIEnv *gojni_env(void);

// The ways to call a method. Only Go uses the last, which gojni_call does not know.
enum { GOJNI_STATIC, GOJNI_VIRTUAL, GOJNI_CONSTRUCTOR, GOJNI_NONVIRTUAL };

// gojni_call calls a method whose result has the given descriptor letter ('L' or '[' for a reference,
// ignored for a constructor). The unused bits of the value are zero. The caller must ask gojni_pending next.
jvalue gojni_call(JNIEnv *env, int how, char result, jobject target_or_class, jmethodID method, const jvalue *args);

// first is the place of a typed family in the table, and kind a descriptor letter.
uint64_t gojni_get_field(uintptr_t env, int first, char kind, uintptr_t target, uintptr_t field);
void gojni_set_field(uintptr_t env, int first, char kind, uintptr_t target, uintptr_t field, uint64_t bits);
