package org.gojpy;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jpy.PyObject;

/** Counters, the cycle collector, leak reports, and calls that jpy's API cannot express. */
public final class Bridge {
  private static final Map<String, Method> ADDITIONS = findAdditions();

  /**
   * What a cycle pass freed.
   *
   * @param handles the Java handles that it closed
   * @param wrappers the Python wrappers of Java objects in the dead loops
   * @param javaCollections how many Java collections it forced
   * @param reason why the pass could not be run safely, or empty if it ran
   */
  public record Cycles(long handles, long wrappers, int javaCollections, String reason) {}

  private Bridge() {}

  /** The work needs the private parts of org.jpy, which are to stay private. */
  private static Map<String, Method> findAdditions() {
    Map<String, Method> methods = new HashMap<>();
    try {
      for (Method method : Class.forName("org.jpy.Additions").getDeclaredMethods()) {
        method.setAccessible(true);
        methods.put(method.getName(), method);
      }
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("gojpy's jar is incomplete", e);
    }
    return methods;
  }

  @SuppressWarnings("unchecked")
  private static <T> T delegate(String name, Object... args) {
    try {
      return (T) ADDITIONS.get(name).invoke(null, args);
    } catch (InvocationTargetException e) {
      return rethrow(e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  @SuppressWarnings("unchecked")
  private static <T, E extends Throwable> T rethrow(Throwable thrown) throws E {
    throw (E) thrown;
  }

  /**
   * Returns the counters, such as {@code made}, {@code live}, {@code backlog} and {@code released}.
   * They add up over the life of the process. It never waits for the GIL.
   */
  public static Map<String, Long> stats() {
    return delegate("stats");
  }

  /** Returns the cleanup strategy in force, as {@code PyObject.cleanup} names it. */
  public static String strategy() {
    return delegate("strategy");
  }

  /**
   * Frees loops of references that cross Java and Python, under any strategy. Python pauses
   * meanwhile, and a full Java collection is forced if there may be such a loop.
   */
  public static Cycles collectCycles() {
    return delegate("collectCycles");
  }

  /** Lists the live handles by Python type, and the dead loops. It forces a Java collection. */
  public static String leakReport() {
    return delegate("leakReport", false);
  }

  /** Returns {@link #leakReport} as JSON. */
  public static String leakReportJson() {
    return delegate("leakReport", true);
  }

  /**
   * Starts to watch for leaks. The result forces collections, and counts the handles that were made
   * since this call and are still alive. Python need not run yet.
   */
  public static LongSupplier watchHandles() {
    return delegate("watchHandles");
  }

  /** Calls an attribute of a Python object with positional and keyword arguments. */
  public static PyObject call(PyObject target, String name, List<?> args, Map<String, ?> keywords) {
    return delegate("call", target, name, args, keywords);
  }

  /**
   * Runs the body so that {@link Thread#interrupt} raises {@code KeyboardInterrupt} in the Python
   * code that it calls, at the next instruction. The thread's interrupt status stays set.
   */
  public static <T> T interruptibly(Supplier<T> body) {
    return delegate("interruptibly", body);
  }
}
