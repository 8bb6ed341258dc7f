package org.gojpy.bench;

import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/** The link of gojpy and jpy. On jpy, reading a handle is faster than naming the result's type. */
public final class JpyLink implements Link {
  private static final Class<?>[] NO_TYPES = {};
  private static final PyModule CALLEE;

  static {
    PyLib.startPython();
    CALLEE = PyModule.importModule("callee");
  }

  @Override
  public long add(long a, long b) {
    try (PyObject sum = CALLEE.call("add", a, b)) {
      return sum.getLongValue();
    }
  }

  @Override
  public String echo(String text) {
    try (PyObject echo = CALLEE.call("echo", text)) {
      return echo.getStringValue();
    }
  }

  @Override
  public String echoTyped(String text) {
    return CALLEE.call(String.class, "echo", String.class, text);
  }

  @Override
  public void nothing() {
    CALLEE.call(Void.class, "nothing", NO_TYPES, NO_TYPES);
  }

  @Override
  public Adder proxy() {
    return CALLEE.createProxy(Adder.class);
  }

  @Override
  public void dropToken() {
    CALLEE.call("Token");
  }

  @Override
  public void reclaim() {
    while (PyObject.cleanup() > 0) {
      continue;
    }
  }

  @Override
  public long tokens() {
    try (PyObject count = CALLEE.call("tokens")) {
      return count.getLongValue();
    }
  }
}
