package org.jpy;

import java.util.ArrayList;
import java.util.List;
import org.gojpy.Scope;

/** The handles that one stretch of one thread has made. */
final class HandleScope implements Scope {
  /** From this many, one crossing into Go is cheaper than one into C for each. */
  private static final int MANY = 4;

  private static final ThreadLocal<HandleScope> INNERMOST = new ThreadLocal<>();

  /** Spares programs that open no scope the look-up. A thread sees its own write, which will do. */
  private static boolean used;

  private final Thread thread = Thread.currentThread();
  private final HandleScope outer = INNERMOST.get();
  private final List<Handle> handles = new ArrayList<>();
  private int tidyAt = 1024;
  private boolean closed;

  /** The calls into Python that are under way. Java code that runs meanwhile is a callback. */
  private int calls;

  HandleScope() {
    used = true;
    INNERMOST.set(this);
  }

  /** Gives the innermost scope a new handle, if that many of its calls are under way. */
  static void adopt(Handle handle, int calls) {
    HandleScope scope = used ? INNERMOST.get() : null;
    if (scope == null || scope.calls != calls) {
      return;
    }
    if (scope.handles.size() == scope.tidyAt) {
      scope.handles.removeIf(each -> each.kept || each.isEnded());
      scope.tidyAt = Math.max(scope.tidyAt, 2 * scope.handles.size());
    }
    scope.handles.add(handle);
  }

  /**
   * Precedes whatever may run Python code. Its result, which may be null, goes to {@link #resume}.
   */
  static HandleScope suspend() {
    HandleScope scope = used ? INNERMOST.get() : null;
    suspend(scope);
    return scope;
  }

  static void suspend(HandleScope scope) {
    if (scope != null) {
      scope.calls++;
    }
  }

  /** Precedes a body that the caller gave to a request. Its result goes to {@link #suspend}. */
  static HandleScope resume() {
    HandleScope scope = used ? INNERMOST.get() : null;
    resume(scope);
    return scope;
  }

  static void resume(HandleScope scope) {
    if (scope != null) {
      scope.calls--;
    }
  }

  @Override
  public <T extends PyObject> T keep(T handle) {
    if (handle != null) {
      ((PyObject) handle).handle.kept = true;
    }
    return handle;
  }

  @Override
  public void close() {
    if (thread != Thread.currentThread()) {
      throw new IllegalStateException("a scope belongs to the thread that opened it, " + thread);
    }
    while (!closed) {
      HandleScope innermost = INNERMOST.get();
      INNERMOST.set(innermost.outer);
      innermost.closed = true;
      innermost.release();
    }
  }

  private void release() {
    long[] pointers = new long[1 + handles.size()]; // The count, then the references.
    int run = Run.currentNumber();
    for (Handle handle : handles) {
      if (handle.kept) {
        continue;
      }
      if (handle.run != run || handles.size() < MANY) {
        handle.close();
      } else if (handle.end(Abi.STRIPE_CLOSED)) {
        pointers[(int) ++pointers[0]] = handle.pointer;
      }
      if (handle.isMarked()) {
        Mirrors.detach(handle);
      }
    }
    handles.clear();
    if (pointers[0] > 0) {
      Natives.ask(Abi.ASK_RELEASE, run, pointers);
    }
  }
}
