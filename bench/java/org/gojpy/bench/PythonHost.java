package org.gojpy.bench;

/** Runs measure.py for the bridges that need Java as their host. */
public final class PythonHost {
  private PythonHost() {}

  /** Takes no arguments. */
  public static void main(String[] args) {
    try (Link link = Link.open()) {
      link.exec("import measure; measure.main()");
    }
  }
}
