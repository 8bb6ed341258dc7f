package org.jpy;

import java.lang.reflect.Type;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.gojpy.Bridge;
import org.gojpy.Scope;
import org.gojpy.internal.Backend;

/** The work behind {@link Bridge}. */
final class Additions extends Backend {
  static {
    Natives.require();
    new Additions();
  }

  private Additions() {}

  @Override
  public Map<String, Long> stats() {
    Map<String, Long> stats = new LinkedHashMap<>();
    Natives.ask(Abi.ASK_STATS, 0, stats);
    return stats;
  }

  /** Go calls this for each counter. */
  private static void put(Map<String, Long> stats, String name, long value) {
    stats.put(name, value);
  }

  @Override
  public Scope scope() {
    return new HandleScope();
  }

  @Override
  public String strategy() {
    return (String) Natives.ask(Abi.ASK_STRATEGY);
  }

  @Override
  public Bridge.Cycles collectCycles() {
    PyLib.assertPythonRuns();
    return (Bridge.Cycles) Natives.ask(Abi.ASK_COLLECT_CYCLES);
  }

  @Override
  public String leakReport(boolean json) {
    PyLib.assertPythonRuns();
    return (String) Natives.ask(Abi.ASK_LEAK_REPORT, json ? 1 : 0, null);
  }

  @Override
  public LongSupplier watchHandles() {
    Set<Handle> older = Set.copyOf(Stripe.list(handle -> true));
    return () -> {
      if (!(Boolean) Natives.ask(Abi.ASK_IS_RUNNING)) {
        return 0;
      }
      Natives.ask(Abi.ASK_SETTLE);
      int run = Run.currentNumber();
      return Stripe.list(handle -> handle.run == run && !older.contains(handle)).size();
    };
  }

  @Override
  public Runnable watchLeaks() {
    long watch = (Long) Natives.ask(Abi.ASK_WATCH);
    return () -> {
      String failure = (String) Natives.ask(Abi.ASK_LEAKS_SINCE, watch, null);
      if (!failure.isEmpty()) {
        throw new AssertionError(failure);
      }
    };
  }

  @Override
  public PyObject call(PyObject target, String name, List<?> args, Map<String, ?> keywords) {
    Objects.requireNonNull(name, "name must not be null");
    Object[] values = args.toArray();
    try (PyObject named = Namespace.toDict(keywords);
        Frame frame = Frame.host("call_with_keywords", 3 + values.length)) {
      return frame
          .handle(target)
          .name(name)
          .handle(named)
          .addAll(values.length, values, null)
          .toHandle();
    }
  }

  @Override
  public <T> T function(Class<T> type, PyObject callable) {
    return Functions.implement(type, callable);
  }

  @Override
  public <R> R map(Class<R> resultType, PyObject function, Object column, Object[] more) {
    return Rows.map(resultType, function, column, more);
  }

  @Override
  public Object toJava(PyObject object, Type type) {
    Target target = Target.of(type);
    return target.raw == PyObject.class
        ? object.duplicate()
        : Values.toJava(object, target, "value");
  }

  @Override
  public PyObject toPython(Object value) {
    return Values.toPython(value, "value");
  }

  @Override
  public org.gojpy.Namespace namespace(Consumer<String> out, Consumer<String> err) {
    return new PythonNamespace(out, err);
  }

  @Override
  public <T> T within(Duration limit, Supplier<T> body) throws TimeoutException {
    return TimeLimit.run(limit, body);
  }

  @SuppressWarnings("unchecked")
  @Override
  public <T> T interruptibly(Supplier<T> body) {
    PyLib.assertPythonRuns();
    return (T) Natives.ask(Abi.ASK_INTERRUPTIBLY, 0, new Interruptible<>(body));
  }
}
