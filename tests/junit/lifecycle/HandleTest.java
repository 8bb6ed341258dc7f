package lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.gojpy.Bridge;
import org.jpy.PyInputMode;
import org.jpy.PyObject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Each reference is released once, and never while it is in use. */
public class HandleTest {
  /** A proxy for probe.py. */
  public interface Functions {
    int nothing(Object argument);
  }

  HandleTest() {}

  @BeforeEach
  void startPython() {
    Probe.start();
  }

  private static PyObject counted() {
    return Probe.module().call("Counted");
  }

  private static boolean outlives(Task during) {
    return counted().call(Boolean.class, "outlives", Task.class, during);
  }

  @Test
  void aHandleThatOnlyItsOwnHotCallUsesOutlivesThatCall() {
    int warmUp = 20_000;
    int rounds = 10;
    Task idle = new Task(() -> {});
    for (int i = 0; i < warmUp; i++) {
      assertTrue(outlives(idle));
    }
    assertEquals(warmUp, Probe.awaitDeaths(warmUp));

    Callable<Integer> collector =
        () -> {
          System.gc();
          return PyObject.cleanup();
        };
    assumeFalse(Probe.holdsGil(), "the collector's thread would never get the GIL");
    Task collect = new Task(() -> Probe.join(Probe.spawn(collector)));
    for (int i = 0; i < rounds; i++) {
      assertTrue(outlives(collect));
    }
    assertEquals(rounds, Probe.awaitDeaths(rounds));
  }

  @Test
  void everyUseOfAClosedHandleThrows() {
    int references = Probe.number("sentinel_references");
    PyObject closed = counted();
    Functions proxy = Probe.module().createProxy(Functions.class);
    Functions closedProxy = closed.createProxy(Functions.class);
    closed.close();
    closed.close();
    assertEquals(1, Probe.number("take_deaths"));

    List<Executable> uses =
        List.of(
            () -> closed.call("__call__"),
            () -> closed.getAttribute("serial"),
            closed::getPointer,
            closed::str,
            () -> closedProxy.nothing(1),
            () -> Probe.module().call("nothing", closed),
            () -> Probe.module().setAttribute("kept", closed),
            () -> proxy.nothing(closed),
            () -> Probe.module().call("first", (Object) new PyObject[] {closed}));
    for (Executable use : uses) {
      Throwable thrown = assertThrows(IllegalStateException.class, use, "use " + uses.indexOf(use));
      assertTrue(thrown.getMessage().contains("closed"), thrown::getMessage);
    }
    assertEquals(references, Probe.number("sentinel_references"));
  }

  @Test
  void aHandleThatIsClosedDuringItsCallIsReleasedAsTheCallEnds() {
    PyObject handle = counted();
    assertTrue(handle.call(Boolean.class, "outlives", Task.class, new Task(handle::close)));
    assertEquals(1, Probe.number("take_deaths"));
  }

  @Test
  void closingRacesWithUse() throws Exception {
    int rounds = 300;
    int references = Probe.number("sentinel_references");
    PyObject[] handles = new PyObject[rounds];
    for (int i = 0; i < rounds; i++) {
      handles[i] = counted();
    }
    CyclicBarrier start = new CyclicBarrier(2);
    Future<?> user =
        Probe.spawn(
            () -> {
              for (PyObject handle : handles) {
                int serial = handle.getAttribute("serial", Integer.class);
                start.await();
                assertThrows(
                    IllegalStateException.class,
                    () -> {
                      while (true) {
                        assertEquals(
                            serial, handle.call(Integer.class, "__call__", PyObject.class, handle));
                        Thread.yield();
                      }
                    });
              }
              return null;
            });
    for (PyObject handle : handles) {
      start.await(1, TimeUnit.MINUTES);
      handle.close();
    }
    Probe.join(user);
    assertEquals(rounds, Probe.number("take_deaths"));
    assertEquals(references, Probe.number("sentinel_references"));
  }

  @Test
  void noRouteThatMakesAHandleLeaksOrOverReleases() {
    int each = 10_000;
    int references = Probe.number("sentinel_references");
    try (PyObject factory = Probe.module().call("Factory");
        PyObject globals = Probe.module().getAttribute("__dict__")) {
      List<Supplier<PyObject>> routes =
          List.of(
              HandleTest::counted,
              () -> factory.callMethod("make"),
              () -> factory.getAttribute("fresh"),
              () -> PyObject.executeCode("Counted()", PyInputMode.EXPRESSION, globals, null));
      for (Supplier<PyObject> route : routes) {
        for (int i = 0; i < each / 2; i++) {
          route.get().close();
          route.get();
          Probe.module().getAttribute("sentinel");
        }
        assertEquals(each, Probe.awaitDeaths(each));
        assertEquals(references, Probe.number("sentinel_references"));
      }
    }
  }

  @Test
  void theCountersFollowEachHandle() {
    Stall.during(
        () -> {
          Map<String, Long> before = Bridge.stats();
          PyObject kept = counted();
          counted().close();
          counted().close();
          Probe.abandon(4, HandleTest::counted);
          assertEquals(List.of(7L, 2L, 4L, 2L, 1L, 4L), since(before));
          assertTrue(Probe.stat("peak_backlog") >= 4);

          PyObject.cleanup();
          assertEquals(List.of(7L, 2L, 4L, 6L, 1L, 0L), since(before));
          assertEquals(6, Probe.number("take_deaths"));
          kept.close();
        });
  }

  private static List<Long> since(Map<String, Long> before) {
    return Stream.of("made", "closed", "noticed", "released", "live", "backlog")
        .map(name -> Probe.stat(name) - before.get(name))
        .toList();
  }
}
