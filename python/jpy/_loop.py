"""The event loop on which Java's coroutines run. org.jpy.Coroutines knows each by a number."""

import asyncio
import atexit
import concurrent.futures
import inspect
import queue
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import Any

from ._protocols import Helper

_WINDING_UP = 2.0  # Seconds for the cancelled coroutines, when Python stops.
_GLANCE = 0.05  # Seconds for which a wait may keep a time limit from being noticed.

_java = Helper("org.jpy.Coroutines")
_loop = asyncio.new_event_loop()
_tasks: dict[int, "asyncio.Future[Any]"] = {}  # Only the loop's thread uses it.
_stopping = threading.Event()


def start(number: int, work: Any) -> bool:
    """Schedule something, and return whether it can be awaited."""
    if not inspect.isawaitable(work) and not isinstance(work, concurrent.futures.Future):
        return False
    _loop.call_soon_threadsafe(_begin, number, work)
    return True


def cancel(number: int) -> None:
    with suppress(RuntimeError):  # The loop is closed.
        _loop.call_soon_threadsafe(lambda: number in _tasks and _tasks[number].cancel())


class Items:
    """Reads an asynchronous iterator from another thread."""

    def __init__(self, source: AsyncIterator[object]) -> None:
        self._feed = _Feed(source)

    def __next__(self) -> object:
        if threading.current_thread() is _thread:
            raise RuntimeError("an asynchronous generator cannot be read on the event loop that has to run it")
        try:
            _loop.call_soon_threadsafe(self._feed.ask)
            for item in self._feed.wait():
                return item
        except BaseException:  # A time limit ends it, as it would any other generator.
            self._feed.stop()
            raise
        self._feed.task.result()
        raise StopIteration

    def close(self) -> None:
        feed = self._feed
        if not feed.has_ended() and _thread.is_alive():
            feed.stop()
            if threading.current_thread() is not _thread:
                while feed.wait():
                    pass
                if not feed.task.cancelled():
                    feed.task.result()

    def __del__(self) -> None:
        self._feed.stop()


class _Feed:
    """Takes all the steps in one task, as async for does. Context variables and task groups rely on that."""

    task: "asyncio.Task[None]"

    def __init__(self, source: AsyncIterator[object]) -> None:
        self._source = source
        self._asked = asyncio.Semaphore(0)
        self._answers: queue.SimpleQueue[tuple[object, ...]] = queue.SimpleQueue()
        self._stopped = False

    def ask(self) -> None:
        if not hasattr(self, "task"):
            self.task = _loop.create_task(self._run())
            self.task.add_done_callback(lambda _: self._answers.put(()))
        self._asked.release()

    async def _run(self) -> None:
        try:
            while not self._stopped and await self._asked.acquire():
                self._answers.put((await anext(self._source),))
        except StopAsyncIteration:
            pass
        finally:
            if hasattr(self._source, "aclose"):
                await self._source.aclose()
            del self._source

    def stop(self) -> None:
        with suppress(RuntimeError):  # The loop is closed.
            _loop.call_soon_threadsafe(self._stop)

    def _stop(self) -> None:
        if not self._stopped:  # A second cancellation would cut its finally blocks short.
            self._stopped = True
            if hasattr(self, "task"):
                self.task.cancel()
            self.ask()

    def has_ended(self) -> bool:
        return hasattr(self, "task") and self.task.done()

    def wait(self) -> tuple[object, ...]:
        """Return the next item in a tuple, which is empty once the task has ended."""
        while not self.has_ended():
            if not _thread.is_alive():
                raise RuntimeError("an asynchronous generator cannot be read once its event loop has stopped")
            with suppress(queue.Empty):
                return self._answers.get(timeout=_GLANCE)
        return ()


def _begin(number: int, work: Any) -> None:
    task: asyncio.Future[Any]
    try:
        plain = isinstance(work, concurrent.futures.Future)
        task = asyncio.wrap_future(work, loop=_loop) if plain else asyncio.ensure_future(work, loop=_loop)
    except ValueError as error:  # It belongs to another loop.
        task = _loop.create_future()
        task.set_exception(error)
    _tasks[number] = task
    task.add_done_callback(partial(_finish, number))


def _finish(number: int, task: "asyncio.Future[Any]") -> None:
    del _tasks[number]
    _java.finish(number, task)


def _serve() -> None:
    asyncio.set_event_loop(_loop)
    while not _stopping.is_set():
        with suppress(SystemExit, KeyboardInterrupt):  # A task lets these through, and has them as its outcome too.
            _loop.run_forever()
    _loop.close()


async def _wind_up() -> None:
    try:
        if others := asyncio.all_tasks() - {asyncio.current_task()}:
            for task in others:
                task.cancel()
            await asyncio.wait(others, timeout=_WINDING_UP)
        await asyncio.wait([_loop.create_task(_loop.shutdown_asyncgens())], timeout=_WINDING_UP)
    finally:
        _stopping.set()
        _loop.stop()


def _stop() -> None:
    if _thread.is_alive():  # It is not in a forked child.
        asyncio.run_coroutine_threadsafe(_wind_up(), _loop)
        _thread.join(2 * _WINDING_UP + 1)


_thread = threading.Thread(target=_serve, name="gojpy-asyncio", daemon=True)
_thread.start()
atexit.register(_stop)
