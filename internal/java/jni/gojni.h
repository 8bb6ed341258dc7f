// JNI without the JDK's headers. The JNI specification fixes these types and the order of the table.
#ifndef GOJNI_H
#define GOJNI_H

#include <stddef.h>
#include <stdint.h>

typedef uint8_t jboolean;
typedef int8_t jbyte;
typedef uint16_t jchar;
typedef int16_t jshort;
typedef int32_t jint;
typedef int64_t jlong;
typedef float jfloat;
typedef double jdouble;
typedef jint jsize;

// cgo knows this spelling of jobject, and maps it to uintptr: a reference is not always an address.
struct _jobject;
typedef struct _jobject *jobject;
typedef struct _jmethodID *jmethodID;
typedef struct _jfieldID *jfieldID;

typedef union jvalue {
	jboolean z;
	jbyte b;
	jchar c;
	jshort s;
	jint i;
	jlong j;
	jfloat f;
	jdouble d;
	jobject l;
} jvalue;

// A JNIEnv * or JavaVM * points to a pointer to a table of functions.
typedef void *const *JNIEnv;
typedef void *const *JavaVM;

// Places in the JNIEnv table. Each typed family runs Object, Boolean, Byte, Char, Short, Int, Long, Float,
// Double and Void, as far as those apply; only its first member is named. Calls lie three places apart.
enum {
	GOJNI_DefineClass = 5,
	GOJNI_FindClass = 6,
	GOJNI_FromReflectedMethod = 7,
	GOJNI_FromReflectedField = 8,
	GOJNI_ToReflectedMethod = 9,
	GOJNI_GetSuperclass = 10,
	GOJNI_IsAssignableFrom = 11,
	GOJNI_ToReflectedField = 12,
	GOJNI_Throw = 13,
	GOJNI_ThrowNew = 14,
	GOJNI_ExceptionOccurred = 15,
	GOJNI_ExceptionClear = 17,
	GOJNI_PushLocalFrame = 19,
	GOJNI_PopLocalFrame = 20,
	GOJNI_NewGlobalRef = 21,
	GOJNI_DeleteGlobalRef = 22,
	GOJNI_DeleteLocalRef = 23,
	GOJNI_IsSameObject = 24,
	GOJNI_NewLocalRef = 25,
	GOJNI_EnsureLocalCapacity = 26,
	GOJNI_AllocObject = 27,
	GOJNI_NewObjectA = 30,
	GOJNI_GetObjectClass = 31,
	GOJNI_IsInstanceOf = 32,
	GOJNI_GetMethodID = 33,
	GOJNI_CallObjectMethodA = 36,
	GOJNI_GetFieldID = 94,
	GOJNI_GetObjectField = 95,
	GOJNI_SetObjectField = 104,
	GOJNI_GetStaticMethodID = 113,
	GOJNI_CallStaticObjectMethodA = 116,
	GOJNI_GetStaticFieldID = 144,
	GOJNI_GetStaticObjectField = 145,
	GOJNI_SetStaticObjectField = 154,
	GOJNI_NewString = 163,
	GOJNI_GetStringLength = 164,
	GOJNI_GetArrayLength = 171,
	GOJNI_NewObjectArray = 172,
	GOJNI_GetObjectArrayElement = 173,
	GOJNI_SetObjectArrayElement = 174,
	GOJNI_NewBooleanArray = 175,
	GOJNI_GetBooleanArrayRegion = 199,
	GOJNI_SetBooleanArrayRegion = 207,
	GOJNI_RegisterNatives = 215,
	GOJNI_GetStringRegion = 220,
	GOJNI_NewWeakGlobalRef = 226,
	GOJNI_DeleteWeakGlobalRef = 227,
	GOJNI_ExceptionCheck = 228,
	GOJNI_NewDirectByteBuffer = 229,
	GOJNI_GetDirectBufferAddress = 230,
	GOJNI_GetDirectBufferCapacity = 231,
};

// GOJNI_AT is the function at an index of the table, given its result type and the types of its
// parameters after the JNIEnv *. GOJNI_FN takes the function's name instead:
//
//	GOJNI_FN(env, DeleteLocalRef, void, jobject)(env, ref);
#define GOJNI_AT(env, index, result, ...) ((result(*)(JNIEnv *, ##__VA_ARGS__))(*(env))[index])
#define GOJNI_FN(env, name, result, ...) GOJNI_AT(env, GOJNI_##name, result, ##__VA_ARGS__)

// gojni_pending is ExceptionCheck.
static inline jboolean gojni_pending(JNIEnv *env) { return GOJNI_FN(env, ExceptionCheck, jboolean)(env); }

// gojni_env returns this thread's JNIEnv. A thread that has none is attached as a daemon, with the system
// class loader as its context loader, until it ends. The result is NULL while no JVM runs.
JNIEnv *gojni_env(void);

// gojni_attach_named is gojni_env with a name, in modified UTF-8, for a thread that is not yet attached.
JNIEnv *gojni_attach_named(const char *name);

// The ways to call a method.
enum { GOJNI_STATIC, GOJNI_VIRTUAL, GOJNI_CONSTRUCTOR };

// gojni_call calls a method whose result has the given descriptor letter ('L' or '[' for a reference,
// ignored for a constructor). The unused bits of the value are zero. The caller must ask gojni_pending next.
jvalue gojni_call(JNIEnv *env, int how, char result, jobject target_or_class, jmethodID method, const jvalue *args);

#endif
