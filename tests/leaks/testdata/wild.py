"""Leaks as real programs do, through Python's and Java's own registries, and prints the first finding on each."""

import asyncio
import atexit
import contextvars
import json
import logging
import weakref

import numpy as np

import jpy

from java.lang import StringBuilder
from java.nio import ByteBuffer
from java.util import Timer, TimerTask

COUNT = 20
KEPT = []
REQUEST = contextvars.ContextVar("request")


def block():
    return StringBuilder(100_000)


def report(name):
    first = json.loads(jpy.leak_report(json=True))["roots"][0]
    print(name, first["count"], round(first["bytes"] / 100_000), first["path"], sep="\t")
    KEPT.clear()


class Session(logging.Handler):
    def __init__(self):
        super().__init__()
        self.peer = block()


class Reminder(TimerTask):
    def __init__(self):
        super().__init__()
        self.text = bytearray(100_000)

    def run(self):
        pass


async def serve():
    connection = block()
    await asyncio.sleep(1e6)
    return connection


def fail(connection):
    raise ValueError


def attempt():
    try:
        fail(block())
    except ValueError as error:
        return error


def in_context():
    REQUEST.set(block())
    return contextvars.copy_context()


def chained(earlier, peer):
    return lambda: (earlier, peer)


def registries():
    for _ in range(COUNT):
        logging.getLogger("app").addHandler(Session())
    report("logging")
    logging.getLogger("app").handlers.clear()

    for _ in range(COUNT):
        weakref.finalize(Session, Session().close)
    report("finalize")
    weakref.finalize._registry.clear()

    for _ in range(COUNT):
        atexit.register(Session().close)
    report("atexit")
    atexit._clear()


async def tasks():
    for _ in range(COUNT):
        asyncio.create_task(serve())  # noqa: RUF006
    await asyncio.sleep(0)
    report("tasks")


def containers():
    KEPT.extend(contextvars.Context().run(in_context) for _ in range(COUNT))
    report("contexts")
    KEPT.extend(attempt() for _ in range(COUNT))
    report("tracebacks")
    KEPT.extend({f"user{i}": block()} for i in range(COUNT))
    report("keys")
    KEPT.append(np.array([(i, block()) for i in range(COUNT)], [("id", "i4"), ("peer", "O")]))
    report("records")
    KEPT.append(None)
    for _ in range(COUNT + 1):
        KEPT[0] = chained(KEPT[0], block())
    report("closures")
    KEPT.extend(ByteBuffer.allocateDirect(100_000).slice() for _ in range(COUNT))
    report("direct")


def in_java():
    timer = Timer(True)
    for _ in range(COUNT):
        timer.schedule(Reminder(), 10**9)
    report("timer")
    timer.cancel()
    jpy.collect_cycles()


registries()
asyncio.run(tasks())
containers()
in_java()
