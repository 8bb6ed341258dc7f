package org.jpy;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/**
 * Runs a body, and tells Go if its thread is interrupted meanwhile. It has to poll: a thread has
 * one hook for interrupts, which any use of a channel in the body would clear.
 */
final class Interruptible<T> implements LongFunction<T> {
  private static final long POLL_MILLIS = 10;
  private static final ScheduledThreadPoolExecutor POLLER = poller();

  private final Supplier<T> body;
  private final Thread thread = Thread.currentThread();
  private boolean told;

  Interruptible(Supplier<T> body) {
    this.body = body;
  }

  private static ScheduledThreadPoolExecutor poller() {
    ScheduledThreadPoolExecutor poller =
        new ScheduledThreadPoolExecutor(
            1,
            work -> {
              Thread made = new Thread(null, work, "PyObject-interrupt", 0, false);
              made.setDaemon(true);
              made.setContextClassLoader(null);
              return made;
            });
    poller.setRemoveOnCancelPolicy(true);
    poller.setKeepAliveTime(1, TimeUnit.SECONDS);
    poller.allowCoreThreadTimeOut(true);
    return poller;
  }

  @Override
  public T apply(long token) {
    poll(token);
    Future<?> polling =
        POLLER.scheduleWithFixedDelay(
            () -> poll(token), POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
    try {
      return body.get();
    } finally {
      polling.cancel(false);
    }
  }

  private void poll(long token) {
    if (!told && thread.isInterrupted()) {
      told = true;
      Natives.ask(Abi.ASK_INTERRUPT, token, null);
    }
  }
}
