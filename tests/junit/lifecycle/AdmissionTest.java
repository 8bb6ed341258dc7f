package lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The queue in front of the GIL, with far more threads than it lets in at once. */
class AdmissionTest {
  private static final int THREADS = 100;

  @BeforeEach
  void startPython() {
    Probe.start();
  }

  private static <T> List<Future<T>> crowd(Callable<T> task) {
    return Stream.generate(() -> Probe.spawn(task)).limit(THREADS).toList();
  }

  @Test
  void callsThatWaitForEachOtherKeepNobodyOut() {
    Phaser all = new Phaser(THREADS);
    Runnable meet = all::arriveAndAwaitAdvance;
    crowd(
            () -> {
              for (int round = 0; round < 5; round++) {
                Probe.insideCall(meet);
              }
              return null;
            })
        .forEach(Probe::join);
    assertEquals(5, all.getPhase());
  }

  @Test
  void threadsThatNeverPauseLetAllOthersThrough() {
    PyModule operator = PyModule.importModule("operator");
    AtomicInteger served = new AtomicInteger();
    crowd(
            () -> {
              for (int n = 1; served.get() < THREADS; n++) {
                assertEquals(-n, operator.call(Integer.class, "neg", Integer.class, n));
                served.addAndGet(n == 500 ? 1 : 0);
              }
              return null;
            })
        .forEach(Probe::join);
  }

  @Test
  void aStopEmptiesTheQueueAndTheNextRunHasAFreshOne() {
    for (int run = 0; run < 2; run++) {
      PyObject operator = PyModule.importModule("operator");
      AtomicInteger calling = new AtomicInteger();
      List<Future<String>> refusals =
          crowd(
              () -> {
                try {
                  for (int n = 0; ; n++) {
                    operator.call(Integer.class, "neg", Integer.class, n);
                    calling.addAndGet(n == 0 ? 1 : 0);
                  }
                } catch (RuntimeException e) {
                  return e.getMessage();
                }
              });
      Probe.await("all are calling", () -> calling.get() == THREADS);
      PyLib.stopPython();
      for (Future<String> refusal : refusals) {
        String message = Probe.join(refusal);
        assertTrue(message.matches(".*(shutdown|not initialized).*"), message);
      }
      Probe.start();
    }
  }
}
