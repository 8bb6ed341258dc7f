package org.gojpy.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;

/** Has 4 threads and then 1,000 call Python without a pause. */
public final class Crowd {
  private static final long MILLIS =
      (long) (8000 * Double.parseDouble(System.getenv("MEASURE_SECONDS")));

  private static volatile boolean going;

  private Crowd() {}

  /** Prints the wall time for each call, and the longest that one took. */
  public static void main(String[] args) throws InterruptedException {
    Link link = Link.open();
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    measure(link, 4, "warm-up");
    measure(link, 4, "4");
    measure(link, 1000, "1000");
    Runtime.getRuntime().halt(0);
  }

  private static void measure(Link link, int count, String name) throws InterruptedException {
    CountDownLatch start = new CountDownLatch(1);
    LongAdder calls = new LongAdder();
    LongAccumulator longest = new LongAccumulator(Math::max, 0);
    List<Thread> threads = new ArrayList<>();
    going = true;
    for (int i = 0; i < count; i++) {
      threads.add(new Thread(() -> work(link, start, calls, longest)));
      threads.get(i).start();
    }
    start.countDown();
    Thread.sleep(MILLIS / 2);
    long before = calls.sum();
    long began = System.nanoTime();
    Thread.sleep(MILLIS);
    double each = (double) (System.nanoTime() - began) / (calls.sum() - before);
    going = false;
    for (Thread thread : threads) {
      thread.join();
    }
    System.out.println("Benchmark/each-" + name + " 1 " + each + " ns/op");
    System.out.println("Benchmark/longest-" + name + " 1 " + longest.get() + " ns/op");
  }

  private static void work(
      Link link, CountDownLatch start, LongAdder calls, LongAccumulator longest) {
    try {
      start.await();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    for (long last = System.nanoTime(); going; calls.increment()) {
      if (link.add(1000, 7) != 1007) {
        throw new AssertionError("Python gave a wrong result");
      }
      long now = System.nanoTime();
      longest.accumulate(now - last);
      last = now;
    }
  }
}
