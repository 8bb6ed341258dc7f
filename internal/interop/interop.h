// What the bridge's C and Go share. Go decides; the C here makes objects and replays warm calls.
#pragma once

#include "../java/jni/gojni.h"
#include "../python/cpy/lazy.h"

// The body of a wrapper. It has no reference until its constructor has run.
typedef struct {
  uintptr_t ref;
  int32_t class_id;
  int32_t kept; // which of the INTEROP_ things below Go keeps for it
} interop_wrapper;
enum { INTEROP_COPIES = 1, INTEROP_WEAK = 2, INTEROP_NOTED = 4 };

// A guard tells whether an argument is like the one that a plan was made for, and how to pass it.
enum {
  INTEROP_SKIP = '-',
  INTEROP_NEW = '+',
  INTEROP_NULL = 'N',
  INTEROP_TEXT = 'T',
  INTEROP_REF = 'L'
}; // or a primitive's letter
typedef struct {
  pyobj type; // of a wrapper; 0 for any other value
  int64_t low, high; // of an int
  uintptr_t box, value_of; // if the primitive is to be boxed
  int32_t class_id, kind;
  char to;
} interop_guard;

// A plan is a choice among overloads that Go has made, and that holds while its guards do.
enum { INTEROP_MOST_GUARDS = 8 };
typedef struct interop_plan {
  struct interop_plan *next;
  uintptr_t target, method; // the class, unless the call is virtual
  pyobj result_type; // if the result can be wrapped without asking Go
  int32_t count, how, epoch, result_class;
  char result;
  bool may_be_proxy;
  cpy_pace pace;
  interop_guard guards[INTEROP_MOST_GUARDS];
} interop_plan;

// The body of a JOverloadedMethod.
typedef struct {
  void *vectorcall;
  interop_plan *plans;
  uintptr_t index;
  pyobj name, repr, owner, methods, twin;
} interop_method;

typedef struct {
  int hold; // keep the GIL during calls into Java
  int lazy; // keep it during those that have been brief
  int epoch; // plans of another are void
  int noting; // Go wants to hear of each new wrapper
  int dead; // the JVM has ended
  pyobj translations, constructor_name, overloads_type, descriptor_type;
  uintptr_t proxy_class, scalar_classes[9], scalar_fields[8]; // the boxes, then String
} interop_shared;

extern interop_shared interop;

static inline JNIEnv *interop_env(void) { return CPY_LOAD(interop.dead) ? NULL : gojni_env(); }
static inline bool interop_keeps_gil(void) { return CPY_LOAD(interop.hold) || cpy_self()->holds; }

// natives.c
jobject interop_invoke(JNIEnv *env, jobject class, abi_frame *f, jobject references);
void interop_release(JNIEnv *env, jobject class, pyobj pointer, uint32_t run);

// wrapper.c
pyobj interop_new_type(const char *name, pyobj base, bool exports);
pyobj interop_create(pyobj type, const pyobj *args, size_t flagged, pyobj keywords);
pyobj interop_wrap(uintptr_t env, uintptr_t ref, pyobj type, int class_id);
pyobj interop_adopt(uintptr_t env, uintptr_t ref, pyobj self, int class_id);
pyobj interop_scalar(uintptr_t env, uintptr_t ref, int class_id);
uintptr_t interop_string(uintptr_t env, pyobj text);

// method.c
bool interop_make_method_types(void);
pyobj interop_new_method(uintptr_t index, bool descriptor);
pyobj interop_call(pyobj method, pyobj *args, size_t flagged, pyobj keywords);
