package org.gojpy;

import org.jpy.PyObject;

/**
 * Closes, on leaving, every handle that its thread made inside and did not keep. Scopes nest.
 *
 * <pre>{@code
 * try (var scope = Bridge.scope()) {
 *   return scope.keep(numpy.call("ones", 3).call("cumsum"));
 * }
 * }</pre>
 *
 * <p>It leaves alone the handles that have another owner: those made while Python calls back into
 * Java, those behind a proxy or an exception, and those that the bridge puts in a map of variables.
 */
public interface Scope extends AutoCloseable {
  /** Takes a handle, which may be null, out of this scope and all around it, and returns it. */
  <T extends PyObject> T keep(T handle);

  /**
   * Closes the handles, and any inner scope that was left open. It may be called again.
   *
   * @throws IllegalStateException on any thread but the one that opened it
   */
  @Override
  void close();
}
