import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntUnaryOperator;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/** Takes the tour of tour.py from a Java main program, and does what it asks of Java. */
public final class Tour {
  private Tour() {}

  public static void main(String[] args) {
    PyLib.startPython();
    PyModule.importModule("tour").call("tour");
    PyLib.stopPython();
    PyLib.startPython();
    if (PyModule.importModule("math").call("isqrt", 49).getIntValue() != 7) {
      throw new AssertionError("after a restart");
    }
    PyLib.stopPython();
  }

  public static int twice(int number) {
    return 2 * number;
  }

  public static int onAnotherThread(IntUnaryOperator function, int number) {
    return CompletableFuture.supplyAsync(() -> function.applyAsInt(number)).join();
  }

  public static List<PyObject> listOf(PyObject item) {
    return List.of(item);
  }
}
