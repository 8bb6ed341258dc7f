"""Lets a coroutine await a Java future. org.jpy.Awaiting does the Java half."""

from __future__ import annotations

import asyncio
import contextlib

from ._protocols import Helper

_java = Helper("org.jpy.Awaiting")


async def wait(stage: object) -> object:
    """Return the result, or raise what Java threw. Cancelling either side cancels the other."""
    future = _java.future(stage)
    if future is None:
        raise TypeError("only a CompletionStage says when it is done (use await asyncio.to_thread(future.get))")
    loop, done = asyncio.get_running_loop(), asyncio.Event()

    def wake() -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed, so nobody waits.
            loop.call_soon_threadsafe(done.set)

    if not future.isDone():
        _java.whenDone(future, wake)
        try:
            await done.wait()
        except asyncio.CancelledError:
            future.cancel(True)
            raise
    if _java.wasCancelled(future):
        raise asyncio.CancelledError
    return _java.result(future)
