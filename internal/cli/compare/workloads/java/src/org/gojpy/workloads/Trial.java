package org.gojpy.workloads;

import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;
import org.gojpy.Bridge;
import org.jpy.PyModule;

/** What every workload needs: Python, sources, meters, and a count of what is left at the end. */
final class Trial {
  /** Longer than the sleep of the thread strategy's worker, which is a second by default. */
  static final long PATIENCE_MILLIS = 1500;

  /** What a worker gets that has something to do, and on a busy machine may lack a core. */
  private static final long WORKER_PATIENCE_MILLIS = 10_000;

  private static final int POLL_MILLIS = 2;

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

  /**
   * Waits for as long as a count falls, so that a slow strategy is not taken for a leaky one. The
   * patience is counted in polls, so a time in which the process stands still does not use it up.
   */
  static long awaitZero(LongSupplier count, long patienceMillis, Runnable nowAndThen)
      throws InterruptedException {
    long least = Long.MAX_VALUE;
    int fell = 0;
    for (int polls = 1; ; polls++) {
      long left = count.getAsLong();
      if (left < least) {
        least = left;
        fell = polls;
      }
      long waited = (long) (polls - fell) * POLL_MILLIS;
      if (left == 0 || waited > WORKER_PATIENCE_MILLIS) {
        return left;
      }
      // The worker may have emptied the backlog since the count was taken.
      if (waited == patienceMillis && !workerMayBeLate() && count.getAsLong() == left) {
        return left;
      }
      if (polls % 100 == 1) {
        nowAndThen.run();
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  /** A worker has something to do if there is a backlog. That of adaptive also looks for cycles. */
  private static boolean workerMayBeLate() {
    return (Bridge.stats().get("backlog") > 0 || Bridge.strategy().equals("adaptive"))
        && Thread.getAllStackTraces().keySet().stream()
            .anyMatch(thread -> thread.getName().equals("PyObject-cleanup"));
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
