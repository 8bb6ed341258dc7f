package lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.jpy.PyInputMode;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/**
 * Starts Python, abandons handles, asks for a collection and stops at once, as often as it is told.
 */
public final class Restarts {
  private static final int HANDLES = 10_000;

  private static final String WATCHED =
      """
      import os, sys
      class Watched:
          def __del__(self, finalising=sys.is_finalizing, write=os.write):
              if finalising():
                  write(1, b"released while finalising\\n")
      """;

  private Restarts() {}

  public static void main(String[] args) {
    int rounds = Integer.parseInt(args[0]);
    List<PyObject> old = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      PyLib.startPython();
      PyObject.executeCode(WATCHED, PyInputMode.SCRIPT).close();
      PyModule main = PyModule.getMain();
      if (round > 0) {
        checkStale(old, main);
      }
      for (int i = 0; i < 3; i++) {
        old.add(main.call("Watched"));
      }
      for (int i = 0; i < HANDLES; i++) {
        main.call("Watched");
      }
      System.gc();
      PyLib.stopPython();
    }
    assertThrows(RuntimeException.class, old.get(0)::str);
    assertTrue(Probe.stat("released") >= (long) rounds * HANDLES, "stopping releases the backlog");
    assertEquals(0, Probe.stat("backlog"));
    Probe.await(
        "no worker is left",
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(t -> t.getName().equals("PyObject-cleanup")));
    System.out.println(rounds + " rounds");
  }

  /** Uses one handle of the last run, closes another, and drops them all. */
  private static void checkStale(List<PyObject> old, PyModule main) {
    Probe.drain();
    long stale = Probe.stat("stale");
    assertStale(() -> old.get(0).str());
    assertStale(() -> main.setAttribute("old", old.get(0)));
    old.get(1).close();
    old.clear();
    Probe.drain();
    assertEquals(stale + 3, Probe.stat("stale"));
  }

  private static void assertStale(Runnable use) {
    String message = assertThrows(IllegalStateException.class, use::run).getMessage();
    assertTrue(message.contains("stale"), message);
  }
}
