"""Threads that read a Java list of boxed doubles over and over, for a fixed time."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from bridges import Bridge
from timing import SECONDS, check

LENGTH = 100_000

# A way reads the items at the indices, and returns how many it read and their sum.
Way = Callable[[Bridge, Any, list[int]], tuple[int, float]]


def get(_: Bridge, items: Any, indices: list[int]) -> tuple[int, float]:
    item, i, total = items.get, -1, 0.0
    for i in indices:
        total += item(i)
    return i + 1, total


def hold(bridge: Bridge, items: Any, indices: list[int]) -> tuple[int, float]:
    with bridge.hold_gil():
        return get(bridge, items, indices)


def bulk(bridge: Bridge, items: Any, _: list[int]) -> tuple[int, float]:
    values = bridge.to_list(items)
    return len(values), sum(values)


@cache
def _warm_list(bridge: Bridge, way: Way) -> Any:
    items = bridge.find("Target").halves(LENGTH)
    check(way(bridge, items, list(range(LENGTH))), (LENGTH, LENGTH * LENGTH / 2))
    return items


def read(bridge: Bridge, way: Way, threads: int, busy: bool) -> float:
    """Return the wall time over the number of items that all the threads read."""
    items = _warm_list(bridge, way)
    # Emptying this list stops every loop within one item, at no cost until then.
    indices = list(range(LENGTH))
    numbers = indices.copy()  # spares the clock the freeing of them
    ready = threading.Barrier(threads + busy + 1, action=lambda: began.append(time.perf_counter_ns()))
    began: list[int] = []

    def reader() -> int:
        ready.wait()
        done = 0
        while indices:
            count, total = way(bridge, items, indices)
            check(total, count * count / 2)
            done += count
        return done

    def spinner() -> int:
        ready.wait()
        while indices:
            pass
        return 0

    with ThreadPoolExecutor(threads + busy) as pool:
        results = [pool.submit(work) for work in [reader] * threads + [spinner] * busy]
        ready.wait()
        time.sleep(SECONDS)
        indices.clear()
        done = sum(result.result() for result in results)
        took = time.perf_counter_ns() - began[0]
    del numbers
    return took / done
