package org.jpy;

import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Finds the lines of the program that make a handle or a wrapper. */
final class Sites {
  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private final List<String> frames = new ArrayList<>();

  /** Whether the program's innermost Java frame is what called the maker. */
  private boolean direct = true;

  private Sites() {
    WALKER.walk(stack -> read(stack.iterator()));
  }

  /** Returns a note once in so many calls, at random so as not to keep step with a loop. */
  static Census.Note sample(int every) {
    if (ThreadLocalRandom.current().nextInt(every) != 0) {
      return null;
    }
    Sites here = new Sites();
    if (!here.direct || here.frames.isEmpty()) {
      here.frames.addAll(0, ((String) Natives.ask(Abi.ASK_OUTER_STACK)).lines().toList());
    }
    return new Census.Note(here.toString().intern(), 0);
  }

  /** Go asks this for a wrapper. */
  static String stack() {
    return new Sites().toString();
  }

  private Void read(Iterator<StackFrame> stack) {
    while (frames.size() < Abi.SITE_FRAMES && stack.hasNext()) {
      StackFrame frame = stack.next();
      Class<?> type = frame.getDeclaringClass();
      if (type == Natives.class && frames.isEmpty()) {
        direct = false;
      } else if (isProgram(type)) {
        frames.add(describe(frame.toStackTraceElement()));
      }
    }
    return null;
  }

  /** Leaves out the class loader and the module, which a stack trace may begin with. */
  private static String describe(StackTraceElement frame) {
    return new StackTraceElement(
            frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber())
        .toString();
  }

  private static boolean isProgram(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    String name = type.getName();
    boolean ours =
        (name.startsWith("org.jpy.") || name.startsWith("org.gojpy."))
            && type.getProtectionDomain() == Sites.class.getProtectionDomain();
    return !ours
        && loader != null
        && loader != ClassLoader.getPlatformClassLoader()
        && !java.lang.reflect.Proxy.isProxyClass(type);
  }

  @Override
  public String toString() {
    return String.join("\n", frames.subList(0, Math.min(frames.size(), Abi.SITE_FRAMES)));
  }
}
