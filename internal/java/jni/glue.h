// What this package's Go calls. Handles cross as integers.
#ifndef GOJNI_GLUE_H
#define GOJNI_GLUE_H

#include "gojni.h"

typedef struct {
	char *text;
	void *extra;
} gojni_option;

typedef struct {
	char *name, *signature;
	void *function;
} gojni_native;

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
const char *gojni_load(const char *path);
uintptr_t gojni_find_vm(void);
void gojni_adopt(uintptr_t vm);
jint gojni_create(gojni_option *options, jint count);
jint gojni_destroy(void);
uintptr_t gojni_vm(void);
uintptr_t gojni_current(const char *name);
void *gojni_symbol(const char *name);
int gojni_run_main(size_t stack, uintptr_t handle);
uintptr_t gojni_attach_main(void);

// signals.c
void gojni_repair_signals(void);
void gojni_quiet_write_signals(void *jvm_address);

// calls.c
uintptr_t gojni_op(uintptr_t env, int index, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d);
gojni_outcome gojni_checked_op(uintptr_t env, int index, uintptr_t a, uintptr_t b, uintptr_t c);
uintptr_t gojni_take_exception(uintptr_t env);
gojni_outcome gojni_invoke(uintptr_t env, int how, char result, uintptr_t target, uintptr_t method, gojni_args args);
gojni_outcome gojni_invoke_long(uintptr_t env, int how, char result, uintptr_t target, uintptr_t method, uint64_t *args);
void gojni_delete_global(uintptr_t ref);
uint64_t gojni_get_field(uintptr_t env, int first, char kind, uintptr_t target, uintptr_t field);
void gojni_set_field(uintptr_t env, int first, char kind, uintptr_t target, uintptr_t field, uint64_t bits);
jboolean gojni_region(uintptr_t env, int index, uintptr_t array, jsize start, jsize count, void *data);
uintptr_t gojni_new_string(uintptr_t env, const jchar *units, jsize count);
jsize gojni_read_string(uintptr_t env, uintptr_t string, jchar *units, jsize room);
void *gojni_buffer_address(uintptr_t env, uintptr_t buffer);

#endif
