package typed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Random;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.gojpy.Bridge;
import org.gojpy.Entered;
import org.gojpy.PythonException;
import org.jpy.Backstage;
import org.jpy.KeyError;
import org.jpy.PyLib;
import org.jpy.PyObject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bridge.within. */
class TimeLimitTest extends Base {
  interface Work {
    void spin();

    long count(long n);

    void resumeAndSpin();

    void stubborn();

    Entered<Void> resource();
  }

  private static final Duration SHORT = Duration.ofMillis(30),
      ENDLESS = ChronoUnit.FOREVER.getDuration();

  private Work work;

  @BeforeEach
  void define() {
    work =
        implement(
            Work.class,
            """
            import contextlib, jpy, time
            resume_limits = jpy.get_type('org.jpy.Backstage').resumeLimits
            log = []
            def spin():
                while True: pass
            def count(n): return sum(1 for _ in range(n))
            def resumeAndSpin():
                resume_limits()
                while True: pass
            def stubborn():
                try: resumeAndSpin()
                except BaseException: spin()
            @contextlib.contextmanager
            def resource():
                yield
                log.append(count(1000))
            """);
  }

  @Test
  void aCallInTimeIsAsWithoutALimit() throws TimeoutException {
    assertEquals(3, Bridge.within(ENDLESS, () -> work.count(3)));
    assertThrows(KeyError.class, () -> Bridge.within(ENDLESS, () -> python.exec("{}[1]")));
    assertThrows(TimeoutException.class, () -> Bridge.within(Duration.ZERO, () -> fail("it ran")));
  }

  /** Returns the cause of the timeout. Nothing is interrupted until the body resumes the limits. */
  private static Throwable outlast(Runnable body) {
    Runnable held =
        () -> {
          Backstage.holdLimits();
          body.run();
        };
    return fails(TimeoutException.class, "0.03s", () -> Bridge.within(SHORT, held)).getCause();
  }

  @Test
  void aLoopIsEndedAndTheCauseSaysWhere() {
    Throwable cause = outlast(work::resumeAndSpin);
    assertEquals("KeyboardInterrupt", PythonException.of(cause).getType());
    assertTrue(cause.getMessage().contains("in resumeAndSpin"), cause::getMessage);
    assertEquals(100_000, work.count(100_000));
  }

  @Test
  void catchingTheInterruptionDoesNotHelp() {
    python.set("second", PythonException.of(outlast(work::stubborn)).getValue());
    assertPython("(KeyboardInterrupt(), KeyboardInterrupt())", "(second.__context__, second)");
  }

  @Test
  void aThreadThatHasUsedPythonBeginsItsBodyHoweverLate() {
    StringBuilder log = new StringBuilder();
    assertThrows(
        TimeoutException.class, () -> Bridge.within(Duration.ofNanos(1), () -> log.append("ran")));
    assertEquals("ran", log.toString());
  }

  @Test
  void aSleepEndsFirst() {
    assertThrows(
        TimeoutException.class, () -> Bridge.within(SHORT, () -> python.exec("time.sleep(0.1)")));
    assertEquals(1000, work.count(1000));
  }

  @Test
  void anImportIsFinishedAndThoseWhoWaitForItGoOn(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("slow.py"),
        "import sys, time\nsys.tries += 1\nfor _ in range(50): time.sleep(0.01)\n");
    PyLib.startPython(folder.toString());
    python.exec("import sys\nsys.tries = 0\nsys.dont_write_bytecode = True");
    python.exec("def load():\n    import slow\n    spin()");
    Runnable load = Bridge.function(Runnable.class, python.get("load", PyObject.class));
    Duration limit = Duration.ofMillis(200);
    inThreads(8, n -> () -> assertThrows(TimeoutException.class, () -> Bridge.within(limit, load)));
    assertPython("1", "__import__('slow').sys.tries");
  }

  @Test
  void anImportLockThatWasJustTakenIsGivenBack() {
    python.exec("import _imp\ndef seize():\n    _imp.acquire_lock()\n    raise KeyboardInterrupt");
    fails(RuntimeException.class, "KeyboardInterrupt", () -> python.exec("seize()"));
    assertPython("False", "_imp.lock_held()");
  }

  @Test
  void limitsNest() throws TimeoutException {
    long after =
        Bridge.within(
            ENDLESS,
            () -> {
              assertThrows(TimeoutException.class, () -> Bridge.within(SHORT, work::spin));
              return work.count(100_000);
            });
    assertEquals(100_000, after);
    Runnable inner =
        () -> assertThrows(RuntimeException.class, () -> Bridge.within(ENDLESS, work::spin));
    assertThrows(TimeoutException.class, () -> Bridge.within(SHORT, inner));
  }

  @Test
  void aResourceIsFreedAfterTheLimit() {
    outlast(
        () -> {
          try (Entered<Void> resource = work.resource()) {
            resource.value();
            Backstage.resumeLimits();
            outwait(SHORT.multipliedBy(2));
          }
          work.spin();
        });
    assertPython("[1000]", "log");
  }

  private static void outwait(Duration span) {
    for (long end = System.nanoTime() + span.toNanos(); System.nanoTime() < end; ) {
      LockSupport.parkNanos(end - System.nanoTime());
    }
  }

  @Test
  void aLimitOutlivesARestart() {
    Runnable body =
        () -> {
          PyLib.stopPython();
          start();
          outwait(SHORT);
        };
    assertThrows(TimeoutException.class, () -> Bridge.within(SHORT, body));
    assertFalse(python.eval("any(n < 0 for n in range(1000))", boolean.class));
  }

  /** The limits fall in the queue for the GIL, in Python, and just as the calls end. */
  @Test
  void amongManyThreadsNoInterruptionReachesALaterCall() throws Exception {
    inThreads(
        100,
        seed ->
            () -> {
              Random random = new Random(seed);
              assertThrows(
                  TimeoutException.class, () -> Bridge.within(Duration.ofMillis(1), work::spin));
              for (int round = 0; round < 20; round++) {
                long n = random.nextInt(3000);
                try {
                  assertEquals(
                      n,
                      Bridge.within(
                          Duration.ofNanos(1L << random.nextInt(12, 24)), () -> work.count(n)));
                } catch (TimeoutException e) {
                  // Either may happen.
                }
                assertEquals(200, work.count(200));
              }
              return null;
            });
  }
}
