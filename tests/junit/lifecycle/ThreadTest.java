package lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jpy.PyObject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

/** Handles and Python's thread state under many threads, and after they end. */
class ThreadTest {
  @BeforeEach
  void startPython() {
    Probe.start();
  }

  private static int makeAndDrop(int count) {
    for (int i = 0; i < count; i++) {
      Probe.module().call("Counted");
    }
    return count;
  }

  @Test
  void producersAndCleanersTogetherFreeEachObjectOnce() {
    int references = Probe.number("sentinel_references");
    AtomicBoolean over = new AtomicBoolean();
    Runnable clean =
        () -> {
          while (!over.get()) {
            System.gc();
            PyObject.cleanup();
            Probe.pause(20);
          }
        };
    List<Future<Object>> cleaners =
        Stream.generate(() -> Probe.spawn(Executors.callable(clean))).limit(2).toList();
    List<Future<Integer>> producers =
        Stream.generate(() -> Probe.spawn(() -> makeAndDrop(2_000))).limit(8).toList();
    int made;
    try {
      made = producers.stream().mapToInt(Probe::join).sum();
    } finally {
      over.set(true);
    }
    cleaners.forEach(Probe::join);

    assertEquals(made, Probe.awaitDeaths(made));
    assertEquals(references, Probe.number("sentinel_references"));
    assertEquals(!Probe.freeThreaded(), Probe.value(Boolean.class, "gil_enabled"));
  }

  @Test
  void makingAHandleDoesNotWaitForAnotherThreadsCleanup() {
    assumeFalse(Probe.holdsGil(), "a destructor that waits would keep the GIL");
    CompletableFuture<Void> entered = new CompletableFuture<>();
    CompletableFuture<Void> leave = new CompletableFuture<>();
    Stall.during(
        () -> {
          Task block =
              new Task(
                  () -> {
                    entered.complete(null);
                    leave.join();
                  });
          Probe.abandon(1, () -> Probe.module().call("Reporter", block));
          Future<Integer> cleaner = Probe.spawn(PyObject::cleanup);
          try {
            Probe.join(entered);
            assertEquals(100, Probe.join(Probe.spawn(() -> makeAndDrop(100))));
          } finally {
            leave.complete(null);
          }
          assertTrue(Probe.join(cleaner) >= 1);
        });
  }

  @Test
  void aThreadsPythonStateIsItsOwnAndLastsUntilItEnds() {
    List<Integer> marks =
        Probe.join(
            Probe.spawn(
                () -> {
                  Probe.number("mark_thread");
                  int others = Probe.join(Probe.spawn(() -> Probe.number("thread_marks")));
                  return List.of(Probe.number("thread_marks"), others, Probe.number("death_count"));
                }));
    assertEquals(List.of(2, 0, 0), marks, "its own marks, another thread's, and deaths");
    assertEquals(2, Probe.awaitDeaths(2));
  }

  @Test
  void deadThreadsLeaveNothingBehind() throws InterruptedException {
    assertLeaveNothing(Thread::new, 100, () -> Probe.number("mark_thread"), 2);
  }

  @Test
  @EnabledForJreRange(minVersion = 21)
  void virtualThreadsLeaveNothingBehind() throws Exception {
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    Object factory = Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    assertLeaveNothing((ThreadFactory) factory, 2_000, Thread::yield, 0);
  }

  /**
   * Each thread closes one handle, drops one, hands one on, and does more that makes so many
   * objects.
   */
  private static void assertLeaveNothing(
      ThreadFactory factory, int count, Runnable more, int moreObjects)
      throws InterruptedException {
    long live = Probe.stat("live");
    Queue<PyObject> handedOn = new ConcurrentLinkedQueue<>();
    List<Reference<Thread>> threads =
        runAll(
            factory,
            count,
            () -> {
              Probe.module().call("Counted").close();
              makeAndDrop(1);
              more.run();
              handedOn.add(Probe.module().call("Counted"));
            });
    assertEquals(count * (2 + moreObjects), Probe.awaitDeaths(count * (2 + moreObjects)));
    Probe.await(
        "no handle keeps its thread",
        () -> {
          System.gc();
          return threads.stream().allMatch(thread -> thread.refersTo(null));
        });

    assertEquals(live + count, Probe.stat("live"));
    handedOn.clear();
    assertEquals(count, Probe.awaitDeaths(count));
    assertEquals(live, Probe.stat("live"));
  }

  private static List<Reference<Thread>> runAll(ThreadFactory factory, int count, Runnable body)
      throws InterruptedException {
    List<Thread> threads = Stream.generate(() -> factory.newThread(body)).limit(count).toList();
    threads.forEach(Thread::start);
    List<Reference<Thread>> ended = new ArrayList<>();
    for (Thread thread : threads) {
      thread.join();
      ended.add(new WeakReference<>(thread));
    }
    return ended;
  }
}
