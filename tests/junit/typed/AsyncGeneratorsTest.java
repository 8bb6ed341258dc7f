package typed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.gojpy.Bridge;
import org.jpy.KeyError;
import org.jpy.PyObject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Asynchronous iterables as streams and iterators. */
class AsyncGeneratorsTest extends Base {
  interface Api {
    LongStream count();

    Stream<Boolean> sameTask();

    Iterator<Long> failing();

    Iterator<Long> stalling(boolean stubborn);

    Stream<String> Letters();

    CompletableFuture<Long> onTheLoop(Runnable work);
  }

  private Api api;

  @BeforeEach
  void define() {
    api =
        implement(
            Api.class,
            """
            import asyncio, itertools, threading
            log, stalled, ended = [], threading.Event(), threading.Event()
            async def count():
                try:
                    for n in itertools.count():
                        log.append(n)
                        yield await asyncio.sleep(0, n)
                finally:
                    log.append(await asyncio.sleep(0.001, 'closed'))
                    ended.set()
            async def sameTask():
                first = asyncio.current_task()
                for _ in range(3):
                    yield asyncio.current_task() is first
            async def failing():
                try:
                    yield 1
                finally:
                    raise KeyError('late')
            unwound = False
            async def stalling(stubborn):
                global unwound
                try:
                    yield 1
                    stalled.set()
                    await asyncio.Event().wait()
                except asyncio.CancelledError:
                    if not stubborn:
                        raise
                    yield 2
                finally:
                    unwound = True
                    await asyncio.sleep(0.001)
                    ended.set()
            class Letters:
                left = ['b', None, 'a']
                def __aiter__(self): return self
                async def __anext__(self):
                    if not self.left:
                        raise StopAsyncIteration
                    return self.left.pop()
            async def onTheLoop(work):
                work.run()
            """);
  }

  @Test
  void itemsAreFetchedOnDemandAndClosingWaitsForFinally() {
    try (LongStream numbers = api.count()) {
      assertEquals(3, numbers.limit(3).sum());
    }
    api.count().close();
    assertPython("[0, 1, 2, 'closed']", "log");
    assertEquals(List.of(true, true, true), api.sameTask().toList());
    assertEquals("[a, null, b]", api.Letters().toList().toString());
  }

  @Test
  void anExceptionComesFromTheStepThatRaisedIt() throws Exception {
    Iterator<Long> read = api.failing(), closed = api.failing();
    assertEquals(1, read.next());
    fails(KeyError.class, "late", read::hasNext);
    ((AutoCloseable) read).close();
    assertEquals(1, closed.next());
    fails(KeyError.class, "late", ((AutoCloseable) closed)::close);
  }

  @Test
  void aTimeLimitCancelsTheGenerator() throws Exception {
    Iterator<Long> items = api.stalling(false);
    assertEquals(1, items.next());
    // A limit may pass before its body has asked for an item, or ring again while that cancels.
    long limit = 20;
    do {
      Duration span = Duration.ofMillis(limit *= 2);
      assertThrows(TimeoutException.class, () -> Bridge.within(span, items::hasNext));
      api.onTheLoop(() -> {}).get();
    } while (!python.eval("unwound", boolean.class));
    python.exec("ended.wait()");
  }

  @Test
  void anotherThreadCanCloseOneThatIgnoresCancellation() throws Exception {
    Iterator<Long> items = api.stalling(true);
    assertEquals(1, items.next());
    FutureTask<Boolean> reader = inThread(items::hasNext);
    python.exec("stalled.wait()");
    ((AutoCloseable) items).close();
    assertPython("True", "ended.is_set()");
    reader.get();
  }

  @Test
  void oneThatIsFreedIsClosed() {
    python.exec("from jpy._adapters import iterate\nitems = iterate(count())\nnext(items)");
    try (PyObject last = python.eval("globals().pop('items')", PyObject.class)) {
      assertFalse(python.eval("ended.is_set()", boolean.class), last.str());
    }
    python.exec("ended.wait()");
    assertPython("[0, 'closed']", "log");
  }

  @Test
  void theLoopDoesNotWaitForItself() {
    CompletableFuture<Long> reading = api.onTheLoop(() -> api.count().findFirst());
    fails(ExecutionException.class, "cannot be read on the event loop", reading::get);
  }
}
