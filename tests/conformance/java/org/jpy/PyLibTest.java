package org.jpy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.jpy.PyLib.CallableKind;
import org.jpy.PyLib.Diag;
import org.junit.jupiter.api.Test;

/** The public members of PyLib, and the GIL. */
class PyLibTest extends Conformance {
  @Test
  void versionIsPythonsOwn() {
    assertEquals(eval("__import__('sys').version").str(), PyLib.getPythonVersion());
  }

  @Test
  void libraryPathIsAbsoluteAndFollowsTheProperty() {
    String path = PyLib.getDllFilePath();
    assertTrue(new File(path).isAbsolute(), path);
    assertEquals(System.getProperty("jpy.jpyLib", path), path);
  }

  @Test
  @SuppressWarnings("deprecation")
  void execScriptRunsInMainAndReturnsAStatus() {
    assertEquals(0, PyLib.execScript("x = 5"));
    assertEquals(5, number("x"));
    assertEquals(-1, PyLib.execScript("1 / 0"));
  }

  @Test
  void execScriptPrintsTheTraceback() throws Exception {
    Child.Output output = Child.run(PyLibTest.class, "failInExecScript", false);
    assertTrue((output.out() + output.err()).contains("ZeroDivisionError"), output::toString);
  }

  @SuppressWarnings("deprecation")
  void failInExecScript() {
    PyLib.startPython();
    PyLib.execScript("1 / 0");
    exec("import sys; sys.stderr.flush()");
  }

  @Test
  void mainGlobalsAreTheDictOfMain() {
    assertEquals(main().getAttribute("__dict__"), PyLib.getMainGlobals());
  }

  @Test
  void currentGlobalsAreNullOutsidePython() {
    assertNull(PyLib.getCurrentGlobals());
  }

  @Test
  @Differs("current-locals")
  void currentLocalsAreNullOutsidePython() {
    assertNull(PyLib.getCurrentLocals());
  }

  @Test
  void currentNamespacesAreThoseOfTheInnermostFrame() {
    exec(
        """
        import jpy
        PyLib = jpy.get_type('org.jpy.PyLib')
        def inner(mine): return PyLib.getCurrentGlobals(), dict(PyLib.getCurrentLocals())
        def outer(other): return inner(7)
        """);
    assertPython("outer(1)[0] is globals()");
    assertEquals("{'mine': 7}", repr("outer(1)[1]"));
  }

  @Test
  void codeRunInTheCurrentLocalsLeavesTheFunctionsVariablesAlone() {
    exec(
        """
        import jpy
        def caller():
            count = 1
            jpy.get_type('org.jpy.PyLib').getCurrentLocals()['count'] = 2
            return count
        """);
    assertPython("caller() == 1");
  }

  @Test
  void ensureGilHoldsTheGilOnlyAroundTheSupplier() {
    assertFalse(PyLib.hasGil());
    assertTrue(PyLib.ensureGil(PyLib::hasGil));
    assertFalse(PyLib.hasGil());
  }

  @Test
  void callsTakeTheGilReentrantlyAndRestoreItsState() {
    assertTrue(PyLib.ensureGil(() -> PyLib.ensureGil(() -> number("1")) == 1 && PyLib.hasGil()));
    assertEquals(1, number("1"));
    assertFalse(PyLib.hasGil());
  }

  @Test
  void ensureGilPassesResultAndExceptionThrough() {
    Object result = new Object();
    assertSame(result, PyLib.ensureGil(() -> result));
    assertNull(PyLib.ensureGil(() -> null));
    Error error = new LinkageError("mine");
    assertSame(
        error,
        assertThrows(
            Error.class,
            () ->
                PyLib.ensureGil(
                    () -> {
                      throw error;
                    })));
    assertFalse(PyLib.hasGil());
  }

  @Test
  void hasGilAnswersForItsOwnThreadWithoutBlocking() {
    Supplier<Boolean> askAnother =
        () -> {
          try {
            return inThread(PyLib::hasGil).get();
          } catch (InterruptedException | ExecutionException e) {
            throw new AssertionError(e);
          }
        };
    assertFalse(PyLib.ensureGil(askAnother));
  }

  @Test
  void anyThreadMayCall() throws Exception {
    assertEquals(42, inThread(() -> number("6 * 7")).get());
  }

  @Test
  void diagnosticFlagsAreSharedWithPython() {
    assertEquals(
        List.of(0, 1, 2, 4, 8, 16, 32, 255),
        List.of(
            Diag.F_OFF,
            Diag.F_TYPE,
            Diag.F_METH,
            Diag.F_EXEC,
            Diag.F_MEM,
            Diag.F_JVM,
            Diag.F_ERR,
            Diag.F_ALL));
    try {
      Diag.setFlags(Diag.F_JVM);
      assertEquals(16, number("__import__('jpy').diag.flags"));
      exec("import jpy; jpy.diag.flags = 32");
      assertEquals(Diag.F_ERR, Diag.getFlags());
    } finally {
      Diag.setFlags(Diag.F_OFF);
    }
  }

  @Test
  void enumsHaveTheirConstantsInOrder() {
    assertEquals("[FUNCTION, METHOD]", Arrays.toString(CallableKind.values()));
    assertEquals("[STATEMENT, SCRIPT, EXPRESSION]", Arrays.toString(PyInputMode.values()));
    assertEquals(
        List.of(256, 257, 258),
        Arrays.stream(PyInputMode.values()).map(PyInputMode::value).toList());
  }

  @Test
  @Fresh
  void homeAndProgramNameMustBeShorterThan256() {
    assertFalse(PyLib.setPythonHome("x".repeat(256)));
    assertFalse(PyLib.setProgramName("x".repeat(256)));
    assertTrue(PyLib.setPythonHome("x".repeat(255)));
    assertTrue(PyLib.setProgramName("x".repeat(255)));
  }

  @Test
  void pythonHomeBecomesThePrefix() throws Exception {
    Child.run(
        PyLibTest.class,
        "startWithALinkAsHome",
        false,
        "-Dhome=" + eval("__import__('sys').base_prefix"));
  }

  void startWithALinkAsHome() throws IOException {
    Path home =
        Files.createSymbolicLink(
            Path.of("home").toAbsolutePath(), Path.of(System.getProperty("home")));
    assertTrue(PyLib.setPythonHome(home.toString()));
    PyLib.startPython();
    assertEquals(home.toString(), eval("__import__('sys').base_prefix").str());
  }

  @Test
  @Differs("standard-streams")
  void errorsGoToStandardError() throws Exception {
    Child.Output output = Child.run(PyLibTest.class, "printToBothStreams", false);
    assertTrue(
        output.err().contains("to stderr") && !output.out().contains("to stderr"),
        output::toString);
  }

  @Test
  void printGoesToStandardOutput() throws Exception {
    assertTrue(Child.run(PyLibTest.class, "printToBothStreams", false).out().contains("to stdout"));
  }

  void printToBothStreams() {
    PyLib.startPython();
    exec(
        "import sys; print('to stdout', flush=True); print('to stderr', file=sys.stderr,"
            + " flush=True)");
  }

  @Test
  @Differs("standard-streams")
  void streamsAreRealTextStreams() {
    exec("import io, sys");
    assertPython("isinstance(sys.stdout, io.TextIOBase)");
    assertEquals("(1, 2)", repr("sys.stdout.fileno(), sys.stderr.fileno()"));
  }
}
