import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.gojpy.Bridge;
import org.jpy.PyInputMode;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/** Programs that run out of heap or stack, and go on. */
public final class Exhaustion {
  private static Object[] hoard;

  /** What a failing initialiser does. */
  public static final class Greedy {
    public static final long[] ALL = new long[1 << 28];

    private Greedy() {}
  }

  public Exhaustion(int size) {
    hoard = new Object[size];
  }

  private static PyModule module() {
    return PyModule.importModule("exhaustion");
  }

  /** Every way to make Python run a method of the object, which takes no arguments. */
  private static List<Runnable> routes(PyObject object) {
    Map<String, Object> names = new HashMap<>(Map.of("it", object));
    IntSupplier proxy = object.createProxy(IntSupplier.class);
    return List.of(
        () -> object.call("getAsInt"),
        () -> object.callMethod("getAsInt", names),
        () -> object.call(int.class, "getAsInt", String.class, "text"),
        () -> object.getAttribute("value"),
        () -> object.setAttribute("value", 1),
        () -> PyObject.executeCode("it.getAsInt()", PyInputMode.EXPRESSION, null, names),
        () -> PyLib.ensureGil(() -> object.call("getAsInt")),
        () -> Bridge.call(object, "getAsInt", List.of(), Map.of()),
        () -> Bridge.interruptibly(() -> object.call("getAsInt")),
        proxy::getAsInt,
        object::str,
        object::hash,
        () -> object.eq(1));
  }

  private static void sayFailures(List<Runnable> routes, String... words) {
    Main.say(new TreeSet<>(routes.stream().map(route -> Main.failure(route, words)).toList()));
  }

  /** Abandons objects, and waits until the strategy has freed them and all others. */
  public static void cleanupGoesOn() {
    for (int i = 0; i < 100; i++) {
      PyModule.importModule("common").call("Token");
    }
    Main.await(
        () -> {
          System.gc();
          Main.exec("import gc; gc.collect()");
          return PyModule.importModule("common").call("tokens").getIntValue() == 0;
        });
    Main.say("cleanup goes on");
  }

  public static void pythonMemory() {
    sayFailures(routes(module().call("Failing", "allocate")), "MemoryError");
    cleanupGoesOn();
  }

  public static void javaHeapUnderPython() {
    sayFailures(routes(module().call("Failing", "allocate_in_java")), "OutOfMemoryError");
    PyModule module = module();
    sayFailures(
        List.of(
            () -> module.call(String.class, "huge_text", new Class<?>[0], new Object[0]),
            () -> module.call("huge_text").getStringValue(),
            () -> module.call("huge_text").str(),
            () -> module.call(byte[].class, "huge_bytes", new Class<?>[0], new Object[0]),
            () -> module.call("huge_list").getObjectArrayValue(String.class)),
        "the Java heap has no room");
    cleanupGoesOn();
  }

  public static long[] allocate() {
    return new long[1 << 28];
  }

  public static void take(String text) {}

  public static void take(byte[] data) {}

  /** Leaves not a byte. */
  public static void fill() {
    for (int size = 1 << 18; size > 0; size /= 2) {
      try {
        while (true) {
          Object[] more = new Object[size];
          more[0] = hoard;
          hoard = more;
        }
      } catch (OutOfMemoryError e) {
        continue;
      }
    }
  }

  public static void empty() {
    hoard = null;
  }

  /** Each route either works or throws, and whatever it made is freed in the end. */
  public static void fullHeap() {
    tryRoutesOnAFullHeap();
    cleanupGoesOn();
  }

  private static void tryRoutesOnAFullHeap() {
    Runnable[] routes = routes(module().call("Failing", "token")).toArray(Runnable[]::new);
    for (Runnable route : routes) {
      route.run(); // A class that first meets a full heap in its initialiser is lost for good.
    }
    List<PyObject> dropped = new ArrayList<>(List.of(module().call("token")));
    int failures = 0;
    fill();
    dropped.clear();
    for (Runnable route : routes) {
      try {
        route.run();
      } catch (OutOfMemoryError | RuntimeException e) {
        failures++;
      }
    }
    empty();
    Main.say(failures > 0 ? "some fail" : "none fails");
  }

  public static int overflow() {
    return overflow() + 1;
  }

  public static Object call(Supplier<Object> function) {
    return function.get();
  }

  public static void javaStackUnderPython() {
    sayFailures(routes(module().call("Failing", "overflow_in_java")), "StackOverflowError");
    cleanupGoesOn();
  }

  public static void recursion() throws InterruptedException {
    PyModule module = module();
    for (int size : new int[] {0, 256 << 10}) {
      Runnable work =
          () -> {
            for (PyObject name : module.getAttribute("RECURSIONS").asList()) {
              Runnable recurse = () -> module.call(name.str());
              String failure = Main.failure(recurse, "RecursionError", "StackOverflowError");
              if (failure.equals("no error") || module.call("tokens").getIntValue() < 0) {
                throw new AssertionError(name);
              }
            }
            Main.say("usable");
          };
      Thread thread = new Thread(null, work, "deep", size);
      thread.start();
      thread.join();
    }
    cleanupGoesOn();
  }

  /** Tries each route at every depth near the end of the stack, so that it fails at every step. */
  public static void nearlyFullStack() throws InterruptedException {
    Runnable work =
        () -> {
          for (Runnable route : routes(module().call("Failing", "token"))) {
            route.run();
            retryOnTheWayUp(route);
          }
          PyModule module = module();
          retryOnTheWayUp(() -> module.call("token").close());
        };
    Thread thread = new Thread(null, work, "deep", 256 << 10);
    thread.start();
    thread.join();
    // An overflow in the midst of releasing a handle strands that one object, a known limit.
    Main.exec("import common; common.Token.alive.clear()");
    cleanupGoesOn();
  }

  private static void retryOnTheWayUp(Runnable route) {
    try {
      retryOnTheWayUp(route);
    } catch (StackOverflowError | RuntimeException e) {
      route.run();
    }
  }

  public static void destructorRaises() {
    PyModule module = module();
    module.call("Raising", "closed").close();
    module.call("Raising", "abandoned");
    Main.await(
        () -> {
          System.gc();
          return module.getAttribute("unraisable").asList().size() == 2;
        });
    Main.say(module.getAttribute("unraisable").str());
    cleanupGoesOn();
  }

  public static void destructorBlocks() {
    PyModule module = module();
    module.call("Blocking");
    Main.await(
        () -> {
          System.gc();
          return module.getAttribute("blocking").call("is_set").getBooleanValue();
        });
    Main.await(new File("reported")::exists);
    module.getAttribute("unblock").call("set");
    cleanupGoesOn();
  }
}
