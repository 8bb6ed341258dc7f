package org.gojpy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.gojpy.internal.Backend;
import org.jpy.PyObject;

/**
 * Namespaces, conversions, time limits, counters, leak reports, and all else that jpy's API lacks.
 */
public final class Bridge {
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

  /**
   * Returns the counters, such as {@code made}, {@code live}, {@code backlog} and {@code released}.
   * They add up over the life of the process. It never waits for the GIL.
   */
  public static Map<String, Long> stats() {
    return Backend.get().stats();
  }

  /** Returns the cleanup strategy in force, as {@code PyObject.cleanup} names it. */
  public static String strategy() {
    return Backend.get().strategy();
  }

  /**
   * Frees loops of references that cross Java and Python, under any strategy. Python pauses
   * meanwhile, and a full Java collection is forced if there may be such a loop.
   */
  public static Cycles collectCycles() {
    return Backend.get().collectCycles();
  }

  /**
   * Lists the live handles and wrappers by type, the paths that hold them, and the dead loops. It
   * stops both runtimes while it walks their heaps.
   */
  public static String leakReport() {
    return Backend.get().leakReport(false);
  }

  /** Returns {@link #leakReport} as JSON. */
  public static String leakReportJson() {
    return Backend.get().leakReport(true);
  }

  /**
   * Starts to watch for leaks. The result forces collections, and counts the handles that were made
   * since this call and are still alive. Python need not run yet.
   */
  public static LongSupplier watchHandles() {
    return Backend.get().watchHandles();
  }

  /**
   * Starts to watch a test. Running the result throws an {@link AssertionError}, with the paths
   * that hold them, if handles or wrappers that were made since this call are still alive.
   */
  public static Runnable watchLeaks() {
    return Backend.get().watchLeaks();
  }

  /** Opens a scope, which closes the handles that this thread makes until it is closed itself. */
  public static Scope scope() {
    return Backend.get().scope();
  }

  /** Calls an attribute of a Python object with positional and keyword arguments. */
  public static PyObject call(PyObject target, String name, List<?> args, Map<String, ?> keywords) {
    return Backend.get().call(target, name, args, keywords);
  }

  /**
   * Implements an interface that has one abstract method by calling a Python function. This is the
   * fastest way to call one: it looks nothing up, and neither boxes primitives nor makes a handle
   * for them. The result shares the handle, so it works until that is closed. Other values convert
   * as they do for {@link PyObject#createProxy(Class)}.
   *
   * <pre>{@code
   * DoubleUnaryOperator root = Bridge.function(DoubleUnaryOperator.class, math.getAttribute("sqrt"));
   * }</pre>
   */
  public static <T> T function(Class<T> type, PyObject callable) {
    return Backend.get().function(type, callable);
  }

  /**
   * Calls a Python function for each row of some columns, all in one call into Python.
   *
   * <pre>{@code
   * double[] lengths = Bridge.map(double[].class, math.getAttribute("hypot"), xs, ys);
   * }</pre>
   *
   * @param resultType the type of the array that is to hold the results
   * @param column an array or a list, which gives the function its first argument
   * @param more those for its other arguments, of the same length
   * @throws RowException if the function raises, or its result does not fit the array
   */
  public static <R> R map(Class<R> resultType, PyObject function, Object column, Object... more) {
    return Backend.get().map(resultType, function, column, more);
  }

  /** Makes an empty set of Python variables. Python must run. */
  public static Namespace namespace() {
    return Backend.get().namespace(null, null);
  }

  /**
   * Makes a namespace whose output is captured. What a thread writes to {@code sys.stdout} and
   * {@code sys.stderr} while the namespace's code is on its stack goes to the consumers, piece by
   * piece and on that thread.
   *
   * <pre>{@code
   * StringBuffer printed = new StringBuffer();
   * try (Namespace python = Bridge.namespace(printed::append, printed::append)) {
   *   python.exec("print('hello')");
   * }
   * }</pre>
   */
  public static Namespace namespace(Consumer<String> out, Consumer<String> err) {
    Objects.requireNonNull(out, "out must not be null");
    Objects.requireNonNull(err, "err must not be null");
    return Backend.get().namespace(out, err);
  }

  /**
   * Converts a Python object to a Java type, and leaves its handle open.
   *
   * <pre>{@code
   * LocalDate day = Bridge.toJava(date.call("today"), LocalDate.class);
   * }</pre>
   *
   * <p>Containers, records, enums, numbers and times are copied, to any depth. Three kinds of type
   * stay linked to the object:
   *
   * <ul>
   *   <li>An {@code Iterator} or a {@code Stream} reads an iterable, even an asynchronous one, item
   *       by item. It is {@code AutoCloseable}, and closing it closes a generator.
   *   <li>An {@code AutoCloseable} or {@link Entered} enters a context manager.
   *   <li>A {@code CompletableFuture} runs a coroutine on the bridge's event loop. Cancelling
   *       either cancels the other.
   * </ul>
   *
   * @throws IllegalArgumentException if a part does not convert exactly. It names the part.
   */
  @SuppressWarnings("unchecked")
  public static <T> T toJava(PyObject object, Class<T> type) {
    return (T) Backend.get().toJava(object, Objects.requireNonNull(type, "type must not be null"));
  }

  /** As {@link #toJava(PyObject, Class)}, for a type with arguments. */
  @SuppressWarnings("unchecked")
  public static <T> T toJava(PyObject object, TypeOf<T> type) {
    return (T) Backend.get().toJava(object, type.type());
  }

  /**
   * Copies a value deeply into Python's own types, as {@link ByValue} does for an argument.
   *
   * <pre>{@code
   * json.call("dumps", Bridge.toPython(Map.of("primes", List.of(2, 3))));
   * }</pre>
   */
  public static PyObject toPython(Object value) {
    return Backend.get().toPython(value);
  }

  /**
   * Runs the body on this thread, with a time limit for the Python code that it calls. From then on
   * that code raises {@code KeyboardInterrupt}, and again every 100 ms if it goes on. Nothing is
   * raised after this method has ended. Limits may nest.
   *
   * <pre>{@code
   * double score = Bridge.within(Duration.ofMillis(200), () -> model.score(order));
   * }</pre>
   *
   * <p>Python raises only between two of its instructions. So this waits for {@code time.sleep}, a
   * lock, a socket, a function in C and any Java code to return, and for the GIL.
   *
   * @throws TimeoutException if the body ends after the limit. Its result is dropped, and its
   *     exception is the cause.
   */
  public static <T> T within(Duration limit, Supplier<T> body) throws TimeoutException {
    return Backend.get().within(limit, body);
  }

  /** As {@link #within(Duration, Supplier)}, for a body without a result. */
  public static void within(Duration limit, Runnable body) throws TimeoutException {
    within(
        limit,
        () -> {
          body.run();
          return null;
        });
  }

  /**
   * Runs the body so that {@link Thread#interrupt} raises {@code KeyboardInterrupt} in the Python
   * code that it calls, at the next instruction. The thread's interrupt status stays set.
   */
  public static <T> T interruptibly(Supplier<T> body) {
    return Backend.get().interruptibly(body);
  }
}
