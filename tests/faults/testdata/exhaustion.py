import sys
import threading
from functools import partial

from common import Token, failure, java, say, tokens  # noqa: F401 (Java calls tokens)

import jpy

unraisable = []
sys.unraisablehook = lambda report: unraisable.append(str(report.exc_value))
blocking, unblock = threading.Event(), threading.Event()
HUGE = 48 << 20  # more than the Java heap


class Failing(Token):
    """Calls the named function, whatever is asked of it."""

    def __init__(self, name):
        super().__init__()
        self.work = globals()[name]

    def getAsInt(self, *_):
        self.work()
        return 0

    value = property(lambda self: self.work(), getAsInt)
    __hash__ = __eq__ = getAsInt

    def __str__(self):
        return str(self.getAsInt())


class Raising:
    def __init__(self, text):
        self.text = text

    def __del__(self):
        raise ValueError(self.text)


class Blocking:
    def __del__(self):
        blocking.set()
        unblock.wait()


def token():
    return Token()


def allocate():
    held = Token()
    return held, bytearray(1 << 60)


def allocate_in_java():
    return Token(), java("Exhaustion").allocate()


def overflow_in_java():
    return Token(), java("Exhaustion").overflow()


def huge_text():
    return "x" * HUGE


def huge_bytes():
    return bytes(HUGE)


def huge_list():
    return ["x" * (1 << 20)] * (HUGE >> 20)


def java_heap():
    exhaustion = java("Exhaustion")
    routes = [
        exhaustion.allocate,
        lambda: exhaustion(1 << 28),
        lambda: exhaustion.take(huge_text()),
        lambda: exhaustion.take(huge_bytes()),
        lambda: exhaustion.call(huge_text),
        lambda: jpy.array("long", 1 << 28),
        lambda: jpy.array("java.lang.String", huge_list()),
        lambda: jpy.convert(huge_text(), "java.lang.Object"),
        lambda: java("Exhaustion$Greedy").ALL,
    ]
    say({failure(route, "MemoryError") for route in routes})
    exhaustion.cleanupGoesOn()


def full_heap():
    exhaustion, builder = java("Exhaustion"), java("java.lang.StringBuilder")
    text = builder("text")
    routes = [
        builder,
        text.toString,
        lambda: str(text),
        lambda: exhaustion.take("text"),
        lambda: exhaustion.call(Token),
        lambda: jpy.array("int", 100),
        lambda: jpy.byte_buffer(bytes(1)),
    ]
    for route in routes:
        route()  # A class that first meets a full heap in its initialiser is lost for good.
    fill, empty = exhaustion.fill, exhaustion.empty
    empty()
    fill()
    outcomes = {failure(route, "MemoryError") for route in [*routes, lambda: java("java.util.TreeMap").__name__]}
    empty()
    say(outcomes - {"no error"}, java("java.util.TreeMap")().size())
    exhaustion.cleanupGoesOn()


def python_memory():
    exhaustion = java("Exhaustion")
    say(failure(lambda: exhaustion.call(allocate), "MemoryError"))
    exhaustion.cleanupGoesOn()


def pure():
    return Token(), pure()


def through_map():
    return list(map(lambda _: through_map(), [0]))


def through_repr():
    class Endless:
        def __repr__(self):
            return repr(self)

    return repr(Endless())


def through_getattr():
    class Endless:
        def __getattr__(self, name):
            return self.missing

    return Endless().missing


def in_compiled_code():
    nested = []
    for _ in range(200_000):
        nested = [nested]
    try:
        return repr(nested)
    finally:
        while nested:  # Freeing it all at once is recursive too.
            nested = nested[0]


def alternating():
    return Token(), java("Exhaustion").call(alternating)


RECURSIONS = ["pure", "through_map", "through_repr", "through_getattr", "in_compiled_code", "alternating"]


def recursion():
    def work():
        say({failure(globals()[name], "RecursionError", "StackOverflowError") != "no error" for name in RECURSIONS})

    work()
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    java("Exhaustion").cleanupGoesOn()


def endless_values():
    ring, deep = [], []
    ring.append(ring)
    for _ in range(5000):
        deep = [deep]
    routes = [
        lambda value: jpy.convert(value, "[" * 255 + "I"),
        lambda value: jpy.array("[" * 254 + "D", value),
    ]
    say(
        {
            failure(partial(route, value), "TypeError", "ValueError") != "no error"
            for route in routes
            for value in (ring, deep)
        }
    )
    ring = java("java.util.ArrayList")()
    ring.add(java("java.util.List").of(ring))
    say({failure(partial(route, ring), "StackOverflowError") for route in (str, hash)})
