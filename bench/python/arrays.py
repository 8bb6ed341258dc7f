"""Copying and sharing 64 MiB, and the memcpy that they are compared with."""

import random
import zlib
from collections.abc import Callable
from functools import cache

from bridges import Bridge
from timing import SECONDS, check, mean_time

SIZE = 64 << 20
SMALL_SIZE = 1 << 10
END = 77
SHARINGS = 100


@cache
def _source() -> bytes:
    return random.Random(2).randbytes(SIZE // 64) * 64


def _to_java(bridge: Bridge, copy: Callable[[], object], checksum: int) -> float:
    took = mean_time(copy)
    check(bridge.find("Bytes").takenChecksum(), checksum)
    return took


def _to_python(copy: Callable[[], memoryview], checksum: int) -> float:
    check(zlib.crc32(copy()), checksum)
    return mean_time(lambda: copy().release())


def to_java(bridge: Bridge) -> float:
    take, source = bridge.find("Bytes").take, _source()
    return _to_java(bridge, lambda: take(source), zlib.crc32(source))


def to_python(bridge: Bridge) -> float:
    java = bridge.find("Bytes")
    return _to_python(lambda: memoryview(java.source()), java.sourceChecksum())


def into_java(bridge: Bridge) -> float:
    take, source = bridge.find("Bytes").takeFrom, bytearray(_source())
    return _to_java(bridge, lambda: take(bridge.share(source)), zlib.crc32(source))


def into_python(bridge: Bridge) -> float:
    java, target = bridge.find("Bytes"), bytearray(SIZE)

    def copy() -> memoryview:
        java.giveTo(bridge.share_writable(target))
        return memoryview(target)

    return _to_python(copy, java.sourceChecksum())


def memcpy(_: Bridge) -> float:
    source, target = _source(), bytearray(SIZE)

    def copy() -> memoryview:
        view = memoryview(target)
        view[:] = source
        return view

    return _to_python(copy, zlib.crc32(source))


def share_to_java(bridge: Bridge, size: int) -> float:
    end, share, data = bridge.find("Bytes").end, bridge.share, bytearray(size)
    data[-1] = END
    return _sharing(lambda: end(share(data)))


def share_to_python(bridge: Bridge, size: int) -> float:
    buffer = bridge.find("Bytes").direct(size, END)
    return _sharing(lambda: memoryview(buffer)[-1:].tobytes()[0])


def _sharing(read_end: Callable[[], int]) -> float:
    def batch() -> None:
        for _ in range(SHARINGS):
            check(read_end(), END)

    # Otherwise the first size that is timed would pay for Java's compiler.
    for _ in range(SHARINGS):
        batch()
    return mean_time(batch, SHARINGS, SECONDS / 3)
