package org.jpy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.jpy.Differs.OnJpy;
import org.junit.jupiter.api.Test;

/** When the reference that a handle owns is released. */
class CleanupTest extends Conformance {
  private static final String MANUAL = "-DPyObject.cleanup_on_thread=false";
  private static final String EAGER = "-DPyObject.passive_sleep_millis=10";

  private static Supplier<?> listener;

  private static void start() {
    PyLib.startPython();
    exec(COUNTED);
  }

  private static void abandon(int count) {
    for (int i = 0; i < count; i++) {
      eval("Counted()");
    }
  }

  private static Optional<Thread> worker() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("PyObject-cleanup"))
        .findAny();
  }

  @Test
  void closeReleasesAtOnceAndOnlyOnce() {
    exec("x = []");
    long before = references("x");
    PyObject handle = eval("x");
    assertEquals(before + 1, references("x"));
    handle.close();
    handle.close();
    assertEquals(before, references("x"));
  }

  @Test
  void aClosedHandleCannotBeUsed() {
    PyObject handle = eval("[]");
    handle.close();
    assertThrows(IllegalStateException.class, handle::getPointer);
    assertThrows(IllegalStateException.class, handle::hashCode);
    assertThrows(IllegalStateException.class, handle::isList);
    assertThrows(IllegalStateException.class, () -> handle.call("copy"));
    assertThrows(RuntimeException.class, () -> eval("[]").call("append", handle));
  }

  @Test
  @Differs("closed-handles")
  void aClosedArgumentIsAnIllegalState() {
    PyObject handle = eval("[]");
    handle.close();
    assertThrows(IllegalStateException.class, () -> eval("[]").call("append", handle));
  }

  @Test
  @Differs(value = "closed-handles", onJpy = OnJpy.CHILD)
  void aCallInFlightKeepsItsObject() {
    exec(
        COUNTED
            + "def during(): closer.run(); return Counted.live\n"
            + "Counted.during = staticmethod(during)");
    PyObject handle = eval("Counted()");
    main().setAttribute("closer", handle::close, Runnable.class);
    assertEquals(1, handle.call("during").getIntValue());
    assertEquals(0, live());
  }

  @Test
  void aHandleSurvivesCollectionDuringItsOwnCall() {
    exec(
        COUNTED
            + "def during(): collect.run(); return Counted.live\n"
            + "Counted.during = staticmethod(during)");
    main()
        .setAttribute(
            "collect",
            () -> {
              System.gc();
              PyObject.cleanup();
            },
            Runnable.class);
    assertEquals(1, eval("Counted()").call("during").getIntValue());
  }

  @Test
  @Fresh({MANUAL, "-DPyObject.batch_close_size=4"})
  void cleanupReleasesOneBatchOfUnclosedHandles() throws InterruptedException {
    start();
    abandon(10);
    eval("Counted()").close();
    System.gc();
    PyLib.getMainGlobals().close();
    assertEquals(10, live());
    assertTrue(worker().isEmpty());
    List<Integer> batches = new ArrayList<>();
    eventually("all are released", () -> batches.add(PyObject.cleanup()) && live() == 0);
    assertTrue(Collections.max(batches) <= 4, batches::toString);
    assertEquals(10, batches.stream().mapToInt(Integer::intValue).sum());
  }

  @Test
  @Fresh({MANUAL, "-DPyObject.reference_type=phantom"})
  void phantomReferencesWorkAndCleanupRunsUnderTheGil() throws InterruptedException {
    start();
    abandon(3);
    eventually("all are released", () -> PyLib.ensureGil(PyObject::cleanup) >= 0 && live() == 0);
  }

  @Test
  @Fresh({MANUAL, "-DPyObject.cleanup_on_init=true"})
  @Differs("cleanup-strategies")
  void constructionCanCleanUp() throws InterruptedException {
    start();
    abandon(3);
    eventually(
        "all are released",
        () -> {
          PyLib.getMainGlobals().close();
          return live() == 0;
        });
  }

  @Test
  @Fresh({
    "-DPyObject.cleanup_on_thread=true",
    EAGER,
    "-DPyObject.active_sleep_millis=1",
    "-DPyObject.batch_close_size=2"
  })
  void aDaemonThreadReleasesAbandonedHandles() throws InterruptedException {
    start();
    PyLib.getMainGlobals().close();
    abandon(9);
    eventually("all are released", () -> live() == 0);
    Thread worker = worker().orElseThrow();
    assertTrue(worker.isDaemon());
    PyLib.stopPython();
    eventually("the thread ends", () -> !worker.isAlive());
  }

  @Test
  @Fresh({"-DPyObject.cleanup_on_thread=true", "-DPyObject.passive_sleep_millis=3600000"})
  @Differs("cleanup-sleeps")
  void theThreadSleepsAsLongAsItIsTold() throws InterruptedException {
    start();
    PyLib.getMainGlobals().close();
    eventually("the thread starts", () -> worker().isPresent());
    // Whenever its first round comes, it is the only one, so the last group is left alone.
    int groups = 0;
    do {
      assertTrue(++groups <= 2, "the thread cleaned up twice");
      abandon(1);
      System.gc();
      Thread.sleep(100);
    } while (live() == 0);
  }

  @Test
  @Fresh({"-DPyObject.cleanup_on_thread=true", EAGER})
  @Differs("cleanup-thread")
  void everyHandleCountsForTheThread() throws InterruptedException {
    start();
    abandon(3);
    eventually("all are released", () -> live() == 0);
  }

  @Test
  @Fresh(EAGER)
  @Differs("cleanup-thread")
  void theDefaultStrategyDrainsWithoutAnyFurtherCall() throws InterruptedException {
    start();
    CountDownLatch released = new CountDownLatch(1);
    main().setAttribute("released", released);
    eval("type('Last', (), {'__del__': lambda self: released.countDown()})()");
    eventually("it is released", () -> released.getCount() == 0);
    assertTrue(worker().orElseThrow().isDaemon());
  }

  @Test
  @Fresh({"-DPyObject.cleanup_on_thread=true", EAGER})
  void theThreadWorksAgainAfterARestart() throws InterruptedException {
    start();
    PyLib.getMainGlobals().close();
    PyLib.stopPython();
    start();
    PyLib.getMainGlobals().close();
    abandon(3);
    eventually("all are released", () -> live() == 0);
  }

  @Test
  @Fresh(MANUAL)
  void cleanupUnderTheGilDoesNotDeadlockWithAnother() throws Exception {
    start();
    CountDownLatch entered = new CountDownLatch(1);
    main().setAttribute("entered", entered);
    exec("import time\nclass Slow:\n  def __del__(self): entered.countDown(); time.sleep(0.2)");
    eval("Slow()");
    FutureTask<Object> other =
        inThread(
            () -> {
              eventually(
                  "the destructor runs", () -> PyObject.cleanup() >= 0 && entered.getCount() == 0);
              return null;
            });
    entered.await();
    PyLib.ensureGil(PyObject::cleanup);
    other.get();
  }

  @Test
  @Fresh({"-DPyObject.cleanup_on_thread=true", EAGER})
  @Differs("cleanup-thread")
  void theThreadSurvivesAnInterrupt() throws InterruptedException {
    start();
    PyLib.getMainGlobals().close();
    eventually("the thread starts", () -> worker().isPresent());
    Thread worker = worker().orElseThrow();
    worker.interrupt();
    worker.join(100);
    abandon(3);
    eventually("all are released", () -> live() == 0);
    assertTrue(worker.isAlive());
  }

  @Test
  @Fresh({"-DPyObject.cleanup_on_thread=true", EAGER, "-Xmx16m"})
  @Differs(value = "cleanup-thread", onJpy = OnJpy.NOT_RUN)
  void theThreadSurvivesAFullHeap() throws InterruptedException {
    start();
    PyLib.getMainGlobals().close();
    abandon(100);
    Object[] ballast = null;
    for (int size = 1 << 16; size > 0; ) {
      try {
        Object[] link = new Object[size];
        link[0] = ballast;
        ballast = link;
      } catch (OutOfMemoryError e) {
        size /= 4;
      }
    }
    ballast = null;
    abandon(3);
    eventually("all are released", () -> live() == 0);
  }

  @Test
  void aListenerLivesExactlyAsLongAsJavaHasIt() throws InterruptedException {
    exec(COUNTED + "class Listener(Counted):\n  def get(self): return self.state");
    exec("import gc; listener = Listener(); listener.state = 'intact'");
    listener = eval("listener").createProxy(Supplier.class);
    exec("del listener; gc.collect()");
    for (int round = 0; round < 3; round++) {
      System.gc();
      PyObject.cleanup();
      exec("[[n] for n in range(50_000)]; gc.collect()");
    }
    assertEquals("intact", listener.get());
    assertEquals(1, live());
    listener = null;
    eventually("it is released", () -> PyObject.cleanup() >= 0 && live() == 0);
  }
}
