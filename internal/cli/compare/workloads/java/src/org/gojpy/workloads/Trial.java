package org.gojpy.workloads;

import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;
import org.jpy.PyModule;

/** What every workload needs: Python, sources, meters, and a count of what is left at the end. */
final class Trial {
  /** Longer than the sleep of the thread strategy's worker, which is a second by default. */
  static final long PATIENCE_MILLIS = 1500;

  private final List<Source> sources = new CopyOnWriteArrayList<>();
  private final List<Meter> meters = new CopyOnWriteArrayList<>();
  private final Instant epoch = Instant.now();
  private final long epochNanos = System.nanoTime();
  private PyModule python;

  synchronized PyModule python() {
    if (python == null) {
      python = Source.startPython();
    }
    return python;
  }

  Source source(int payloadBytes) {
    Source source = new Source(python().call("Source", payloadBytes));
    sources.add(source);
    return source;
  }

  /** Starts the clock for the calling thread. */
  Meter meter() {
    Meter meter = new Meter();
    meters.add(meter);
    return meter;
  }

  /**
   * Gives the strategy its chance, and returns how many objects are left then. Java collects once.
   * Counting is a trickle of calls that make handles, which is all that init and deferred need.
   */
  long settle() throws InterruptedException {
    System.gc();
    return awaitZero(this::left, PATIENCE_MILLIS, () -> python().call("merge_counts").close());
  }

  /** Loops show as handles that survive one collection after another, so those go on. */
  long settleLoops() throws InterruptedException {
    return awaitZero(this::left, 2 * PATIENCE_MILLIS, System::gc);
  }

  /** Waits for as long as a count falls, so that a slow strategy is not taken for a leaky one. */
  static long awaitZero(LongSupplier count, long patienceMillis, Runnable nowAndThen)
      throws InterruptedException {
    long least = Long.MAX_VALUE;
    long fell = 0;
    for (int polls = 1; ; polls++) {
      long left = count.getAsLong();
      if (left < least) {
        least = left;
        fell = System.nanoTime();
      }
      if (left == 0 || System.nanoTime() - fell > patienceMillis * 1_000_000) {
        return left;
      }
      if (polls % 100 == 1) {
        nowAndThen.run();
      }
      Thread.sleep(2);
    }
  }

  long left() {
    return sources.stream().mapToLong(Source::left).sum();
  }

  String report(long left) {
    StringJoiner latency = new StringJoiner(",", "[", "]");
    meters.forEach(meter -> meter.addBucketsTo(latency));
    long operations = meters.stream().mapToLong(Meter::operations).sum();
    long began = meters.stream().mapToLong(Meter::began).min().orElseThrow();
    long ended = meters.stream().mapToLong(Meter::ended).max().orElseThrow();
    Instant start = epoch.plusNanos(began - epochNanos);
    return "{\"began\":\"%s\",\"operations\":%s,\"elapsed_ns\":%s,\"left\":%s,\"latency\":%s}"
        .formatted(start, operations, ended - began, left, latency);
  }
}
