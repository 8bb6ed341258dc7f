// The loop behind Bridge.map. Primitives cross in chunks, since JNI would take longer than a small function.
#include <stdlib.h>
#include <string.h>

#include "interop.h"

enum { CHUNK = 256 };

typedef struct {
  pyobj wrapper;
  const interop_array *array;
  char letter;
  size_t size;
  char chunk[CHUNK * sizeof(jvalue)];
} column;

static void move_chunk(JNIEnv *env, int family, column *c, jsize start, jsize count) {
  if (c->letter != 'L') interop_region(env, family, c->array, start, count, c->chunk);
}

static inline pyobj read_item(column *c, jsize start, jsize at) {
  if (c->letter == 'L') return interop_item(c->wrapper, start + at);
  jvalue value;
  memcpy(&value, c->chunk + at * c->size, sizeof value);
  return interop_from_primitive(c->letter, value);
}

// Each primitive is written whole, over the start of the next.
static inline bool write_item(JNIEnv *env, column *c, jsize start, jsize at, pyobj item) {
  jvalue value;
  if (!interop_to_primitive(item, c->letter, &value)) {
    if (item == cpy.None && c->letter != 'L')
      return PyErr_SetString(cpy.TypeError, "the function returned None, not a number"), false;
    pyobj key = PyLong_FromLongLong(start + at);
    bool stored = key && !interop_assign(c->wrapper, key, item);
    Py_DecRef(key);
    if (!stored || c->letter == 'L') return stored;
    interop_region(env, GOJNI_GetBooleanArrayRegion, c->array, start + at, 1, &value);
  }
  memcpy(c->chunk + at * c->size, &value, sizeof value);
  return true;
}

// The first column takes the results. It returns the row that failed, or -1.
static jint run(JNIEnv *env, pyobj function, column *columns, pyobj *args, size_t count) {
  for (jsize start = 0, left = columns->array->length, rows; (rows = left < CHUNK ? left : CHUNK); start += rows, left -= rows) {
    for (size_t i = 1; i < count; i++) move_chunk(env, GOJNI_GetBooleanArrayRegion, &columns[i], start, rows);
    for (jsize at = 0; at < rows; at++) {
      size_t made = 1;
      while (made < count && (args[made] = read_item(&columns[made], start, at))) made++;
      pyobj result = made == count ? cpy_vectorcall(function, args + 1, (count - 1) | PY_VECTORCALL_ARGUMENTS_OFFSET, 0) : 0;
      while (--made) Py_DecRef(args[made]);
      if (CPY_LOAD(interop.dead)) PyEval_SaveThread(), cpy_park(); // there is no Java to return to
      bool written = result && write_item(env, columns, start, at, result);
      Py_DecRef(result);
      if (!written) return start + at;
    }
    move_chunk(env, GOJNI_SetBooleanArrayRegion, columns, start, rows);
  }
  return -1;
}

// It takes a function, an int[] for the row that fails, an array for the results, and the columns.
pyobj interop_map_rows(pyobj module, const pyobj *given, ssize_t count, pyobj keywords) {
  (void)module, (void)keywords;
  column *columns = calloc(count, sizeof *columns);
  pyobj *args = calloc(count, sizeof *args);
  JNIEnv *env = NULL;
  ssize_t opened = 1;
  for (; columns && args && opened < count && interop_is_wrapper(given[opened]); opened++) {
    column *c = &columns[opened];
    const interop_class *class = interop_class_of(CPY_BODY(interop_wrapper, given[opened])->class_id);
    if (!class || !class->item || !(env = interop_open_array(c->wrapper = given[opened], &c->array))) break;
    c->letter = interop_letter(c->array->item), c->size = interop_size(c->array->item);
  }
  jint failed = 0;
  if (!columns || !args) {
    PyErr_SetString(cpy.MemoryError, "too many columns");
  } else if (opened < count || count < 4) {
    interop_raise_translated();
  } else if ((failed = run(env, given[0], columns + 2, args, count - 2)) >= 0) {
    interop_region(env, GOJNI_SetBooleanArrayRegion, columns[1].array, 0, 1, &failed);
  }
  free(columns), free(args);
  return failed < 0 ? cpy_retain(cpy.None) : 0;
}
