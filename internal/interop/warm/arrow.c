// The capsules of Arrow's PyCapsule interface. Each holds one struct of the C data interface.
#include <stdlib.h>

#include "interop.h"

// The structs are all words. A consumer moves the content out, and leaves the release callback null.
static const struct {
  const char *name;
  size_t words, release;
} kinds[] = {[ABI_ARROW_SCHEMA] = {"arrow_schema", 9, 7},
             [ABI_ARROW_ARRAY] = {"arrow_array", 10, 8},
             [ABI_ARROW_STREAM] = {"arrow_array_stream", 5, 3}};

// The callback is Java's, and a stream's closes a reader of the user's.
static void end(pyobj capsule) {
  int kind = 0;
  while (kind < ABI_ARROW_STREAM && PyCapsule_GetName(capsule) != kinds[kind].name) kind++;
  void **words = (void **)PyCapsule_GetPointer(capsule, kinds[kind].name);
  if (words && words[kinds[kind].release] && !cpy_is_forked() && interop_env()) {
    pyobj type, value, traceback;
    PyErr_Fetch(&type, &value, &traceback);
    cpy_crossing c = cpy_drop(interop_keeps_gil());
    ((void (*)(void *))words[kinds[kind].release])(words);
    cpy_retake(c);
    PyErr_Restore(type, value, traceback);
  }
  free(words);
}

// With a kind, this makes a capsule of an empty struct. With a capsule too, it returns the struct's address.
pyobj interop_arrow_capsule(pyobj module, const pyobj *args, ssize_t count, pyobj keywords) {
  (void)module, (void)keywords;
  int kind = cpy_classify(args[0]).bits;
  if (count > 1) {
    uintptr_t address = PyCapsule_GetPointer(args[1], kinds[kind].name);
    return address ? PyLong_FromLongLong(address) : 0;
  }
  void *words = calloc(kinds[kind].words, sizeof(void *));
  if (!words) return PyErr_SetString(cpy.MemoryError, "no memory for an Arrow struct"), 0;
  pyobj capsule = PyCapsule_New((uintptr_t)words, kinds[kind].name, end);
  if (!capsule) free(words);
  return capsule;
}
