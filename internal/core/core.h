// What the bridge's C and Go share. Go decides; the C here makes objects and replays warm calls.
#ifndef GOJPY_CORE_H
#define GOJPY_CORE_H

#include "crossing.h"
#include "gojni.h"

// A call from Java. org.jpy.Frame fills it in, and names the offsets.
enum { CORE_JAVA = CPY_KINDS }; // a value whose length is a class and whose bits index the references
enum { CORE_SELF = 1 };
enum { CORE_WANT_POINTER = -1, CORE_WANT_NOTHING = -2 };
enum { CORE_FAILED = -1, CORE_CONVERTED = -2 };
typedef struct {
  uint32_t run;
  int32_t count, want, plain;
  int64_t limit;
  pyobj name;
  int32_t status, general;
  pyobj pointer;
  cpy_value result;
  uint16_t text[2 * CPY_SHORT_TEXT];
  cpy_value values[1];
} core_frame;

// The body of a wrapper. It has no reference until its constructor has run.
typedef struct {
  uintptr_t ref;
  int32_t class_id;
} core_wrapper;

// A guard tells whether an argument is like the one that a plan was made for, and how to pass it.
enum { CORE_SKIP = '-', CORE_NEW = '+', CORE_NULL = 'N', CORE_TEXT = 'T', CORE_REF = 'L' }; // or a primitive's letter
typedef struct {
  pyobj type; // of a wrapper; 0 for any other value
  int64_t low, high; // of an int
  uintptr_t box, value_of; // if the primitive is to be boxed
  int32_t class_id, kind;
  char to;
} core_guard;

// A plan is a choice among overloads that Go has made, and that holds while its guards do.
enum { CORE_MOST_GUARDS = 8 };
typedef struct core_plan {
  struct core_plan *next;
  uintptr_t target, method; // the class, unless the call is virtual
  pyobj result_type; // if the result can be wrapped without asking Go
  int32_t count, how, epoch, result_class;
  char result;
  bool may_be_proxy;
  core_guard guards[CORE_MOST_GUARDS];
} core_plan;

// The body of a JOverloadedMethod.
typedef struct {
  void *vectorcall;
  core_plan *plans;
  uintptr_t index;
  pyobj name, repr, owner, methods, twin;
} core_method;

// The classes that become plain Python values: the eight boxes, then String.
enum { CORE_FIRST_SCALAR = 9, CORE_STRING = 17, CORE_OBJECT = 18 };

typedef struct {
  int hold; // keep the GIL during calls into Java
  int epoch; // plans of another are void
  int dead; // the JVM has ended
  int64_t collections;
  pyobj translations, constructor_name, overloads_type, descriptor_type;
  uintptr_t proxy_class, scalar_classes[9], scalar_fields[8];
} core_shared;

extern core_shared core;

#define CORE_BODY(type, o) ((type *)((o) + cpy.header))

static inline JNIEnv *core_env(void) { return CPY_LOAD(core.dead) ? NULL : gojni_env(); }
static inline bool core_keeps_gil(void) { return CPY_LOAD(core.hold) || cpy_self()->holds; }

// natives.c
void *core_native(int which);

// wrapper.c
pyobj core_new_type(const char *name, pyobj base, bool exports);
void core_set_metaclass(pyobj type, pyobj metaclass);
pyobj core_wrap(uintptr_t env, uintptr_t ref, pyobj type, int class_id);
pyobj core_adopt(uintptr_t env, uintptr_t ref, pyobj self, int class_id);
pyobj core_scalar(uintptr_t env, uintptr_t ref, int class_id);
uintptr_t core_string(uintptr_t env, pyobj text);

// method.c
bool core_make_method_types(void);
pyobj core_new_method(uintptr_t index, bool descriptor);
pyobj core_call(pyobj method, pyobj *args, size_t flagged, pyobj keywords);

// mirror.c
uintptr_t core_global_item(uintptr_t env, uintptr_t array, int index);
void core_peek(uintptr_t env, uintptr_t array, uintptr_t field);

// dump.c
void core_dump_threads(void *dump_all_stacks, uintptr_t env);
void core_signal_self(int number);

// jvmti.c
bool core_watch(uintptr_t vm);
int core_force_collection(void);
int core_add_to_class_path(const char *jar);

#endif
