"""Java's exceptions in Python."""

import re

import pytest
from support import differs, fixture_type, jpy, raises_exactly

Failures = fixture_type("Failures")

TOP = "java.lang.IllegalStateException: top"


@pytest.fixture
def verbose():
    jpy.VerboseExceptions.enabled = True
    yield
    jpy.VerboseExceptions.enabled = False


def raiser(error):
    def fail():
        raise error

    return fail


def test_a_throwable_is_a_runtime_error_with_its_text():
    with raises_exactly(RuntimeError, TOP) as caught:
        Failures.chain()
    assert issubclass(jpy.JException, Exception) and not isinstance(caught.value, jpy.JException)


@differs("exception-classes")
def test_an_exception_has_its_java_class():
    with pytest.raises(RuntimeError) as caught:
        Failures.chain()
    assert caught.type is jpy.get_type("java.lang.IllegalStateException") and caught.value.getMessage() == "top"


def test_a_throwable_that_is_not_thrown_is_a_java_object():
    IOException = jpy.get_type("java.io.IOException")
    made = IOException("outer", IOException("inner"))
    assert type(made) is IOException and isinstance(made, jpy.JType) and isinstance(made.getCause(), jpy.JType)
    assert (str(made), made.getCause().getMessage()) == ("java.io.IOException: outer", "inner")
    assert made.getCause() == made.getCause() != made and hash(made) == made.hashCode()
    assert jpy.cast(made, "java.lang.Exception") == fixture_type("Members").same(made) == made
    assert IOException.jclass.getName() == IOException.jclassname and jpy.types[IOException.jclassname] is IOException


def test_a_constructor_throws_alike():
    with raises_exactly(RuntimeError, "java.lang.IllegalArgumentException: Illegal Capacity: -1"):
        jpy.get_type("java.util.ArrayList")(-1)


def test_the_verbose_form_has_frames_and_causes(verbose):
    with pytest.raises(RuntimeError) as caught:
        Failures.chain()
    assert re.sub(r"\(Failures.java:\d+\)", "", str(caught.value)) == (
        f"{TOP}\n"
        "\tat fixtures.Failures.chain\n"
        "caused by java.lang.IllegalArgumentException: middle\n"
        "\tat fixtures.Failures.middle\n"
        "\tat fixtures.Failures.chain\n"
        "caused by java.lang.ArithmeticException: bottom\n"
        "\t... 2 more\n"
    )


def test_a_python_error_keeps_its_text_on_a_round_trip():
    with pytest.raises(RuntimeError, match="(?s)Error in Python interpreter:.*ValueError: mine"):
        Failures.callBack(raiser(ValueError("mine")))


@differs("exception-chains")
def test_the_throwable_its_causes_and_its_stack_are_kept():
    with raises_exactly(RuntimeError, TOP) as caught:
        Failures.chain()
    error = caught.value
    assert error.java_exception.getMessage() == "top"
    assert "fixtures.Failures.chain" in "".join(error.__notes__)
    assert str(error.__cause__) == "java.lang.IllegalArgumentException: middle"
    assert str(error.__cause__.__cause__) == "java.lang.ArithmeticException: bottom"
    assert error.__cause__.__cause__.__cause__ is None


@differs("exception-chains", on_jpy="not run")
def test_a_loop_of_causes_stops_at_the_repeat(verbose):
    with pytest.raises(RuntimeError) as caught:
        Failures.loop()
    assert str(caught.value).count("second") == 1


@differs("exception-chains", on_jpy="child")
def test_a_throwable_without_text_is_named_and_leaves_nothing_pending():
    with pytest.raises(RuntimeError, match="Mute"):
        Failures.mute()
    assert fixture_type("Members").twice(1) == 2


@differs("exception-chains", on_jpy="child")
def test_no_exception_stays_pending_after_a_memory_error():
    with pytest.raises(MemoryError):
        jpy.array("long", 2**30)
    assert list(jpy.array("byte", [1])) == [1]


@differs("exception-round-trip")
def test_a_runtime_error_comes_back_itself():
    original = RuntimeError("mine")
    with pytest.raises(RuntimeError) as caught:
        Failures.callBack(raiser(original))
    assert caught.value is original


@differs("exception-round-trip")
def test_any_other_error_comes_back_as_the_cause():
    original = ValueError("mine")
    with pytest.raises(RuntimeError) as caught:
        Failures.callBack(raiser(original))
    assert caught.value.__cause__ is original


@differs("exception-round-trip")
@pytest.mark.parametrize("kind", [KeyboardInterrupt, SystemExit])
def test_a_request_to_end_comes_back_itself(kind):
    with pytest.raises(kind):
        Failures.callBack(raiser(kind()))
