package org.jpy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Python's exceptions in Java. */
class ExceptionTest extends Conformance {
  private static final String CHAIN =
      """
      try:
          try: 1 / 0
          except ZeroDivisionError as e: raise KeyError('middle') from e
      except KeyError as e: raise ValueError('top') from e
      """;

  @Test
  void theMessageIsPythonsTraceback() {
    RuntimeException error =
        assertThrowsExactly(RuntimeException.class, () -> exec("raise ValueError('bad')"));
    assertTrue(
        error
            .getMessage()
            .startsWith(
                ERROR_HEADING
                    + "Traceback (most recent call last):\n"
                    + "  File \"<string>\", line 1, in <module>\n"),
        error::getMessage);
    assertTrue(error.getMessage().endsWith("\nValueError: bad\n"), error::getMessage);
    assertNull(error.getCause());
  }

  @Test
  void theMessageHoldsTheWholeChain() {
    String message = assertPythonError("direct cause", () -> exec(CHAIN)).getMessage();
    assertTrue(
        message.matches("(?s).*ZeroDivisionError.*KeyError: 'middle'.*ValueError: top\n"), message);
  }

  @Test
  void keyErrorAndStopIterationHaveNamesakes() {
    assertThrowsExactly(KeyError.class, () -> eval("{}[1]"));
    assertThrowsExactly(KeyError.class, () -> exec("raise type('Sub', (KeyError,), {})"));
    assertThrowsExactly(StopIteration.class, () -> eval("next(iter(()))"));
    assertThrowsExactly(StopIteration.class, () -> exec("raise type('Sub', (StopIteration,), {})"));
    assertThrowsExactly(RuntimeException.class, () -> eval("[][1]"));
  }

  @Test
  void systemExitIsAnOrdinaryError() {
    assertPythonError("SystemExit: 3", () -> exec("raise SystemExit(3)"));
    assertEquals(1, number("1"));
  }

  @Test
  void anExceptionWithoutTextIsStillReported() {
    assertPythonError(
        "Mute", () -> exec("class Mute(Exception):\n  def __str__(self): 1 / 0\nraise Mute"));
    assertEquals(1, number("1"));
  }

  @Test
  @Fresh
  void withoutATracebackModuleTheMessageSaysSo() {
    PyLib.startPython();
    exec("import traceback; traceback.format_exception = None");
    String message = assertThrows(RuntimeException.class, () -> eval("1 / 0")).getMessage();
    assertTrue(message.startsWith("Error in Python interpreter"), message);
  }

  @Test
  @Differs("exception-chains")
  void causesBecomeJavaCauses() {
    Throwable middle = assertPythonError("ValueError: top", () -> exec(CHAIN)).getCause();
    assertNotNull(middle);
    assertTrue(middle.getMessage().contains("middle"), middle::toString);
    assertTrue(middle.getCause().toString().contains("ZeroDivisionError"), middle::toString);
    assertNull(middle.getCause().getCause());
  }

  @Test
  @Differs("exception-chains")
  void theOriginalRidesAlong() {
    Throwable[] suppressed =
        assertPythonError("ZeroDivisionError", () -> eval("1 / 0")).getSuppressed();
    assertEquals(
        List.of("org.gojpy.PythonException"),
        Arrays.stream(suppressed).map(e -> e.getClass().getName()).toList());
  }

  @Test
  @Differs("exception-round-trip")
  void anUncheckedExceptionComesBackItself() {
    RuntimeException original = new IllegalStateException("mine");
    main()
        .setAttribute(
            "thrower",
            () -> {
              throw original;
            },
            Runnable.class);
    assertSame(original, assertThrows(RuntimeException.class, () -> exec("thrower.run()")));
  }

  @Test
  @Differs("exception-round-trip")
  void aCheckedExceptionComesBackAsTheCause() {
    IOException original = new IOException("mine");
    main()
        .setAttribute(
            "thrower",
            () -> {
              throw original;
            },
            java.io.Flushable.class);
    assertSame(
        original,
        assertPythonError("java.io.IOException: mine", () -> exec("thrower.flush()")).getCause());
  }

  @Test
  @Differs("exception-chains")
  void eachCauseTellsWhereItWasRaised() {
    Throwable middle = assertPythonError("ValueError: top", () -> exec(CHAIN)).getCause();
    assertNotNull(middle);
    assertEquals(3, middle.getStackTrace()[0].getLineNumber());
    assertEquals(2, middle.getCause().getStackTrace()[0].getLineNumber());
    assertEquals("<string>", middle.getStackTrace()[0].getFileName());
  }

  @Test
  @Differs("exception-chains")
  void aLoopOfCausesStopsAtTheRepeat() {
    exec("a, b = ValueError('first'), TypeError('second'); a.__cause__, b.__cause__ = b, a");
    Throwable cause = assertPythonError("ValueError: first", () -> exec("raise a")).getCause();
    assertTrue(String.valueOf(cause).contains("second"));
    assertNull(cause.getCause());
    assertEquals(1, number("1"));
  }
}
