package typed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.gojpy.Bridge;
import org.gojpy.Namespace;
import org.gojpy.TypeOf;
import org.jpy.PyModule;
import org.jpy.PyObject;
import org.junit.jupiter.api.Test;

/** Bridge.namespace. */
class NamespacesTest extends Base {
  interface Noisy {
    void pprint(String text);

    Iterator<Integer> items();

    CompletableFuture<Void> later();
  }

  @Test
  void eachHasItsOwnVariablesOnAnyThread() throws Exception {
    python.set("shared", List.of(1, 2));
    inThreads(
        16,
        n ->
            () -> {
              try (Namespace own = Bridge.namespace()) {
                own.set("n", n);
                own.exec("def add(k): return n + k");
                assertEquals(
                    List.of(n + 1L), own.eval("k = 1\n[add(k)]", new TypeOf<List<Long>>() {}));
                assertFalse(own.eval("'shared' in globals()", boolean.class));
                python.set("from" + n, n);
                assertEquals(3 + n, python.eval("sum(shared) + from" + n, int.class));
              }
              return null;
            });
    assertFalse(PyModule.getMain().hasAttribute("shared"));
    assertNull(python.eval("pass", Object.class));
  }

  @Test
  void closingReleasesTheVariablesOnceCallsHaveEnded() throws Exception {
    python.exec(
        "import gc, threading\n"
            + "gc.disable()\n"
            + "log = []\n"
            + "inside, go = threading.Event(), threading.Event()");
    Namespace own = Bridge.namespace();
    for (String name : List.of("log", "inside", "go")) {
      own.set(name, python.get(name, PyObject.class));
    }
    own.exec(
        "import weakref\n"
            + "def cycle(): pass\n"
            + "held = set()\n"
            + "weakref.finalize(held, log.append, 'freed')");
    Runnable proxy = own.createProxy(Runnable.class);
    FutureTask<Boolean> call =
        inThread(() -> own.eval("inside.set()\ngo.wait()\ncallable(cycle)", boolean.class));
    python.exec("inside.wait()");
    own.close();
    own.close();
    assertPython("[]", "log");
    python.exec("go.set()");
    assertTrue(call.get());
    assertPython("['freed']", "log");
    fails(IllegalStateException.class, "closed", () -> own.exec("pass"));
    fails(IllegalStateException.class, "closed", proxy::run);
  }

  @Test
  void outputIsCapturedWithoutOtherThreads() throws Exception {
    python.exec("import io, sys\nsys.stdout = plain = io.StringIO()");
    inThreads(
        8,
        n ->
            () -> {
              StringBuffer out = new StringBuffer(), err = new StringBuffer();
              try (Namespace own = Bridge.namespace(out::append, err::append)) {
                own.set("n", n);
                for (int i = 0; i < 20; i++) {
                  own.exec("import sys\nprint(n)\nsys.stderr.writelines(['e', str(n)])");
                  python.exec("sys.stdout.write('x')");
                }
              }
              assertEquals((n + "\n").repeat(20), out.toString());
              assertEquals(("e" + n).repeat(20), err.toString());
              return null;
            });
    assertEquals("x".repeat(160), python.eval("plain.getvalue()", String.class));
  }

  @Test
  void captureFollowsProxiesGeneratorsCoroutinesAndThreads() throws Exception {
    StringBuffer out = new StringBuffer();
    try (Namespace own = Bridge.namespace(out::append, out::append)) {
      own.exec(
          """
          import threading
          from pprint import pprint
          def items():
              print('generator')
              yield 1
          async def later(): print('coroutine')
          thread = threading.Thread(target=lambda: print('thread'))
          thread.start()
          thread.join()
          """);
      Noisy noisy = own.createProxy(Noisy.class);
      noisy.pprint("imported");
      noisy.items().next();
      noisy.later().get();
    }
    assertEquals("thread\n'imported'\ngenerator\ncoroutine\n", out.toString());
  }
}
