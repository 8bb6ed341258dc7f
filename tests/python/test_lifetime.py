"""Handles and wrappers, as jpy.stats() and the two collectors show them to Python."""

import gc
import threading
import time
import weakref

import pytest

import jpy


class Thing:
    pass


def drain():
    gc.collect()
    jpy.get_type("java.lang.System").gc()
    while jpy.get_type("org.jpy.PyObject").cleanup():
        pass


def settle():
    """Free all that earlier tests have left, which the worker would otherwise free at a moment of its own."""
    ended = None
    while ended != (counts := jpy.stats())["released"] + counts["stale"] or ended != counts["made"] - counts["live"]:
        ended = counts["made"] - counts["live"]
        jpy.collect_cycles()
        drain()


def wait_until(done):
    deadline = time.monotonic() + 60
    while not done():
        assert time.monotonic() < deadline
        drain()


@pytest.fixture
def holder():
    """A class with a static field of type PyObject."""
    waiter = jpy.get_type("lifecycle.Waiter")
    yield waiter
    waiter.callback = None


def test_stats_has_the_counters_that_java_sees():
    in_java = jpy.get_type("org.gojpy.Bridge").stats()
    assert list(jpy.stats()) == jpy.to_list(in_java.keySet())
    assert all(type(value) is int and value >= 0 for value in jpy.stats().values())


def test_an_object_lives_as_long_as_java_holds_it(holder):
    drain()
    before = jpy.stats()
    thing = Thing()
    watch = weakref.ref(thing)
    holder.callback = thing
    del thing
    drain()
    assert holder.callback is watch() is not None
    assert jpy.stats()["made"] == before["made"] + 1

    holder.callback = None
    wait_until(lambda: watch() is None)
    assert jpy.stats()["noticed"] > before["noticed"]


def test_a_java_object_lives_as_long_as_its_wrapper():
    wrapper = jpy.get_type("java.lang.Object")()
    watch = jpy.get_type("java.lang.ref.WeakReference")(wrapper)
    settle()
    assert not watch.refersTo(None)

    wrappers = jpy.stats()["wrappers"]
    del wrapper
    assert jpy.stats()["wrappers"] == wrappers - 1
    drain()
    assert watch.refersTo(None)


def test_python_threads_that_called_java_leave_it_as_they_end():
    java_thread = jpy.get_type("java.lang.Thread")
    seen = []
    threads = [threading.Thread(target=lambda: seen.append(java_thread.currentThread())) for _ in range(50)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(seen) == 50
    wait_until(lambda: not any(thread.isAlive() for thread in seen))
