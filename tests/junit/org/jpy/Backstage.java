package org.jpy;

import java.time.Duration;
import javax.management.JMException;

/** Lets tests fix an order that the public methods leave to the scheduler. */
public final class Backstage {
  private Backstage() {}

  /** Queues the handles that have died so far, and releases none. */
  public static void noticeTheDead() {
    Noticer.scan();
  }

  /** Ends all handles, so that none of them moves a counter at some later time. */
  public static void closeAllHandles() {
    Stripe.list(handle -> true).forEach(Handle::close);
  }

  /** Keeps this thread's time limits from interrupting, though their clocks run on. */
  public static void holdLimits() {
    Natives.ask(Abi.ASK_SPARE, Duration.ofDays(1).toNanos(), null);
  }

  public static void resumeLimits() {
    Natives.ask(Abi.ASK_SPARE, 0, null);
  }

  /** Says, among other things, who waits for the GIL and since when. */
  public static String stacks() {
    try {
      return Stacks.all();
    } catch (JMException e) {
      throw new AssertionError(e);
    }
  }
}
