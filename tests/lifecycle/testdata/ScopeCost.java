import java.util.Arrays;
import org.gojpy.Bridge;
import org.gojpy.Scope;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/** Times making and ending a handle, by close and in scopes of several sizes. */
public final class ScopeCost {
  private static final int HANDLES = 400_000;
  private static final int[] SIZES = {0, 1, 10, 100};

  private ScopeCost() {}

  /** Prints the median of each. */
  public static void main(String[] args) {
    PyLib.startPython();
    PyObject builtins = PyModule.getBuiltins();
    long[][] nanos = new long[SIZES.length][11];
    for (int round = 0; round < nanos[0].length; round++) {
      for (int i = 0; i < SIZES.length; i++) {
        long began = System.nanoTime();
        make(builtins, SIZES[i]);
        nanos[i][round] = (System.nanoTime() - began) / HANDLES;
      }
    }
    for (int i = 0; i < SIZES.length; i++) {
      Arrays.sort(nanos[i]);
      String way = SIZES[i] == 0 ? "close()" : "scopes of " + SIZES[i];
      System.out.println(way + ": " + nanos[i][nanos[i].length / 2] + " ns a handle");
    }
  }

  @SuppressWarnings("try")
  private static void make(PyObject builtins, int size) {
    for (int made = 0; made < HANDLES; made += Math.max(size, 1)) {
      if (size == 0) {
        builtins.call("object").close();
        continue;
      }
      try (Scope scope = Bridge.scope()) {
        for (int i = 0; i < size; i++) {
          builtins.call("object");
        }
      }
    }
  }
}
