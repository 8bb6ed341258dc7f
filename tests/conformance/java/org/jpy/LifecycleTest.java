package org.jpy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jpy.Differs.OnJpy;
import org.jpy.PyLib.Diag;
import org.junit.jupiter.api.Test;

/** Starting, stopping and restarting the interpreter. */
class LifecycleTest extends Conformance {
  @Test
  @Fresh
  void pythonIsDownUntilStarted() {
    assertFalse(PyLib.isPythonRunning());
    assertEquals(
        "PyLib not initialized",
        assertThrowsExactly(RuntimeException.class, PyLib::assertPythonRuns).getMessage());
    assertEquals(
        "PyLib not initialized",
        assertThrows(RuntimeException.class, PyModule::getMain).getMessage());
    assertEquals(0, PyObject.cleanup());
    assertTrue(PyLib.getPythonVersion().startsWith("3."));
    PyLib.startPython(Diag.F_JVM);
    PyLib.assertPythonRuns();
    assertEquals(Diag.F_JVM, Diag.getFlags());
    assertFalse(PyLib.hasGil());
    assertEquals(
        "([''], True)", repr("__import__('sys').argv, 'jpy' in __import__('sys').modules"));
  }

  @Test
  @Fresh
  void everyStartPrependsItsPaths() {
    PyLib.startPython("/b", "relative", "/b");
    exec(
        "import os, sys\n"
            + "def mine(): return [p for p in sys.path if p in ('/a', '/b',"
            + " os.path.abspath('relative'))]");
    assertPython("mine() == ['/b', os.path.abspath('relative')]");
    PyLib.startPython("/a");
    assertPython("mine()[0] == '/a' and sys.path.index('/a') <= 1");
  }

  @Test
  @Fresh
  @Differs("paths-added-once")
  void repeatedStartsAddAPathOnce() {
    PyLib.startPython("/a");
    PyLib.startPython("/a");
    assertEquals(1, number("__import__('sys').path.count('/a')"));
  }

  @Test
  @Fresh
  void startsAreNotCountedAndCloseAfterStopIsHarmless() {
    PyLib.startPython();
    PyLib.startPython();
    PyObject handle = eval("[]");
    PyLib.stopPython();
    assertFalse(PyLib.isPythonRunning());
    handle.close();
  }

  @Test
  @Fresh
  void stopFinalisesTheInterpreter() {
    PyLib.startPython();
    exec("import atexit; atexit.register(lambda: open('finalised', 'w').close())");
    PyLib.stopPython();
    assertTrue(Files.exists(Path.of("finalised")));
  }

  @Test
  @Differs("exit-handlers")
  void exitHandlersRunWhenJavaEnds() throws Exception {
    assertTrue(Child.run(LifecycleTest.class, "register", false).out().contains("handled"));
  }

  void register() {
    PyLib.startPython();
    exec("import atexit; atexit.register(print, 'handled', flush=True)");
  }

  @Test
  @Fresh
  void aRestartHasFreshModulesButKeepsDiagnostics() {
    PyLib.startPython();
    exec("import jpy; x = 1; jpy.type_callbacks['a.B'] = jpy.type_translations['a.B'] = len");
    exec("jpy.diag.flags = jpy.diag.F_JVM; jpy.VerboseExceptions.enabled = True");
    PyLib.stopPython();
    PyLib.startPython();
    exec("import jpy");
    assertEquals(
        "(False, {}, {})", repr("'x' in globals(), jpy.type_callbacks, jpy.type_translations"));
    assertEquals("(16, True)", repr("jpy.diag.flags, jpy.VerboseExceptions.enabled"));
    assertEquals(3, number("jpy.get_type('java.lang.Math').abs(-3)"));
  }

