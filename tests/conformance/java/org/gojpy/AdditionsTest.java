package org.gojpy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jpy.PyInputMode;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What org.gojpy adds to calls and exceptions. jpy cannot run these. */
class AdditionsTest {
  private PyModule main;

  @BeforeEach
  void start() {
    PyLib.startPython();
    PyObject.executeCode(
        """
        def describe(first, *rest, named=0, **others): return repr((first, rest, named, others))
        error = LookupError('mine')
        def fail(): raise error
        """,
        PyInputMode.SCRIPT);
    main = PyModule.getMain();
  }

  @AfterEach
  void stop() {
    PyLib.stopPython();
  }

  @Test
  void keywordsArePassedByName() {
    assertEquals(
        "(1, (None,), 'x', {'é': 2.5})",
        Bridge.call(main, "describe", Arrays.asList(1, null), Map.of("named", "x", "é", 2.5))
            .str());
    assertEquals(
        "(None, (), 0, {})",
        Bridge.call(main, "describe", List.of(), Collections.singletonMap("first", null)).str());
    assertEquals("(1, (), 0, {})", Bridge.call(main, "describe", List.of(1), Map.of()).str());
  }

  @Test
  void aKeywordThatPythonRefusesIsItsTypeError() {
    RuntimeException error =
        assertThrows(
            RuntimeException.class,
            () -> Bridge.call(main, "describe", List.of(1), Map.of("first", 2)));
    assertTrue(
        error.getMessage().contains("TypeError: describe() got multiple values"),
        error::getMessage);
    assertThrows(
        RuntimeException.class,
        () -> Bridge.call(main, "describe", List.of(1), Collections.singletonMap(null, 2)));
  }

  @Test
  void theOriginalExceptionIsFoundAgain() {
    RuntimeException error = assertThrows(RuntimeException.class, () -> main.call("fail"));
    assertEquals(main.getAttribute("error"), PythonException.of(error).getValue());
    assertNull(PythonException.of(new IllegalStateException()));
  }

  @Test
  void aStackTraceShowsBothStacks() {
    StringWriter shown = new StringWriter();
    assertThrows(RuntimeException.class, () -> main.call("fail"))
        .printStackTrace(new PrintWriter(shown));
    assertTrue(shown.toString().contains("line 3, in fail"), shown::toString);
    assertTrue(shown.toString().contains("aStackTraceShowsBothStacks"), shown::toString);
  }

  @Test
  void theManualsExamplesHold() {
    PyModule json = PyModule.importModule("json");
    assertEquals(
        "\"é\"", Bridge.call(json, "dumps", List.of("é"), Map.of("ensure_ascii", false)).str());
    PythonException python =
        PythonException.of(assertThrows(RuntimeException.class, () -> json.call("loads", "{")));
    assertEquals("json.decoder.JSONDecodeError", python.getType());
    assertEquals(1, python.getValue().getAttribute("pos").getIntValue());
  }
}
