package org.jpy;

import java.util.Objects;

/** A Python module. */
public class PyModule extends PyObject {
  private final String name;

  PyModule(String name, long pointer) {
    this(name, pointer, Run.currentNumber());
  }

  private PyModule(String name, long pointer, int run) {
    super(pointer, run);
    this.name = name;
  }

  /** Returns the name by which the module was imported. */
  public String getName() {
    return name;
  }

  /** Returns {@code __main__}. */
  public static PyModule getMain() {
    return importModule("__main__");
  }

  /** Returns {@code builtins}. */
  public static PyModule getBuiltins() {
    return importModule("builtins");
  }

  /** Imports a module. For a dotted name it returns the last part. */
  public static PyModule importModule(String name) {
    Objects.requireNonNull(name, "name must not be null");
    // Read first: after a restart in between, the handle is stale and not wrongly live.
    int run = Run.current().number;
    return new PyModule(name, PyLib.importModule(name), run);
  }

  /** Adds a folder to the front or the end of {@code sys.path}, and returns that list. */
  public static PyObject extendSysPath(String modulePath, boolean prepend) {
    Objects.requireNonNull(modulePath, "path must not be null");
    try (Frame frame = Frame.host("extend_path", 2)) {
      return frame.add(modulePath).add(prepend).toHandle();
    }
  }

  /** Returns an implementation of an interface whose methods call the module's functions. */
  @Override
  public <T> T createProxy(Class<T> type) {
    return super.createProxy(type);
  }
}
