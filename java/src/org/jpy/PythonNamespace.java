package org.jpy;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The Java half of a namespace. jpy/_namespaces.py has the other. */
final class PythonNamespace implements org.gojpy.Namespace {
  private static final String MODULE = "jpy._namespaces";

  /** Its attributes are the variables. */
  private final PyObject python;

  private final AtomicBoolean closed = new AtomicBoolean();

  PythonNamespace(Consumer<String> out, Consumer<String> err) {
    try (Frame frame = Frame.in(MODULE, "make", 2)) {
      python = frame.add(out, Consumer.class).add(err, Consumer.class).toHandle();
    }
    python.handle.kept = true;
  }

  @Override
  public void exec(String code) {
    try (Frame frame = Frame.in(MODULE, "execute", 2)) {
      frame.handle(python).add(Objects.requireNonNull(code, "code must not be null")).toNothing();
    }
  }

  @Override
  public <T> T eval(String code, Class<T> type) {
    return ask("evaluate", Objects.requireNonNull(code, "code must not be null"), type, "value");
  }

  @Override
  public <T> T get(String name, Class<T> type) {
    return ask("read", Objects.requireNonNull(name, "name must not be null"), type, name);
  }

  @SuppressWarnings("unchecked")
  private <T> T ask(String function, String text, Class<T> type, String name) {
    Target target = Target.of(Objects.requireNonNull(type, "type must not be null"));
    try (Frame frame = Frame.in(MODULE, function, 2)) {
      return (T) Values.take(frame.handle(python).add(text).toHandle(), target, name);
    }
  }

  @Override
  public void set(String name, Object value) {
    Objects.requireNonNull(name, "name must not be null");
    try (Frame frame = Frame.in(MODULE, "write", 3)) {
      frame.handle(python).add(name).copy(value, name).toNothing();
    }
  }

  @Override
  public <T> T createProxy(Class<T> type) {
    python.handle.check();
    return python.createProxy(type);
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      Adapters.end(python, MODULE, "close", null);
    }
  }
}
