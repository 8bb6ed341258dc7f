// What this package's Go calls. Handles cross as integers.
#pragma once

#include "gojni.h"

typedef struct {
  uint64_t value;
  uintptr_t thrown; // non-zero after an exception
} gojni_outcome;

// Short argument lists cross by value. A pointer would force them on to Go's heap, since Java may
// call back into Go and move the stack.
enum { GOJNI_INLINE_ARGS = 6 };
typedef struct {
  uint64_t at[GOJNI_INLINE_ARGS];
} gojni_args;

// The value of thrown when there was no JVM to call, or no memory to keep the exception or result.
enum { GOJNI_NO_VM = 1, GOJNI_NO_MEMORY = 2 };

// vm.c
enum { GOJNI_HELPER_STACK = 8 << 20 };
uintptr_t gojni_find_vm(void *list_vms);
uintptr_t gojni_attached(uintptr_t vm);
extern bool (*gojni_in_foreground)(void);
void gojni_set_context_loader(uintptr_t loader);
void gojni_adopt(uintptr_t vm);
jint gojni_create(void *create_vm, JavaVMOption *options, jint count);
jint gojni_destroy(void);
uintptr_t gojni_vm(void);
uintptr_t gojni_current(bool daemon, const char *name);
int gojni_run_main(size_t stack, uintptr_t handle);
void gojni_dump_threads(void *dump_all_stacks, uintptr_t env);

// tool.c
typedef struct {
  int64_t count, total, longest, began;
} gojni_pause_record;
extern gojni_pause_record gojni_pauses;
enum { GOJNI_RECENT_PAUSES = 1024 };
typedef struct {
  int64_t began, took;
} gojni_pause;
extern gojni_pause gojni_recent_pauses[GOJNI_RECENT_PAUSES]; // a ring, indexed by the count
bool gojni_watch(void);
int gojni_force_collection(void);
int gojni_add_to_class_path(const char *jar);

// walk.c. An object's tag is its place in the list. The classes come first, and no list's first place is used.
typedef struct {
  int32_t edges, class;
  uint32_t words;
  int32_t spare;
} gojni_object;
typedef struct {
  int32_t to, field, next;
} gojni_edge;
typedef struct {
  int32_t object, kind, class, index, depth, location;
  uintptr_t method;
} gojni_root;
typedef struct {
  void *items;
  int64_t count, room;
} gojni_list;
typedef struct {
  uintptr_t tool;
  gojni_list objects, edges, roots;
  int64_t budget; // the bytes that it may still take
  int32_t class_count;
  uintptr_t *classes; // global references, by tag
  bool *leaves; // the classes whose instances refer to nothing
  uintptr_t out[2]; // for the results of JVMTI's functions
} gojni_walk;
int gojni_begin_walk(gojni_walk *w, uintptr_t env);
int32_t gojni_number(gojni_walk *w, uintptr_t ref);
int gojni_follow(gojni_walk *w);
int gojni_ints(gojni_walk *w, uintptr_t class, int32_t field, int32_t *values);
int gojni_field_name(gojni_walk *w, uintptr_t class, uintptr_t field);
void gojni_end_walk(gojni_walk *w, uintptr_t env);

// calls.c
uintptr_t gojni_op(uintptr_t env, int index, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d);
gojni_outcome gojni_checked_op(uintptr_t env, int index, uintptr_t a, uintptr_t b, uintptr_t c);
uintptr_t gojni_take_exception(uintptr_t env);
gojni_outcome gojni_invoke(uintptr_t env, int how, char result, uintptr_t target, uintptr_t method, gojni_args args);
gojni_outcome gojni_invoke_long(uintptr_t env, int how, char result, uintptr_t target, uintptr_t method, uint64_t *args);
void gojni_delete_global(uintptr_t ref);
jboolean gojni_region(uintptr_t env, int index, uintptr_t array, jsize start, jsize count, void *data);
uintptr_t gojni_new_string(uintptr_t env, const jchar *units, jsize count);
jsize gojni_read_string(uintptr_t env, uintptr_t string, jchar *units, jsize room);
void *gojni_buffer_address(uintptr_t env, uintptr_t buffer);
uintptr_t gojni_global_item(uintptr_t env, uintptr_t array, int index);
void gojni_read_fields(uintptr_t env, uintptr_t array, uintptr_t field);
