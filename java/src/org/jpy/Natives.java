package org.jpy;

import java.nio.ByteBuffer;
import java.util.function.LongFunction;

/** The way into Go. Calls and closes have natives of their own, and all else shares one. */
final class Natives {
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
  static void markBound(ByteBuffer counters) {
    Stripe.countIn(counters);
    bound = true;
    System.setProperty("gojpy.loaded", "true");
  }

  /** Carries out the call that a {@link Frame} describes. */
  static native Object invoke(long frame, Object[] references);

  /** Gives up a reference: at once if its interpreter accepts calls. */
  static native void release(long pointer, int run);

  /** Carries out one of Abi's requests. */
  static native Object ask(int request, long number, Object argument);

  static Object ask(int request) {
    return ask(request, 0, null);
  }

  /** Go runs the argument of some requests through this. */
  static Object callBack(LongFunction<?> body, long token) {
    return body.apply(token);
  }
}