  @Test
  @Fresh
  @Differs("python-down")
  void callsFromDestructorsDuringFinalisationAreRefused() {
    PyLib.startPython();
    List<String> outcomes = new ArrayList<>();
    PyObject handle = eval("[]");
    Runnable late =
        () ->
            outcomes.add(
                assertThrows(RuntimeException.class, () -> handle.call("copy")).getMessage());
    try (PyModule main = main()) {
      main.setAttribute("late", late, Runnable.class);
    }
    exec("class Last:\n  def __del__(self, run=late.run): run()\nimport sys; sys.last = Last()");
    PyLib.stopPython();
    assertEquals(1, outcomes.size());
    assertTrue(
        outcomes.get(0).contains("interpreter shutdown")
            || outcomes.get(0).equals("PyLib not initialized"),
        outcomes::toString);
  }

  @Test
  @Fresh
  @Differs("python-down")
  void callsWhilePythonIsDownThrow() {
    assertThrows(RuntimeException.class, () -> eval("1"));
    assertThrows(RuntimeException.class, PyLib::getMainGlobals);
    assertThrows(RuntimeException.class, () -> PyLib.ensureGil(() -> 1));
    assertFalse(PyLib.hasGil());
  }

  @Test
  @Fresh
  @Differs("python-down")
  void stopWhilePythonIsDownDoesNothing() {
    PyLib.startPython();
    PyLib.stopPython();
    PyLib.stopPython();
    assertThrows(RuntimeException.class, () -> eval("1"));
  }

  @Test
  @Fresh
  @Differs("stale-handles")
  void handlesOfAnEarlierRunAreInert() {
    PyLib.startPython();
    PyObject used = eval("None");
    PyObject closed = eval("None");
    PyLib.stopPython();
    PyLib.startPython();
    long before = references("None");
    closed.close();
    assertEquals(before, references("None"));
    assertThrows(IllegalStateException.class, used::str);
  }

  @Test
  @Fresh
  @Differs("stop-waits")
  void stopWaitsForCallsInFlight() throws Exception {
    PyLib.startPython();
    CountDownLatch entered = new CountDownLatch(1);
    main().setAttribute("entered", entered);
    FutureTask<String> call =
        inThread(
            () -> {
              exec(
                  "import time; entered.countDown(); time.sleep(0.2); open('finished',"
                      + " 'w').close()");
              return "returned";
            });
    entered.await();
    PyLib.stopPython();
    assertTrue(Files.exists(Path.of("finished")));
    assertEquals("returned", call.get());
  }

  @Test
  @Fresh
  @Differs(value = "stop-waits", onJpy = OnJpy.NOT_RUN)
  void onlyTheStartingThreadMayStop() {
    PyLib.startPython();
    FutureTask<Object> stop =
        inThread(
            () -> {
              PyLib.stopPython();
              return null;
            });
    assertInstanceOf(
        RuntimeException.class, assertThrows(ExecutionException.class, stop::get).getCause());
    assertEquals(1, number("1"));
  }

  @Test
  @Fresh
  @Differs("python-down")
  void otherThreadsAreRefusedDuringFinalisation() throws Exception {
    PyLib.startPython();
    PyObject handle = eval("[]");
    exec(
        """
        import os, sys, time
        class Last:
            def __del__(self, mkdir=os.mkdir, access=os.access, sleep=time.sleep):
                mkdir('finalising')
                while not access('answered', 0): sleep(0.01)
        sys.last = Last()
        """);
    FutureTask<String> late =
        inThread(
            () -> {
              try {
                eventually("finalisation begins", () -> Files.exists(Path.of("finalising")));
                return assertThrows(RuntimeException.class, handle::str).getMessage();
              } finally {
                Files.createFile(Path.of("answered"));
              }
            });
    PyLib.stopPython();
    assertTrue(late.get().contains("interpreter shutdown"), late.get());
  }

  @Test
  void pythonCannotDestroyAJvmThatItDidNotCreate() {
    exec("import jpy; jpy.create_jvm([]); jpy.destroy_jvm()");
    assertPython("jpy.has_jvm() and jpy.get_type('java.lang.Math').abs(-1) == 1");
  }
}
