import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.TreeMap;

/** Prints what a program can tell of how it was launched. Its first argument may ask for more. */
public final class Show {
  private Show() {}

  public static void main(String[] args) throws Exception {
    for (String arg : args) {
      System.out.println("arg " + HexFormat.of().formatHex(arg.getBytes(StandardCharsets.UTF_8)));
    }
    new TreeMap<>(System.getProperties())
        .forEach(
            (key, value) -> {
              if (key.toString().matches("my\\..*|java\\.class\\.path|sun\\.java\\.command")) {
                System.out.println(key + "=" + value);
              }
            });
    Thread self = Thread.currentThread();
    System.out.println(self.getName() + " daemon " + self.isDaemon());
    System.out.println("loader " + (self.getContextClassLoader() == Show.class.getClassLoader()));
    System.out.println("assertions " + Show.class.desiredAssertionStatus());
    System.out.println(
        "open " + Object.class.getModule().isOpen("java.io", Show.class.getModule()));
    System.out.println("small heap " + (Runtime.getRuntime().maxMemory() <= 64 << 20));
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));

    switch (args.length == 0 ? "" : args[0]) {
      case "exit" -> System.exit(7);
      case "throw" -> {
        self.setUncaughtExceptionHandler((thread, thrown) -> System.out.println(thrown));
        throw new IllegalStateException("from main");
      }
      case "linger" -> new Thread(() -> outlive(self)).start();
      default -> {}
    }
  }

  private static void outlive(Thread main) {
    try {
      main.join();
    } catch (InterruptedException unexpected) {
      throw new AssertionError(unexpected);
    }
    System.out.println("outlived main");
  }

  /** A main class that cannot be initialised. */
  public static final class Broken {
    static final int VALUE = Integer.parseInt("none");

    public static void main(String[] args) {}
  }

  /** A main class for JDK 25, which older ones refuse. */
  public static final class Instance {
    void main() {
      System.out.println("instance main");
    }
  }
}
