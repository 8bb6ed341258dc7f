"""Python callables as Java's functional interfaces."""

import functools
import weakref

import pytest
from support import NO_MATCH, collect, differs, eventually, fixture_type, jpy, new, raises_exactly

Overloads = fixture_type("Overloads")
Samples = fixture_type("Samples")
Takes = fixture_type("Takes")
Optional = jpy.get_type("java.util.Optional")

callables = differs("callables")


class Doubler:
    def __call__(self, value):
        return 2 * value

    def method(self, value):
        return 2 * value


@callables
def test_every_kind_of_callable_is_accepted():
    for function in (lambda n: 2 * n, Doubler(), Doubler().method, functools.partial(max, 4), (2).__mul__):
        assert Optional.of(2).map(function).get() == 4
    assert Optional.of(2).map(str).get() == "2"


@callables
def test_arguments_and_result_convert_by_the_interface():
    assert Samples.measure(lambda count, mark, label: len(f"{count}{mark}{label}")) == 4
    assert jpy.get_type("java.util.stream.IntStream").range(0, 4).map(lambda n: n * n).sum() == 14


@callables
def test_an_interface_may_redeclare_objects_methods_and_have_defaults():
    words = new("java.util.ArrayList", jpy.get_type("java.util.List").of("bb", "a", "ccc"))
    by_length = jpy.convert(lambda a, b: len(a) - len(b), "java.util.Comparator")
    words.sort(by_length.reversed())
    assert str(words) == "[ccc, bb, a]"


@callables
def test_a_constructor_takes_one_and_another_thread_runs_it():
    seen = []
    thread = new("java.lang.Thread", lambda: seen.append("ran") or "discarded")
    thread.start()
    thread.join()
    assert seen == ["ran"]


@callables
def test_the_callable_comes_back_itself():
    function = Doubler()
    assert Samples.sameFunction(function) is function


@callables
def test_its_error_reaches_the_python_caller():
    with pytest.raises(RuntimeError) as caught:
        Optional.of(0).map(lambda n: 1 / n)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


@callables
def test_a_result_that_does_not_fit_is_refused():
    with pytest.raises(RuntimeError, match="OverflowError"):
        Samples.measure(lambda *_: 2**31)


@callables
def test_it_lives_exactly_as_long_as_java_has_it():
    function = Doubler()
    alive = weakref.ref(function)
    Samples.keep(function)
    del function
    collect()
    collect()
    assert Samples.fire(2) == 4
    Samples.keep(None)
    eventually(lambda: alive() is None)


def test_a_callable_prefers_an_overload_that_jpy_would_choose():
    assert Overloads.functional(lambda: None) == "PyObject"


def test_only_functional_interfaces_take_only_callables():
    with raises_exactly(RuntimeError, NO_MATCH):
        Takes.list(lambda: None)
    with raises_exactly(RuntimeError, NO_MATCH):
        Samples.keep(object())


@callables
def test_an_interface_that_fits_and_wants_a_result_is_preferred():
    chosen = [Overloads.shaped(f) for f in (lambda: 0, lambda a: 0, lambda a, b: 0)]
    assert chosen == [
        "Supplier",
        "Consumer",
        "Comparator",
    ]


@callables
def test_a_converted_callable_is_one_java_object():
    listener = jpy.convert(Doubler(), "java.util.function.IntUnaryOperator")
    known = new("java.util.IdentityHashMap")
    known.put(listener, "found")
    assert known.get(listener) == "found"
