import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntUnaryOperator;
import org.gojpy.Bridge;
import org.jpy.PyInputMode;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/** Calls Python from a thousand virtual threads, which change carriers between the calls. */
public final class Virtual {
  private Virtual() {}

  public static void main(String[] args) throws Exception {
    PyLib.startPython();
    PyObject.executeCode(
        """
        import threading
        local = threading.local()
        def apply(function, n): return function.applyAsInt(n)
        def spin(latch):
            latch.countDown()
            while True: pass
        """,
        PyInputMode.SCRIPT);
    PyModule main = PyModule.getMain();
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    List<Callable<Integer>> work = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      int number = i;
      work.add(() -> visit(main, number));
    }
    int sum = 0;
    for (Future<Integer> result : threads.invokeAll(work)) {
      sum += result.get();
    }
    System.out.println("sum " + sum);

    CountDownLatch spinning = new CountDownLatch(1);
    Future<?> endless =
        threads.submit(() -> Bridge.interruptibly(() -> main.call("spin", spinning)));
    spinning.await();
    threads.shutdownNow();
    try {
      endless.get();
    } catch (ExecutionException e) {
      System.out.println("interrupted " + e.getMessage().contains("KeyboardInterrupt"));
    }
    PyLib.stopPython();
  }

  private static int visit(PyModule main, int number) {
    IntUnaryOperator yielding =
        n -> {
          Thread.yield();
          return n + 1;
        };
    PyObject once = main.call("apply", yielding, number);
    Thread.yield();
    // Inside the scope the thread keeps its carrier, and so its threading.local values.
    return PyLib.ensureGil(
        () -> {
          main.getAttribute("local").setAttribute("mine", once);
          main.call("apply", yielding, 0).close();
          return main.getAttribute("local").getAttribute("mine", int.class);
        });
  }
}
