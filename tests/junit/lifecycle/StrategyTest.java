package lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.jpy.PyObject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Tells the strategies apart by which thread runs a dropped object's {@code __del__}, and when.
 *
 * <pre>
 *             idle    after a call    in a constructor    in cleanup()
 * init         -           -               caller            caller
 * thread     worker        -                 -               caller
 * manual       -           -                 -               caller
 * deferred     -         caller              -               caller
 * adaptive   worker      caller              -               caller
 * </pre>
 */
class StrategyTest {
  private static final int COUNT = 20;
  private static final String WORKER = "PyObject-cleanup";

  private final List<Thread> destructors = new CopyOnWriteArrayList<>();

  @BeforeEach
  void startPython() {
    Probe.start();
  }

  private void abandon() {
    Task report = new Task(() -> destructors.add(Thread.currentThread()));
    Probe.abandon(COUNT, () -> Probe.module().call("Reporter", report));
  }

  private Set<String> threads() {
    return destructors.stream().map(Thread::getName).collect(Collectors.toSet());
  }

  private static Set<String> callerIf(boolean condition) {
    return condition ? Set.of(Thread.currentThread().getName()) : Set.of();
  }

  @Test
  void onlyAWorkerFreesAnythingWhileTheProgramIdles() {
    abandon();
    if (Probe.hasWorker()) {
      Probe.await("the worker has freed all", () -> destructors.size() == COUNT);
      assertEquals(Set.of(WORKER), threads());
      assertTrue(destructors.get(0).isDaemon());
    } else {
      Probe.pause(200);
      assertEquals(Set.of(), threads());
      assertTrue(
          Thread.getAllStackTraces().keySet().stream().noneMatch(t -> t.getName().equals(WORKER)));
    }
  }

  @Test
  void deferredAndAdaptiveFreeAsTheOutermostCallEnds() {
    Stall.during(
        () -> {
          Probe.insideCall(
              () -> {
                abandon();
                Probe.number("nothing");
                assertEquals(Set.of(), threads(), "after a nested call");
              });
          assertEquals(callerIf(Probe.strategyIs("deferred", "adaptive")), threads());
          if (Probe.strategyIs("deferred")) {
            assertEquals(COUNT, destructors.size(), "deferred takes the whole backlog");
          }
        });
  }

  @Test
  void onlyInitFreesAsAHandleIsMade() {
    Stall.during(
        () ->
            Probe.insideCall(
                () -> {
                  abandon();
                  Probe.module().call("Counted").close();
                  assertEquals(callerIf(Probe.strategyIs("init")), threads());
                }));
  }

  @Test
  void cleanupFreesOnItsCallerUnderEveryStrategy() {
    Stall.during(
        () -> {
          abandon();
          assertEquals(COUNT, PyObject.cleanup());
          assertEquals(COUNT, destructors.size());
          assertEquals(callerIf(true), threads());
        });
  }

  @Test
  void cleanupFindsWhatTheLastCollectionFoundDead() {
    Stall.during(
        () -> {
          for (int round = 0; round < 10; round++) {
            Probe.module().call("Counted");
            System.gc();
            PyObject.cleanup();
            assertEquals(1, Probe.number("take_deaths"));
          }
        });
  }

  @Test
  void closeFreesAtOnceOnTheThreadThatCloses() {
    PyObject made =
        Probe.module().call("Reporter", new Task(() -> destructors.add(Thread.currentThread())));
    Thread closer =
        Probe.join(
            Probe.spawn(
                () -> {
                  made.close();
                  return Thread.currentThread();
                }));
    assertEquals(List.of(closer), destructors);
  }
}
