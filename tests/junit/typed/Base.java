package typed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import org.gojpy.Bridge;
import org.gojpy.Namespace;
import org.jpy.PyLib;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;

/** Gives each test a new interpreter with a namespace. */
abstract class Base {
  Namespace python;

  @BeforeEach
  void start() {
    PyLib.startPython();
    python = Bridge.namespace();
  }

  <T> T implement(Class<T> type, String code) {
    python.exec(code);
    return python.createProxy(type);
  }

  void assertPython(String expected, String expression) {
    assertEquals(expected, python.eval("repr(" + expression + ")", String.class));
  }

  static <T extends Throwable> T fails(Class<T> type, String text, Executable body) {
    T thrown = assertThrows(type, body);
    assertTrue(thrown.getMessage().contains(text), thrown.getMessage());
    return thrown;
  }

  static void refused(String message, Executable body) {
    assertEquals(message, assertThrows(IllegalArgumentException.class, body).getMessage());
  }

  static <T> FutureTask<T> inThread(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  static void inThreads(int count, IntFunction<Callable<?>> work) throws Exception {
    List<FutureTask<?>> tasks = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      tasks.add(inThread(work.apply(i)));
    }
    for (FutureTask<?> task : tasks) {
      task.get();
    }
  }
}
