package org.jpy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jpy.Differs.OnJpy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Running code and scripts, and the namespaces that they run in. */
class NamespaceTest extends Conformance {
  private static void run(String script, Object globals, Object locals) {
    PyObject.executeCode(script, PyInputMode.SCRIPT, globals, locals).close();
  }

  @Test
  void onlyExpressionsHaveAResult() {
    assertEquals(3, PyObject.executeCode("1 + 2", PyInputMode.EXPRESSION).getIntValue());
    assertTrue(PyObject.executeCode("1 + 2", PyInputMode.SCRIPT).isNone());
    assertTrue(PyObject.executeCode("x = 4", PyInputMode.STATEMENT).isNone());
    assertEquals(4, number("x"));
    assertPythonError("SyntaxError", () -> eval("x = 4"));
  }

  @Test
  void scriptsAreReadFromFiles(@TempDir Path folder) throws IOException {
    String file = Files.writeString(folder.resolve("script.py"), "y = x * 2\n").toString();
    exec("x = 4");
    assertTrue(PyObject.executeScript(file, PyInputMode.SCRIPT).isNone());
    assertEquals(8, number("y"));
    PyObject globals = eval("{'x': 'a'}");
    PyObject.executeScript(file, PyInputMode.SCRIPT, globals, null);
    assertEquals("aa", globals.asDict().get("y").str());
  }

  @Test
  void aMissingScriptIsNamed() {
    assertEquals(
        "no/such.py",
        assertThrows(
                FileNotFoundException.class,
                () -> PyObject.executeScript("no/such.py", PyInputMode.SCRIPT))
            .getMessage());
  }

  @Test
  void nullGlobalsAreMainAndNullLocalsAreTheGlobals() {
    exec("x = 1");
    PyObject locals = eval("{}");
    run("y = x + 1", null, locals);
    assertEquals("{'y': 2}", locals.repr());
    assertFalse(main().hasAttribute("y"));
    run("same = globals() is locals()", locals, null);
    assertTrue(locals.asDict().get("same").getBooleanValue());
  }

  @Test
  void handlesAndDictViewsAreUsedInPlace() {
    exec("a, b = {}, {}");
    run("mine = id(globals())", eval("a"), null);
    run("mine = id(globals())", eval("b").asDict(), null);
    assertPython("a['mine'] == id(a) and b['mine'] == id(b)");
  }

  @Test
  void mapsAreCopiedInAndRefilled() {
    Map<String, Object> globals = new HashMap<>(Map.of("kept", 1, "gone", "x"));
    Map<String, Object> locals = new HashMap<>(Map.of("mine", 1.5));
    run("global gone\ndel gone\nsmall, none, items = kept + 299, None, [mine]", globals, locals);
    assertEquals(Set.of("kept", "__builtins__"), globals.keySet());
    assertEquals((byte) 1, globals.get("kept"));
    assertEquals(Set.of("mine", "small", "none", "items"), locals.keySet());
    assertEquals((short) 300, locals.get("small"));
    assertNull(locals.get("none"));
    assertEquals("[1.5]", assertInstanceOf(PyObject.class, locals.get("items")).repr());
  }

  @Test
  void mapsAreRefilledAfterAFailure() {
    Map<String, Object> globals = new HashMap<>();
    assertPythonError("ZeroDivisionError", () -> run("before = 'set'\n1 / 0", globals, null));
    assertEquals("set", globals.get("before"));
  }

  @Test
  void otherNamespacesAreRefused() {
    assertThrows(RuntimeException.class, () -> run("pass", new HashMap<>(Map.of(1, 1)), null));
    assertThrows(UnsupportedOperationException.class, () -> run("pass", "text", null));
    assertThrows(UnsupportedOperationException.class, () -> run("pass", null, "text"));
  }

  @Test
  @Differs(value = "null-is-none", onJpy = OnJpy.CHILD)
  void nullInAMapIsNone() {
    Map<String, Object> globals = new HashMap<>(Collections.singletonMap("x", null));
    run("none = x is None", globals, null);
    assertEquals(true, globals.get("none"));
  }

  @Test
  @Differs(value = "closed-handles", onJpy = OnJpy.CHILD)
  void aClosedHandleIsNoNamespace() {
    PyObject closed = eval("{}");
    closed.close();
    assertThrows(IllegalStateException.class, () -> run("pass", closed, null));
  }

  @Test
  @Differs(value = "errors-are-thrown", onJpy = OnJpy.CHILD)
  void aMapThatCannotBeRefilledThrowsAndLeavesNothingPending() {
    Map<String, Object> globals = new HashMap<>();
    assertThrows(RuntimeException.class, () -> run("globals()[1] = kept = 'x'", globals, null));
    assertEquals(Set.of("kept", "__builtins__"), globals.keySet());
    assertThrows(RuntimeException.class, () -> run("x = 1", Map.of(), null));
    assertEquals(1, number("1"));
  }

  @Test
  @Differs("no-leaks")
  void mapCopiesAreReleased() {
    exec("x = object()");
    PyObject x = eval("x");
    long before = references("x");
    for (int i = 0; i < 10; i++) {
      Map<String, Object> locals = new HashMap<>(Map.of("y", x));
      run("pass", null, locals);
      ((PyObject) locals.get("y")).close();
    }
    assertEquals(before, references("x"));
    Reference.reachabilityFence(x);
  }

  @Test
  void aJavaTypeReachesAMapAsItsClass() {
    Map<String, Object> locals = new HashMap<>();
    run("import jpy; java, python = jpy.get_type('java.lang.String'), str", null, locals);
    assertEquals(String.class, locals.get("java"));
    assertInstanceOf(PyObject.class, locals.get("python"));
  }

  @Test
  @Differs("calling-frame")
  void executedCodeHasACaller() {
    assertPython("__import__('sys')._getframe().f_back is not None");
  }
}
