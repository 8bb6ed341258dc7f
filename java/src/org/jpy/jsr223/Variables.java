package org.jpy.jsr223;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;
import javax.script.Bindings;
import javax.script.ScriptContext;
import org.gojpy.Bridge;
import org.gojpy.Namespace;
import org.jpy.PyModule;
import org.jpy.PyObject;

/**
 * The Python namespace behind an engine scope. Functions keep it as their globals, so it lasts, and
 * only what has changed is copied in or out.
 */
final class Variables {
  private static final Map<Bindings, Variables> ALL = new WeakHashMap<>();

  private final Namespace namespace;

  /** Tracks the changes in it. */
  private final PyObject python;

  /** What Python was last given, or gave. */
  private final Map<String, Object> known = new HashMap<>();

  private Variables() {
    try (var scope = Bridge.scope()) {
      namespace = Bridge.namespace();
      PyObject variables = namespace.eval("globals()", PyObject.class);
      python = scope.keep(PyModule.importModule("jpy._scripts").call("Scope", variables));
    }
  }

  /** Runs a script, and returns the value of its last statement if that is an expression. */
  PyObject run(String script) {
    if (script.contains("global")) {
      python.call("declare", script).close();
    }
    return namespace.eval(script, PyObject.class);
  }

  /** Gives Python the context's variables, lets the body use its scope, and stores what changed. */
  static <T> T use(ScriptContext context, Function<Variables, T> body) {
    Bindings own = context.getBindings(ScriptContext.ENGINE_SCOPE);
    Bindings shared = context.getBindings(ScriptContext.GLOBAL_SCOPE);
    Variables scope = of(own);
    scope.copyIn(own, shared);
    try {
      return body.apply(scope);
    } finally {
      scope.copyOut(own, shared);
    }
  }

  private static Variables of(Bindings own) {
    Variables scope;
    synchronized (ALL) {
      scope = ALL.get(own);
    }
    if (scope == null || scope.isStale()) {
      scope = new Variables();
      synchronized (ALL) {
        ALL.put(own, scope);
      }
    }
    return scope;
  }

  private boolean isStale() {
    try {
      return python.isNone();
    } catch (IllegalStateException e) {
      return true; // Python has been restarted.
    }
  }

  private void copyIn(Bindings own, Bindings shared) {
    Map<String, Object> wanted = shared == null ? new HashMap<>() : new HashMap<>(shared);
    wanted.putAll(own);
    for (String name : known.keySet().toArray(String[]::new)) {
      if (!wanted.containsKey(name)) {
        python.call("withdraw", name).close();
        known.remove(name);
      }
    }
    wanted.forEach(
        (name, value) -> {
          if (!known.containsKey(name) || known.get(name) != value) {
            python.call("offer", name, value).close();
            known.put(name, value);
          }
        });
    if (shared == null) {
      python.call("inherit").close();
    }
  }

  private void copyOut(Bindings own, Bindings shared) {
    PyObject[] changes;
    try (var scope = Bridge.scope()) {
      changes = python.call("changes").getObjectArrayValue(PyObject.class);
      Arrays.stream(changes).forEach(scope::keep);
    }
    for (int i = 0; i < changes.length; i += 4) {
      String name = (String) take(changes[i]);
      Object value = (Boolean) take(changes[i + 2]) ? take(changes[i + 1]) : changes[i + 1];
      Object how = take(changes[i + 3]);
      if (how.equals("deleted")) {
        own.remove(name);
        known.remove(name);
        continue;
      }
      boolean isShared = shared != null && shared.containsKey(name) && !own.containsKey(name);
      (isShared && how.equals("global") ? shared : own).put(name, value);
      known.put(name, value);
    }
  }

  private static Object take(PyObject item) {
    try (item) {
      return item == null ? null : item.getObjectValue();
    }
  }
}
