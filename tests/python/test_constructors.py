"""A resolved type is called by vectorcall, and anything else through tp_new and tp_init. Both must act alike."""

import pytest

import jpy


@pytest.fixture(params=["type", "subclass"])
def callable_type(request):
    def find(name):
        java = jpy.get_type(name)
        return java if request.param == "type" else type("Subclass", (java,), {})

    return find


def test_arguments_arrive_on_the_first_call_and_on_later_ones(callable_type):
    builder = callable_type("java.lang.StringBuilder")
    for _ in range(3):
        made = builder("text")
        assert (type(made), str(made), str(builder())) == (builder, "text", "")


@pytest.mark.parametrize("count", [6, 7, 8, 9, 100])
def test_any_number_of_arguments_arrives(callable_type, count):
    words = [str(n) for n in range(count)]
    assert jpy.to_list(callable_type("java.lang.ProcessBuilder")(*words).command()) == words


@pytest.mark.parametrize("count", [1, 20])
def test_keywords_are_refused(callable_type, count):
    with pytest.raises(TypeError, match="keyword"):
        callable_type("java.lang.StringBuilder")(**{f"k{n}": n for n in range(count)})


def test_a_warm_constructor_throws(callable_type):
    number = callable_type("java.math.BigInteger")
    assert number("7").intValue() == 7
    for _ in range(3):
        with pytest.raises(RuntimeError, match="NumberFormatException"):
            number("seven")
    assert number("8").intValue() == 8


def test_a_subclass_keeps_its_own_new_and_init():
    steps = []

    class Greeting(jpy.get_type("java.lang.StringBuilder")):
        def __new__(cls, name):
            steps.append("new")
            return super().__new__(cls)

        def __init__(self, name):
            steps.append("init")
            super().__init__("hello " + name)

    assert (str(Greeting("you")), steps) == ("hello you", ["new", "init"])
