package org.jpy;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Gives each coroutine on the bridge's event loop a future. jpy/_loop.py runs the loop. The two
 * know a task only by its number, so that no reference cycle crosses the heaps.
 */
final class Coroutines {
  private record Task(Run run, CompletableFuture<Object> future, Target type, String name) {}

  private static final String MODULE = "jpy._loop";
  private static final AtomicLong LAST = new AtomicLong();
  private static final Map<Long, Task> PENDING = new ConcurrentHashMap<>();

  /** Runs what follows a future, which on the loop's own thread could stall every coroutine. */
  private static final Executor FOLLOWERS =
      new ForkJoinPool(
          Math.max(4, Runtime.getRuntime().availableProcessors()), Coroutines::worker, null, true);

  private Coroutines() {}

  private static ForkJoinWorkerThread worker(ForkJoinPool pool) {
    ForkJoinWorkerThread made = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool);
    made.setName("PyObject-future");
    return made;
  }

  /** Schedules the object, or returns null if it cannot be awaited. */
  static Object start(PyObject object, Target target, String name) {
    long number = LAST.incrementAndGet();
    Task task = new Task(Run.current(), new CompletableFuture<>(), target.argument(0), name);
    task.run.hasCoroutines = true;
    PENDING.put(number, task);
    boolean started = false;
    try {
      started = TimeLimit.spare(TimeLimit.OWN_WORK, () -> schedule(number, object));
    } finally {
      if (!started) {
        PENDING.remove(number);
      }
    }
    // Whoever cancels, or times the future out, is not made to wait for the GIL.
    task.future.whenComplete(
        (result, failure) -> {
          if (PENDING.remove(number) != null) {
            FOLLOWERS.execute(() -> task.run.assist(() -> cancel(number)));
          }
        });
    return started ? task.future : null;
  }

  private static boolean schedule(long number, PyObject object) {
    try (Frame frame = Frame.in(MODULE, "start", 2)) {
      return frame.number(number).handle(object).to(Boolean.class);
    }
  }

  private static void cancel(long number) {
    try (Frame frame = Frame.in(MODULE, "cancel", 1)) {
      frame.number(number).toNothing();
    }
  }

  /** The loop calls this with a task that is done, whose handle it hands over. */
  public static void finish(long number, PyObject done) {
    Task task = PENDING.remove(number);
    try (done) {
      if (task == null) {
        return;
      } else if (done.call(Boolean.class, "cancelled", new Class<?>[0], new Object[0])) {
        FOLLOWERS.execute(() -> task.future.cancel(false));
        return;
      }
      Object result = Values.take(done.call("result"), task.type, task.name);
      FOLLOWERS.execute(() -> task.future.complete(result));
    } catch (RuntimeException | Error e) {
      FOLLOWERS.execute(() -> task.future.completeExceptionally(e));
    }
  }

  /** Cancels the futures whose coroutines have outlasted Python. */
  static void abandon(Run run) {
    PENDING.forEach(
        (number, task) -> {
          if (task.run == run && PENDING.remove(number) != null) {
            FOLLOWERS.execute(() -> task.future.cancel(false));
          }
        });
  }
}
