// What the bridge's C and Go share. Go decides; the C here makes objects and replays warm calls.
#pragma once

#include <float.h>
#include <math.h>

#include "../../java/jni/gojni.h"
#include "../../python/cpy/lazy.h"

// The body of a wrapper. It has no reference until its constructor has run.
typedef struct {
  uintptr_t ref;
  int32_t class_id;
  int32_t kept; // which of the INTEROP_ things below Go keeps for it
} interop_wrapper;
enum { INTEROP_COPIES = 1, INTEROP_WEAK = 2, INTEROP_NOTED = 4 };

// The body of an array's wrapper. C fills the rest in when it first needs it.
typedef struct {
  interop_wrapper wrapper;
  int32_t item, length; // the former is a class
} interop_array;

// What C knows of a class, once Go has made its type.
typedef struct {
  pyobj type;
  uintptr_t ref;
  int32_t item; // or 0
  uint32_t traits;
  bool declared; // the type is ready for results that are declared as the class
} interop_class;
enum { INTEROP_PAGE = 256, INTEROP_PAGES = 1024 };

// A hint is the class of the latest value at one place that is declared as Object, if that was a box or a String; or 0.
typedef int8_t interop_hint;

// The body of a JField.
typedef struct {
  uintptr_t id, owner;
  pyobj owner_type;
  int32_t owner_id, class_id;
  bool is_static, is_final;
  interop_hint hint;
} interop_field;

// A guard tells whether an argument is like the one that a plan was made for, and how to pass it.
enum {
  INTEROP_SKIP = '-',
  INTEROP_NEW = '+',
  INTEROP_NULL = 'N',
  INTEROP_TEXT = 'T',
  INTEROP_BYTES = '[',
  INTEROP_TABLE = '*', // the plan's converter makes it
  INTEROP_REF = 'L'
}; // or a primitive's letter
typedef struct {
  pyobj type; // that it must have exactly, or 0
  int64_t low, high; // of an int
  uintptr_t box, value_of; // if the primitive is to be boxed
  int32_t class_id, kind; // the former for a wrapper; the latter is that of the number, for a NumPy scalar
  char to;
} interop_guard;

// A plan is a choice among overloads that Go has made, and that holds while its guards do.
enum { INTEROP_MOST_GUARDS = 8 };
typedef struct interop_plan {
  struct interop_plan *next;
  uintptr_t target, method; // the class, unless the call is virtual
  uintptr_t spread; // the class of the items of its varargs, if the arguments from spread_at on are those
  uintptr_t keys, seek; // the class and static method that box the int after the instance, if a container is to look for it
  pyobj converter; // what jpy._arguments has for the arguments that need the table, or 0
  int32_t count, how, epoch, result_class, spread_at;
  bool makes; // some argument needs a new Java object
  char result;
  interop_hint hint;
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
  pyobj translations, missing, document, constructor_name, number_name, wrapper_type, overloads_type, descriptor_type;
  pyobj object_operators, array_operators;
  uintptr_t derived_class; // what the classes made for Python's implement, once there is one
  uintptr_t proxy_class, scalar_classes[9], scalar_fields[8]; // the boxes, then String
  uintptr_t string_value, string_coder, buffer_position, buffer_limit, buffer_read_only; // fields
  interop_plan text, hash, equal, classify, from_latin1;
  interop_class *classes[INTEROP_PAGES];
} interop_shared;

extern interop_shared interop;

static inline JNIEnv *interop_env(void) { return CPY_LOAD(interop.dead) ? NULL : gojni_env(); }
static inline pyobj interop_raise_dead(void) { return PyErr_SetString(cpy.RuntimeError, "jpy: No JVM available."), 0; }
static inline void interop_raise_translated(void) {
  PyErr_SetString(cpy.TypeError, "an array was translated to something else (see jpy.type_translations)");
}
static inline bool interop_keeps_gil(void) { return CPY_LOAD(interop.hold) || cpy_self()->holds; }

static inline bool interop_is_wrapper(pyobj o) { return PyType_IsSubtype(cpy_type(o), interop.wrapper_type); }
static inline uintptr_t interop_ref(pyobj wrapper) {
  return __atomic_load_n(&CPY_BODY(interop_wrapper, wrapper)->ref, __ATOMIC_ACQUIRE);
}

