package org.jpy;

import java.util.AbstractMap;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * A live view of a Python {@code dict}, made by {@link PyObject#asDict()}.
 *
 * <p>The view shares its handle with the {@code PyObject} that it came from. Keys and values that
 * are not handles are converted to Python, null to {@code None}. Every handle returned is new and
 * belongs to the caller. The key, value and entry collections are snapshots in the dict's order.
 */
public class PyDictWrapper implements Map<PyObject, PyObject>, AutoCloseable {
  private final PyObject dict;

  PyDictWrapper(PyObject dict) {
    this.dict = dict;
  }

  /** Closes the shared handle. */
  @Override
  public void close() {
    dict.close();
  }

  @Override
  public int size() {
    try (PyObject length = dict.call("__len__")) {
      return length.getIntValue();
    }
  }

  @Override
  public boolean isEmpty() {
    return size() == 0;
  }

  @Override
  public boolean containsKey(Object key) {
    try (PyObject found = dict.call("__contains__", key)) {
      return found.getBooleanValue();
    }
  }

  /**
   * Is Python's {@code key in dict}.
   *
   * @param key the key
   * @return whether the dict has it
   */
  public boolean containsKey(String key) {
    return containsKey((Object) key);
  }

  /**
   * Is Python's {@code key in dict}.
   *
   * @param key the key
   * @return whether the dict has it
   */
  public boolean containsKey(PyObject key) {
    return containsKey((Object) key);
  }

  /** Reports whether {@code value} is a handle to the very object that some key maps to. */
  @Override
  public boolean containsValue(Object value) {
    try (PyObject values = snapshot("values")) {
      return new PyListWrapper(values).contains(value);
    }
  }

  @Override
  public PyObject get(Object key) {
    return dict.dictGet(key);
  }

  /**
   * Looks a key up.
   *
   * @param key the key
   * @return its value, or null if it is missing
   */
  public PyObject get(String key) {
    return get((Object) key);
  }

  /**
   * Is Python's {@code dict[key]}.
   *
   * @param key the key
   * @return its value
   * @throws KeyError if it is missing
   */
  public PyObject getItem(Object key) throws KeyError {
    return dict.call("__getitem__", key);
  }

  @Override
  public PyObject put(PyObject key, PyObject value) {
    PyObject previous = get(key);
    try {
      setItem(key, value);
      return previous;
    } catch (RuntimeException e) {
      if (previous != null) {
        previous.close();
      }
      throw e;
    }
  }

  /**
   * Is Python's {@code dict[key] = value}.
   *
   * @param key the key
   * @param value the value
   */
  public void setItem(Object key, Object value) {
    dict.call("__setitem__", key, value).close();
  }

  /**
   * Does the same as {@link #setItem}.
   *
   * @param key the key
   * @param value the value
   */
  public void putObject(Object key, Object value) {
    setItem(key, value);
  }

  /**
   * Is Python's {@code del dict[key]}.
   *
   * @param key the key
   * @throws KeyError if it is missing
   */
  public void delItem(Object key) {
    dict.call("__delitem__", key).close();
  }

  @Override
  public PyObject remove(Object key) {
    PyObject previous = get(key);
    if (previous == null) {
      return null;
    }
    try {
      delItem(key);
      return previous;
    } catch (RuntimeException e) {
      previous.close();
      throw e;
    }
  }

  /**
   * Removes a key.
   *
   * @param key the key
   * @return its value, or null if it was missing
   */
  public PyObject remove(String key) {
    return remove((Object) key);
  }

  /** Is not supported, as in jpy. */
  @Override
  public void putAll(Map<? extends PyObject, ? extends PyObject> entries) {
    throw new UnsupportedOperationException("putAll is not supported: call setItem for each entry");
  }

  @Override
  public void clear() {
    dict.call("clear").close();
  }

  @Override
  public Set<PyObject> keySet() {
    try (PyObject keys = snapshot("keys")) {
      return new LinkedHashSet<>(new PyListWrapper(keys));
    }
  }

  @Override
  public Collection<PyObject> values() {
    return new PyListWrapper(snapshot("values"));
  }

  @Override
  public Set<Entry<PyObject, PyObject>> entrySet() {
    Set<Entry<PyObject, PyObject>> entries = new LinkedHashSet<>();
    try (PyObject items = snapshot("items")) {
      for (PyObject item : new PyListWrapper(items)) {
        try (item) {
          entries.add(
              new AbstractMap.SimpleImmutableEntry<>(
                  item.call("__getitem__", 0), item.call("__getitem__", 1)));
        }
      }
    }
    return entries;
  }

  /**
   * Returns the shared handle.
   *
   * @return the handle that this view came from
   */
  public PyObject unwrap() {
    return dict;
  }

  /** Returns the dict's address, borrowed from the shared handle. */
  long getPointer() {
    return dict.getPointer();
  }

  /**
   * Makes a shallow copy, which is a plain {@code dict}.
   *
   * @return a view of the copy, with a handle of its own
   */
  public PyDictWrapper copy() {
    return new PyDictWrapper(callBuiltin("dict", dict));
  }

  // This goes through the handle, not its address, so that a concurrent close cannot free the dict.
  private PyObject snapshot(String viewName) {
    try (PyObject view = dict.call(viewName)) {
      return callBuiltin("list", view);
    }
  }

  private static PyObject callBuiltin(String name, PyObject argument) {
    try (PyObject builtins = PyModule.getBuiltins()) {
      return builtins.call(name, argument);
    }
  }
}
