package org.jpy;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** What Python's await does to a Java future. jpy/_awaiting.py calls the public methods. */
final class Awaiting {
  /**
   * Wakes the loops. The thread that completes a future must not wait for the GIL, and a time limit
   * of its own would cut the waking short.
   */
  private static final Executor WAKER =
      new ThreadPoolExecutor(
          0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Awaiting::waker);

  private Awaiting() {}

  private static Thread waker(Runnable work) {
    Thread made = new Thread(null, work, "PyObject-wake", 0, false);
    made.setDaemon(true);
    return made;
  }

  /** Returns null for a future that cannot say when it is done. */
  public static CompletableFuture<?> future(Object object) {
    return object instanceof CompletionStage<?> stage ? stage.toCompletableFuture() : null;
  }

  public static void whenDone(CompletableFuture<?> future, PyObject wake) {
    Run run = Run.current();
    wake.handle.kept = true;
    future.whenCompleteAsync((result, failure) -> run.assist(() -> callOnce(wake)), WAKER);
  }

  private static void callOnce(PyObject function) {
    try (function) {
      function.call("__call__").close();
    }
  }

  /** A stage that follows a cancelled one counts too. */
  public static boolean wasCancelled(CompletableFuture<?> done) {
    return failure(done) instanceof CancellationException;
  }

  public static Object result(CompletableFuture<?> done) throws Throwable {
    Throwable failure = failure(done);
    if (failure != null) {
      throw failure;
    }
    return done.join();
  }

  private static Throwable failure(CompletableFuture<?> done) {
    Throwable thrown = done.handle((result, failure) -> failure).join();
    boolean wrapped = thrown instanceof CompletionException && thrown.getCause() != null;
    return wrapped ? thrown.getCause() : thrown;
  }
}
