"""Clocks and checks."""

import os
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

SECONDS = float(os.environ["MEASURE_SECONDS"])
SOCKET = os.environ.get("MEASURE_TURNS", "")
TURNS = 8 if SOCKET else 1


@cache
def _line() -> socket.socket:
    line = socket.socket(socket.AF_UNIX)
    line.connect(SOCKET)
    return line


def await_turn() -> None:
    """Let the other bridges' processes work first, as internal/dev/bench/turns.go describes."""
    if SOCKET:
        _line().sendall(b"%d\n" % threading.get_native_id())
        _line().recv(1)


def check(got: object, want: object) -> None:
    if got != want:
        raise AssertionError(f"Java gave {got!r}, not {want!r}")


def mean_time(batch: Callable[[], object], size: int = 1, seconds: float = SECONDS) -> float:
    """Return the nanoseconds for each of a batch's operations, after a warm-up."""
    _repeat(batch, seconds / 3)
    total = 0.0
    for _ in range(TURNS):
        await_turn()
        total += _repeat(batch, seconds / TURNS)
    return total / TURNS / size


def _repeat(batch: Callable[[], object], seconds: float) -> float:
    batches, elapsed, began = 0, 0, time.perf_counter_ns()
    while elapsed < seconds * 1e9:
        batch()
        batches += 1
        elapsed = time.perf_counter_ns() - began
    return elapsed / batches


def on_new_thread(work: Callable[[], float]) -> float:
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()
