package lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.Arrays;
import java.util.concurrent.Future;
import org.jpy.PyLib;
import org.jpy.PyObject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The handle for a callback's argument is constructed after the GIL is dropped. Under init, that
 * constructor needs the GIL back, and so waits for whoever has taken it meanwhile.
 */
public class ConstructorTest {
  /** What Python calls. */
  public static final class Sink {
    volatile boolean entered;

    Sink() {}

    public void accept(PyObject argument) {
      entered = true;
      argument.close();
    }
  }

  ConstructorTest() {}

  @BeforeEach
  void startPython() {
    Probe.start();
  }

  @Test
  void aConstructorBlocksOnlyUnderInitWithTheGilDropped() {
    assumeFalse(Probe.freeThreaded(), "there is no GIL to wait for");
    boolean init = Probe.strategyIs("init");
    boolean hold = Probe.holdsGil();
    assertEquals(
        System.getProperty("expected.gil", hold ? "hold" : "drop"), hold ? "hold" : "drop");
    if (init && !hold) {
      long waited = Probe.stat("gil_wait_constructor_ns");
      // One that has lost its core on the way looks blocked too, but has not begun to count.
      Probe.await(
          "a constructor is seen to block, and its wait is counted",
          () -> blocksBehindARival() && Probe.stat("gil_wait_constructor_ns") > waited);
    } else {
      for (int i = 0; i < 3; i++) {
        assertFalse(blocksBehindARival());
        assertTrue(!init || Probe.stat("backlog") == 0, "init still cleans up");
        Probe.drain();
      }
    }
    if (!init) {
      assertEquals(0, Probe.stat("gil_wait_constructor_ns"));
    }
  }

  /** Calls the sink with a backlog waiting, while a rival is in line for the GIL. */
  private static boolean blocksBehindARival() {
    Thread caller = Thread.currentThread();
    Sink sink = new Sink();
    try (PyObject delivery = Probe.module().call("delivery", sink)) {
      Runnable deliver =
          () -> delivery.call(Object.class, "__call__", new Class<?>[0], new Object[0]);
      deliver.run(); // The first call resolves the method, which runs bytecode.
      sink.entered = false;
      return Probe.join(
          PyLib.ensureGil(
              () -> {
                Probe.abandon(5, () -> Probe.module().call("Factory"));
                Future<Boolean> rival =
                    Probe.spawn(() -> PyLib.ensureGil(() -> watch(caller, sink)));
                Probe.pause(
                    30); // A thread that has waited for 5 ms gets the GIL when it is next dropped.
                deliver.run();
                return rival;
              }));
    }
  }

  /** Runs with the GIL, and reports whether the caller is stuck short of the sink. */
  private static boolean watch(Thread caller, Sink sink) {
    Probe.await(
        "the caller reaches the sink or a constructor", () -> sink.entered || isCleaning(caller));
    Probe.pause(20);
    return !sink.entered && isCleaning(caller);
  }

  private static boolean isCleaning(Thread thread) {
    StackTraceElement[] stack = thread.getStackTrace();
    return stack[0].isNativeMethod()
        && stack[0].getClassName().equals("org.jpy.Natives")
        && Arrays.stream(stack)
            .anyMatch(frame -> frame.toString().contains("org.jpy.PyObject.<init>"));
  }
}
