import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;
import org.gojpy.Bridge;
import org.jpy.PyInputMode;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/** The operations that Java performs in the stress run, and what Python's and Go's call. */
public final class Mix {
  private enum Operation {
    SCALARS,
    CLOSE,
    ABANDON,
    CLOSE_DURING_USE,
    WRAPPERS,
    NAMESPACE,
    PROXY,
    EXCEPTIONS,
    DESCEND,
    HOLDING,
    INTERRUPT,
    THREAD,
    COLLECT
  }

  private static final Executor POOL = Executors.newFixedThreadPool(2);
  private static final AtomicReference<PyObject> SHARED = new AtomicReference<>();
  private static volatile PyModule mix;

  private Mix() {}

  public static void begin() {
    mix = PyModule.importModule("mix");
  }

  public static void end() {
    mix.close();
  }

  public static String[] names() {
    return List.of(Operation.values()).stream().map(Enum::name).toArray(String[]::new);
  }

  /** Performs the named operation, or without a name a random choice, count times. */
  public static void run(String name, long seed, int count) {
    Random chance = new Random(seed);
    Operation[] all = Operation.values();
    for (int i = 0; i < count; i++) {
      perform(name.isEmpty() ? all[chance.nextInt(all.length)] : Operation.valueOf(name), chance);
    }
    SHARED.set(null);
  }

  public static void runOnNewThread(long seed, int count) {
    onNewThread(() -> run("", seed, count));
  }

  private static void onNewThread(Runnable work) {
    CompletableFuture.runAsync(work, task -> new Thread(task).start()).join();
  }

  private static void perform(Operation operation, Random chance) {
    int number = chance.nextInt(1000);
    switch (operation) {
      case SCALARS -> {
        String text = "a\u00e9\0\ud83d\ude00".repeat(number / 3);
        expect(text, mix.call(String.class, "echo", String.class, text));
        expect(number, mix.call(int.class, "echo", int.class, number));
      }
      case CLOSE -> {
        try (PyObject token = token(number);
            PyObject sum = token.call("plus", 1)) {
          expect(number + 1, sum.getIntValue());
        }
      }
      case ABANDON -> expect(number + 1, token(number).call("plus", 1).getIntValue());
      case CLOSE_DURING_USE -> closeDuringUse(number);
      case WRAPPERS -> {
        List<Object> list = new ArrayList<>(List.of(token(number)));
        expect(list, mix.call("echo", list).getObjectValue());
      }
      case NAMESPACE -> {
        Map<String, Object> names = new HashMap<>(Map.of("t", token(number)));
        PyObject list = PyObject.executeCode("[t.number]", PyInputMode.EXPRESSION, null, names);
        expect(number, list.asList().get(0).getIntValue());
      }
      case PROXY ->
          expect(number + 2, token(number).createProxy(IntUnaryOperator.class).applyAsInt(2));
      case EXCEPTIONS -> {
        expectFailure("ValueError: " + number, () -> mix.call("fail", token(number)));
        expectFailure("ValueError: 0", () -> descend(number % 4, true));
      }
      case DESCEND -> expect(number % 12, descend(number % 12, false));
      case HOLDING ->
          expect(number, PyLib.ensureGil(() -> token(number).getAttribute("number", int.class)));
      case INTERRUPT -> interrupt(number);
      case THREAD -> onNewThread(() -> mix.call("remember", token(number)).close());
      case COLLECT -> collect(number);
    }
  }

  private static PyObject token(int number) {
    return mix.call(number % 4 == 0 ? "Talker" : "Token", number, 16 * number);
  }

  private static void closeDuringUse(int number) {
    PyObject mine = token(number);
    PyObject other = SHARED.getAndSet(mine);
    if (other != null) {
      other.close();
    }
    try {
      expect(number, mine.call(int.class, "plus", int.class, 0));
    } catch (IllegalStateException e) {
      expect("PyObject has already been closed", e.getMessage());
    }
  }

  /** The interrupt may land in the call or not, but never in a later one. */
  private static void interrupt(int number) {
    Thread.currentThread().interrupt();
    try {
      expect(number, Bridge.interruptibly(() -> mix.call(int.class, "echo", int.class, number)));
    } catch (RuntimeException e) {
      if (!e.getMessage().contains("KeyboardInterrupt")) {
        throw e;
      }
    }
    expect(true, Thread.interrupted());
  }

  private static void collect(int number) {
    if (number < 5) {
      System.gc();
    } else if (number < 10) {
      Bridge.collectCycles();
    } else if (number < 200) {
      PyObject.cleanup();
    }
  }

  private static void expect(Object wanted, Object got) {
    if (!Objects.equals(wanted, got)) {
      throw new AssertionError("expected " + wanted + ", got " + got);
    }
  }

  private static void expectFailure(String text, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      if (e.getMessage().contains(text)) {
        return;
      }
      throw e;
    }
    throw new AssertionError("no error with " + text);
  }

  public static int twice(int number) {
    return 2 * number;
  }

  public static int apply(IntUnaryOperator function, int number) {
    return function.applyAsInt(number);
  }

  public static int applyOnPool(IntUnaryOperator function, int number) {
    return CompletableFuture.supplyAsync(() -> function.applyAsInt(number), POOL).join();
  }

  public static void add(List<Object> list, PyObject item) {
    list.add(item);
  }

  public static void fail(PyObject held) {
    throw new IllegalStateException("holding a " + held.getClass());
  }

  public static int descend(int depth, boolean failing) {
    return mix.call(int.class, "descend", int.class, depth, boolean.class, failing);
  }

  /** Collects, and releases all that was found dead. */
  public static void sweep() {
    System.gc();
    while (PyObject.cleanup() > 0) {
      Thread.onSpinWait();
    }
  }

  /** Returns the bytes in use in the heap. */
  public static long heap() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getCollectionUsage() != null)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }

  /** Returns the JVM's own count of global references, strong and weak. */
  public static long jniReferences() throws JMException {
    Object dump =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "threadPrint",
                new Object[] {null},
                new String[] {String[].class.getName()});
    Matcher counts =
        Pattern.compile("JNI global refs: (\\d+), weak refs: (\\d+)").matcher((String) dump);
    expect(true, counts.find());
    return Long.parseLong(counts.group(1)) + Long.parseLong(counts.group(2));
  }
}
