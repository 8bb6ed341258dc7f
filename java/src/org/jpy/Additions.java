package org.jpy;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.gojpy.Bridge;
import org.jpy.Natives.Request;

/** The work behind {@link Bridge}, which finds this class by name so that it need not be public. */
final class Additions {
  static {
    Natives.require();
  }

  private Additions() {}

  static Map<String, Long> stats() {
    Map<String, Long> stats = new LinkedHashMap<>();
    for (String line : ((String) Request.STATS.ask()).split("\n")) {
      int space = line.indexOf(' ');
      stats.put(line.substring(0, space), Long.valueOf(line.substring(space + 1)));
    }
    return stats;
  }

  static String strategy() {
    return (String) Request.STRATEGY.ask();
  }

  static Bridge.Cycles collectCycles() {
    PyLib.assertPythonRuns();
    String[] parts = ((String) Request.COLLECT_CYCLES.ask()).split(" ", 4);
    return new Bridge.Cycles(
        Long.parseLong(parts[0]), Long.parseLong(parts[1]), Integer.parseInt(parts[2]), parts[3]);
  }

  static String leakReport(boolean json) {
    PyLib.assertPythonRuns();
    return (String) Request.LEAK_REPORT.ask(json ? 1 : 0, null);
  }

  static LongSupplier watchHandles() {
    Set<Handle> older = Set.copyOf(Stripe.list(handle -> true));
    return () -> {
      if (!(Boolean) Request.IS_RUNNING.ask()) {
        return 0;
      }
      Request.SETTLE.ask();
      int run = Run.currentNumber();
      return Stripe.list(handle -> handle.run == run && !older.contains(handle)).size();
    };
  }

  static PyObject call(PyObject target, String name, List<?> args, Map<String, ?> keywords) {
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

  @SuppressWarnings("unchecked")
  static <T> T interruptibly(Supplier<T> body) {
    PyLib.assertPythonRuns();
    return (T) Request.INTERRUPTIBLY.ask(0, new Interruptible<>(body));
  }
}
