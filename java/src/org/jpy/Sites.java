package org.jpy;

import java.util.concurrent.ThreadLocalRandom;

/** Finds the line of the program that makes a handle. */
final class Sites {
  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private Sites() {}

  /** Returns the site once in so many calls, at random so as not to keep step with a loop. */
  static String sample(int every) {
    if (ThreadLocalRandom.current().nextInt(every) != 0) {
      return null;
    }
    return WALKER
        .walk(frames -> frames.filter(frame -> !isOurs(frame.getDeclaringClass())).findFirst())
        .map(frame -> frame.toStackTraceElement().toString())
        .orElse("a call from Python or Go");
  }

  private static boolean isOurs(Class<?> type) {
    return type.getProtectionDomain() == Sites.class.getProtectionDomain()
            && type.getName().matches("org\\.(go)?jpy\\..*")
        || java.lang.reflect.Proxy.isProxyClass(type);
  }
}
