// Keeps CPython from running off the end of a small stack.
#define _GNU_SOURCE
#include "cpy.h"

// Up to 3.13, CPython counts nested calls and assumes a main thread's stack. On a smaller one,
// this spends the levels for which there is no room, for as long as the thread's state lasts.
void cpy_fit_stack(void) {
  enum { AMPLE = 7 << 20, RESERVED = 48 << 10, PER_LEVEL = 960, MOST_LEVELS = 20000 };
  pthread_attr_t attributes;
  size_t size = AMPLE;
  if (cpy.refcount || pthread_getattr_np(pthread_self(), &attributes)) return; // 3.14 measures the stack itself
  pthread_attr_getstacksize(&attributes, &size);
  pthread_attr_destroy(&attributes);
  if (size >= AMPLE || size <= RESERVED) return;

  size_t levels = 0, fitting = (size - RESERVED) / PER_LEVEL;
  while (levels < MOST_LEVELS && !Py_EnterRecursiveCall("")) levels++;
  PyErr_Clear();
  if (levels == MOST_LEVELS) fitting = levels; // the program has switched the check off
  for (; levels > 0 && fitting > 0; levels--, fitting--) Py_LeaveRecursiveCall();
}
