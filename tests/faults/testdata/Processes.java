import java.util.concurrent.CompletableFuture;
import org.jpy.PyModule;

/** Programs whose Python code starts processes. */
public final class Processes {
  private Processes() {}

  public static int onAnotherThread(int number) {
    return CompletableFuture.supplyAsync(() -> 2 * number).join();
  }

  public static void fork() {
    PyModule.importModule("processes").call("fork");
  }

  public static void forkAndReturn() {
    PyModule.importModule("processes").call("fork_and_return");
    Main.say("Java goes on");
  }

  public static void forkAndTerminate() {
    PyModule.importModule("processes").call("fork_and_terminate");
  }

  public static void pools() {
    PyModule.importModule("processes").call("pools");
  }
}
