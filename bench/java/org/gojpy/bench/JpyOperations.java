package org.gojpy.bench;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jpy.PyDictWrapper;
import org.jpy.PyInputMode;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/** What Java does with Python objects besides plain calls, through jpy's API. */
public final class JpyOperations {
  private JpyOperations() {}

  /** Prints the times that MEASURE_NAMES lists. */
  public static void main(String[] args) {
    PyLib.startPython();
    PyModule callee = PyModule.importModule("callee");
    PyObject record = callee.call("Record");
    PyObject left = callee.call("add", 1000, 7);
    PyObject right = callee.call("add", 7, 1000);
    PyObject words = callee.getAttribute("WORDS");
    List<PyObject> list = words.asList();
    PyDictWrapper dict = callee.getAttribute("COUNTS").asDict();
    Cell cell = Cell.of(7);
    double[] column = new double[100];

    Map<String, BooleanSupplier> all = new HashMap<>();
    all.put("attribute-get", () -> record.getAttribute("size", Integer.class) == 1007);
    all.put(
        "attribute-set",
        () -> {
          record.setAttribute("size", 1007);
          return true;
        });
    all.put("hash", () -> left.hash() == 1007);
    all.put("equal", () -> left.eq(right));
    all.put("str", () -> left.str().equals("1007"));
    all.put("is", () -> words.isList());
    all.put("list-item", () -> text(list.get(7)).equals("7"));
    all.put("dict-item", () -> text(dict.get("7")).equals("7"));
    all.put("strings", () -> words.getObjectArrayValue(String.class)[99].equals("99"));
    all.put("object", () -> callee.call(Cell.class, "echo", Cell.class, cell) == cell);
    all.put("array", () -> callee.call(Integer.class, "size", double[].class, column) == 100);
    all.put("code", () -> text(PyObject.executeCode("'7'", PyInputMode.EXPRESSION)).equals("7"));
    all.put(
        "exception",
        () -> {
          try {
            callee.call("fail");
            return false;
          } catch (RuntimeException e) {
            return true;
          }
        });
    Loop.measure(100, 1, all);
  }

  private static String text(PyObject item) {
    try (item) {
      return item.getStringValue();
    }
  }
}
