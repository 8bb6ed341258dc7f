import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jpy.PyInputMode;
import org.jpy.PyLib;
import org.jpy.PyObject;

/**
 * Starts Python and calls the static method named as Class.method. It also holds what all share.
 */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws Throwable {
    String[] name = args[0].split("\\.");
    PyLib.startPython();
    try {
      Class.forName(name[0]).getMethod(name[1]).invoke(null);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  static void say(Object text) {
    System.out.println("> " + text);
  }

  static void exec(String code) {
    PyObject.executeCode(code, PyInputMode.SCRIPT).close();
  }

  static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Polls. The time limit is that of the whole process. */
  static void await(BooleanSupplier done) {
    while (!done.getAsBoolean()) {
      try {
        TimeUnit.MILLISECONDS.sleep(5);
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  /** Returns which of the words the failure of the work mentions first in their order. */
  static String failure(Runnable work, String... words) {
    try {
      work.run();
      return "no error";
    } catch (RuntimeException | Error e) {
      for (String word : words) {
        if (e.toString().contains(word)) {
          return word;
        }
      }
      throw e;
    }
  }
}
