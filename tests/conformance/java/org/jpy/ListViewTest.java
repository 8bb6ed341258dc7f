package org.jpy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** PyListWrapper. */
class ListViewTest extends Conformance {
  private static PyListWrapper list() {
    exec("x = []; items = [x, 'b', x]");
    return (PyListWrapper) eval("items").asList();
  }

  @Test
  void theViewIsLiveAndSharesItsHandle() {
    PyObject handle = eval("[]");
    List<PyObject> view = handle.asList();
    assertTrue(view.isEmpty());
    handle.call("append", 1);
    assertEquals(1, view.size());
    handle.close();
    assertThrows(IllegalStateException.class, view::size);
  }

  @Test
  void indexesArePythons() {
    PyListWrapper view = list();
    assertEquals("b", view.get(-2).str());
    assertPythonError("IndexError", () -> view.get(3));
    assertEquals("b", view.set(1, eval("1")).str());
    view.setItem(-1, eval("2"));
    view.add(0, eval("3"));
    assertEquals("[3, [], 1, 2]", repr("items"));
    view.clear();
    assertEquals("[]", repr("items"));
  }

  @Test
  void searchesAreByPointer() {
    PyListWrapper view = list();
    assertEquals(List.of(0, 2), List.of(view.indexOf(eval("x")), view.lastIndexOf(eval("x"))));
    assertEquals(List.of(-1, -1), List.of(view.indexOf(eval("[]")), view.lastIndexOf("b")));
    assertTrue(view.contains(eval("x")) && view.containsAll(List.of(eval("x"))));
    assertFalse(view.contains(null) || view.containsAll(List.of(eval("x"), eval("[]"))));
  }

  @Test
  void removeUsesEquality() {
    PyListWrapper view = list();
    assertTrue(view.remove(eval("[]")));
    assertTrue(view.remove("b"));
    assertFalse(view.remove("b"));
    assertEquals("[[]]", repr("items"));
  }

  @Test
  void iterationAndArraysKeepTheOrder() {
    PyListWrapper view = list();
    List<String> seen = new ArrayList<>();
    view.forEach(item -> seen.add(item.str()));
    assertEquals(List.of("[]", "b", "[]"), seen);
    assertEquals("[[], b, []]", Arrays.toString(view.toArray()));
    assertEquals("[[], b, []]", Arrays.toString(view.toArray(new PyObject[0])));
    assertEquals("[[], b, [], null]", Arrays.toString(view.toArray(new Object[] {0, 0, 0, 0})));
    assertThrows(RuntimeException.class, eval("[]").asList().iterator()::next);
  }

  @Test
  void aPrefixIsShown() {
    PyListWrapper view = list();
    assertEquals(
        List.of("[[], ...]", "[[], b, ...]", "[[], b, []]", "[[], b, []]"),
        List.of(view.toString(0), view.toString(2), view.toString(3), view.toString(9)));
    assertEquals("[]", ((PyListWrapper) eval("[]").asList()).toString(1));
  }

  @Test
  void someOperationsAreUnsupported() {
    PyListWrapper view = list();
    assertThrows(UnsupportedOperationException.class, () -> view.addAll(0, List.of()));
    assertThrows(UnsupportedOperationException.class, () -> view.remove(0));
    assertThrows(UnsupportedOperationException.class, () -> view.removeAll(List.of()));
    assertThrows(UnsupportedOperationException.class, () -> view.retainAll(List.of()));
    assertThrows(UnsupportedOperationException.class, view::listIterator);
    assertThrows(UnsupportedOperationException.class, () -> view.listIterator(0));
    assertThrows(UnsupportedOperationException.class, () -> view.subList(0, 1));
  }

  @Test
  @Differs("list-view")
  void addAppendsToTheList() {
    PyListWrapper view = list();
    assertTrue(view.add(eval("[4]")));
    assertTrue(view.addAll(List.of(eval("5"))));
    assertFalse(view.addAll(List.of()));
    assertEquals("[[], 'b', [], [4], 5]", repr("items"));
    assertTrue(view.addAll(view));
    assertEquals(10, view.size());
  }

  @Test
  @Differs("list-view")
  void removeHidesOnlyAbsence() {
    List<PyObject> view = eval("[type('Bad', (), {'__eq__': lambda a, b: int('x')})()]").asList();
    assertPythonError("invalid literal", () -> view.remove("anything"));
  }
}
