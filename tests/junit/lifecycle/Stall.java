package lifecycle;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Keeps the cleanup worker, if there is one, inside a destructor, so that it races with nobody. */
final class Stall {
  private static final AtomicInteger STALLED = new AtomicInteger();

  private Stall() {}

  static void during(Runnable body) {
    CompletableFuture<Void> over = new CompletableFuture<>();
    try {
      if (Probe.hasWorker()) {
        assumeFalse(Probe.holdsGil(), "a destructor that waits would keep the GIL");
        Probe.abandon(1, () -> Probe.module().call("Reporter", new Task(() -> block(over))));
        Probe.await("the worker is inside the destructor", () -> stalled() > 0);
      }
      body.run();
    } finally {
      over.complete(null);
      Probe.await("the worker goes on", () -> stalled() == 0);
    }
  }

  /** Counts the destructors that are kept waiting. */
  static int stalled() {
    return STALLED.get();
  }

  private static void block(CompletableFuture<Void> over) {
    STALLED.incrementAndGet();
    over.join();
    STALLED.decrementAndGet();
  }
}
