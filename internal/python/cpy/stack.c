// Keeps CPython from running off the end of a small stack.
#include "cpy.h"

// Up to 3.13, CPython counts nested calls and assumes a main thread's stack. On a smaller one,
// this spends the levels for which there is no room, for as long as the thread's state lasts.
void cpy_fit_stack(void) {
  enum { AMPLE = 7 << 20, RESERVED = 48 << 10, PER_LEVEL = 960, MOST_LEVELS = 20000 };
  size_t size = cpy.refcount ? AMPLE : platform_stack_size(); // 3.14 measures the stack itself
  if (size >= AMPLE || size <= RESERVED) return;

  size_t levels = 0, fitting = (size - RESERVED) / PER_LEVEL;
  while (levels < MOST_LEVELS && !Py_EnterRecursiveCall("")) levels++;
  PyErr_Clear();
  if (levels == MOST_LEVELS) fitting = levels; // the program has switched the check off
  for (; levels > 0 && fitting > 0; levels--, fitting--) Py_LeaveRecursiveCall();
}
