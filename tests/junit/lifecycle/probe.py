"""The Python half of the JUnit suites."""

import functools
import itertools
import sys
import sysconfig
import threading
import weakref

import jpy

deaths = []
serials = itertools.count()
sentinel = object()


class Counted:
    """Each instance holds one reference to the sentinel, and records its death."""

    def __init__(self):
        self.serial, self.sentinel = next(serials), sentinel

    def __del__(self):
        deaths.append(self.serial)

    def __call__(self, *_args):
        return self.serial

    def outlives(self, task):
        """Let go of self, run a Java task, and report whether self is still there."""
        watch = weakref.ref(self)
        del self
        task.run()
        return watch() is not None


class Factory:
    def make(self):
        return Counted()

    fresh = property(make)


class Reporter:
    """Runs a Java task as it dies."""

    def __init__(self, task):
        self.task = task

    def __del__(self):
        self.task.run()


def sentinel_references():
    return sys.getrefcount(sentinel)


def take_deaths():
    """Return how many instances of Counted have died since the last call. None may have died twice."""
    count = len(deaths)
    assert len(set(deaths)) == count
    deaths.clear()
    return count


def death_count():
    return len(deaths)


def nothing(*_args):
    return 0


def first(items):
    return items[0]


def run(task):
    task.run()
    return 0


def run_with_the_gil(task):
    with jpy.hold_gil():
        return run(task)


def store(items):
    items.add(jpy.convert(Counted(), "org.jpy.PyObject"))


def failure_of(task):
    try:
        task.run()
    except Exception as error:
        return type(error.__cause__).__name__
    return None


def free_threaded():
    return bool(sysconfig.get_config_var("Py_GIL_DISABLED"))


def gil_enabled():
    return getattr(sys, "_is_gil_enabled", lambda: True)()


def delivery(sink):
    """Return a callable that hands an object to Java. It runs no bytecode, so it keeps the GIL until then."""
    return functools.partial(sink.accept, object())


def count_down(step, n, divisor):
    return step.applyAsInt(n - 1, divisor) + 1 if n else 0 // divisor


def sort_through_ctypes():
    import ctypes

    pointer = ctypes.POINTER(ctypes.c_int)
    compare = ctypes.CFUNCTYPE(ctypes.c_int, pointer, pointer)(lambda a, b: a[0] - b[0])
    results = []
    for library in ctypes.PyDLL(None), ctypes.CDLL(None):
        numbers = (ctypes.c_int * 3)(3, 1, 2)
        library.qsort(numbers, 3, ctypes.sizeof(ctypes.c_int), compare)
        results += numbers
    return str(results)


class Sorter:
    def __init__(self, results):
        self.results = results

    def __del__(self):
        self.results.add(sort_through_ctypes())


local = threading.local()


def mark_thread():
    local.value = Counted()
    tracer = Counted()
    sys.settrace(lambda *_event, keep=tracer: None)
    return 0


def thread_marks():
    return hasattr(local, "value") + (sys.gettrace() is not None)