// interop_env_for returns the JNIEnv, if C can work on that wrapper.
static inline JNIEnv *interop_env_for(pyobj wrapper) { return interop_ref(wrapper) && !cpy_is_forked() ? interop_env() : NULL; }

static inline const interop_class *interop_class_of(int64_t id) {
  interop_class *page =
      id < INTEROP_PAGES * INTEROP_PAGE ? __atomic_load_n(&interop.classes[id / INTEROP_PAGE], __ATOMIC_ACQUIRE) : NULL;
  return page && __atomic_load_n(&page[id % INTEROP_PAGE].type, __ATOMIC_ACQUIRE) ? &page[id % INTEROP_PAGE] : NULL;
}

static inline bool interop_is_instance(JNIEnv *env, pyobj wrapper, int class_id) {
  if (CPY_BODY(interop_wrapper, wrapper)->class_id == class_id) return true;
  const interop_class *c = interop_class_of(class_id);
  return c && GOJNI_FN(env, IsInstanceOf, jboolean, uintptr_t, uintptr_t)(env, interop_ref(wrapper), c->ref);
}

static inline char interop_letter(int class_id) { return class_id < ABI_CLASS_BOXES ? ("V" ABI_PRIMITIVES)[class_id] : 'L'; }

static inline size_t interop_size(int class_id) { return class_id < ABI_CLASS_BOXES ? "\0\1\1\2\2\4\10\4\10"[class_id] : 0; }

// interop_region copies primitives. family is the place of the first function that gets, or that sets.
static inline void interop_region(JNIEnv *env, int family, const interop_array *a, jsize at, jsize count, void *data) {
  GOJNI_AT(env, family + a->item - ABI_CLASS_PRIMITIVES, void, uintptr_t, jsize, jsize, void *)(env, a->wrapper.ref, at, count,
                                                                                                data);
}

static inline pyobj interop_from_primitive(char letter, jvalue v) {
  switch (letter) {
  case 'Z': return cpy_retain(v.z ? cpy.True : cpy.False);
  case 'B': return PyLong_FromLongLong(v.b);
  case 'C': return PyLong_FromLongLong(v.c);
  case 'S': return PyLong_FromLongLong(v.s);
  case 'I': return PyLong_FromLongLong(v.i);
  case 'J': return PyLong_FromLongLong(v.j);
  case 'F': return PyFloat_FromDouble(v.f);
  case 'D': return PyFloat_FromDouble(v.d);
  default: return cpy_retain(cpy.None);
  }
}

abi_value interop_classify_scalar(pyobj o);
static inline bool interop_to_primitive(pyobj o, char letter, jvalue *to) {
  abi_value v = cpy_classify(o);
  if (v.kind == ABI_KIND_OBJECT && letter != 'L') v = interop_classify_scalar(o);
  to->j = v.bits; // the narrower integers are its low bytes
  switch (letter) {
  case 'Z': return v.kind == ABI_KIND_BOOL;
  case 'B': return v.kind == ABI_KIND_INT && v.bits == to->b;
  case 'C': return v.kind == ABI_KIND_INT && v.bits == to->c;
  case 'S': return v.kind == ABI_KIND_INT && v.bits == to->s;
  case 'I': return v.kind == ABI_KIND_INT && v.bits == to->i;
  case 'J': return v.kind == ABI_KIND_INT;
  case 'F': return v.kind == ABI_KIND_FLOAT && fabs(to->d) <= FLT_MAX && (*to = (jvalue){.f = to->d}, true);
  case 'D': return v.kind == ABI_KIND_FLOAT || (v.kind == ABI_KIND_INT && v.bits == to->i && (to->d = v.bits, true));
  default: return false;
  }
}

// Package interop exports these.
pyobj interopCall(uintptr_t index, pyobj *values, ssize_t count, bool keywords);
pyobj interopRaise(uintptr_t env);
pyobj interopToPython(uintptr_t env, uintptr_t ref, int32_t id, bool exact);
uintptr_t interopDeliver(uintptr_t env, abi_frame *frame, pyobj result);
bool interopExport(pyobj self, Py_buffer *view, int flags);
void interopUnexport(pyobj self, Py_buffer *view);
void interopRefused(pyobj pointer, uint32_t run);
void interopNote(pyobj self, bool born);
void interopForgetWeak(pyobj self);

