// What the bridge's C needs of Linux and of the processor.
#pragma once

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

enum { PLATFORM_CACHE_LINE = 64 };

// How many arguments of a C function travel in registers. The rest follow on the stack, in words.
enum { PLATFORM_FLOAT_REGISTERS = 8 };
#if defined(__x86_64__)
enum { PLATFORM_INTEGER_REGISTERS = 6 };
#elif defined(__aarch64__)
enum { PLATFORM_INTEGER_REGISTERS = 8 };
#else
#error "only the calling conventions of x86-64 and arm64 are known"
#endif

// The coarse clock moves every few milliseconds, and is several times cheaper to read.
static inline int64_t platform_now(bool exact) {
  struct timespec now;
  clock_gettime(exact ? CLOCK_MONOTONIC : CLOCK_MONOTONIC_COARSE, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

// inherited.c
uint64_t platform_inherited_file_limit(void);
bool platform_inherited_ignoring(int number);

// thread.c
int platform_thread_id(void);
size_t platform_stack_size(void);
int platform_on_new_thread(size_t stack, void *(*work)(void *), void *argument);
void platform_with_settled_stack(void (*work)(void *), void *argument);
void platform_before_thread_keys_end(void (*work)(void *), void *argument);

// signals.c
void platform_unblock_faults(void);
void platform_repair_signals(void);
void platform_ignore_if_handled_by(int number, void *library_address);
bool platform_faults_blocked(void);
bool platform_is_handled(int number);
void platform_default_signal(int number);
void platform_raise_here(int number);
int platform_capture_raise(int number);

// image.c
typedef struct {
  uintptr_t start, end;
} platform_span;
typedef struct {
  platform_span code;
  size_t locals_id, locals_size; // of its thread-local variables
} platform_image;
platform_image platform_image_around(void *function);
platform_span platform_thread_locals(const platform_image *image);

// nudge.c
void platform_on_nudge(void (*handle)(uintptr_t at));
void platform_allow_nudges(void);
void platform_nudge(int thread);
