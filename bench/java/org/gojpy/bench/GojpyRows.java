package org.gojpy.bench;

import java.util.Map;
import java.util.stream.LongStream;
import org.gojpy.Bridge;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/** Applies add to 10,000 rows: of Java's arrays, and of Python's own lists. */
public final class GojpyRows {
  private static final int ROWS = 10_000;

  private GojpyRows() {}

  /** Prints the times for a row. */
  public static void main(String[] args) {
    PyLib.startPython();
    PyModule callee = PyModule.importModule("callee");
    PyObject add = callee.getAttribute("add");
    long[] column = LongStream.range(1000, 1000 + ROWS).toArray();
    PyObject list = PyModule.getBuiltins().call("list", column);
    long last = 2 * column[ROWS - 1];
    Loop.measure(
        1,
        ROWS,
        Map.of(
            "rows", () -> Bridge.map(long[].class, add, column, column)[ROWS - 1] == last,
            "map", () -> callee.call(Long.class, "add_all", PyObject.class, list) == last));
  }
}
