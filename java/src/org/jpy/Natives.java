package org.jpy;

import java.util.function.LongFunction;

/** The way into Go. Calls and closes have natives of their own, and all else shares one. */
final class Natives {
  /** What {@link #control} can do. The order is that of the table in control.go. */
  enum Request {
    START,
    STOP,
    IS_RUNNING,
    VERSION,
    HAS_GIL,
    WITH_GIL,
    INTERRUPTIBLY,
    INTERRUPT,
    ADDRESS,
    INCREMENT,
    DECREMENT,
    NOTICED,
    CONSTRUCTED,
    CLEANUP,
    DIAGNOSTICS,
    STATS,
    STRATEGY,
    COLLECT_CYCLES,
    LEAK_REPORT,
    SETTLE,
    PEEK,
    RECORD_EVENTS,
    DL_OPEN,
    DL_CLOSE,
    DL_ERROR;

    Object ask(long number, Object argument) {
      return control(ordinal(), number, argument);
    }

    Object ask() {
      return ask(0, null);
    }
  }

  private static volatile boolean bound;

  private Natives() {}

  /** Makes sure that the natives work, by loading the jar's library if no Go host is present. */
  static void require() {
    if (!bound) {
      synchronized (Natives.class) {
        if (!bound) {
          NativeLibrary.load();
        }
      }
    }
  }

  /** Go calls this once it has bound the natives. */
  static void markBound() {
    bound = true;
    System.setProperty("gojpy.loaded", "true");
  }

  /** Carries out the call that a {@link Frame} describes. */
  static native Object invoke(long frame, Object[] references);

  /** Gives up a reference: at once if its interpreter accepts calls. */
  static native void release(long pointer, int run);

  private static native Object control(int request, long number, Object argument);

  /** Go runs the argument of some requests through this. */
  static Object callBack(LongFunction<?> body, long token) {
    return body.apply(token);
  }

  static long dlopen(String filename, int flags) {
    return (Long) Request.DL_OPEN.ask(flags, filename);
  }

  static int dlclose(long handle) {
    return ((Long) Request.DL_CLOSE.ask(handle, null)).intValue();
  }

  static String dlerror() {
    return (String) Request.DL_ERROR.ask();
  }
}
