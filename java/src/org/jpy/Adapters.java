package org.jpy;

import java.io.Closeable;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.gojpy.Entered;

/**
 * The Java types that stand for one of Python's protocols, and so stay linked to an object where
 * {@link Conversions} would copy it. jpy/_adapters.py has the Python half.
 */
final class Adapters {
  static final String MODULE = "jpy._adapters";

  /** Leaves the handle to the caller. Returns null if the object lacks the protocol. */
  private interface Adapter {
    Object adapt(PyObject object, Target target, String name);
  }

  private static final Adapter ITEMS = Items::of, CONTEXT = Context::of, TASK = Coroutines::start;

  private static final Map<Class<?>, Adapter> BY_TYPE =
      Map.ofEntries(
          Map.entry(Iterator.class, ITEMS),
          Map.entry(Stream.class, ITEMS),
          Map.entry(IntStream.class, ITEMS),
          Map.entry(LongStream.class, ITEMS),
          Map.entry(DoubleStream.class, ITEMS),
          Map.entry(AutoCloseable.class, CONTEXT),
          Map.entry(Closeable.class, CONTEXT),
          Map.entry(Entered.class, CONTEXT),
          Map.entry(CompletableFuture.class, TASK),
          Map.entry(CompletionStage.class, TASK),
          Map.entry(Future.class, TASK));

  private Adapters() {}

  static boolean serves(Class<?> type) {
    return BY_TYPE.containsKey(type);
  }

  static boolean serves(Target target) {
    return target.raw == Optional.class ? serves(target.argument(0)) : serves(target.raw);
  }

  /** Adapts an object that is neither None nor Java's. */
  static Object adapt(PyObject object, Target target, String name) {
    if (target.raw == Optional.class) {
      return Optional.of(adapt(object, target.argument(0), name));
    }
    Object made = BY_TYPE.get(target.raw).adapt(object, target, name);
    if (made != null) {
      return made;
    } else if (Member.functionShape(Types.id(target.raw)) >= 0 && object.isCallable()) {
      try (Frame frame = Frame.value()) {
        return frame.handle(object).to(target.raw);
      }
    }
    throw Refusal.mismatch(
        "cannot convert a Python '%s' to a Java '%s'"
            .formatted(object.typeName(), target.raw.getName()));
  }

  /**
   * Passes an object to a function that winds it up, and closes its handle. Call it once. It does
   * nothing if Python has stopped. A time limit that has passed does not prevent it.
   */
  static void end(PyObject object, String module, String function, Throwable cause) {
    TimeLimit.spare(
        TimeLimit.WINDING_UP,
        () -> {
          try (object) {
            if (object.isUsable()) {
              try (Frame frame = Frame.in(module, function, 2)) {
                frame.handle(object).add(cause).toNothing();
              }
            }
          }
          return null;
        });
  }
}
