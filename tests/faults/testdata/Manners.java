import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jpy.PyModule;

/** What a program expects of its process. */
public final class Manners {
  private Manners() {}

  public static void cExit() {
    Main.exec("import manners; manners.c_exit()");
  }

  public static void abort() {
    Main.exec("import os; os.abort()");
  }

  public static void alarm() {
    Main.exec("import manners; manners.alarm()");
  }

  public static void fileLimit() {
    Main.exec("import manners; manners.file_limit()");
  }

  public static void loadLibrary() {
    Main.say(Main.failure(() -> System.loadLibrary("absent"), "IllegalCallerException"));
  }

  public static int overflow(int depth) {
    return overflow(depth + 1) + 1;
  }

  /** Returns a thread that runs the work only once the JVM is being destroyed. */
  public static Thread late(Runnable work) {
    return new Thread(
        () -> {
          Main.await(
              () ->
                  Thread.getAllStackTraces().keySet().stream()
                      .anyMatch(thread -> thread.getName().equals("DestroyJavaVM")));
          work.run();
        });
  }

  public static void relaunch() throws Exception {
    if (Boolean.getBoolean("again")) {
      Main.say("again");
      return;
    }
    ProcessHandle.Info self = ProcessHandle.current().info();
    List<String> words = new ArrayList<>(List.of(self.command().orElseThrow(), "-Dagain=true"));
    words.addAll(List.of(self.arguments().orElseThrow()));
    Main.say("child " + new ProcessBuilder(words).inheritIO().start().waitFor());
  }

  public static void defaultMethods() throws Exception {
    Function<Class<?>, Object> proxy = PyModule.importModule("builtins")::createProxy;
    Main.say(Class.forName("api.Api").getMethod("use", Function.class).invoke(null, proxy));
  }
}
