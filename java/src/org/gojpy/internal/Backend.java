package org.gojpy.internal;

import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.gojpy.Bridge;
import org.gojpy.Namespace;
import org.gojpy.Scope;
import org.jpy.PyObject;

/**
 * Not API. It lets {@link Bridge} reach the private parts of org.jpy, which are to stay private.
 */
public abstract class Backend {
  private static volatile Backend instance;

  /** The one subclass makes its one instance as it is initialised. */
  protected Backend() {
    instance = this;
  }

  public static Backend get() {
    if (instance == null) {
      try {
        Class.forName("org.jpy.Additions");
      } catch (ClassNotFoundException e) {
        throw new IllegalStateException("gojpy's jar is incomplete", e);
      }
    }
    return instance;
  }

  public abstract Map<String, Long> stats();

  public abstract String strategy();

  public abstract Scope scope();

  public abstract Bridge.Cycles collectCycles();

  public abstract String leakReport(boolean json);

  public abstract LongSupplier watchHandles();

  public abstract Runnable watchLeaks();

  public abstract PyObject call(
      PyObject target, String name, List<?> args, Map<String, ?> keywords);

  public abstract <T> T function(Class<T> type, PyObject callable);

  public abstract <R> R map(Class<R> resultType, PyObject function, Object column, Object[] more);

  public abstract Object toJava(PyObject object, Type type);

  public abstract PyObject toPython(Object value);

  /** Without consumers nothing is captured. */
  public abstract Namespace namespace(Consumer<String> out, Consumer<String> err);

  public abstract <T> T within(Duration limit, Supplier<T> body) throws TimeoutException;

  public abstract <T> T interruptibly(Supplier<T> body);
}
