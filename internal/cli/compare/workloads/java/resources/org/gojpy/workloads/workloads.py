"""The Python half of the built-in workloads of gojpy compare."""

import atexit
import ctypes
import gc
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol


class Item:
    """An object to hand to Java. It holds its source's token for as long as it exists."""

    __slots__ = ("number", "payload", "peers", "token")

    def __init__(self, token: object, number: int, payload: bytes) -> None:
        self.token = token
        self.number = number
        self.payload = payload
        self.peers: object = None


class Source:
    """Makes items, and counts those that still exist without asking the bridge."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.token = object()
        self.baseline = sys.getrefcount(self.token)

    def make(self, number: int) -> Item:
        # Unlike bytes(size), this writes to every page, which makes it resident.
        return Item(self.token, number, b"x" * self.size)

    def listen(self, number: int, peers: object) -> Item:
        item = self.make(number)
        item.peers = peers
        return item

    def left(self) -> int:
        return sys.getrefcount(self.token) - self.baseline

    def report_at_exit(self, path: str) -> None:
        atexit.register(lambda: Path(path).write_text(str(self.left())))


class Sink(Protocol):
    """A Java callback. It answers whether it wants another item."""

    def accept(self, item: Item, number: int) -> bool: ...


def merge_counts() -> None:
    """Without a GIL, an object that another thread let go may wait for a collection."""
    if not getattr(sys, "_is_gil_enabled", lambda: True)():
        gc.collect()


def feed(source: Source, sink: Sink, computing: int) -> None:
    """Passes items to the sink while some other threads compute."""
    done = threading.Event()

    def compute() -> None:
        while not done.is_set():
            sum(n * n for n in range(1000))

    threads = [threading.Thread(target=compute) for _ in range(computing)]
    for thread in threads:
        thread.start()
    try:
        number = 0
        while sink.accept(source.make(number), number):
            number += 1
    finally:
        done.set()
        for thread in threads:
            thread.join()


def feed_from_native_threads(source: Source, sinks: Sequence[Sink], calls: int) -> None:
    """Has a new pthread, which neither runtime knows, make some calls to each sink."""
    libc = ctypes.CDLL(None)
    errors: list[Exception] = []

    def body(slot: int | None) -> None:
        try:
            sink = sinks[slot or 0]
            for number in range(calls):
                if not sink.accept(source.make(number), number):
                    break
        except Exception as error:  # noqa: BLE001 (ctypes would only print it)
            errors.append(error)

    start = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(body)
    started = []
    for slot in range(len(sinks)):
        thread = ctypes.c_ulong()
        code = libc.pthread_create(ctypes.byref(thread), None, start, ctypes.c_void_p(slot))
        if code:
            errors.append(OSError(code, "pthread_create failed"))
            break
        started.append(thread)
    for thread in started:
        libc.pthread_join(thread, None)
    if errors:
        raise errors[0]
