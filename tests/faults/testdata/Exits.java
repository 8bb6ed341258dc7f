import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.jpy.PyLib;
import org.jpy.PyModule;

/** Programs that end while much is going on. */
public final class Exits {
  private static final CountDownLatch BUSY = new CountDownLatch(4);

  private Exits() {}

  public static void addHook() {
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> Main.exec("import exits; exits.called_by_hook()")));
  }

  public static void exit() {
    PyModule.importModule("exits").call("add_hooks");
    System.exit(7);
  }

  public static void exitInCallback() {
    PyModule.importModule("exits").call("java_exit");
  }

  public static void exitWithGil() {
    PyLib.ensureGil(
        () -> {
          Main.exec("import atexit, common; atexit.register(common.say, 'exit handler')");
          System.exit(7);
          return null;
        });
  }

  public static void returns() {
    PyModule.importModule("exits").call("add_hooks");
  }

  public static void arrive() {
    BUSY.countDown();
  }

  public static void blockForEver() {
    arrive();
    new Semaphore(0).acquireUninterruptibly();
  }

  /** Starts threads that block in a callback, and that call and spin in Python without end. */
  public static void startDaemons() throws InterruptedException {
    PyModule exits = PyModule.importModule("exits");
    Main.daemon("blocked", () -> exits.call("block"));
    Main.daemon("spinning", () -> exits.call("spin"));
    Main.daemon(
        "calling",
        () -> {
          exits.call("int", 1);
          arrive();
          Main.failure(() -> callForEver(exits), "shutdown", "not initialized");
        });
    exits.call("start_daemon");
    BUSY.await();
  }

  private static void callForEver(PyModule exits) {
    while (true) {
      exits.call("int", 1);
    }
  }

  public static void exitAmidDaemons() throws InterruptedException {
    startDaemons();
    System.exit(3);
  }

  /** The thread that it starts calls Python until that refuses. */
  public static Thread startLateCaller() {
    PyModule exits = PyModule.importModule("exits");
    return Main.daemon(
        "late",
        () -> {
          Main.failure(() -> callForEver(exits), "shutdown", "not initialized");
          Main.say("refused");
        });
  }

  public static void stopAmidCalls() throws InterruptedException {
    Thread late = startLateCaller();
    PyLib.stopPython();
    late.join();
  }
}
