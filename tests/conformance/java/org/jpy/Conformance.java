package org.jpy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.function.Executable;

/** The base of the test classes, with shorthands for running Python in {@code __main__}. */
@ExtendWith(Harness.class)
abstract class Conformance {
  static final String ERROR_HEADING = "Error in Python interpreter:\n";

  /** Defines the class {@code Counted}, whose attribute {@code live} counts its instances. */
  static final String COUNTED =
      """
      class Counted:
          live = 0
          def __init__(self): Counted.live += 1
          def __del__(self): __class__.live -= 1
      """;

  static PyObject eval(String expression) {
    return PyObject.executeCode(expression, PyInputMode.EXPRESSION);
  }

  static void exec(String script) {
    PyObject.executeCode(script, PyInputMode.SCRIPT).close();
  }

  static PyModule main() {
    return PyModule.getMain();
  }

  static String repr(String expression) {
    try (PyObject value = eval(expression)) {
      return value.repr();
    }
  }

  static int number(String expression) {
    try (PyObject value = eval(expression)) {
      return value.getIntValue();
    }
  }

  static int live() {
    return number("Counted.live");
  }

  static long references(String expression) {
    return Long.parseLong(repr("__import__('sys').getrefcount(" + expression + ")"));
  }

  static void assertPython(String condition) {
    assertEquals("True", repr(condition), condition);
  }

  /** Asserts that the action throws a Python error whose traceback holds {@code text}. */
  static RuntimeException assertPythonError(String text, Executable action) {
    RuntimeException error = assertThrows(RuntimeException.class, action);
    String message = String.valueOf(error.getMessage());
    assertTrue(message.startsWith(ERROR_HEADING) && message.contains(text), error::toString);
    return error;
  }

  /** Waits for something that another thread or the collector brings about. */
  static void eventually(String what, BooleanSupplier condition) throws InterruptedException {
    long limit =
        System.nanoTime() + Duration.ofSeconds(Harness.failureExpected() ? 1 : 30).toNanos();
    while (!condition.getAsBoolean()) {
      assertTrue(System.nanoTime() < limit, "timed out waiting until " + what);
      System.gc();
      Thread.sleep(10);
    }
  }

  static <T> FutureTask<T> inThread(Callable<T> action) {
    FutureTask<T> task = new FutureTask<>(action);
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    return task;
  }
}
