package org.jpy;

import java.util.LinkedHashMap;
import java.util.Map;

/** The globals or locals of a piece of code. A Java map is copied in, and refilled on closing. */
final class Namespace implements AutoCloseable {
  private final Map<Object, Object> map;
  private final PyObject dict;

  private Namespace(Map<Object, Object> map, PyObject dict) {
    this.map = map;
    this.dict = dict;
  }

  /** Runs source, or the file that it names, and returns a new reference to the result. */
  static long execute(String function, String source, int mode, Object globals, Object locals) {
    long result = 0;
    try (Namespace outer = of(globals);
        Namespace inner = locals == globals ? of(null) : of(locals);
        Frame frame = Frame.host(function, 4)) {
      result = frame.add(source).add(mode).add(outer.dict).add(inner.dict).toPointer();
    } catch (RuntimeException | Error e) {
      if (result != 0) {
        PyLib.decRef(result); // The code ran, but a map could not be refilled.
      }
      throw e;
    }
    return result;
  }

  @SuppressWarnings("unchecked")
  private static Namespace of(Object given) {
    if (given == null || given instanceof PyObject) {
      return new Namespace(null, (PyObject) given);
    }
    if (given instanceof PyDictWrapper view) {
      return new Namespace(null, view.unwrap());
    }
    if (given instanceof Map<?, ?> map) {
      return new Namespace((Map<Object, Object>) map, toDict(map));
    }
    throw new UnsupportedOperationException(
        "a " + given.getClass().getName() + " cannot be a namespace (pass a Map or a PyObject)");
  }

  /** Copies a map whose keys are strings. */
  static PyObject toDict(Map<?, ?> map) {
    Object[] entries = map.entrySet().toArray();
    try (Frame frame = Frame.host("to_dict", 2 * entries.length)) {
      for (Object item : entries) {
        Map.Entry<?, ?> entry = (Map.Entry<?, ?>) item;
        if (!(entry.getKey() instanceof String)) {
          throw notAString(entry.getKey());
        }
        frame.add(entry.getKey()).add(entry.getValue());
      }
      return frame.toHandle();
    }
  }

  @Override
  public void close() {
    if (map == null) {
      return;
    }
    PyObject[] items;
    try (dict;
        Frame frame = Frame.host("flatten", 1)) {
      items = frame.handle(dict).to(PyObject[].class);
    }
    Map<Object, Object> content = new LinkedHashMap<>();
    RuntimeException refusal = null;
    for (int i = 0; i < items.length; i += 2) {
      Object key = unpack(items[i]);
      if (key instanceof String) {
        content.put(key, unpack(items[i + 1]));
      } else {
        refusal = notAString(key);
      }
    }
    map.clear();
    map.putAll(content);
    if (refusal != null) {
      throw refusal;
    }
  }

  private static RuntimeException notAString(Object key) {
    return new RuntimeException("the key " + key + " is not a String");
  }

  private static Object unpack(PyObject item) {
    if (item == null) {
      return null;
    }
    if (!item.ask("converts_whole")) {
      item.handle.kept = true; // It belongs to the map.
      return item;
    }
    try (item) {
      return item.getObjectValue();
    }
  }
}
