"""The operations that Python performs in the stress run, and what Java's and Go's operations call."""

import gc
import random
import sys
import threading
import weakref

import jpy

Mix = jpy.get_type("Mix")
ArrayList = jpy.get_type("java.util.ArrayList")
StringBuilder = jpy.get_type("java.lang.StringBuilder")

alive = set()
faults = []
local = threading.local()


def note(failure):
    # As with Ctrl-C, an interrupt may land in a destructor that Python's own collector runs.
    if failure.exc_type is not KeyboardInterrupt:
        faults.append(repr(failure.exc_value))


sys.unraisablehook = threading.excepthook = note


class Token:
    def __init__(self, number, size=0):
        self.number, self.ballast = number, bytes(size)
        alive.add(weakref.ref(self, alive.remove))

    def plus(self, other):
        return self.number + other

    applyAsInt = plus


class Talker(Token):
    """Its destructor calls Java, wherever it is run."""

    def __del__(self):
        assert Mix.twice(self.number) == 2 * self.number


def echo(value):
    return value


def apply(function, value):
    return function(value)


def remember(token):
    local.token = token


def fail(token):
    raise ValueError(token.number)


def descend(depth, failing):
    if depth == 0 and failing:
        fail(Token(0))
    return depth and 1 + Mix.descend(depth - 1, failing)


def raises(text, function, *args):
    try:
        function(*args)
    except (RuntimeError, ValueError, OverflowError) as error:
        assert text in str(error), error
    else:
        raise AssertionError(f"no error with {text!r}")


def do_scalars(chance):
    number = chance.randrange(-(2**30), 2**30)
    assert Mix.twice(number) == 2 * number
    text = "aé\0😀" * chance.randrange(300)
    assert StringBuilder(text).toString() == text


def do_collections(chance):
    tokens = [chance.choice((Token, Talker))(i) for i in range(chance.randrange(10))]
    held = ArrayList()
    for token in tokens:
        Mix.add(held, token)
    assert jpy.to_list(held) == tokens


def do_arrays(chance):
    numbers = [chance.random() for _ in range(chance.randrange(1, 50))]
    array = jpy.array("double", numbers)
    with memoryview(array) as view:
        assert view.tolist() == numbers


def do_buffers(chance):
    data = bytearray(chance.randrange(1, 1 << 16))
    jpy.byte_buffer(data, writable=True).put(0, 7)
    assert data[0] == 7


def do_callback(chance):
    token = Token(chance.randrange(100))
    assert Mix.apply(lambda n: token.plus(n), 1) == token.number + 1


def do_callback_on_pool(chance):
    token = Token(chance.randrange(100))
    assert Mix.applyOnPool(token.plus, 1) == token.number + 1


def do_exceptions(chance):
    raises("IllegalStateException", Mix.fail, Token(1))
    raises("ValueError", Mix.apply, lambda n: fail(Token(n)), chance.randrange(100))
    raises("", Mix.twice, Token(2))


def do_holding(chance):
    with jpy.hold_gil():
        do_scalars(chance)


def do_garbage(chance):
    token = Token(0)
    token.ring = [token, StringBuilder(chance.randrange(1 << 14))]


def do_loop(chance):
    token = chance.choice((Token, Talker))(0)
    token.list = ArrayList()
    Mix.add(token.list, token)


def do_thread(chance):
    thread = threading.Thread(target=do_callback, args=(chance,))
    thread.start()
    thread.join()


def do_collect(chance):
    if chance.randrange(50) == 0:
        gc.collect()


OPERATIONS = {name[3:]: function for name, function in globals().items() if name.startswith("do_")}


def run(name, seed, count):
    """Perform the named operation, or without a name a random choice, count times."""
    chance = random.Random(seed)
    for _ in range(count):
        OPERATIONS[name or chance.choice(list(OPERATIONS))](chance)


def run_on_new_thread(seed, count):
    thread = threading.Thread(target=run, args=("", seed, count))
    thread.start()
    thread.join()


def total():
    """Count all references on a debug build, and all memory blocks on any other."""
    gc.collect()
    getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()
    return getattr(sys, "gettotalrefcount", sys.getallocatedblocks)()
