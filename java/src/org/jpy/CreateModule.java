package org.jpy;

import java.util.Objects;
import org.jpy.PyLib.CallableKind;

/** Makes Python modules from source text. They are not entered in {@code sys.modules}. */
public class CreateModule implements AutoCloseable {
  private final PyObject importUtilities;

  private CreateModule(PyObject importUtilities) {
    this.importUtilities = importUtilities;
    importUtilities.handle.kept = true;
  }

  /**
   * Creates a module maker in the running interpreter.
   *
   * @return the maker, which the caller should close
   */
  public static CreateModule create() {
    return new CreateModule(PyModule.importModule("importlib.util"));
  }

  /**
   * Makes a module and runs {@code script} in it.
   *
   * @param moduleName the module's {@code __name__}
   * @param script the module's source
   * @return a handle to the module
   */
  public PyObject call(String moduleName, String script) {
    Objects.requireNonNull(moduleName, "moduleName must not be null");
    PyObject module;
    try (PyObject spec = importUtilities.call("spec_from_loader", moduleName, null)) {
      module = importUtilities.call("module_from_spec", spec);
    }
    try (PyObject namespace = module.getAttribute("__dict__")) {
      PyObject.executeCode(script, PyInputMode.SCRIPT, namespace, null).close();
      return module;
    } catch (RuntimeException e) {
      module.close();
      throw e;
    }
  }

  /**
   * Makes a module and returns a proxy whose methods call its functions.
   *
   * @param <T> the interface
   * @param moduleName the module's {@code __name__}
   * @param script the module's source
   * @param type the interface to implement
   * @return the proxy, which owns the handle to the module
   */
  public <T> T callAsFunctionModule(String moduleName, String script, Class<T> type) {
    return proxy(call(moduleName, script), CallableKind.FUNCTION, type);
  }

  /**
   * Does the same as {@link #callAsFunctionModule}.
   *
   * @param <T> the interface
   * @param moduleName the module's {@code __name__}
   * @param script the module's source
   * @param type the interface to implement
   * @return the proxy, which owns the handle to the module
   */
  public <T> T callAsMethodModule(String moduleName, String script, Class<T> type) {
    return proxy(call(moduleName, script), CallableKind.METHOD, type);
  }

  /** Releases this maker. The modules that it made live on. */
  @Override
  public void close() {
    importUtilities.close();
  }

  private static <T> T proxy(PyObject module, CallableKind kind, Class<T> type) {
    try {
      return type.cast(module.createProxy(kind, type));
    } catch (RuntimeException e) {
      module.close();
      throw e;
    }
  }
}
