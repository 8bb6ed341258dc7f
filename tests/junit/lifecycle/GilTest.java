package lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import org.gojpy.Bridge;
import org.jpy.Backstage;
import org.jpy.PyLib;
import org.jpy.PyObject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Taking the GIL again, and holding it while others wait, deadlocks nothing. */
public class GilTest {
  /** The Java half of a countdown. */
  public static final class Step {
    Step() {}

    public int applyAsInt(int n, int divisor) {
      return Probe.number("count_down", this, n, divisor);
    }
  }

  /** From 20 ms, which is more than a step of the counters' clock. */
  private static final Pattern LONG_WAIT =
      Pattern.compile("GIL to (call|close) .*, for (([2-9]\\d|\\d{3})ms|[1-9][\\d.]*s) so far");

  GilTest() {}

  @BeforeEach
  void startPython() {
    Probe.start();
  }

  @Test
  void theGilIsOffExactlyOnFreeThreadedBuilds() {
    assertEquals(!Probe.freeThreaded(), Probe.value(Boolean.class, "gil_enabled"));
  }

  @Test
  void ensureGilIsReentrantAndEndsWithAnException() {
    assertTrue(PyLib.ensureGil(() -> PyLib.ensureGil(PyLib::hasGil) && PyLib.hasGil()));
    RuntimeException failure = new RuntimeException();
    assertEquals(
        failure,
        assertThrows(
            RuntimeException.class,
            () ->
                PyLib.ensureGil(
                    () -> {
                      throw failure;
                    })));
    assertFalse(PyLib.hasGil());
  }

  @Test
  void callsAlternateBetweenTheLanguages() {
    assertEquals(50, new Step().applyAsInt(50, 1));
    Throwable thrown = assertThrows(RuntimeException.class, () -> new Step().applyAsInt(50, 0));
    assertTrue(thrown.getMessage().contains("ZeroDivisionError"), thrown::getMessage);
    assertEquals(3, Probe.join(Probe.spawn(() -> new Step().applyAsInt(3, 1))));
  }

  @Test
  void collectionsFinishWhileTheirCallerHoldsTheGilAndOthersQueue() {
    List<Future<Integer>> waiters = new ArrayList<>();
    PyLib.ensureGil(
        () -> {
          Probe.abandon(100, () -> Probe.module().call("Counted"));
          CountDownLatch coming = new CountDownLatch(3);
          for (int i = 0; i < 3; i++) {
            waiters.add(
                Probe.spawn(
                    () -> {
                      coming.countDown();
                      return Probe.module().call("nothing").getIntValue();
                    }));
          }
          Probe.await("the others come", () -> coming.getCount() == 0);
          System.gc();
          Bridge.leakReport(); // It collects in Go too.
          Bridge.collectCycles();
          return PyObject.cleanup();
        });
    waiters.forEach(waiter -> assertEquals(0, Probe.join(waiter)));
    assertEquals(100, Probe.awaitDeaths(100));
  }

  @Test
  void waitsForTheGilAreCountedByWhoWaited() {
    assumeFalse(Probe.freeThreaded(), "there is no GIL to wait for");
    PyObject doomed = Probe.module().call("Counted");
    assertWaitCounts("gil_wait_call_ns", () -> Probe.number("nothing"));
    assertWaitCounts("gil_wait_close_ns", doomed::close);
  }

  private static void assertWaitCounts(String counter, Runnable contender) {
    long before = Probe.stat(counter);
    FutureTask<Void> task = new FutureTask<>(contender, null);
    Runnable hold =
        () -> {
          new Thread(task).start();
          Probe.await("it has waited", () -> LONG_WAIT.matcher(Backstage.stacks()).find());
          assertFalse(task.isDone());
        };
    Probe.number("run_with_the_gil", new Task(hold));
    Probe.join(task);
    assertTrue(Probe.stat(counter) > before, counter);
  }

  @Test
  void ctypesCallbacksFindTheThreadsState() {
    String sorted = "[1, 2, 3, 1, 2, 3]";
    assertEquals(sorted, Probe.value(String.class, "sort_through_ctypes"));
    assertEquals(
        sorted, Probe.join(Probe.spawn(() -> Probe.value(String.class, "sort_through_ctypes"))));

    List<String> results = new CopyOnWriteArrayList<>();
    Probe.abandon(1, () -> Probe.module().call("Sorter", results));
    Probe.await(
        "the destructor has run",
        () -> !results.isEmpty() || !Probe.hasWorker() && PyObject.cleanup() > 0);
    assertEquals(List.of(sorted), results);
  }
}
