package lifecycle;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import org.gojpy.Bridge;
import org.jpy.PyInputMode;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/**
 * Drops Python objects of 1 MiB without asking for a collection, and prints figures as name=value.
 */
public final class Large {
  private static final String SOURCE =
      """
      deaths = []
      class Large:
          def __init__(self):
              self.data = b"x" * (1 << 20)
          def __del__(self):
              deaths.append(None)
      """;

  private Large() {}

  public static void main(String[] args) {
    PyLib.startPython();
    PyObject.executeCode(SOURCE, PyInputMode.SCRIPT).close();
    PyModule main = PyModule.getMain();
    PyObject deaths = main.getAttribute("deaths");
    long collections = collections();
    long mostAlive = 0;
    for (int made = 1; made <= Integer.parseInt(args[0]); made++) {
      main.call("Large");
      mostAlive = Math.max(mostAlive, made - size(deaths));
    }
    Map<String, Long> figures = new LinkedHashMap<>(Bridge.stats());
    figures.put("most_alive", mostAlive);
    figures.put("java_collections", collections() - collections);

    if (Bridge.strategy().equals("manual")) {
      System.gc();
      Probe.await("the backlog shows", () -> Probe.stat("backlog") >= Integer.parseInt(args[0]));
      Probe.drain();
      figures.put("freed_by_hand", (long) size(deaths));
    }
    figures.forEach((name, value) -> System.out.println(name + "=" + value));
  }

  private static int size(PyObject list) {
    return list.call(Integer.class, "__len__", new Class<?>[0], new Object[0]);
  }

  private static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }
}
