"""Clocks and checks."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

SECONDS = float(os.environ["MEASURE_SECONDS"])


def check(got: object, want: object) -> None:
    if got != want:
        raise AssertionError(f"Java gave {got!r}, not {want!r}")


def mean_time(batch: Callable[[], object], size: int = 1, seconds: float = SECONDS) -> float:
    """Return the nanoseconds for each of a batch's operations, after a warm-up."""
    _repeat(batch, seconds / 3)
    return _repeat(batch, seconds) / size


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
