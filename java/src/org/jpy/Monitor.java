package org.jpy;

/**
 * Joins JMX and Flight Recorder once something else has started them. Starting either would cost
 * every program a tenth of a second or more.
 */
final class Monitor extends Thread {
  private static final long PAUSE_MILLIS = 200;

  private static boolean launched;

  private boolean beanDone;
  private boolean eventsDone;

  private Monitor() {
    super(null, null, "PyObject-monitor", 0, false);
    setDaemon(true);
    setContextClassLoader(null);
  }

  static synchronized void launch() {
    if (!launched) {
      launched = true;
      Monitor monitor = new Monitor();
      monitor.look();
      monitor.start();
    }
  }

  @Override
  public void run() {
    try {
      while (!beanDone || !eventsDone) {
        Thread.sleep(PAUSE_MILLIS);
        try {
          look();
        } catch (OutOfMemoryError e) {
          continue; // The heap is the program's trouble, and may soon have room again.
        }
      }
    } catch (InterruptedException e) {
      interrupt();
    }
  }

  private void look() {
    try {
      beanDone = beanDone || hasServer() && StatsBean.register();
    } catch (LinkageError e) {
      beanDone = true; // This runtime has no java.management.
    }
    try {
      eventsDone = eventsDone || jdk.jfr.FlightRecorder.isInitialized() && Events.enable();
    } catch (LinkageError e) {
      eventsDone = true; // This runtime has no jdk.jfr.
    }
  }

  private static boolean hasServer() {
    return !javax.management.MBeanServerFactory.findMBeanServer(null).isEmpty();
  }
}
