package org.jpy;

import java.io.Closeable;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.gojpy.Entered;

/** A Python context manager that has been entered. */
final class Context implements Entered<Object>, Closeable {
  private final PyObject manager;
  private final AtomicBoolean left = new AtomicBoolean();
  private Object value;

  private Context(PyObject manager) {
    this.manager = manager;
    manager.handle.kept = true;
  }

  /** Enters the object, or returns null if it is no context manager. */
  static Object of(PyObject object, Target target, String name) {
    try (Frame frame = Frame.in(Adapters.MODULE, "is_manager", 1)) {
      if (!frame.handle(object).to(Boolean.class)) {
        return null;
      }
    }
    Context context = new Context(object.duplicate());
    PyObject given;
    try {
      // With no code of ours in between, where a time limit could strike once it has been entered.
      given = object.call("__enter__");
    } catch (RuntimeException | Error e) {
      context.manager.close();
      throw e;
    }
    if (target.raw != Entered.class) {
      given.close();
      return context;
    }
    try {
      context.value = Values.take(given, target.argument(0), ".__enter__()");
      return context;
    } catch (RuntimeException | Error e) {
      context.fail(e);
      throw e;
    }
  }

  @Override
  public Object value() {
    return value;
  }

  @Override
  public void fail(Throwable cause) {
    leave(Objects.requireNonNull(cause, "cause must not be null"));
  }

  @Override
  public void close() {
    leave(null);
  }

  private void leave(Throwable cause) {
    if (!left.getAndSet(true)) {
      Adapters.end(manager, Adapters.MODULE, "leave", cause);
    }
  }
}
