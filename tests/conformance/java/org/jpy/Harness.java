package org.jpy;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jpy.Differs.OnJpy;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestWatcher;

/** Gives each test a new interpreter or process, and records its outcome for the comparison. */
final class Harness
    implements BeforeEachCallback, AfterEachCallback, InvocationInterceptor, TestWatcher {
  static final boolean ON_JPY = "jpy".equals(System.getenv("CONFORMANCE_SIDE"));

  static volatile Method current;

  /** Reports whether the running test is meant to fail. */
  static boolean failureExpected() {
    return ON_JPY && current.isAnnotationPresent(Differs.class);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    current = context.getRequiredTestMethod();
    assumeFalse(place() == OnJpy.NOT_RUN);
    if (place() == OnJpy.SHARED && !(ON_JPY && PyLib.isPythonRunning())) {
      PyLib.startPython();
    }
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    if (place() == OnJpy.SHARED) {
      invocation.proceed();
      return;
    }
    invocation.skip();
    Fresh fresh = current.getAnnotation(Fresh.class);
    String[] options = fresh == null ? new String[0] : fresh.value();
    Child.run(call.getTargetClass(), current.getName(), fresh != null && fresh.bare(), options);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (place() != OnJpy.SHARED) {
      return;
    }
    if (ON_JPY) {
      // jpy would release this test's handles into the next interpreter, and crash.
      Conformance.exec("[globals().pop(n) for n in list(globals()) if not n.startswith('__')]");
    } else {
      PyLib.stopPython();
      assertFalse(PyLib.isPythonRunning());
    }
  }

  @Override
  public void testSuccessful(ExtensionContext context) {
    report(context, "passed", "");
  }

  @Override
  public void testAborted(ExtensionContext context, Throwable cause) {
    report(context, "skipped", "");
  }

  @Override
  public void testFailed(ExtensionContext context, Throwable cause) {
    StringBuilder detail = new StringBuilder(cause.toString());
    for (StackTraceElement frame : cause.getStackTrace()) {
      if (frame.getClassName().equals(context.getRequiredTestClass().getName())) {
        detail.append(" at ").append(frame.getFileName()).append(':').append(frame.getLineNumber());
      }
    }
    report(context, "failed", detail.toString());
  }

  private static OnJpy place() {
    OnJpy place = failureExpected() ? current.getAnnotation(Differs.class).onJpy() : OnJpy.SHARED;
    return place == OnJpy.SHARED && current.isAnnotationPresent(Fresh.class) ? OnJpy.CHILD : place;
  }

  private static void report(ExtensionContext context, String outcome, String detail) {
    String file = System.getenv("CONFORMANCE_OUTCOMES");
    if (file == null) {
      return;
    }
    Method method = context.getRequiredTestMethod();
    Differs differs = method.getAnnotation(Differs.class);
    String name = method.getDeclaringClass().getSimpleName() + "." + method.getName();
    String difference = differs == null ? "" : differs.value();
    String line = String.join("\t", name, difference, outcome, detail.replaceAll("\\s+", " "));
    try {
      Files.write(Path.of(file), (line + "\n").getBytes(StandardCharsets.UTF_8), CREATE, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
