package lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.gojpy.Bridge;
import org.gojpy.Namespace;
import org.jpy.PyLib;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What ends a call that is in flight must reach it, whatever state its sender is in. */
class WakingTest {
  private final CompletableFuture<String> future = new CompletableFuture<>();
  private final Semaphore begun = new Semaphore(0);
  private Namespace python;

  @BeforeEach
  void startPython() {
    Probe.start();
    python = Bridge.namespace();
    python.set("future", future);
    python.set("begun", begun);
    python.exec(
        """
        import asyncio
        async def wait():
            asyncio.get_running_loop().call_soon(begun.release)
            return await future
        """);
  }

  private Future<String> awaitInPython() {
    Future<String> call =
        Probe.spawn(() -> python.eval("asyncio.run(asyncio.wait_for(wait(), 20))", String.class));
    begun.acquireUninterruptibly();
    return call;
  }

  private void stopAndMeanwhile(Runnable action) {
    Probe.spawn(
        () -> {
          try {
            while (true) {
              python.exec("pass");
            }
          } catch (RuntimeException refused) {
            action.run();
            return null;
          }
        });
    PyLib.stopPython();
  }

  @Test
  void aFutureWakesACallThatAStopWaitsFor() {
    Future<String> call = awaitInPython();
    stopAndMeanwhile(() -> future.complete("done"));
    assertEquals("done", Probe.join(call));
  }

  @Test
  void aLimitEndsACallThatAStopWaitsFor() {
    Runnable spin = () -> python.exec("begun.release()\nwhile True: pass");
    Future<TimeoutException> call =
        Probe.spawn(
            () ->
                assertThrows(
                    TimeoutException.class, () -> Bridge.within(Duration.ofMillis(500), spin)));
    Probe.await("it spins", () -> begun.tryAcquire() || call.isDone());
    PyLib.stopPython();
    Probe.join(call);
  }

  @Test
  void aLimitSparesTheExitHandlersOfItsOwnThreadsStop() {
    python.exec(
        "import atexit, time; atexit.register(lambda: (time.sleep(0.6), future.complete('done')))");
    assertThrows(
        TimeoutException.class, () -> Bridge.within(Duration.ofMillis(500), PyLib::stopPython));
    assertEquals("done", future.getNow("cut short"));
  }

  @Test
  void aThreadThatIsPastItsLimitCompletesAFuture() {
    Future<String> call = awaitInPython();
    Runnable late =
        () -> {
          Probe.pause(300);
          future.complete("done");
        };
    assertThrows(TimeoutException.class, () -> Bridge.within(Duration.ofMillis(200), late));
    assertEquals("done", Probe.join(call));
  }
}
