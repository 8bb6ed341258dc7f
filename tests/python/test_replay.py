"""C repeats a call that Go has worked out. It must end as it would have in Go, whatever was called before."""

import enum
import gc
import random
import re
import weakref
from datetime import date, datetime, timezone
from decimal import Decimal

import numpy as np
import pytest

import jpy

Choices = jpy.get_type("values.Choices")


class Level(enum.IntEnum):
    LOW = 1


VALUES = [
    *(None, True, 1, 200, 70_000, 2**40, 2**53 + 1, 2**70, 0.5, 1e300, Level.LOW, Decimal("1.5"), Decimal("NaN")),
    *(np.int64(n) for n in (1, -200, 70_000, 2**40, 2**53 + 1)),
    *(np.uint64(7), np.uint64(2**63), np.int8(-1), np.float32(0.1), np.float32("inf"), np.float64(2), np.True_),
    *(np.array(3), np.array(0.1), np.arange(2), np.arange(4)[::2], np.datetime64("2020-01-02"), np.datetime64("NaT")),
    *("a", "long", "\u20ac" * 300, b"", b"\xff\x00", bytearray(b"ab")),
    *([], [1], [2**40], ["a"], [date(2020, 1, 2)], (1, 2), {1}, {"a"}, {"a": 1}, {"a": "b"}, range(2)),
    *(date(2020, 1, 2), datetime(2020, 1, 2), datetime(2020, 1, 2, tzinfo=timezone.utc)),  # noqa: DTZ001
]
BOXES = ["java.lang.Long", "java.lang.Comparable"]


def forget_plans():
    """A change to a mark makes Go think again."""
    method = jpy.get_type("java.util.zip.Adler32").update.methods
    marked = next(each for each in method if each.param_count == 3)
    marked.set_param_mutable(0, True)
    marked.set_param_mutable(0, False)


def outcome(method, args):
    try:
        return method(*args)
    except (RuntimeError, ValueError, TypeError, OverflowError) as error:
        return type(error), re.sub("0x[0-9a-f]+", "", str(error))


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        *((name, [1]) for name in "number real truth boxed any big text container array buffer time".split()),
        ("pair", [2]),
        ("many", [1, 2, 3, 8]),
        ("words", [0, 1, 2, 8]),
    ],
)
def test_a_call_ends_the_same_after_any_others(name, counts):
    chance, method = random.Random(name), getattr(Choices, name)
    values = VALUES + [jpy.convert(n, box) for n in (1, 2**40) for box in BOXES]
    if counts == [1]:
        calls = [(value,) for value in values]
    else:
        likely = [1, 70_000, np.int64(1), np.int64(2**40), "a", "long", None, [1], {1}]
        pools = [likely, likely, values] if name != "words" else [["a", "long", None]] * 9 + [values]
        calls = [[chance.choice(chance.choice(pools)) for _ in range(chance.choice(counts))] for _ in range(150)]
    expected = []
    for args in calls:
        forget_plans()
        expected.append(outcome(method, args))
    assert any(isinstance(each, str) for each in expected)
    for _ in range(4):
        forget_plans()
        for at in chance.sample(range(len(calls)), len(calls)) * 2:
            assert outcome(method, calls[at]) == expected[at], calls[at]


def test_a_failed_conversion_is_not_tried_again_on_what_it_has_used_up():
    assert Choices.any([1]) == Choices.any([1])
    with pytest.raises(ValueError, match=r"argument 1\[0\]\[1\]"):
        Choices.any([iter([1, Decimal("NaN")])])


def test_a_plan_keeps_no_class_of_the_programs_alive():
    variables = {}  # Without a __name__, the class claims to be built in.
    exec("class Own(list): pass", variables)  # noqa: S102
    assert Choices.any(variables["Own"]([1])) == Choices.any([1])
    kind = weakref.ref(variables.pop("Own"))
    gc.collect()
    assert kind() is None


def test_a_translation_of_the_array_that_a_parameter_gets_is_not_in_the_way(monkeypatch):
    monkeypatch.setitem(jpy.type_translations, "[J", lambda _type, _wrapper: object())
    assert jpy.get_type("java.nio.LongBuffer").wrap({7}).get(0) == 7


def test_a_translation_of_all_arrays_of_objects_is_named_each_time(monkeypatch):
    forget_plans()
    monkeypatch.setitem(jpy.type_translations, "[Ljava.lang.Object;", lambda _type, wrapper: list(wrapper))
    for _ in range(2):
        with pytest.raises(TypeError, match="type_translations"):
            Choices.any([1])
