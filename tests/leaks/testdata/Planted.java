import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.gojpy.Bridge;
import org.jpy.PyInputMode;
import org.jpy.PyLib;
import org.jpy.PyObject;

/** Plants one leak after another, prints the report on each, and mends it. */
public class Planted {
  static final int COUNT = 200;

  // JVMTI numbers a field after those of all interfaces and superclasses.
  interface Priced {
    Object CURRENCY = new Object();
  }

  interface Taxed extends Priced {
    int RATE = 20;
    List<Object> AUDIT = new ArrayList<>();
  }

  static class Basket implements Priced {
    static int made;
    Object owner = new Object();
  }

  static class Cart extends Basket implements Taxed {
    long id;
    PyObject frame = block();

    @Override
    public String toString() {
      throw new AssertionError("the report ran the program's code");
    }
  }

  static class Link {
    Link next;
    PyObject value = block();
  }

  static class Worker extends Thread {
    final List<PyObject> seen = new LinkedList<>();
    final CountDownLatch done = new CountDownLatch(1);

    @Override
    public void run() {
      while (done.getCount() > 0) {
        java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
      }
    }
  }

  static final Map<Integer, Cart> OPEN = new HashMap<>();
  static final ThreadLocal<List<PyObject>> SCRATCH = ThreadLocal.withInitial(ArrayList::new);
  static final List<Supplier<String>> CALLBACKS = new ArrayList<>();
  static final List<Object> SOFT = new ArrayList<>();
  static final List<Object> DECOYS = new ArrayList<>();
  static final List<Runnable> LISTENERS = new ArrayList<>();
  static final List<ByteBuffer> BUFFERS = new ArrayList<>();
  static Link head;

  static PyObject eval(String code) {
    return PyObject.executeCode(code, PyInputMode.EXPRESSION);
  }

  static PyObject block() {
    return eval("bytearray(100_000)");
  }

  static void plant(String name, Runnable one, Runnable mend) {
    for (int i = 0; i < COUNT; i++) {
      one.run();
    }
    report(name);
    mend.run();
  }

  static void report(String name) {
    System.out.println(name + "\t" + Bridge.leakReportJson());
  }

  static void onTheStack() {
    List<PyObject> batch = new ArrayList<>();
    for (int i = 0; i < COUNT; i++) {
      batch.add(block());
    }
    report("stack");
    batch.clear();
  }

  static void inAThread() throws InterruptedException {
    WeakReference<Worker> worker = new WeakReference<>(startWorker());
    plant("thread", () -> worker.get().seen.add(block()), () -> worker.get().seen.clear());
    worker.get().done.countDown();
  }

  static Worker startWorker() {
    Worker worker = new Worker();
    worker.start();
    return worker;
  }

  static void inJava() throws InterruptedException {
    plant(
        "static map",
        () -> {
          Cart cart = new Cart();
          OPEN.put(OPEN.size(), cart);
          DECOYS.add(new WeakReference<>(cart.frame));
        },
        () -> {});
    plant("static map again", () -> OPEN.put(OPEN.size(), new Cart()), OPEN::clear);
    plant("thread local", () -> SCRATCH.get().add(block()), SCRATCH::remove);
    onTheStack();
    inAThread();
    plant(
        "lambda",
        () -> {
          PyObject captured = block();
          CALLBACKS.add(() -> captured.str());
        },
        CALLBACKS::clear);
    plant(
        "linked",
        () -> {
          Link link = new Link();
          link.next = head;
          head = link;
        },
        () -> head = null);
    plant("interface", () -> Taxed.AUDIT.add(block()), Taxed.AUDIT::clear);
    plant("soft", () -> SOFT.add(new SoftReference<>(block())), SOFT::clear);
    plant(
        "proxy",
        () -> LISTENERS.add(eval("planted.Listener()").createProxy(Runnable.class)),
        LISTENERS::clear);
    plant(
        "buffer",
        () ->
            BUFFERS.add((ByteBuffer) eval("jpy.byte_buffer(bytearray(100_000))").getObjectValue()),
        BUFFERS::clear);
  }

  public static void main(String[] args) throws InterruptedException {
    PyLib.startPython(args[0]);
    PyObject.executeCode("import jpy, planted", PyInputMode.SCRIPT).close();
    inJava();
    PyObject.executeCode("planted.main()", PyInputMode.SCRIPT).close();
    report("nothing");
  }
}
