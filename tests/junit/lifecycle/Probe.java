package lifecycle;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.gojpy.Bridge;
import org.jpy.Backstage;
import org.jpy.PyInputMode;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/** The running interpreter with probe.py in it, and ways to watch its objects die. */
final class Probe {
  /** It only ends a test that would hang. */
  private static final long LIMIT_SECONDS = 30;

  private static PyObject module;

  private Probe() {}

  /** Starts Python, and clears away the stale handles that earlier tests have dropped. */
  static void start() {
    assertFalse(PyLib.isPythonRunning(), "StopAfterEach has stopped it");
    PyLib.startPython();
    module = load();
    drain();
  }

  private static PyObject load() {
    try (InputStream source = Probe.class.getResourceAsStream("probe.py");
        PyObject types = PyModule.importModule("types")) {
      PyObject made = types.call("ModuleType", "probe");
      try (PyObject globals = made.getAttribute("__dict__")) {
        String code = new String(source.readAllBytes(), StandardCharsets.UTF_8);
        PyObject.executeCode(code, PyInputMode.SCRIPT, globals, null).close();
      }
      return made;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static PyObject module() {
    return module;
  }

  /** Calls a function of probe.py without making a handle. */
  static <T> T value(Class<T> type, String function, Object... args) {
    Class<?>[] types = new Class<?>[args.length];
    Arrays.fill(types, Object.class);
    return module.call(type, function, types, args);
  }

  static int number(String function, Object... args) {
    return value(Integer.class, function, args);
  }

  static long stat(String name) {
    return Bridge.stats().get(name);
  }

  /** Reports whether the strategy is one of these. The property expected.strategy may say so. */
  static boolean strategyIs(String... names) {
    String strategy = System.getProperty("expected.strategy", Bridge.strategy());
    return Arrays.stream(strategy.split(",")).anyMatch(Set.of(names)::contains);
  }

  static boolean hasWorker() {
    return strategyIs("thread", "adaptive");
  }

  static boolean freeThreaded() {
    return value(Boolean.class, "free_threaded");
  }

  /** Reports whether Python keeps the GIL while it calls Java. */
  static boolean holdsGil() {
    boolean[] held = {false};
    insideCall(() -> held[0] = PyLib.hasGil());
    return held[0];
  }

  /** Runs the body as a call from Python, so that its own calls are nested ones. */
  static void insideCall(Runnable body) {
    number("run", new Task(body));
  }

  /**
   * Makes handles, drops them, and returns once they are queued for release. After the last one is
   * made, it makes no call into Python.
   */
  static void abandon(int count, Supplier<PyObject> maker) {
    List<PyObject> kept = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      kept.add(maker.get());
    }
    System.gc();
    Backstage.noticeTheDead();
    long noticedAfter = stat("noticed") + count; // Unlike "live", no destructor can set it back.
    kept.clear();
    System.gc();
    await(
        "the handles are queued",
        () -> stat("noticed") >= noticedAfter && unaccounted() <= Stall.stalled());
  }

  static void drain() {
    System.gc();
    await("the queue is empty", () -> PyObject.cleanup() == 0 && unaccounted() <= Stall.stalled());
  }

  /** Counts the handles that have ended, but are not yet queued, or are just being released. */
  private static long unaccounted() {
    Map<String, Long> stats = Bridge.stats();
    return stats.get("made")
        - stats.get("live")
        - stats.get("backlog")
        - stats.get("released")
        - stats.get("stale");
  }

  /** Collects and cleans up until so many instances of Counted have died. */
  static int awaitDeaths(int count) {
    await(
        count + " objects have died",
        () -> {
          drain();
          return number("death_count") >= count;
        });
    return number("take_deaths");
  }

  static void await(String what, BooleanSupplier done) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(LIMIT_SECONDS);
    while (!done.getAsBoolean()) {
      if (System.nanoTime() > deadline) {
        fail("gave up waiting until " + what + ": " + Bridge.stats());
      }
      pause(1);
    }
  }

  /** Lasts its time, though a lock or a future may have left the thread a permit. */
  static void pause(long millis) {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    for (long left; (left = end - System.nanoTime()) > 0; ) {
      LockSupport.parkNanos(left);
    }
  }

  /** Runs a task on a new daemon thread. */
  static <T> Future<T> spawn(Callable<T> task) {
    FutureTask<T> future = new FutureTask<>(task);
    Thread thread = new Thread(future);
    thread.setDaemon(true);
    thread.start();
    return future;
  }

  static <T> T join(Future<T> future) {
    try {
      return future.get(LIMIT_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | InterruptedException | TimeoutException e) {
      throw new AssertionError(e);
    }
  }
}
