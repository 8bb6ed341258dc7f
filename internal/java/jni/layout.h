// JNI and JVMTI without the JDK's headers. tests/layout compares all of this with them.
// clang-format off
#pragma once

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

typedef struct { char *optionString; void *extraInfo; } JavaVMOption;
typedef struct { jint version, nOptions; JavaVMOption *options; jboolean ignoreUnrecognized; } JavaVMInitArgs;
typedef struct { jint version; const char *name; jobject group; } JavaVMAttachArgs;
typedef struct { char *name, *signature; void *fnPtr; } JNINativeMethod;

enum { JNI_VERSION_10 = 0x000a0000, JNI_ERR = -1, JNI_EVERSION = -3, JNI_ENOMEM = -4, JNI_EEXIST = -5, JNI_EINVAL = -6 };

// Places in the JNIEnv table. Each typed family runs Object, Boolean, Byte, Char, Short, Int, Long, Float,
// Double and Void, as far as those apply; only its first member is named. Calls lie three places apart.
enum { GOJNI_DefineClass = 5, GOJNI_FindClass = 6, GOJNI_FromReflectedMethod = 7 };
enum { GOJNI_FromReflectedField = 8, GOJNI_ToReflectedMethod = 9, GOJNI_GetSuperclass = 10 };
enum { GOJNI_IsAssignableFrom = 11, GOJNI_ToReflectedField = 12, GOJNI_Throw = 13 };
enum { GOJNI_ThrowNew = 14, GOJNI_ExceptionOccurred = 15, GOJNI_ExceptionClear = 17 };
enum { GOJNI_PushLocalFrame = 19, GOJNI_PopLocalFrame = 20, GOJNI_NewGlobalRef = 21 };
enum { GOJNI_DeleteGlobalRef = 22, GOJNI_DeleteLocalRef = 23, GOJNI_IsSameObject = 24 };
enum { GOJNI_NewLocalRef = 25, GOJNI_EnsureLocalCapacity = 26, GOJNI_AllocObject = 27 };
enum { GOJNI_CallNonvirtualVoidMethodA = 93, GOJNI_GetObjectClass = 31, GOJNI_IsInstanceOf = 32 };
enum { GOJNI_CallNonvirtualObjectMethodA = 66 };
enum { GOJNI_GetMethodID = 33, GOJNI_CallObjectMethodA = 36, GOJNI_GetFieldID = 94 };
enum { GOJNI_GetObjectField = 95, GOJNI_SetObjectField = 104, GOJNI_GetStaticMethodID = 113 };
enum { GOJNI_CallStaticObjectMethodA = 116, GOJNI_GetStaticFieldID = 144, GOJNI_GetStaticObjectField = 145 };
enum { GOJNI_SetStaticObjectField = 154, GOJNI_NewString = 163, GOJNI_GetStringLength = 164 };
enum { GOJNI_GetArrayLength = 171, GOJNI_NewObjectArray = 172, GOJNI_GetObjectArrayElement = 173 };
enum { GOJNI_SetObjectArrayElement = 174, GOJNI_NewBooleanArray = 175, GOJNI_GetBooleanArrayRegion = 199 };
enum { GOJNI_SetBooleanArrayRegion = 207, GOJNI_RegisterNatives = 215, GOJNI_GetStringRegion = 220 };
enum { GOJNI_NewWeakGlobalRef = 226, GOJNI_DeleteWeakGlobalRef = 227, GOJNI_ExceptionCheck = 228 };
enum { GOJNI_NewDirectByteBuffer = 229, GOJNI_GetDirectBufferAddress = 230, GOJNI_GetDirectBufferCapacity = 231 };

// Places in the JavaVM table.
enum { GOVM_DestroyJavaVM = 3, GOVM_AttachCurrentThread = 4, GOVM_DetachCurrentThread = 5, GOVM_GetEnv = 6 };
enum { GOVM_AttachCurrentThreadAsDaemon = 7 };

// Places in the table of a jvmtiEnv, which has the shape of a JNIEnv. Its specification counts from one.
enum { GOTI_SetEventNotificationMode = 1, GOTI_GetFrameLocation = 18, GOTI_ForceGarbageCollection = 107 };
enum { GOTI_SetEventCallbacks = 121, GOTI_AddCapabilities = 141, GOTI_AddToSystemClassLoaderSearch = 150 };
enum { GOTI_Deallocate = 46, GOTI_GetClassSignature = 47, GOTI_GetClassFields = 52, GOTI_GetImplementedInterfaces = 53 };
enum { GOTI_GetFieldName = 59, GOTI_GetMethodName = 63, GOTI_GetMethodDeclaringClass = 64, GOTI_GetLoadedClasses = 77 };
enum { GOTI_GetTag = 105, GOTI_SetTag = 106, GOTI_FollowReferences = 114, GOTI_IterateThroughHeap = 115 };
enum { GOTI_DisposeEnvironment = 126 };

// The table of callbacks is in the order of the events, and the capabilities are bits.
enum { JVMTI_VERSION_1_2 = 0x30010200, JVMTI_ENABLE = 1, JVMTI_MIN_EVENT_TYPE_VAL = 50, JVMTI_EVENT_VM_DEATH = 51 };
enum { JVMTI_EVENT_DATA_DUMP_REQUEST = 71, JVMTI_EVENT_GARBAGE_COLLECTION_START = 81, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH = 82 };
enum { GOCAN_tag_objects = 0, GOCAN_generate_garbage_collection_events = 31 };

typedef struct { void *_0, *heap_reference_callback, *primitive_field_callback, *_1[13]; } jvmtiHeapCallbacks;
typedef struct { jint index; } jvmtiHeapReferenceInfoField;
typedef struct { jlong _0[2]; jint depth; jmethodID method; jlong location; jint slot; } jvmtiHeapReferenceInfoStackLocal;
enum { JVMTI_VISIT_OBJECTS = 0x100, JVMTI_VISIT_ABORT = 0x8000 };
enum { JVMTI_HEAP_REFERENCE_CLASS = 1, JVMTI_HEAP_REFERENCE_FIELD = 2, JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT = 3 };
enum { JVMTI_HEAP_REFERENCE_STATIC_FIELD = 8, JVMTI_HEAP_REFERENCE_JNI_GLOBAL = 21, JVMTI_HEAP_REFERENCE_STACK_LOCAL = 24 };
enum { JVMTI_HEAP_REFERENCE_THREAD = 26 };
