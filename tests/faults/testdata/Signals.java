import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.gojpy.Bridge;
import org.jpy.PyLib;
import org.jpy.PyModule;

/** Programs that raise or await signals. */
public final class Signals {
  private static volatile String text = "";

  private Signals() {}

  /** Compiled code tests for null by faulting, so the first null comes when it is hot. */
  public static int nullChecks() {
    int caught = 0;
    for (int i = 1; i <= 3_000_000; i++) {
      text = i % 1_000_000 == 0 ? null : "";
      try {
        caught += length();
      } catch (NullPointerException e) {
        caught++;
      }
    }
    return caught;
  }

  private static int length() {
    return text.length();
  }

  public static void faulthandler() {
    PyModule.importModule("signals").call("faulthandler_after_jvm");
  }

  public static void children() throws IOException, InterruptedException {
    Main.say("Java's child " + new ProcessBuilder("sh", "-c", "exit 5").start().waitFor());
    Process child = new ProcessBuilder("sh", "-c", "exec <&-; echo; exec sleep 60").start();
    child.getInputStream().read();
    try {
      child.getOutputStream().write(new byte[1 << 20]);
    } catch (IOException e) {
      Main.say("Java's broken pipe");
    }
    child.destroy();
  }

  public static void childrenOfBoth() throws IOException, InterruptedException {
    children();
    Main.exec("import signals; signals.children(); signals.handlers()");
  }

  public static void waitInPython() {
    Exits.addHook();
    PyModule.importModule("signals").call("sleeps");
  }

  /** Is ready once each of 500 threads has called Python, which they go on doing. */
  public static void crowd() throws InterruptedException {
    PyModule signals = PyModule.importModule("signals");
    signals.call("say_at_exit");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> signals.call("say", "shutdown hook")));
    CountDownLatch go = new CountDownLatch(1);
    CountDownLatch busy = new CountDownLatch(500);
    for (int i = 0; i < 500; i++) {
      new Thread(() -> callUntilStopped(signals, go, busy)).start();
    }
    go.countDown();
    busy.await();
    Main.say("ready");
  }

  private static void callUntilStopped(PyModule signals, CountDownLatch go, CountDownLatch busy) {
    try {
      go.await();
      for (signals.call("brief", (Runnable) busy::countDown); ; ) {
        signals.call("brief", (Runnable) () -> {});
      }
    } catch (InterruptedException | RuntimeException stopping) {
      // The JVM is ending.
    }
  }

  public static void sleepUntil(String file) {
    Main.say("ready");
    Main.await(new File(file)::exists);
  }

  /** One thread keeps the GIL for ever, and another wants it. */
  public static void deadlock() throws InterruptedException {
    PyModule signals = PyModule.importModule("signals");
    CountDownLatch holding = new CountDownLatch(1);
    Main.daemon(
        "holder",
        () ->
            signals.call(
                "keep_the_gil",
                (Runnable)
                    () -> {
                      holding.countDown();
                      new Semaphore(0).acquireUninterruptibly();
                    }));
    holding.await();
    Thread waiter = Main.daemon("waiter", () -> PyLib.ensureGil(Bridge::strategy));
    Main.await(() -> List.of(waiter.getStackTrace()).toString().contains("Natives.ask"));
    Main.say("ready");
    waiter.join();
  }
}
