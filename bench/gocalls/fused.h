#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int64_t value;
  bool ok;
} fused_result;

bool fused_bind_python(void);
fused_result fused_python_add(uintptr_t function, int64_t a, int64_t b);
bool fused_python_empty(uintptr_t function);

bool fused_bind_java(uintptr_t vm);
fused_result fused_java_add(int64_t a, int64_t b);
bool fused_java_empty(void);
