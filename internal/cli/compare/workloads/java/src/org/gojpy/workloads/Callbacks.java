package org.gojpy.workloads;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjLongConsumer;
import org.jpy.PyObject;

/** The workloads in which Python calls Java. Each returns how many objects were left. */
final class Callbacks {
  private static final int CALLS_PER_NATIVE_THREAD = 1000;

  /** Checking an item would be a second call, with a wait for the GIL of its own. */
  private static final ObjLongConsumer<PyObject> DROP = (item, number) -> {};

  private static volatile byte[] garbage;

  private Callbacks() {}

  static long besideComputing(Trial trial, int computing, long nanos) throws InterruptedException {
    Source source = warmSource(trial, Calls.SMALL);
    // The rest of an application makes garbage too. Without that, slow callbacks would never
    // cause a collection, and no strategy would have anything to do.
    ScheduledExecutorService rest = Executors.newSingleThreadScheduledExecutor();
    rest.scheduleAtFixedRate(() -> garbage = new byte[400_000], 0, 2, TimeUnit.MILLISECONDS);
    feed(trial, source, new Sink(trial.meter(), nanos, DROP), computing);
    rest.shutdown();
    return trial.settle();
  }

  static long handoff(Trial trial, int payloadBytes, long nanos) throws InterruptedException {
    Source source = warmSource(trial, payloadBytes);
    ExecutorService helper = Executors.newSingleThreadExecutor(task -> new Thread(task, "helper"));
    ObjLongConsumer<PyObject> askHelper =
        (item, number) -> {
          Source.check(item, number);
          CompletableFuture.runAsync(() -> source.make(number).close(), helper).join();
        };
    feed(trial, source, new Sink(trial.meter(), nanos, askHelper), 0);
    helper.shutdown();
    return trial.settle();
  }

  static long fromNativeThreads(Trial trial, int threads, long nanos) throws InterruptedException {
    Source source = warmSource(trial, Calls.SMALL);
    Sink[] sinks = new Sink[threads];
    Arrays.setAll(sinks, i -> new Sink(trial.meter(), nanos, Source::check));
    while (Arrays.stream(sinks).anyMatch(Sink::wantsMore)) {
      trial
          .python()
          .call("feed_from_native_threads", source.python(), sinks, CALLS_PER_NATIVE_THREAD)
          .close();
    }
    return trial.settle();
  }

  /** Runs callbacks that check and close their items for a moment. */
  private static Source warmSource(Trial trial, int payloadBytes) {
    Source source = trial.source(payloadBytes);
    ObjLongConsumer<PyObject> close =
        (item, number) -> {
          Source.check(item, number);
          item.close();
        };
    feed(trial, source, new Sink(new Meter(), 100_000_000, close), 0);
    return source;
  }

  private static void feed(Trial trial, Source source, Sink sink, int computing) {
    trial.python().call("feed", source.python(), sink, computing).close();
  }
}
