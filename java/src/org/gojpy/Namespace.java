package org.gojpy;

import org.jpy.PyObject;

/**
 * A set of global variables for Python code, which any thread may use. {@link Bridge#namespace()}
 * makes one. Imported modules are shared with all other code.
 *
 * <pre>{@code
 * try (Namespace python = Bridge.namespace()) {
 *   python.set("prices", List.of(3, 4));
 *   python.exec("total = sum(prices)");
 *   long total = python.get("total", long.class);
 * }
 * }</pre>
 *
 * <p>Results convert as by {@link Bridge#toJava}. Ask for a {@link PyObject} to get a new handle.
 */
public interface Namespace extends AutoCloseable {
  /** Runs statements. */
  void exec(String code);

  /**
   * Returns the value of an expression. Statements may come first; after no expression it is None.
   */
  <T> T eval(String code, Class<T> type);

  /** As {@link #eval(String, Class)}, for a type with arguments. */
  default <T> T eval(String code, TypeOf<T> type) {
    try (PyObject value = eval(code, PyObject.class)) {
      return Bridge.toJava(value, type);
    }
  }

  /**
   * Returns the value of a variable.
   *
   * @throws org.jpy.KeyError if there is none
   */
  <T> T get(String name, Class<T> type);

  /** As {@link #get(String, Class)}, for a type with arguments. */
  default <T> T get(String name, TypeOf<T> type) {
    try (PyObject value = get(name, PyObject.class)) {
      return Bridge.toJava(value, type);
    }
  }

  /** Sets a variable to a copy of the value, as {@link Bridge#toPython} makes it. */
  void set(String name, Object value);

  /** Implements an interface by the functions that the namespace has at the time of each call. */
  <T> T createProxy(Class<T> type);

  /**
   * Deletes the variables: at once, or when the calls under way end. Functions and generators that
   * were defined here lose them too. It may be called again.
   */
  @Override
  void close();
}
