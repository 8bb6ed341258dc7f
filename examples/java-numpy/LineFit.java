import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/** Fits a line to points held in Java arrays, with NumPy. */
public final class LineFit {
  private LineFit() {}

  /** Prints the line. */
  public static void main(String[] args) {
    double[] hours = {0, 1, 2, 3, 4};
    double[] degrees = {10.1, 12.4, 15.0, 17.6, 19.9};

    PyLib.startPython();
    // Closing releases a Python object at once. One left open is released by the cleanup strategy.
    try (PyModule numpy = PyModule.importModule("numpy");
        PyObject line = numpy.call("polyfit", hours, degrees, 1)) {
      double slope = line.call("item", 0).getDoubleValue();
      double start = line.call("item", 1).getDoubleValue();
      System.out.printf("degrees = %.2f * hours + %.2f%n", slope, start);
    }
    PyLib.stopPython();
  }
}
