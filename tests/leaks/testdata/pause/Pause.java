import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.gojpy.Bridge;
import org.jpy.PyInputMode;
import org.jpy.PyLib;
import org.jpy.PyObject;

/** Times a leak report on 8,000 handles, beside so many objects in Java and so many in Python. */
public class Pause {
  record Order(long id, Order earlier) {}

  static final List<Order> ORDERS = new ArrayList<>();
  static final List<PyObject> LEAKED = new ArrayList<>();
  static volatile long longest;

  static void watch() {
    for (long last = System.nanoTime(); ; ) {
      LockSupport.parkNanos(1_000_000);
      long now = System.nanoTime();
      longest = Math.max(longest, now - last);
      last = now;
    }
  }

  public static void main(String[] args) throws InterruptedException {
    PyLib.startPython();
    for (int i = 0; i < Integer.parseInt(args[0]); i++) {
      ORDERS.add(new Order(i, i == 0 ? null : ORDERS.get(i / 2)));
    }
    PyObject.executeCode("ROWS = [[] for _ in range(" + args[1] + ")]", PyInputMode.SCRIPT).close();
    for (int i = 0; i < 8000; i++) {
      LEAKED.add(PyObject.executeCode("bytearray(1000)", PyInputMode.EXPRESSION));
    }
    Thread watcher = new Thread(Pause::watch);
    watcher.setDaemon(true);
    watcher.start();
    long began = System.nanoTime();
    String report = Bridge.leakReport();
    long took = System.nanoTime() - began;
    Thread.sleep(50);
    System.out.printf("%s%.1f s in all, %.1f s for Java%n", report, took / 1e9, longest / 1e9);
  }
}
