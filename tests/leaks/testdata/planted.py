"""Plants one leak after another, prints the report on each, and mends it."""

import collections
import functools
import os
import threading

import numpy as np

import jpy

COUNT = 200
ArrayList = jpy.get_type("java.util.ArrayList")
StringBuilder = jpy.get_type("java.lang.StringBuilder")
SESSIONS = []
STATE = {}
LOCAL = threading.local()
HOSTILE = "x\x1b[2J\n\u202e"


def block():
    return StringBuilder(100_000)


def plant(name, one, mend):
    for i in range(COUNT):
        one(i)
    report(name)
    mend()


def report(name):
    print(name, jpy.leak_report(json=True), sep="\t", flush=True)


class Listener:
    def __init__(self):
        self.peer = block()

    def run(self):
        pass


class Registry:
    entries = {}  # noqa: RUF012


class Slotted:
    __slots__ = ("other", "stream")

    def __init__(self):
        self.stream = block()


def trap(*_args):
    os.write(2, b"the report ran the program's code\n")
    os._exit(3)


class Touchy(type):
    __repr__ = __eq__ = __hash__ = __getattribute__ = trap


class Trap(dict, metaclass=Touchy):
    __repr__ = __str__ = __sizeof__ = __getattribute__ = __iter__ = __len__ = __contains__ = items = trap
    __dict__ = __class__ = property(trap)


def recorder():
    history = collections.deque()
    return lambda item: history.append(item) if item is not None else history.clear()


record = recorder()


@functools.cache
def lookup(_key):
    return block()


def worker(full, done):
    pending = [block() for _ in range(COUNT)]
    full.set()
    done.wait()
    return len(pending)


def in_a_frame():
    full, done = threading.Event(), threading.Event()
    thread = threading.Thread(target=worker, args=(full, done))
    thread.start()
    full.wait()
    report("frame")
    done.set()
    thread.join()


def consumer():
    backlog = []
    while True:
        backlog.append((yield))


def main():
    plant("global", lambda _: SESSIONS.append(Listener()), SESSIONS.clear)
    plant("class attribute", lambda i: Registry.entries.update({f"k{i}": block()}), Registry.entries.clear)
    plant("closure", lambda _: record(block()), lambda: record(None))
    plant("lru_cache", lookup, lookup.cache_clear)
    in_a_frame()
    plant("slots", lambda _: SESSIONS.append({"id": 1, "row": Slotted()}), SESSIONS.clear)
    plant("python thread local", lambda _: vars(LOCAL).setdefault("rows", []).append(block()), vars(LOCAL).clear)
    STATE["consumer"] = consumer()
    next(STATE["consumer"])
    plant("generator", lambda _: STATE["consumer"].send(block()), STATE.clear)
    STATE["column"] = np.empty(COUNT, object)[:]
    plant("object array", lambda i: STATE["column"].__setitem__(i, block()), STATE.clear)
    plant("hostile", lambda _: SESSIONS.append(Trap({HOSTILE: block()})), SESSIONS.clear)

    STATE["shared"] = ArrayList()
    plant("across", lambda _: STATE["shared"].add(jpy.convert(Listener(), "org.jpy.PyObject")), STATE["shared"].clear)
    whole = [np.ones(1_000_000)]
    for i in range(COUNT):
        STATE["shared"].add(jpy.convert(whole[0][i : i + 1], "org.jpy.PyObject"))
    whole.clear()
    report("views")
    STATE.clear()
