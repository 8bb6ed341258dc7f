package typed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.gojpy.Bridge;
import org.gojpy.Entered;
import org.gojpy.PythonException;
import org.gojpy.TypeOf;
import org.jpy.KeyError;
import org.jpy.PyLib;
import org.jpy.PyObject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Generators, context managers and coroutines. */
class ProtocolsTest extends Base {
  interface Api {
    Iterator<List<Long>> rows();

    Stream<Long> count();

    Entered<Long> transaction(Object value);

    CompletableFuture<List<Long>> twice(long n);

    CompletableFuture<Long> evaluate(String expression);

    CompletableFuture<Void> forever(boolean stubborn);
  }

  private static final String CODE =
      """
      import asyncio, contextlib, itertools, sys, threading
      log = []
      started, cancelled = threading.Semaphore(0), threading.Semaphore(0)
      def rows():
          yield from ([1], None, ['two'], [3])
          raise KeyError('late')
      def count():
          try:
              for n in itertools.count():
                  log.append(n)
                  yield n
          finally:
              log.append('closed')
      @contextlib.contextmanager
      def transaction(value):
          try:
              yield value
              log.append('commit')
          except Exception as error:
              log.append('rollback ' + type(error).__name__)
              raise
      async def twice(n):
          await asyncio.sleep(0)
          return [n, n]
      async def evaluate(expression):
          return eval(expression)
      async def forever(stubborn):
          started.release()
          try:
              await asyncio.Event().wait()
          finally:
              cancelled.release()
              while stubborn:
                  with contextlib.suppress(asyncio.CancelledError):
                      await asyncio.Event().wait()
      """;

  private Api api;

  @BeforeEach
  void define() {
    api = implement(Api.class, CODE);
  }

  @Test
  void aStreamIsLazyAndClosesItsGenerator() {
    Stream<Long> kept;
    try (var scope = Bridge.scope()) {
      kept = api.count();
      scope.keep(null);
    }
    try (Stream<Long> numbers = kept) {
      assertPython("[]", "log");
      assertEquals(List.of(0L, 1L), numbers.limit(2).toList());
      assertPython("[0, 1]", "log");
    }
    assertPython("[0, 1, 'closed']", "log");
    assertEquals(3, python.eval("range(3)", LongStream.class).sum());
  }

  @Test
  void anIteratorNamesABadItemAndPassesErrorsOn() {
    Iterator<List<Long>> rows = api.rows();
    assertEquals(List.of(1L), rows.next());
    assertTrue(rows.hasNext());
    assertEquals(null, rows.next());
    refused("rows[2][0]: cannot convert a Python 'str' to a Java 'java.lang.Long'", rows::next);
    assertEquals(List.of(3L), rows.next());
    fails(KeyError.class, "late", rows::hasNext);
    assertFalse(rows.hasNext());
    assertThrows(NoSuchElementException.class, rows::next);
  }

  @Test
  void aDroppedGeneratorIsClosedByCleanup() {
    assertEquals(0, api.count().iterator().next());
    while (!python.eval("'closed' in log", boolean.class)) {
      System.gc();
      PyObject.cleanup();
    }
    assertPython("[0, 'closed']", "log");
  }

  @Test
  void theyNestAndRefuseWhatLacksTheProtocol() {
    var nested =
        python.eval(
            "{'a': count(), 'b': None}", new TypeOf<Map<String, Optional<Iterator<Long>>>>() {});
    assertEquals(0, nested.get("a").orElseThrow().next());
    assertEquals(Optional.empty(), nested.get("b"));
    for (Class<?> type :
        List.of(Stream.class, Entered.class, AutoCloseable.class, CompletableFuture.class)) {
      refused(
          "value: cannot convert a Python 'str' to a Java '" + type.getName() + "'",
          () -> python.eval("'text'", type));
    }
  }

  @Test
  void aContextIsLeftOnceAndLearnsOfAFailure() throws Exception {
    try (Entered<Long> entered = api.transaction(7)) {
      assertEquals(7, entered.value());
      assertPython("[]", "log");
    }
    try (Entered<Long> entered = api.transaction(7)) {
      entered.fail(new IllegalStateException());
    }
    python.eval("transaction(0)", AutoCloseable.class).close();
    python.eval("lambda: log.append('called')", AutoCloseable.class).close();
    refused(
        "transaction.__enter__(): cannot convert a Python 'str' to a Java 'java.lang.Long'",
        () -> api.transaction("seven"));
    assertPython(
        "['commit', 'rollback IllegalStateException', 'commit', 'called', 'rollback Refusal']",
        "log");
  }

  @Test
  void closingAfterPythonHasStoppedDoesNothing() {
    Stream<Long> numbers = api.count();
    Entered<Long> entered = api.transaction(1);
    PyLib.stopPython();
    numbers.close();
    PyLib.startPython();
    entered.close();
    python.close();
    fails(IllegalStateException.class, "closed", () -> python.exec("pass"));
  }

  @Test
  void coroutinesRunTogetherAndTheirFollowersMayBlock() throws Exception {
    CompletableFuture<Void> waiting = api.forever(false);
    List<CompletableFuture<List<Long>>> all =
        IntStream.range(0, 50)
            .mapToObj(n -> api.twice(n).thenApply(pair -> api.twice(pair.get(0) + 1).join()))
            .toList();
    for (int n = 0; n < all.size(); n++) {
      assertEquals(List.of(n + 1L, n + 1L), all.get(n).get());
    }
    assertFalse(waiting.isDone());
  }

  @Test
  void aCoroutinesFailureIsItsFutures() throws Exception {
    Throwable exit =
        assertThrows(ExecutionException.class, api.evaluate("sys.exit(3)")::get).getCause();
    assertEquals("SystemExit", PythonException.of(exit).getType());
    assertInstanceOf(
        KeyError.class,
        assertThrows(ExecutionException.class, api.evaluate("{}[1]")::get).getCause());
    fails(
        ExecutionException.class,
        "evaluate: cannot convert a Python 'str'",
        api.evaluate("''")::get);
    assertEquals(2, api.evaluate("2").get());
  }

  @Test
  void cancellingEitherCancelsTheOther() {
    CompletableFuture<Void> first = api.forever(false), second = api.forever(false);
    python.exec("started.acquire(), started.acquire()");
    first.cancel(true);
    second.orTimeout(1, TimeUnit.MILLISECONDS);
    assertPython("(True, True)", "(cancelled.acquire(timeout=30), cancelled.acquire(timeout=30))");
    assertThrows(CancellationException.class, api.evaluate("asyncio.current_task().cancel()")::get);
  }

  @Test
  void aStopCancelsWhatRunsAndTheNextStartHasANewLoop() throws Exception {
    CompletableFuture<Void> polite = api.forever(false), stubborn = api.forever(true);
    python.exec("started.acquire(), started.acquire()");
    python.exec("__import__('logging').disable()"); // asyncio would complain of the stubborn one.
    PyLib.stopPython();
    assertThrows(CancellationException.class, polite::get);
    assertThrows(CancellationException.class, stubborn::get);
    start();
    define();
    assertEquals(List.of(1L, 1L), api.twice(1).get());
  }
}
