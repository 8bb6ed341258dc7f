"""One of each kind of crossing. It prints what it ran on, and nothing else."""

import gc
import multiprocessing
import ssl  # noqa: F401 (compiled modules must load)
import sys
import weakref

import jpy


class Node:
    pass


def in_child():
    return sys.prefix, jpy.get_type("Tour").twice(2)


def tour():
    java = jpy.get_type("Tour")
    assert java.onAnotherThread(lambda n: java.twice(n) + 1, 20) == 41
    assert jpy.get_type("java.lang.StringBuilder")("é\0😀").reverse().toString() == "😀\0é"
    assert memoryview(jpy.array("double", [1.5, 2.5])).tolist() == [1.5, 2.5]
    try:
        java.onAnotherThread(lambda n: 1 // n, 0)
    except RuntimeError as error:
        assert "ZeroDivisionError" in str(error)
    else:
        raise AssertionError("no exception")
    with multiprocessing.Pool(1) as pool:
        assert pool.apply(in_child) == (sys.prefix, 4)

    node = Node()
    node.list = java.listOf(node)
    watch, node = weakref.ref(node), None
    reason = jpy.collect_cycles()["reason"]
    gc.collect()
    assert bool(reason) == (watch() is not None)

    version = sys.version.split()[0] + ("" if getattr(sys, "_is_gil_enabled", lambda: True)() else "t")
    release = jpy.get_type("java.lang.System").getProperty("java.version")
    print(version, release, "kept" if reason else "freed", sys.prefix)
