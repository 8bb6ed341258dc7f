package org.jpy;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/** What Python's await does to a Java future. jpy/_awaiting.py calls the public methods. */
final class Awaiting {
  private Awaiting() {}

  /** Returns null for a future that cannot say when it is done. */
  public static CompletableFuture<?> future(Object object) {
    return object instanceof CompletionStage<?> stage ? stage.toCompletableFuture() : null;
  }

  public static void whenDone(CompletableFuture<?> future, PyObject wake) {
    future.whenComplete(
        (result, failure) -> {
          try (wake) {
            wake.call("__call__").close();
          }
        });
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
