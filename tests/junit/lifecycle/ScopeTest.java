package lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.gojpy.Bridge;
import org.gojpy.Scope;
import org.jpy.PyInputMode;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A scope closes what its own code made, and nothing that has another owner. */
@SuppressWarnings("try")
public class ScopeTest {
  /** A proxy for probe.Factory. */
  public interface Factory {
    PyObject make();
  }

  ScopeTest() {}

  @BeforeEach
  void startPython() {
    Probe.start();
  }

  private static PyObject counted() {
    return Probe.module().call("Counted");
  }

  private static void assertOpen(PyObject handle) {
    assertTrue(handle.hasAttribute("__class__"));
  }

  private static void assertClosed(PyObject handle) {
    assertThrows(IllegalStateException.class, () -> handle.hasAttribute("__class__"));
  }

  @Test
  void everyHandleIsReleasedOnceWithoutACollector() {
    for (int count : new int[] {1, 3, 5000}) {
      try (Scope scope = Bridge.scope()) {
        for (int i = 0; i < count; i++) {
          PyObject handle = counted();
          if (i % 3 == 1) {
            handle.close();
          }
        }
      }
      assertEquals(count, Probe.number("take_deaths"));
    }
  }

  @Test
  void scopesNestAndWhatIsKeptOutlivesThemAll() {
    PyObject before = counted();
    PyObject kept;
    PyObject outers;
    try (Scope outer = Bridge.scope()) {
      outers = counted();
      PyObject inners;
      try (Scope inner = Bridge.scope()) {
        inners = counted();
        kept = inner.keep(counted());
        assertNull(inner.keep(null));
      }
      assertClosed(inners);
      assertOpen(outers);
    }
    assertClosed(outers);
    assertOpen(kept);
    assertOpen(before);
  }

  @Test
  void closingAScopeClosesTheInnerOnesThatWereLeftOpen() {
    Scope outer = Bridge.scope();
    Scope inner = Bridge.scope();
    PyObject handle = counted();
    outer.close();
    assertClosed(handle);
    PyObject later = counted();
    inner.close();
    outer.close();
    assertOpen(later);
  }

  @Test
  void aScopeBelongsToItsThread() {
    PyObject others;
    try (Scope scope = Bridge.scope()) {
      others = Probe.join(Probe.spawn(ScopeTest::counted));
      Future<Throwable> refusal = Probe.spawn(() -> assertThrows(Throwable.class, scope::close));
      assertInstanceOf(IllegalStateException.class, Probe.join(refusal));
    }
    assertOpen(others);
  }

  @Test
  void aCallbackKeepsWhatItIsGivenAndWhatItMakes() {
    List<Object> stored = Collections.synchronizedList(new ArrayList<>());
    List<PyObject> scoped = new ArrayList<>();
    try (Scope scope = Bridge.scope()) {
      Probe.module().call("store", stored);
      Probe.insideCall(() -> stored.add(counted()));
      Probe.insideCall(
          () -> {
            try (Scope own = Bridge.scope()) {
              scoped.add(counted());
            }
          });
      scoped.add(PyLib.ensureGil(ScopeTest::counted));
      // Its destructor runs as a call ends, if not before.
      Probe.abandon(
          1,
          () -> scope.keep(Probe.module().call("Reporter", new Task(() -> stored.add(counted())))));
      PyLib.ensureGil(() -> null);
      Probe.drain();
    }
    assertEquals(3, stored.size());
    stored.forEach(each -> assertOpen((PyObject) each));
    scoped.forEach(ScopeTest::assertClosed);
  }

  @Test
  void whatTheBridgeHoldsStaysOpen() {
    Factory proxy;
    PyObject product;
    RuntimeException failure;
    Map<String, Object> variables = new HashMap<>();
    try (Scope scope = Bridge.scope()) {
      proxy = Probe.module().call("Factory").createProxy(Factory.class);
      product = proxy.make();
      PyObject.executeCode("made = object()", PyInputMode.SCRIPT, variables, variables);
      failure = assertThrows(RuntimeException.class, () -> Probe.module().call("first", 1));
      PyModule.getMain().call("__dir__");
      PyModule.getBuiltins().call("int");
    }
    assertClosed(product);
    assertOpen(proxy.make());
    assertOpen((PyObject) variables.get("made"));
    assertOpen(PyModule.getMain());
    assertOpen(PyModule.getBuiltins());
    Task rethrow =
        new Task(
            () -> {
              throw failure;
            });
    assertEquals("TypeError", Probe.value(String.class, "failure_of", rethrow));
  }

  @Test
  void aScopeMayOutliveItsInterpreter() {
    try (Scope scope = Bridge.scope()) {
      for (int i = 0; i < 10; i++) {
        counted();
      }
      PyLib.stopPython();
      Probe.start();
      counted();
      scope.keep(Probe.module());
    }
    assertEquals(1, Probe.number("take_deaths"));
  }
}
