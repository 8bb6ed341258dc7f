package org.jpy;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/** Moves the references of dead handles to Go's release queue. It never touches the GIL. */
final class Noticer extends Thread {
  static final ReferenceQueue<Object> QUEUE = new ReferenceQueue<>();

  private static final int BATCH = 1024;

  /**
   * The count, then the references. Its lock is held from claiming a handle to queueing it, so that
   * nothing is on its way when {@link #scan} returns.
   */
  private static final long[] PENDING = new long[1 + BATCH];

  private static int pendingRun;
  private static Reference<Object> sentinel = new WeakReference<>(null);
  private static Thread thread;

  private Noticer() {
    super(null, null, Abi.NOTICER_NAME, 0, false);
    setDaemon(true);
    setContextClassLoader(null);
  }

  static synchronized void launch() {
    if (thread == null) {
      Thread made = new Noticer();
      made.start();
      thread = made;
    }
  }

  @Override
  public void run() {
    while (true) {
      try {
        Reference<?> dead = QUEUE.remove();
        synchronized (PENDING) {
          for (int i = 1; dead != null; i++) {
            notice((Handle) dead);
            dead = i < BATCH ? QUEUE.poll() : null;
          }
          flush();
        }
      } catch (InterruptedException | OutOfMemoryError e) {
        continue; // Cleanup must go on. A handle that was missed is found by the next scan.
      }
    }
  }

  /**
   * Queues every handle that a collection has found dead. The reference queue will not do for that:
   * it is still being filled when System.gc() returns.
   */
  static void scan() {
    synchronized (PENDING) {
      if (sentinel.refersTo(null)) {
        Reference<Object> next = new WeakReference<>(new Object());
        for (Handle handle : Stripe.list(each -> each.refersTo(null))) {
          notice(handle);
        }
        flush();
        sentinel = next;
      }
    }
  }

  private static void notice(Handle handle) {
    if (PENDING[0] == BATCH || handle.run != pendingRun) {
      flush();
      pendingRun = handle.run;
    }
    if (handle.end(Abi.STRIPE_NOTICED)) {
      PENDING[(int) ++PENDING[0]] = handle.pointer;
    }
  }

  private static void flush() {
    if (PENDING[0] > 0) {
      Natives.ask(Abi.ASK_NOTICED, pendingRun, PENDING);
      PENDING[0] = 0;
    }
  }
}
