// Small values, and calls that convert them in the same crossing.
#include <stdlib.h>
#include <string.h>

#include "crossing.h"

pyobj cpy_from_utf16(const uint16_t *text, ssize_t length) {
  if (length <= ABI_SHORT_TEXT) {
    char narrow[ABI_SHORT_TEXT];
    uint16_t all = 0;
    for (ssize_t i = 0; i < length; i++) all |= text[i], narrow[i] = text[i];
    if (all <= 0xFF) return PyUnicode_DecodeLatin1(narrow, length, NULL); // several times as fast
  }
  // A stated byte order keeps a leading U+FEFF.
  int order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? -1 : 1;
  return PyUnicode_DecodeUTF16(text, 2 * length, "surrogatepass", &order);
}

// cpy_to_utf16 returns the number of units written, or -1, with no exception, if text is not short.
ssize_t cpy_to_utf16(pyobj text, uint16_t to[ABI_TEXT_ROOM]) {
  uint32_t points[ABI_SHORT_TEXT], all = 0;
  ssize_t length = PyUnicode_GetLength(text), units = 0;
  if (length > ABI_SHORT_TEXT) return -1;
  PyUnicode_AsUCS4(text, points, ABI_SHORT_TEXT, 0);
  for (ssize_t i = 0; i < length; i++) all |= points[i], to[i] = points[i];
  if (all <= 0xFFFF) return length;
  for (ssize_t i = 0; i < length; i++) {
    if (points[i] > 0xFFFF) to[units++] = 0xD800 | (points[i] - 0x10000) >> 10;
    to[units++] = points[i] > 0xFFFF ? 0xDC00 | (points[i] & 0x3FF) : points[i];
  }
  return units;
}

// cpy_from_value returns a new reference.
pyobj cpy_from_value(abi_value v) {
  double real;
  switch (v.kind) {
  case ABI_KIND_NONE: return cpy_retain(cpy.None);
  case ABI_KIND_BOOL: return cpy_retain(v.bits ? cpy.True : cpy.False);
  case ABI_KIND_INT: return PyLong_FromLongLong(v.bits);
  case ABI_KIND_FLOAT: memcpy(&real, &v.bits, sizeof real); return PyFloat_FromDouble(real);
  case ABI_KIND_TEXT: return cpy_from_utf16((const uint16_t *)v.bits, v.length);
  default: return cpy_retain(v.bits);
  }
}

abi_value cpy_classify_any(pyobj o) {
  if (o == cpy.None) return (abi_value){.kind = ABI_KIND_NONE};
  if (o == cpy.True || o == cpy.False) return (abi_value){.kind = ABI_KIND_BOOL, .bits = o == cpy.True};
  pyobj type = cpy_type(o);
  abi_value v = {.kind = ABI_KIND_OBJECT, .bits = o};
  unsigned long flags = type == cpy.Float ? 0 : PyType_GetFlags(type);
  if (flags & Py_TPFLAGS_LONG_SUBCLASS) {
    int overflow;
    int64_t number = PyLong_AsLongLongAndOverflow(o, &overflow);
    v.kind = overflow ? ABI_KIND_BIG_INT : ABI_KIND_INT;
    if (!overflow) v.bits = number;
  } else if (flags & Py_TPFLAGS_UNICODE_SUBCLASS) {
    v.kind = ABI_KIND_STR;
  } else if (type == cpy.Float || PyType_IsSubtype(type, cpy.Float)) {
    double real = PyFloat_AsDouble(o);
    v.kind = ABI_KIND_FLOAT;
    memcpy(&v.bits, &real, sizeof real);
  }
  return v;
}

// cpy_call calls the first value, or its attribute if name is set, with the other values.
pyobj cpy_call(pyobj name, const abi_value *values, int count) {
  pyobj few[16], *room = count < 16 ? few : malloc((1 + (size_t)count) * sizeof(pyobj)), *args = room + 1, result = 0;
  if (!room) return PyErr_SetString(cpy.MemoryError, "too many arguments"), 0;
  // The call owns its arguments, which is how a cycle pass knows that they are in use. A module
  // is not passed to its function, and counting it would make free threads share a cache line.
  int lent = name && values[0].kind == ABI_KIND_OBJECT && cpy_type(values[0].bits) == cpy.Module, made = lent;
  args[0] = values[0].bits;
  while (made < count && (args[made] = cpy_from_value(values[made]))) made++;
  if (made == count && name) {
    result = cpy_back_to_host(PyObject_VectorcallMethod(name, args, count | PY_VECTORCALL_ARGUMENTS_OFFSET, 0));
  } else if (made == count && count > 0) {
    result = cpy_vectorcall(args[0], args + 1, (count - 1) | PY_VECTORCALL_ARGUMENTS_OFFSET, 0);
  }
  while (made > lent) Py_DecRef(args[--made]);
  if (room != few) free(room);
  return result;
}

// cpy_take_error returns the pending exception, with its traceback, and clears it.
pyobj cpy_take_error(void) {
  pyobj type, value, traceback;
  PyErr_Fetch(&type, &value, &traceback);
  if (!type) return 0;
  PyErr_NormalizeException(&type, &value, &traceback);
  if (traceback) PyException_SetTraceback(value, traceback);
  Py_DecRef(type);
  Py_DecRef(traceback);
  return value;
}

// cpy_raise takes over the reference.
void cpy_raise(pyobj exception) {
  PyErr_SetObject(cpy_type(exception), exception);
  Py_DecRef(exception);
}

// The result is a number, or else owns a reference. Its kind may also be CPY_RAISED, or a refusal, negated.
cpy_quick_result cpy_quick_call(uint64_t run, pyobj function, uint64_t kinds, int64_t a, int64_t b, int64_t c, int64_t d) {
  cpy_crossing crossing = cpy_enter(CPY_CALL, run);
  if (crossing.refusal) return (cpy_quick_result){.kind = -crossing.refusal};
  pyobj args[] = {0, a, b, c, d}, result = 0;
  size_t made = 0;
  for (; kinds; kinds >>= 8, made++) {
    if (!(args[1 + made] = cpy_from_value((abi_value){.kind = kinds & 0xFF, .bits = args[1 + made]}))) break;
  }
  if (!kinds) result = cpy_vectorcall(function, args + 1, made | PY_VECTORCALL_ARGUMENTS_OFFSET, 0);
  while (made) Py_DecRef(args[made--]);
  abi_value v = result ? cpy_classify(result) : (abi_value){.kind = CPY_RAISED, .bits = cpy_take_error()};
  if (v.kind >= ABI_KIND_NONE && v.kind <= ABI_KIND_FLOAT) Py_DecRef(result);
  cpy_leave(crossing);
  return (cpy_quick_result){v.kind, v.bits};
}

// cpy_tuple takes over the items. If one is NULL, so is the result.
pyobj cpy_tuple(pyobj *items, ssize_t count, bool list) {
  bool whole = true;
  for (ssize_t i = 0; i < count; i++) whole = whole && items[i];
  pyobj made = !whole ? 0 : list ? PyList_New(count) : PyTuple_New(count);
  for (ssize_t i = 0; i < count; i++) {
    if (!made) Py_DecRef(items[i]);
    else if (list) PyList_SetItem(made, i, items[i]);
    else PyTuple_SetItem(made, i, items[i]);
  }
  return made;
}

void cpy_tuple_items(pyobj tuple, pyobj *to, ssize_t count) {
  for (ssize_t i = 0; i < count; i++) to[i] = PyTuple_GetItem(tuple, i);
}
