package org.jpy;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * A list of live handles. Threads pick a stripe by their id, so they seldom share a lock, and one
 * that ends leaves nothing behind.
 */
final class Stripe {
  /** The head of each list lies this far into its own array, and so on its own cache line. */
  private static final int HEAD = 32;

  private static final Stripe[] ALL = new Stripe[Abi.STRIPES];

  private final ByteBuffer counters;
  private final Handle[] head = new Handle[2 * HEAD];

  private Stripe(ByteBuffer counters) {
    this.counters = counters;
  }

  /** The counters lie in Go's memory, so reading them needs no Java call. */
  static void countIn(ByteBuffer memory) {
    for (int i = 0; i < Abi.STRIPES; i++) {
      ALL[i] =
          new Stripe(
              memory.slice(i * Abi.STRIPE_BYTES, Abi.STRIPE_BYTES).order(ByteOrder.nativeOrder()));
    }
  }

  @SuppressWarnings("deprecation") // threadId needs JDK 19
  static int index() {
    return (int) Thread.currentThread().getId() & (Abi.STRIPES - 1);
  }

  static Stripe ofThisThread() {
    return ALL[index()];
  }

  void add(Handle handle) {
    synchronized (head) {
      count(Abi.STRIPE_MADE);
      Handle first = head[HEAD];
      if (first != null) {
        handle.next = first;
        first.previous = handle;
      }
      head[HEAD] = handle;
    }
  }

  void remove(Handle handle, int counter, boolean inLoop) {
    synchronized (head) {
      if (handle.previous == null) {
        head[HEAD] = handle.next;
      } else {
        handle.previous.next = handle.next;
      }
      if (handle.next != null) {
        handle.next.previous = handle.previous;
      }
      handle.previous = null;
      handle.next = null;
      count(counter);
      if (inLoop) {
        count(Abi.STRIPE_IN_LOOPS);
      }
    }
  }

  private void count(int counter) {
    VarHandle.storeStoreFence(); // Go reads without the lock, and relies on the order.
    counters.putLong(counter, counters.getLong(counter) + 1);
  }

  /** Lists the handles that a test, which must not block, accepts. */
  static List<Handle> list(Predicate<Handle> wanted) {
    List<Handle> found = new ArrayList<>();
    for (Stripe stripe : ALL) {
      synchronized (stripe.head) {
        for (Handle handle = stripe.head[HEAD]; handle != null; handle = handle.next) {
          if (wanted.test(handle)) {
            found.add(handle);
          }
        }
      }
    }
    return found;
  }
}
