package org.gojpy.workloads;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.jpy.PyInputMode;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/** A maker of Python objects that knows, from a reference count, how many of them still exist. */
record Source(PyObject python) {
  /** Reading an item back costs as much as making it, so most go unchecked. */
  private static final int CHECK_EVERY = 256;

  /** Starts Python, and returns the module that holds the workloads' Python half. */
  static PyModule startPython() {
    PyLib.startPython();
    try (InputStream in = Source.class.getResourceAsStream("workloads.py")) {
      String code = new String(in.readAllBytes(), StandardCharsets.UTF_8);
      PyObject.executeCode(code, PyInputMode.SCRIPT).close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return PyModule.getMain();
  }

  static void check(PyObject item, long number) {
    if (number % CHECK_EVERY == 0) {
      long found = item.getAttribute("number", Long.class);
      if (found != number) {
        throw new IllegalStateException("item " + number + " calls itself " + found);
      }
    }
  }

  PyObject make(long number) {
    PyObject item = python.call("make", number);
    check(item, number);
    return item;
  }

  /** Makes and closes items, so that the timed part starts on compiled code and no garbage. */
  Source warmUp(int items) {
    for (int i = 0; i < items; i++) {
      make(i).close();
    }
    return this;
  }

  long left() {
    try (PyObject count = python.call("left")) {
      return count.getLongValue();
    }
  }
}
