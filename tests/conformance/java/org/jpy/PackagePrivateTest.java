package org.jpy;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The members that code inside org.jpy can reach, and who owns each pointer. */
class PackagePrivateTest extends Conformance {
  private static void assertNew(String expression, java.util.function.LongSupplier source) {
    exec("expected = " + expression);
    long before = references("expected");
    long pointer = source.getAsLong();
    assertEquals(Long.parseLong(repr("id(expected)")), pointer, expression);
    assertEquals(before + 1, references("expected"), expression);
    PyLib.decRef(pointer);
    assertEquals(before, references("expected"), expression);
  }

  private static long address(String name) {
    return Long.parseLong(repr("id(" + name + ")"));
  }

  @Test
  void constructorsStealTheReference() {
    exec(COUNTED);
    List<java.util.function.LongFunction<PyObject>> constructors =
        List.of(PyObject::new, p -> new PyObject(p, true), p -> new PyModule("name", p));
    for (var constructor : constructors) {
      PyObject handle = constructor.apply(PyLib.executeCode("Counted()", 258, null, null));
      assertEquals(1, live());
      handle.close();
      assertEquals(0, live());
      assertThrows(IllegalArgumentException.class, () -> constructor.apply(0));
    }
  }

  @Test
  void viewsShareTheirHandle() {
    PyObject dict = eval("{}");
    assertEquals(dict.getPointer(), new PyDictWrapper(dict).getPointer());
    assertEquals(2, new PyListWrapper(eval("[1, 2]")).size());
  }

  @Test
  void returnedPointersAreNewReferences(@TempDir Path folder) throws IOException {
    exec(
        "import sys, types\n"
            + "class C:\n"
            + "  def get(self, *args): return x\n"
            + "c = C(); x = c.x = []\n"
            + "m = sys.modules['made'] = types.ModuleType('made')");
    long c = address("c");
    assertNew("m", () -> PyLib.importModule("made"));
    assertNew("x", () -> PyLib.getAttributeObject(c, "x"));
    assertNew("C", () -> PyLib.getType(c));
    assertNew("x", () -> PyLib.executeCode("x", 258, null, null));
    assertNew("x", () -> PyLib.callAndReturnObject(c, true, "get", 0, null, null));
    assertNew(
        "x",
        () ->
            PyLib.callAndReturnObject(
                c, false, "get", 1, new Object[] {1}, new Class<?>[] {int.class}));
    String script = Files.writeString(folder.resolve("x.py"), "x").toString();
    long before = references("x");
    try (PyObject x = new PyObject(PyLib.executeScript(script, 258, null, null))) {
      assertEquals(address("x"), x.getPointer());
      assertEquals(before + 1, references("x"));
    }
  }

  @Test
  void valuesAreConverted() {
    exec("class C:\n  def count(self, *args): return len(args)\nc = C()");
    long c = address("c");
    PyLib.setAttributeValue(c, "n", 5, Integer.class);
    assertEquals(5L, PyLib.getAttributeValue(c, "n", Long.class));
    assertEquals(
        1L, PyLib.callAndReturnValue(c, true, "count", 1, new Object[] {1, 2}, null, Long.class));
    assertTrue(PyLib.hasAttribute(c, "n"));
    PyLib.delAttribute(c, "n");
    assertFalse(PyLib.hasAttribute(c, "n"));
  }

  @Test
  void countsMoveOneByOneOrInBatches() {
    exec("x = []");
    long x = address("x");
    long before = references("x");
    for (int i = 0; i < 3; i++) {
      PyLib.incRef(x);
    }
    assertEquals(before + 3, references("x"));
    PyLib.decRefs(new long[] {x, x, x}, 2);
    assertEquals(before + 1, references("x"));
    PyLib.decRef(x);
    assertEquals(before, references("x"));
  }

  @Test
  void dictHelpersGiveListsAndRefuseOtherTypes() {
    assertEquals("{}", PyLib.newDict().repr());
    exec("d = {'a': 1}; other = []");
    long d = address("d");
    assertEquals("{'a': 1}", PyLib.copyDict(d).repr());
    assertNotEquals(d, PyLib.copyDict(d).getPointer());
    assertEquals("['a']", PyLib.pyDictKeys(d).repr());
    assertEquals("[1]", PyLib.pyDictValues(d).repr());
    assertTrue(PyLib.pyDictContains(d, "a", String.class));
    assertFalse(PyLib.pyDictContains(d, "b", null));
    long other = address("other");
    assertThrows(UnsupportedOperationException.class, () -> PyLib.copyDict(other));
    assertThrows(UnsupportedOperationException.class, () -> PyLib.pyDictKeys(other));
    assertThrows(UnsupportedOperationException.class, () -> PyLib.pyDictValues(other));
    assertThrows(UnsupportedOperationException.class, () -> PyLib.pyDictContains(other, "a", null));
  }

  @Test
  void gettersTakeAPointer() {
    exec("n, s, t, yes = 1000, 'a', ('a',), True");
    long n = address("n");
    long s = address("s");
    assertEquals(
        List.of(1000, 1000L, 1000.0, (short) 1000, 1000L),
        List.of(
            PyLib.getIntValue(n),
            PyLib.getLongValue(n),
            PyLib.getDoubleValue(n),
            PyLib.getObjectValue(n),
            PyLib.hash(n)));
    assertEquals(
        List.of("a", "a", "'a'"), List.of(PyLib.getStringValue(s), PyLib.str(s), PyLib.repr(s)));
    assertTrue(PyLib.getBooleanValue(address("yes")) && PyLib.eq(s, "a"));
    assertArrayEquals(new String[] {"a"}, PyLib.getObjectArrayValue(address("t"), String.class));
  }

  @Test
  void checksTakeAPointer() {
    Map<String, java.util.function.LongPredicate> checks =
        Map.ofEntries(
            Map.entry("None", PyLib::pyNoneCheck),
            Map.entry("{}", PyLib::pyDictCheck),
            Map.entry("[]", PyLib::pyListCheck),
            Map.entry("()", PyLib::pyTupleCheck),
            Map.entry("True", PyLib::pyBoolCheck),
            Map.entry("1", PyLib::pyIntCheck),
            Map.entry("2", PyLib::pyLongCheck),
            Map.entry("1.5", PyLib::pyFloatCheck),
            Map.entry("''", PyLib::pyStringCheck),
            Map.entry("len", PyLib::pyCallableCheck),
            Map.entry("lambda: 0", PyLib::pyFunctionCheck),
            Map.entry("__import__('sys')", PyLib::pyModuleCheck),
            Map.entry("3", PyLib::isConvertible));
    checks.forEach(
        (value, check) -> {
          exec("other = object(); value = " + value);
          assertTrue(check.test(address("value")), value);
          assertFalse(check.test(address("other")), value);
        });
  }

  @Test
  @Fresh
  void bareStartAndStopWorkAndThenCountsAreLeftAlone() {
    String folder = new File(PyLib.getDllFilePath()).getParent();
    assertTrue(PyLib.startPython0(folder));
    long pointer = PyLib.executeCode("[]", 258, null, null);
    PyLib.stopPython0();
    assertFalse(PyLib.isPythonRunning());
    PyLib.incRef(pointer);
    PyLib.decRef(pointer);
    PyLib.decRefs(new long[] {pointer}, 1);
  }

  @Test
  void exceptionsTakeAMessage() {
    for (RuntimeException error : List.of(new KeyError("text"), new StopIteration("text"))) {
      assertEquals("text", error.getMessage());
    }
  }
}
