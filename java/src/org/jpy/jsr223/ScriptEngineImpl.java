package org.jpy.jsr223;

import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import javax.script.AbstractScriptEngine;
import javax.script.Bindings;
import javax.script.Invocable;
import javax.script.ScriptContext;
import javax.script.ScriptEngineFactory;
import javax.script.ScriptException;
import javax.script.SimpleBindings;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/**
 * Runs scripts that see the engine scope over the global one, and write to the first. Results are
 * handles, to the value of a closing expression or else to None, and Python's errors are the
 * bridge's usual runtime exceptions.
 */
class ScriptEngineImpl extends AbstractScriptEngine implements Invocable {
  /** The system property that lists folders to put at the front of {@code sys.path}. */
  public static final String EXTRA_PATHS_KEY = "org.jpy.jsr223.ScriptEngineImpl.extraPaths";

  private final ScriptEngineFactoryImpl factory;

  ScriptEngineImpl(ScriptEngineFactoryImpl factory) {
    this.factory = factory;
  }

  static void startPython() {
    String[] paths = System.getProperty(EXTRA_PATHS_KEY, "").split(File.pathSeparator);
    PyLib.startPython(Arrays.stream(paths).filter(path -> !path.isEmpty()).toArray(String[]::new));
  }

  @Override
  public ScriptEngineFactory getFactory() {
    return factory;
  }

  @Override
  public Bindings createBindings() {
    return new SimpleBindings();
  }

  @Override
  public Object eval(Reader reader, ScriptContext context) throws ScriptException {
    StringWriter script = new StringWriter();
    try {
      reader.transferTo(script);
    } catch (IOException e) {
      throw new ScriptException(e);
    }
    return eval(script.toString(), context);
  }

  @Override
  public Object eval(String script, ScriptContext context) throws ScriptException {
    Objects.requireNonNull(script, "script must not be null");
    return Variables.use(context, scope -> scope.run(script));
  }

  @Override
  public Object invokeMethod(Object receiver, String name, Object... args)
      throws ScriptException, NoSuchMethodException {
    return Variables.use(getContext(), scope -> handle(receiver).callMethod(name, args));
  }

  /** Calls what a script defined under {@code name} or, failing that, what {@code __main__} has. */
  @Override
  public Object invokeFunction(String name, Object... args)
      throws ScriptException, NoSuchMethodException {
    Objects.requireNonNull(name, "name must not be null");
    try (PyObject owner = ownerOf(List.of(name))) {
      return Variables.use(getContext(), scope -> owner.call(name, args));
    }
  }

  /** Implements {@code type} with the functions that {@link #invokeFunction} would find now. */
  @Override
  public <T> T getInterface(Class<T> type) {
    requireInterface(type);
    List<String> names = Arrays.stream(type.getMethods()).map(Method::getName).toList();
    return ownerOf(names).createProxy(type);
  }

  @Override
  public <T> T getInterface(Object receiver, Class<T> type) {
    requireInterface(type);
    return handle(receiver).createProxy(type);
  }

  /** Returns a new handle to an object that has the named functions as attributes. */
  private PyObject ownerOf(List<String> names) {
    if (names.stream().allMatch(name -> defined(name) == null)) {
      return PyModule.getMain();
    }
    try (PyModule types = PyModule.importModule("types");
        PyModule main = PyModule.getMain()) {
      PyObject owner = types.call("SimpleNamespace");
      for (String name : names) {
        PyObject function = defined(name);
        if (function != null) {
          owner.setAttribute(name, function);
        } else if (main.hasAttribute(name)) {
          try (PyObject fallback = main.getAttribute(name)) {
            owner.setAttribute(name, fallback);
          }
        }
      }
      return owner;
    }
  }

  private PyObject defined(String name) {
    return getContext().getAttribute(name) instanceof PyObject value && value.isCallable()
        ? value
        : null;
  }

  private static PyObject handle(Object receiver) {
    if (receiver instanceof PyObject handle) {
      return handle;
    }
    String found = receiver == null ? "null" : "a " + receiver.getClass().getName();
    throw new IllegalArgumentException("the receiver must be an org.jpy.PyObject, not " + found);
  }

  private static void requireInterface(Class<?> type) {
    if (type == null || !type.isInterface()) {
      throw new IllegalArgumentException("the type must be an interface, not " + type);
    }
  }
}
