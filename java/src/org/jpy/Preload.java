package org.jpy;

/** Loads and verifies on another core the classes that every start needs, while Go goes on. */
final class Preload extends Thread {
  /** In the order of their use, without the first few, which Go is loading by now. */
  private static final String NAMES =
      "Errors PyProxyHandler Natives Noticer Stripe Handle PyLib PyLibConfig PyLibInitializer"
          + " HandleScope Monitor Frame PyModule Census$Note Mirrors$Group";

  private Preload() {
    super(null, null, "PyObject-preload", 0, false);
    setDaemon(true);
  }

  static void launch() {
    if (Runtime.getRuntime().availableProcessors() > 1) {
      new Preload().start();
    }
  }

  @Override
  public void run() {
    try {
      for (String name : NAMES.split(" ")) {
        link("org.jpy.".concat(name));
      }
      link("java.util.concurrent.atomic.AtomicIntegerFieldUpdater$AtomicIntegerFieldUpdaterImpl");
      link("javax.management.MBeanServerFactory");
      link("jdk.jfr.FlightRecorder");
    } catch (ClassNotFoundException | LinkageError e) {
      return; // Whoever needs the class will say so.
    }
  }

  /** It runs no initialiser, which could deadlock with the thread that starts. */
  private static void link(String name) throws ClassNotFoundException {
    Class.forName(name, false, Preload.class.getClassLoader()).getDeclaredConstructors();
  }
}
