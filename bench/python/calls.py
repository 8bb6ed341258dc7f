"""Python's calls to Java. The times include Python's loop."""

import threading
from collections.abc import Callable, Iterable

from bridges import Bridge
from timing import SECONDS, check, mean_time, on_new_thread

NUMBERS = list(range(1000, 4000))
SUM = sum(NUMBERS)

# Three types take turns, so that remembering the last choice is not enough.
MIXED = [(n, n / 2, "x" * (n % 16))[n % 3] for n in NUMBERS]
MIXED_WEIGHT = sum(n % 16 if n % 3 == 2 else n for n in NUMBERS)


def _faster(dotted: Callable[[], int], bound: Callable[[], int], want: int) -> float:
    """Time both spellings of a call, since the bridges differ in which they do better."""

    def timed(loop: Callable[[], int]) -> float:
        return mean_time(lambda: check(loop(), want), len(NUMBERS), SECONDS / 2)

    return min(timed(dotted), timed(bound))


def _total(method: Callable[[object], int], arguments: Iterable[object]) -> int:
    total = 0
    for argument in arguments:
        total += method(argument)
    return total


def static(bridge: Bridge) -> float:
    target = bridge.find("Target")

    def dotted() -> int:
        total = 0
        for n in NUMBERS:
            total += target.next(n)
        return total

    return _faster(dotted, lambda: _total(target.next, NUMBERS), SUM + len(NUMBERS))


def instance(bridge: Bridge) -> float:
    target = bridge.find("Target")(7)

    def dotted() -> int:
        total = 0
        for n in NUMBERS:
            total += target.plus(n)
        return total

    return _faster(dotted, lambda: _total(target.plus, NUMBERS), SUM + 7 * len(NUMBERS))


def overloaded(bridge: Bridge) -> float:
    target = bridge.find("Target")(7)

    def dotted() -> int:
        total = 0
        for argument in MIXED:
            total += target.weigh(argument)
        return total

    return _faster(dotted, lambda: _total(target.weigh, MIXED), MIXED_WEIGHT)


def constructor(bridge: Bridge) -> float:
    target = bridge.find("Target")
    target.takeConstructed()

    def batch() -> None:
        for n in NUMBERS:
            target(n)
        check(target.takeConstructed(), SUM)

    return mean_time(batch, len(NUMBERS))


def empty(bridge: Bridge) -> float:
    nothing = bridge.find("Target").nothing

    def batch() -> None:
        for _ in NUMBERS:
            nothing()
        check(nothing(), None)

    return on_new_thread(lambda: mean_time(batch, len(NUMBERS)))


def first(bridge: Bridge) -> float:
    method = bridge.find("Target").next

    def one_thread() -> None:
        results = []
        thread = threading.Thread(target=lambda: results.append(method(1000)))
        thread.start()
        thread.join()
        check(results, [1001])

    return mean_time(one_thread)
