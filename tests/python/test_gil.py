"""Every route from Python into a user's Java code drops the GIL, unless hold_gil() says otherwise."""

import contextlib
import sys
import sysconfig
import threading

import pytest

import jpy


@pytest.fixture
def waiter():
    return jpy.get_type("lifecycle.Waiter")


@pytest.fixture
def callers(waiter):
    """The threads on which Java has called back."""
    seen = []

    def callback():
        seen.append(threading.get_ident())
        return 7

    waiter.callback = callback
    yield seen
    waiter.callback = None


def leave_with_block(waiter):
    with waiter(False):
        pass


def describe_exception(waiter):
    with pytest.raises(RuntimeError, match="waited for 7"):
        waiter.fail()


def load_through_context_loader(_waiter):
    thread = jpy.get_type("java.lang.Thread").currentThread()
    before = thread.getContextClassLoader()
    thread.setContextClassLoader(jpy.get_type("lifecycle.Waiter$Loader")())
    try:
        with pytest.raises(ValueError, match="no.such.Class"):
            jpy.get_type("no.such.Class")
    finally:
        thread.setContextClassLoader(before)


ROUTES = {
    "static method": lambda waiter: getattr(waiter, "await")(),
    "instance method": lambda waiter: waiter(False).method(),
    "constructor": lambda waiter: waiter(True),
    "toString": lambda waiter: str(waiter(False)),
    "equals": lambda waiter: waiter(False) == waiter(False),
    "hashCode": lambda waiter: hash(waiter(False)),
    "compareTo": lambda waiter: waiter(False) < waiter(False),
    "iterator": lambda waiter: list(waiter(False)),
    "close": leave_with_block,
    "static initialiser": lambda _waiter: jpy.get_type("lifecycle.Waiter$Initialised"),
    "getMessage": describe_exception,
    "class loader": load_through_context_loader,
}


@pytest.mark.parametrize("route", ROUTES)
def test_java_may_wait_for_another_thread_that_calls_python(waiter, callers, route):
    ROUTES[route](waiter)
    assert callers
    assert threading.get_ident() not in callers


@pytest.mark.skipif(sysconfig.get_config_var("Py_GIL_DISABLED") == 1, reason="there is no GIL to keep")
def test_fields_and_arrays_keep_the_gil():
    point, numbers = jpy.get_type("java.awt.Point")(), jpy.array("int", 1)
    gate, ran = threading.Lock(), []
    other = threading.Thread(target=lambda: ran.append(gate.acquire()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # The other thread can then run only if this one gives the GIL up.
    try:
        with gate:
            other.start()
        for n in range(20_000):
            point.x = n
            numbers[0] = point.x
            assert numbers[0] == n
        assert not ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_hold_gil_nests_and_ends_with_its_block(waiter):
    assert not waiter.hasGil()
    with contextlib.suppress(KeyError), jpy.hold_gil():
        with jpy.hold_gil():
            assert waiter.hasGil()
        assert waiter.hasGil()
        raise KeyError
    assert not waiter.hasGil()


def test_hold_gil_binds_only_its_own_thread(waiter):
    seen = []
    with jpy.hold_gil():
        other = threading.Thread(target=lambda: seen.append(waiter.hasGil()))
        other.start()
        other.join()
    assert seen == [False]


def test_importing_jpy_leaves_a_free_threaded_build_without_a_gil(waiter):
    assert getattr(sys, "_is_gil_enabled", lambda: True)() == (not sysconfig.get_config_var("Py_GIL_DISABLED"))


def count_down(n, bottom):
    """Change language at each step."""
    if n == 0:
        return bottom()
    optional = jpy.get_type("java.util.Optional")
    return optional.of(n - 1).map(lambda m: count_down(m, bottom)).get() + 1


def test_calls_alternate_between_the_languages(waiter, callers):
    assert count_down(50, lambda: 0) == 50

    original = RuntimeError("at the bottom")

    def fail():
        raise original

    with pytest.raises(RuntimeError) as caught:
        count_down(50, fail)
    assert caught.value is original
    assert waiter(False).method() == 7
