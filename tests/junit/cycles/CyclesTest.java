package cycles;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.gojpy.Bridge;
import org.jpy.PyInputMode;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Cycle passes from Java, under whichever strategy the suite runs with. */
class CyclesTest {
  private PyModule main;

  @BeforeEach
  void defineListener() {
    PyLib.startPython();
    main = PyModule.getMain();
    Bridge.collectCycles(); // What other tests left must not be counted.
    PyObject.executeCode(
            """
            import gc
            class CycleListener:
                def __init__(self, source): self.source = source
                def get(self): return str(self.source.size())
            def cycle_listeners(): return sum(type(each) is CycleListener for each in gc.get_objects())
            """,
            PyInputMode.SCRIPT)
        .close();
  }

  @AfterEach
  void closeMain() {
    main.close();
  }

  @SuppressWarnings("unchecked")
  private List<Supplier<String>> loop() {
    List<Supplier<String>> source = new ArrayList<>();
    source.add(main.call("CycleListener", source).createProxy(Supplier.class));
    return source;
  }

  /** Counts the automatic passes too, one of which may come first. */
  private static long freedSoFar() {
    return Bridge.stats().get("cycle_handles");
  }

  private int listeners() {
    try (PyObject count = main.call("cycle_listeners")) {
      return count.getIntValue();
    }
  }

  @Test
  void aDeadLoopThroughAProxyGoesAndALiveOneStays() {
    long before = freedSoFar();
    List<Supplier<String>> kept = loop();
    loop();
    assertEquals("", Bridge.collectCycles().reason());
    assertEquals(before + 1, freedSoFar());
    assertEquals(1, listeners());
    assertEquals("1", kept.get(0).get());
    kept.clear();
  }

  @Test
  void aPassByTheGilsHolderLeavesTheObjectsOfWaitingCallsAlone() throws Exception {
    List<FutureTask<String>> calls = new ArrayList<>();
    CountDownLatch ready = new CountDownLatch(3);
    CountDownLatch go = new CountDownLatch(1);
    for (int i = 0; i < 3; i++) {
      FutureTask<String> call =
          new FutureTask<>(
              () -> {
                Supplier<String> listener = loop().get(0);
                ready.countDown();
                go.await();
                return listener.get();
              });
      calls.add(call);
      new Thread(call).start();
    }
    ready.await();
    long before = freedSoFar();
    loop();
    Bridge.Cycles freed =
        PyLib.ensureGil(
            () -> {
              go.countDown();
              System.gc();
              return Bridge.collectCycles();
            });
    assertEquals("", freed.reason());
    assertTrue(freedSoFar() > before);
    for (FutureTask<String> call : calls) {
      assertEquals("1", call.get());
    }
    Bridge.collectCycles();
    assertEquals(0, listeners());
  }
}
