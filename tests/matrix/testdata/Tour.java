import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntUnaryOperator;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/** Takes the tour of tour.py from a Java main program, and does what it asks of Java. */
public final class Tour {
  private Tour() {}

  public static void main(String[] args) throws Exception {
    ExecutorService lasting = Executors.newSingleThreadExecutor();
    PyLib.startPython();
    PyModule.importModule("tour").call("tour");
    lasting.submit(Tour::calculate).get();
    PyLib.stopPython();
    PyLib.startPython();
    calculate();
    lasting.submit(Tour::calculate).get(); // It had a state in the last run.
    PyLib.stopPython();
    lasting.shutdown();
  }

  private static void calculate() {
    if (PyModule.importModule("math").call("isqrt", 49).getIntValue() != 7) {
      throw new AssertionError("a wrong root");
    }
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
