package org.jpy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.gojpy.PythonException;

/** Makes the exceptions that Java sees, and describes those that Python is to see. */
final class Errors {
  private static final int LONGEST_CHAIN = 64;
  private static final int MOST_STACKS = 8;
  private static final int MOST_CROSSINGS = 2;

  private Errors() {}

  static RuntimeException notRunning() {
    return new RuntimeException("PyLib not initialized");
  }

  static RuntimeException closed() {
    return new IllegalStateException("PyObject has already been closed");
  }

  static RuntimeException stale() {
    return new IllegalStateException(
        "stale PyObject: it belongs to an interpreter that has been stopped");
  }

  static RuntimeException refusal(int code) {
    return switch (code) {
      case Abi.STATUS_NOT_RUNNING -> notRunning();
      case Abi.STATUS_SHUTTING_DOWN ->
          new RuntimeException("no calls are accepted during interpreter shutdown");
      default -> stale();
    };
  }

  /** Returns what to throw for the answer of a failed call, or throws it if it is an Error. */
  static RuntimeException unchecked(Object thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException e
        ? e
        : new RuntimeException(
            "Error in Python interpreter, no information available", (Throwable) thrown);
  }

  /**
   * Returns four items for the throwable and for each of its causes: itself, its text, its stack,
   * and the Python exception that it stands for. The list ends at the first that has one. Of a long
   * chain, only the start and the end have stacks.
   */
  static Object[] describe(Throwable thrown, boolean verbose) {
    List<Throwable> chain = chain(thrown);
    List<Object> items = new ArrayList<>();
    for (Throwable link : chain) {
      PythonException python = PythonException.of(link);
      PyObject value = python == null ? null : python.getValue();
      PyObject original = value != null && value.isUsable() ? value : null;
      String text = verbose && link == thrown ? verbose(chain) : text(link);
      boolean listed = items.size() < 4 * MOST_STACKS || link == chain.get(chain.size() - 1);
      StackTraceElement[] stack = listed ? link.getStackTrace() : new StackTraceElement[0];
      Collections.addAll(items, link, text, frames(stack, stack.length), original);
      if (original != null) {
        break;
      }
    }
    return items.toArray();
  }

  private static List<Throwable> chain(Throwable thrown) {
    if (thrown.getCause() == null) {
      return List.of(thrown);
    }
    List<Throwable> chain = new ArrayList<>();
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable t = thrown;
        t != null && seen.add(t) && chain.size() < LONGEST_CHAIN;
        t = t.getCause()) {
      chain.add(t);
    }
    return chain;
  }

  private static String text(Throwable thrown) {
    try {
      String text = thrown.toString();
      return text == null ? thrown.getClass().getName() : text;
    } catch (RuntimeException | Error e) {
      return thrown.getClass().getName();
    }
  }

  /**
   * Lists the first frames, and counts the rest. It also stops after a few calls into Python: each
   * crossing on the way up from a runaway recursion would list all of it again, for every cause.
   */
  private static String frames(StackTraceElement[] stack, int most) {
    StringBuilder text = new StringBuilder();
    int listed = 0;
    for (int crossings = 0; listed < most; listed++) {
      StackTraceElement frame = stack[listed];
      boolean crosses =
          frame.isNativeMethod() && frame.getClassName().equals(Natives.class.getName());
      if (crosses && ++crossings > MOST_CROSSINGS) {
        break;
      }
      text.append("\tat ").append(frame).append('\n');
    }
    if (listed < stack.length) {
      text.append("\t... ").append(stack.length - listed).append(" more\n");
    }
    return text.toString();
  }

  private static String verbose(List<Throwable> chain) {
    StringBuilder text = new StringBuilder();
    StackTraceElement[] outer = {};
    for (Throwable link : chain) {
      StackTraceElement[] stack = link.getStackTrace();
      int shared = 0;
      while (shared < Math.min(stack.length, outer.length)
          && stack[stack.length - 1 - shared].equals(outer[outer.length - 1 - shared])) {
        shared++;
      }
      text.append(link == chain.get(0) ? "" : "caused by ").append(text(link)).append('\n');
      text.append(frames(stack, stack.length - shared));
      outer = stack;
    }
    return text.toString();
  }

  /**
   * Makes the link for one Python exception. frames holds function, file and line, innermost first.
   */
  static Throwable link(
      String type, String message, String[] frames, PyObject value, Throwable cause) {
    PythonException made = new PythonException(type, message, value, cause);
    StackTraceElement[] stack = new StackTraceElement[frames.length / 3];
    for (int i = 0; i < stack.length; i++) {
      stack[i] =
          new StackTraceElement(
              "<python>", frames[3 * i], frames[3 * i + 1], Integer.parseInt(frames[3 * i + 2]));
    }
    made.setStackTrace(stack);
    return made;
  }

  /**
   * Returns the Java exception that Python has raised or let pass, if the method declares it.
   * Otherwise it returns the one given, which is what jpy would throw.
   */
  static Throwable asDeclared(RuntimeException thrown, Class<?>[] declared) {
    PythonException python = PythonException.of(thrown);
    Throwable cause = thrown.getCause();
    if (python != null && cause != null && python.getType().equals(cause.getClass().getName())) {
      for (Class<?> type : declared) {
        if (type.isInstance(cause)) {
          return cause;
        }
      }
    }
    return thrown;
  }

  /** Makes the exception that jpy would throw, and hangs the Python exception's link on it. */
  static Throwable fromPython(String kind, String message, Throwable link, Throwable cause) {
    RuntimeException made =
        switch (kind) {
          case "KeyError" -> new KeyError(message);
          case "StopIteration" -> new StopIteration(message);
          default -> new RuntimeException(message);
        };
    if (cause != null) {
      made.initCause(cause);
    }
    made.addSuppressed(link);
    return made;
  }
}
