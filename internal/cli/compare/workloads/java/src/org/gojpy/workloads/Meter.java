package org.gojpy.workloads;

import java.util.StringJoiner;
import java.util.concurrent.locks.LockSupport;

/** Counts and times the operations of one thread, with one reading of the clock for each. */
final class Meter {
  /** Each power of two has 32 buckets, so a duration is off by at most 1.6%. */
  private static final int BITS = 5;

  private final long[] buckets = new long[Long.SIZE << BITS];
  private final long began = System.nanoTime();
  private long last = began;
  private long operations;

  /** Leaves the time since the last operation out of the next one's. */
  void skip() {
    last = System.nanoTime();
  }

  /** Waits until an operation is due. Its time counts from then, however late it begins. */
  void awaitDue(long due) {
    for (long early; (early = due - System.nanoTime()) > 0; ) {
      LockSupport.parkNanos(early);
    }
    last = due;
  }

  /** Ends an operation, which began where the last one ended. */
  void tick() {
    long now = System.nanoTime();
    long nanos = Math.max(now - last, 0);
    int shift = Math.max(Long.SIZE - 1 - BITS - Long.numberOfLeadingZeros(nanos), 0);
    buckets[(shift << BITS) + (int) (nanos >> shift)]++;
    last = now;
    operations++;
  }

  long operations() {
    return operations;
  }

  long began() {
    return began;
  }

  long ended() {
    return last;
  }

  long elapsed() {
    return last - began;
  }

  void addBucketsTo(StringJoiner json) {
    for (int i = 0; i < buckets.length; i++) {
      if (buckets[i] > 0) {
        int shift = Math.max((i >> BITS) - 1, 0);
        long middle = ((long) (i - (shift << BITS)) << shift) + (1L << shift >> 1);
        json.add("{\"ns\":" + middle + ",\"count\":" + buckets[i] + "}");
      }
    }
  }
}