// natives.c
jobject interop_invoke(JNIEnv *env, jobject class, abi_frame *f, jobject references);
bool interop_add_builtins(pyobj module);
void interop_release(JNIEnv *env, jobject class, pyobj pointer, uint32_t run);

// wrapper.c
pyobj interop_new_type(const char *name, pyobj base, bool exports, bool array);
bool interop_share(pyobj self, Py_buffer *view, int flags);
pyobj interop_create(pyobj type, const pyobj *args, size_t flagged, pyobj keywords);
pyobj interop_wrap(uintptr_t env, uintptr_t ref, pyobj type, int class_id);
pyobj interop_adopt(uintptr_t env, uintptr_t ref, pyobj self, int class_id);

// values.c
void interop_learn(int class_id, interop_class facts);
void interop_declare(int class_id);
void interop_forget_classes(void);
// interop_to_python borrows the reference, and interop_from_value deletes a local one.
pyobj interop_to_python(JNIEnv *env, uintptr_t ref, int class_id, interop_hint *hint);
static inline pyobj interop_from_value(JNIEnv *env, jvalue value, int class_id, interop_hint *hint) {
  if (class_id < ABI_CLASS_BOXES) return interop_from_primitive(interop_letter(class_id), value);
  pyobj result = interop_to_python(env, value.j, class_id, hint);
  if (value.j) GOJNI_FN(env, DeleteLocalRef, void, jobject)(env, value.l);
  return result;
}
// interop_to_java makes a reference local. If it fails, nothing is pending.
bool interop_to_java(JNIEnv *env, pyobj o, int class_id, jvalue *to);
size_t interop_fill(uintptr_t env, uintptr_t array, pyobj tuple, size_t at, size_t count, int class_id);
pyobj interop_scalar(uintptr_t env, uintptr_t ref, int class_id);
uintptr_t interop_string(uintptr_t env, pyobj text);
uintptr_t interop_bytes(JNIEnv *env, pyobj bytes);

// slots.c
pyobj interop_str(pyobj self);
ssize_t interop_hash(pyobj self);
pyobj interop_compare(pyobj self, pyobj other, int operator);
ssize_t interop_length(pyobj self);
pyobj interop_subscript(pyobj self, pyobj key);
pyobj interop_item(pyobj self, ssize_t at);
int interop_assign(pyobj self, pyobj key, pyobj item);
pyobj interop_new_field_type(void);
JNIEnv *interop_open_array(pyobj self, const interop_array **array);

// These are built-in functions.
pyobj interop_cast(pyobj module, const pyobj *args, ssize_t count, pyobj keywords);
pyobj interop_new_array(pyobj module, const pyobj *args, ssize_t count, pyobj keywords);
pyobj interop_map_rows(pyobj module, const pyobj *args, ssize_t count, pyobj keywords);
pyobj interop_arrow_capsule(pyobj module, const pyobj *args, ssize_t count, pyobj keywords);

// lookup.c
pyobj interop_get_member(pyobj wrapper, pyobj name);
pyobj interop_new_metaclass(void);

// arguments.c
// interop_make marks its local references in *made. Unless it succeeds, it leaves none.
enum { INTEROP_MADE, INTEROP_UNFIT, INTEROP_RAISED };
int interop_make(JNIEnv *env, const interop_plan *p, const pyobj *args, jvalue *values, unsigned *made);
static inline void interop_forget(JNIEnv *env, const jvalue *values, unsigned made) {
  for (; made; made &= made - 1) GOJNI_FN(env, DeleteLocalRef, void, jobject)(env, values[__builtin_ctz(made)].l);
}

// method.c
pyobj interop_replay(JNIEnv *env, interop_plan *p, const pyobj *args, jvalue *values, unsigned made);
bool interop_make_method_types(void);
pyobj interop_new_method(uintptr_t index, bool descriptor);
pyobj interop_call(pyobj method, pyobj *args, size_t flagged, pyobj keywords);
