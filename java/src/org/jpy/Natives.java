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
  static void markBound(ByteBuffer counters, int process) {
    Stripe.countIn(counters);
    bound = true;
    System.setProperty(NativeLibrary.LOADED, Integer.toString(process));
  }

  /** Carries out the call that a {@link Frame} describes. */
  static Object invoke(long frame, Object[] references) {
    HandleScope scope = HandleScope.suspend();
    try {
      return invoke0(frame, references);
    } finally {
      HandleScope.resume(scope);
    }
  }

  /** Gives up a reference: at once if its interpreter accepts calls. */
  static void release(long pointer, int run) {
    HandleScope scope = HandleScope.suspend();
    try {
      release0(pointer, run);
    } finally {
      HandleScope.resume(scope);
    }
  }

  /** Carries out one of Abi's requests. */
  static Object ask(int request, long number, Object argument) {
    HandleScope scope = HandleScope.suspend();
    try {
      return ask0(request, number, argument);
    } finally {
      HandleScope.resume(scope);
    }
  }

  private static native Object invoke0(long frame, Object[] references);

  private static native void release0(long pointer, int run);

  private static native Object ask0(int request, long number, Object argument);

  static Object ask(int request) {
    return ask(request, 0, null);
  }

  static Runnable lastHook() {
    return () -> ask(Abi.ASK_LAST_HOOK);
  }

  /** Go runs the argument of some requests through this. */
  static Object callBack(LongFunction<?> body, long token) {
    HandleScope scope = HandleScope.resume();
    try {
      return body.apply(token);
    } finally {
      HandleScope.suspend(scope);
    }
  }
}
