import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import org.jpy.PyLib;

/**
 * Methods that are brief until they are told otherwise. Each says whether it began with the GIL.
 */
public final class Lazy {
  static {
    System.load(System.getProperty("foreign"));
  }

  public static volatile IntSupplier callback;

  private Lazy() {}

  public static native boolean held();

  private static native boolean usePython(int micros);

  private static void awaitPython() {
    check(CompletableFuture.supplyAsync(callback::getAsInt).join() == 7);
  }

  private static void check(boolean right) {
    if (!right) {
      throw new AssertionError();
    }
  }

  public static boolean waits(boolean now) {
    boolean held = held();
    if (now && held) {
      awaitPython();
      check(!held());
    }
    return held;
  }

  public static boolean callsBack(boolean now) {
    boolean held = held();
    if (now && held) {
      check(callback.getAsInt() == 7 && !held());
    }
    return held;
  }

  public static boolean asks(boolean now) {
    boolean held = held();
    if (now && held) {
      check(!PyLib.hasGil() && !held());
    }
    return held;
  }

  public static boolean usesForeignLibrary(boolean now) {
    boolean held = held();
    check(usePython(now && held ? 5000 : 0));
    if (now && held) {
      awaitPython();
    }
    return held;
  }

  public static boolean throwsLate(boolean now) {
    if (waits(now) && now) {
      throw new IllegalStateException("late");
    }
    return held();
  }

  public static boolean slow() throws InterruptedException {
    boolean held = held();
    Thread.sleep(1);
    return held;
  }
}
