package org.gojpy.workloads;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.gojpy.Bridge;
import org.jpy.PyLib;
import org.jpy.PyObject;

/** The workloads in which Java calls Python. Each returns how many objects were left. */
final class Calls {
  static final int SMALL = 64;
  static final int WARM_UP = 20_000;

  private Calls() {}

  static long churn(Trial trial, int payloadBytes, long nanos) throws InterruptedException {
    Source source = trial.source(payloadBytes).warmUp(WARM_UP / (1 + payloadBytes / 10_000));
    for (Meter meter = trial.meter(); meter.elapsed() < nanos; meter.tick()) {
      source.make(meter.operations());
    }
    return trial.settle();
  }

  static long idle(Trial trial, int objects) throws InterruptedException {
    Source source = trial.source(SMALL).warmUp(WARM_UP);
    // The first count may cross the border twice, and so clean up before it counts.
    trial.left();
    long goal = released() + objects;
    drop(source, objects, trial);
    System.gc();
    // Asking Python would end the idleness. The counters only say how long to wait.
    Trial.awaitZero(() -> Math.max(goal - released(), 0), Trial.PATIENCE_MILLIS, () -> {});
    return trial.left();
  }

  private static long released() {
    return Bridge.stats().get("released");
  }

  static long large(Trial trial, int objects) throws InterruptedException {
    drop(trial.source(1 << 20).warmUp(10), objects, trial);
    return trial.settle();
  }

  private static void drop(Source source, int objects, Trial trial) {
    for (Meter meter = trial.meter(); meter.operations() < objects; meter.tick()) {
      source.make(meter.operations());
    }
  }

  static long threads(Trial trial, int threads, long nanos, boolean close)
      throws InterruptedException, ExecutionException {
    trial.python();
    CyclicBarrier start = new CyclicBarrier(threads);
    Callable<Void> work =
        () -> {
          // A source for each thread: without a GIL, a shared one's count would be the bottleneck.
          Source source = trial.source(SMALL).warmUp(WARM_UP / threads);
          start.await();
          for (Meter meter = trial.meter(); meter.elapsed() < nanos; meter.tick()) {
            PyObject item = source.make(meter.operations());
            if (close) {
              item.close();
            }
          }
          return null;
        };
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    for (Future<Void> done : pool.invokeAll(Collections.nCopies(threads, work))) {
      done.get();
    }
    pool.shutdown();
    return trial.settle();
  }

  static long collector(Trial trial, int objects, long nanos) throws InterruptedException {
    Source source = trial.source(SMALL).warmUp(WARM_UP);
    ExecutorService other = Executors.newSingleThreadExecutor();
    for (Meter meter = trial.meter(); meter.elapsed() < nanos; meter.tick()) {
      for (int i = 0; i < objects; i++) {
        source.make(i);
      }
      PyLib.ensureGil(() -> CompletableFuture.runAsync(System::gc, other).join());
    }
    other.shutdown();
    return trial.settle();
  }

  /** Counts, for each round, the objects that were still held when Python began to finalise. */
  static long restart(Trial trial, int rounds) throws IOException {
    Path count = Files.createTempFile("gojpy-restart", ".txt");
    try {
      long left = 0;
      for (Meter meter = trial.meter(); meter.operations() < rounds; meter.tick()) {
        Files.writeString(count, "");
        Source source = new Source(Source.startPython().call("Source", SMALL));
        source.python().call("report_at_exit", count.toString()).close();
        for (int i = 0; i < 10_000; i++) {
          source.make(i);
        }
        System.gc();
        PyLib.stopPython();
        left += Long.parseLong(Files.readString(count));
      }
      return left;
    } finally {
      Files.delete(count);
    }
  }

  static long cycles(Trial trial, int loopsPerSecond, long nanos) throws InterruptedException {
    Source source = trial.source(10 << 10).warmUp(1000);
    for (Meter meter = trial.meter(); meter.elapsed() < nanos; meter.tick()) {
      long number = meter.operations();
      long due = meter.began() + number * 1_000_000_000 / loopsPerSecond;
      LockSupport.parkNanos(due - System.nanoTime());
      meter.skip();
      List<PyObject> listeners = new ArrayList<>();
      listeners.add(source.python().call("listen", number, listeners));
      Source.check(listeners.get(0), number);
    }
    return trial.settleLoops();
  }
}
