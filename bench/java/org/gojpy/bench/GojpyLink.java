package org.gojpy.bench;

import org.gojpy.Bridge;
import org.jpy.PyLib;
import org.jpy.PyModule;

/** gojpy's link through functions that are resolved once, as Jep's are. */
public final class GojpyLink implements Link {
  private interface Echo {
    String echo(String text);
  }

  private static final Adder ADD;
  private static final Echo ECHO;
  private static final Runnable NOTHING;

  static {
    PyLib.startPython();
    PyModule callee = PyModule.importModule("callee");
    ADD = Bridge.function(Adder.class, callee.getAttribute("add"));
    ECHO = Bridge.function(Echo.class, callee.getAttribute("echo"));
    NOTHING = Bridge.function(Runnable.class, callee.getAttribute("nothing"));
  }

  @Override
  public long add(long a, long b) {
    return ADD.add(a, b);
  }

  @Override
  public String echo(String text) {
    return ECHO.echo(text);
  }

  @Override
  public void nothing() {
    NOTHING.run();
  }
}
