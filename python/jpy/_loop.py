"""The event loop on which Java's coroutines run. org.jpy.Coroutines knows each by a number."""

import asyncio
import atexit
import concurrent.futures
import inspect
import threading
from contextlib import suppress
from functools import partial
from typing import Any

from ._protocols import Helper

_WINDING_UP = 2.0  # Seconds for the cancelled coroutines, when Python stops.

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
