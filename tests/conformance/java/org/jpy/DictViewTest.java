package org.jpy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jpy.Differs.OnJpy;
import org.junit.jupiter.api.Test;

/** PyDictWrapper. */
class DictViewTest extends Conformance {
  private static PyDictWrapper dict() {
    exec("d = {'b': [1], 'a': None, 3: 'c'}");
    return eval("d").asDict();
  }

  @Test
  void theViewIsLiveAndSharesItsHandle() {
    PyObject handle = eval("{}");
    PyDictWrapper view = handle.asDict();
    assertTrue(view.isEmpty());
    handle.call("setdefault", "k");
    assertEquals(1, view.size());
    assertSame(handle, view.unwrap());
    view.close();
    assertThrows(IllegalStateException.class, handle::str);
  }

  @Test
  void keysOfAnyFormAreLookedUp() {
    PyDictWrapper view = dict();
    assertTrue(view.containsKey("a") && view.containsKey(eval("'b'")) && view.containsKey(3));
    assertFalse(view.containsKey("z") || view.containsKey(eval("'z'")) || view.containsKey(4));
    assertTrue(view.get("a").isNone());
    assertEquals("c", view.get(3).str());
    assertEquals("[1]", view.getItem(eval("'b'")).repr());
    assertPythonError("unhashable", () -> view.get(eval("[]")));
  }

  @Test
  void aMissingKeyIsNullOrAKeyError() {
    PyDictWrapper view = dict();
    assertNull(view.get("z"));
    assertNull(view.get(4));
    assertNull(view.remove("z"));
    assertThrows(KeyError.class, () -> view.getItem("z"));
    assertThrows(KeyError.class, () -> view.delItem("z"));
    assertEquals(
        0, eval("__import__('collections').defaultdict(int)").asDict().get("z").getIntValue());
  }

  @Test
  void changesReachPython() {
    PyDictWrapper view = dict();
    assertEquals("c", view.put(eval("3"), eval("'C'")).str());
    assertNull(view.put(eval("4"), eval("'D'")));
    view.setItem("e", 5);
    view.putObject(6, null);
    view.delItem("a");
    assertEquals("[1]", view.remove("b").repr());
    assertEquals("D", view.remove(4).str());
    assertEquals("{3: 'C', 'e': 5, 6: None}", repr("d"));
    view.clear();
    assertEquals("{}", repr("d"));
    assertThrows(UnsupportedOperationException.class, () -> view.putAll(Map.of()));
  }

  @Test
  void collectionsAreOrderedSnapshots() {
    PyDictWrapper view = dict();
    List<Collection<?>> snapshots = List.of(view.keySet(), view.values(), view.entrySet());
    view.clear();
    assertEquals(
        "[[b, a, 3], [[1], None, c], [b=[1], a=None, 3=c]]",
        snapshots.stream().map(ArrayList::new).toList().toString());
  }

  @Test
  void valuesAreFoundByPointer() {
    assertTrue(dict().containsValue(eval("d['b']")));
    assertFalse(dict().containsValue(eval("[1]")));
    assertFalse(dict().containsValue("c"));
  }

  @Test
  void aCopyIsShallowAndIndependent() {
    PyDictWrapper view = dict();
    try (PyDictWrapper copy = view.copy()) {
      assertEquals(view.get("b"), copy.get("b"));
      copy.clear();
    }
    assertEquals(3, view.size());
  }

  @Test
  @Differs(value = "null-is-none", onJpy = OnJpy.CHILD)
  void aNullKeyIsNone() {
    assertTrue(eval("{None: 1}").asDict().containsKey((Object) null));
    assertFalse(dict().containsKey((String) null));
  }

  @Test
  @Differs("no-leaks")
  void lookupsReleaseTheirKeys() {
    exec("key = object()");
    PyObject key = eval("key");
    PyDictWrapper view = dict();
    long before = references("key");
    for (int i = 0; i < 10; i++) {
      assertFalse(view.containsKey(key));
      assertNull(view.get(key));
    }
    assertEquals(before, references("key"));
    Reference.reachabilityFence(key);
  }
}
