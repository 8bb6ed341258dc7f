package org.jpy;

import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/** Runs a body under an alarm, which is Go's interp.Alarm, and judges whether it was late. */
final class TimeLimit<T> implements LongFunction<T> {
  /** How long an alarm waits for the program's code that frees a resource, and for our own. */
  static final Duration WINDING_UP = Duration.ofSeconds(1), OWN_WORK = Duration.ofMinutes(1);

  private static final Duration LONGEST = Duration.ofDays(36500);

  /** Spares programs that set no limit a crossing. A thread sees its own write, which will do. */
  private static boolean used;

  private final Supplier<T> body;

  /** It comes before the alarm's, so a body that is interrupted is always late. */
  private final long deadline;

  private boolean late;

  private TimeLimit(Supplier<T> body, long nanos) {
    this.body = body;
    deadline = System.nanoTime() + nanos;
  }

  @SuppressWarnings("unchecked")
  static <T> T run(Duration limit, Supplier<T> body) throws TimeoutException {
    Objects.requireNonNull(body, "body must not be null");
    if (limit.isNegative() || limit.isZero()) {
      throw timeout(limit, null);
    }
    PyLib.assertPythonRuns();
    if (!used) {
      used = true;
    }
    long nanos = (limit.compareTo(LONGEST) < 0 ? limit : LONGEST).toNanos();
    TimeLimit<T> call = new TimeLimit<>(body, nanos);
    T result;
    try {
      result = (T) Natives.ask(Abi.ASK_WITHIN, nanos, call);
    } catch (RuntimeException e) {
      if (call.late) {
        throw timeout(limit, e);
      }
      throw e;
    }
    if (call.late) {
      throw timeout(limit, null);
    }
    return result;
  }

  private static TimeoutException timeout(Duration limit, Throwable cause) {
    String span = limit.toString().substring(2).toLowerCase(Locale.ROOT);
    TimeoutException made =
        new TimeoutException("the call into Python outlasted its limit of " + span);
    return cause == null ? made : (TimeoutException) made.initCause(cause);
  }

  @Override
  public T apply(long hadTurn) {
    try {
      // A new thread may have spent the time in waiting for its first turn.
      return hadTurn == 0 && isLate() ? null : body.get();
    } finally {
      late = isLate();
    }
  }

  private boolean isLate() {
    return System.nanoTime() - deadline >= 0;
  }

  /** Runs work that this thread's limits must not cut short, unless it outlasts the span. */
  static <T> T spare(Duration span, Supplier<T> work) {
    if (!used) {
      return work.get();
    }
    long outer = (Long) Natives.ask(Abi.ASK_SPARE, span.toNanos(), null);
    try {
      return work.get();
    } finally {
      Natives.ask(Abi.ASK_SPARE, outer, null);
    }
  }
}
