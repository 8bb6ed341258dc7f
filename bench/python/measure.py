"""Prints the times of the measures that MEASURE_NAMES lists, on the bridge MEASURE_BRIDGE."""

import os
from collections.abc import Callable
from functools import partial

import arrays
import calls
import lists
import operations
from bridges import Bridge, connect

MEASURES: dict[str, Callable[[Bridge], float]] = {
    "static": calls.static,
    "instance": calls.instance,
    "overloaded": calls.overloaded,
    "constructor": calls.constructor,
    "empty": calls.empty,
    "first": calls.first,
    "to-java": arrays.to_java,
    "to-python": arrays.to_python,
    "into-java": arrays.into_java,
    "into-python": arrays.into_python,
    "memcpy": arrays.memcpy,
    "share-to-java": partial(arrays.share_to_java, size=arrays.SIZE),
    "share-to-java-small": partial(arrays.share_to_java, size=arrays.SMALL_SIZE),
    "share-to-python": partial(arrays.share_to_python, size=arrays.SIZE),
    "share-to-python-small": partial(arrays.share_to_python, size=arrays.SMALL_SIZE),
    **{name: partial(operations.measure, operation=operation) for name, operation in operations.ALL.items()},
    **{
        f"{way.__name__}-{threads}{'-busy' * busy}": partial(lists.read, way=way, threads=threads, busy=busy)
        for way in (lists.get, lists.hold, lists.bulk)
        for threads in (1, 2, 10)
        for busy in (False, True)
    },
}


def main() -> None:
    bridge = connect(os.environ["MEASURE_BRIDGE"])
    for name in os.environ["MEASURE_NAMES"].split():
        # Some bridges replace sys.stdout.
        os.write(1, f"Benchmark/{name} 1 {MEASURES[name](bridge)} ns/op\n".encode())


if __name__ == "__main__":
    main()
