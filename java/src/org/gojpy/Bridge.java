package org.gojpy;

import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jpy.PyObject;

/** Counters, the cycle collector, leak reports, and calls that jpy's API cannot express. */
public final class Bridge {
  private static final Provider PROVIDER = provider();

  /**
   * What a cycle pass freed.
   *
   * @param handles the Java handles that it closed
   * @param wrappers the Python wrappers of Java objects in the dead loops
   * @param javaCollections how many Java collections it forced
   * @param reason why the pass could not be run safely, or empty if it ran
   */
  public record Cycles(long handles, long wrappers, int javaCollections, String reason) {}

  /** Not for users: it joins this class to the private parts of {@code org.jpy}. */
  public abstract static class Provider {
    /** Creates the provider. */
    protected Provider() {}

    protected abstract Map<String, Long> stats();

    protected abstract String strategy();

    protected abstract Cycles collectCycles();

    protected abstract String leakReport(boolean json);

    protected abstract PyObject call(
        PyObject target, String name, List<?> args, Map<String, ?> keywords);

    protected abstract <T> T interruptibly(Supplier<T> body);
  }

  private Bridge() {}

  private static Provider provider() {
    try {
      Constructor<?> constructor = Class.forName("org.jpy.Additions").getDeclaredConstructor();
      constructor.setAccessible(true);
      return (Provider) constructor.newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "gojpy cannot start: " + (e.getCause() == null ? e : e.getCause()), e);
    }
  }

  /**
   * Returns the counters, such as {@code made}, {@code live}, {@code backlog} and {@code released}.
   * They add up over the life of the process. It never waits for the GIL.
   */
  public static Map<String, Long> stats() {
    return PROVIDER.stats();
  }

  /** Returns the cleanup strategy in force, as {@code PyObject.cleanup} names it. */
  public static String strategy() {
    return PROVIDER.strategy();
  }

  /**
   * Frees loops of references that cross Java and Python, under any strategy. Python pauses
   * meanwhile, and a full Java collection is forced if there may be such a loop.
   */
  public static Cycles collectCycles() {
    return PROVIDER.collectCycles();
  }

  /** Lists the live handles by Python type, and the dead loops. It forces a Java collection. */
  public static String leakReport() {
    return PROVIDER.leakReport(false);
  }

  /** Returns {@link #leakReport} as JSON. */
  public static String leakReportJson() {
    return PROVIDER.leakReport(true);
  }

  /** Calls an attribute of a Python object with positional and keyword arguments. */
  public static PyObject call(PyObject target, String name, List<?> args, Map<String, ?> keywords) {
    return PROVIDER.call(target, name, args, keywords);
  }

  /**
   * Runs the body so that {@link Thread#interrupt} raises {@code KeyboardInterrupt} in the Python
   * code that it calls, at the next instruction. The thread's interrupt status stays set.
   */
  public static <T> T interruptibly(Supplier<T> body) {
    return PROVIDER.interruptibly(body);
  }
}
