"""What the bridge remembers, or does in C the second time, gives the same as the first time."""

import array
import traceback

import numpy as np
import pytest

import jpy

PyObject = jpy.get_type("org.jpy.PyObject")
Mode = jpy.get_type("org.jpy.PyInputMode")


@pytest.mark.parametrize(
    ("name", "items"),
    [
        ("boolean", [True, False]),
        ("byte", [-128, 127]),
        ("char", [0, 65535]),
        ("short", [-32768, 32767]),
        ("int", [-(2**31), 2**31 - 1]),
        ("long", [-(2**63), *range(2000), 2**63 - 1]),
        ("float", [0.5, -2.0]),
        ("double", [0.1, 7]),
    ],
)
def test_an_array_of_primitives_is_the_same_however_it_is_made(name, items):
    by_type = jpy.array(jpy.get_type(name), items)
    for given in items, items, tuple(items):
        made = jpy.array(name, given)
        assert type(made) is type(by_type)
        assert list(made) == items
    assert list(jpy.array(name, 3)) == [0, 0, 0]
    assert list(jpy.array(name, [])) == []


def test_what_is_not_plain_still_converts_or_is_refused():
    jpy.array("int", 1)
    assert list(jpy.array("int", array.array("i", [1, 2]))) == [1, 2]
    assert list(jpy.array("int", [1, True])) == [1, 1]
    for length in -1, 2**31, 2**64:
        with pytest.raises(ValueError, match="the length must be"):
            jpy.array("int", length)
    with pytest.raises(OverflowError):
        jpy.array("int", [*range(600), 2**31])
    with pytest.raises(MemoryError, match="Xmx"):
        jpy.array("int", 2**31 - 1)


def test_a_translation_applies_to_an_array_of_a_known_type():
    jpy.array("short", 1)
    jpy.type_translations["[S"] = lambda _type, wrapper: ("translated", len(wrapper))
    try:
        assert jpy.array("short", 2) == ("translated", 2)
    finally:
        del jpy.type_translations["[S"]


def test_the_same_text_runs_anew_in_each_mode():
    made = [PyObject.executeCode("[]", Mode.EXPRESSION) for _ in range(2)]
    assert made == [[], []]
    assert made[0] is not made[1]
    assert PyObject.executeCode("[]", Mode.SCRIPT) is None


def fail(kind, value, late):
    if not late:
        raise kind(value)
    error = kind(value)
    error.__notes__ = ["a note"]
    raise error


def misspell():
    return faill  # noqa: F821


def instrumented():
    raise ValueError


instrumented.__code__ = instrumented.__code__.replace(co_consts=(*instrumented.__code__.co_consts, []))


def message_and_traceback(body):
    """Return what Java reads of the body's exception, and what Python prints of it."""
    printed = []

    def run():
        try:
            body()
        except Exception as error:
            printed.extend(traceback.format_exception(error))
            raise

    task = jpy.get_type("java.util.concurrent.FutureTask")(run, None)
    task.run()
    with pytest.raises(RuntimeError) as caught:
        task.get()
    return caught.value.java_exception.getCause().getMessage(), "".join(printed)


@pytest.mark.parametrize(
    "body",
    [
        lambda: fail(ValueError, 1, False),
        lambda: fail(KeyError, "two\nlines", True),
        lambda: compile("1 +", "typed", "eval"),
        lambda: [].apend,
        misspell,
        instrumented,
    ],
)
def test_an_exception_reads_as_in_python_each_time(body):
    for _ in range(2):
        message, printed = message_and_traceback(body)
        assert message == "Error in Python interpreter:\n" + printed


def test_one_place_can_fail_with_different_messages():
    for value in "first", "second":
        message, _ = message_and_traceback(lambda value=value: fail(ValueError, value, False))
        assert message.endswith(f"ValueError: {value}\n")


@pytest.mark.parametrize("kind", [np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32])
def test_numpy_ints_in_a_list_keep_their_values(kind):
    ends = [np.iinfo(kind).min, np.iinfo(kind).max]
    assert list(jpy.array("long", [kind(end) for end in ends])) == ends
    assert list(jpy.array("double", [kind(7), np.array(8, kind), np.array(9, np.dtype(kind).newbyteorder())])) == [
        7,
        8,
        9,
    ]


def test_numpy_scalars_that_do_not_fit_are_refused():
    assert list(jpy.array("double", [np.float32(0.1)])) == [float(np.float32(0.1))]
    for name, item, error in [
        ("long", np.uint64(2**63), OverflowError),
        ("short", np.uint16(2**15), OverflowError),
        ("char", np.int8(-1), OverflowError),
        ("double", np.int64(2**53 + 1), ValueError),
        ("long", np.float32(1), TypeError),
        ("long", np.timedelta64(1, "s"), TypeError),
        ("long", np.array([1, 2]), TypeError),
    ]:
        with pytest.raises(error):
            jpy.array(name, [item])
