#pragma once

#include "../internal/java/jni/gojni.h"

// frame.c. Holds that nest with no Java code between them are a family, and share local references.
typedef struct {
  uint64_t id, family;
} gojvm_hold;

uint64_t gojvm_owner(void);
gojvm_hold gojvm_take(uint64_t id, int apart);
void gojvm_restore(gojvm_hold previous);

// native.c. A native method's arguments, as the calling convention left them: after the JNIEnv * and the
// receiver, integers fill GOJVM_INTEGER_REGISTERS words and floating-point numbers fill their own registers.
// Whatever is left over of either follows in words, in order.
enum { GOJVM_MAX_PARAMETERS = 16, GOJVM_INTEGER_REGISTERS = PLATFORM_INTEGER_REGISTERS - 2 };

typedef struct {
  uint64_t words[GOJVM_MAX_PARAMETERS];
  double floats[PLATFORM_FLOAT_REGISTERS];
} gojvm_arguments;

void *gojvm_native_entry(int floating);
void *gojvm_invoke_entry(void);
void *gojvm_release_entry(void);
