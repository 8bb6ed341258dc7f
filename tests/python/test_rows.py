"""Many dicts or records with the same names cross by column, which must not show."""

import collections
import dataclasses
import datetime as dt
import re
from decimal import Decimal

import pytest

import jpy

from java.util import ArrayList, HashMap, HashSet, IdentityHashMap, LinkedHashMap

Declared = jpy.get_type("values.Declared")
MANY = 20


@dataclasses.dataclass
class Order:
    item_name: str
    price: object
    day: object = None


def rows(**changes):
    made = [
        {"n": n << 30, "100%": n / 4, "ok": n % 2 == 0, "text": f"\0{n}" if n % 3 else None, "at": {"x": [n], "y": ""}}
        for n in range(MANY)
    ]
    made[11] |= changes
    return made


def there_and_back(value):
    return jpy.to_python(ArrayList(value))


@pytest.mark.parametrize(
    "value",
    [
        rows(),
        rows(extra=1),
        [*rows(), dict(reversed(rows()[0].items()))],
        [*rows(), None],
        [{}] * MANY,
        [{1: "a"}] * MANY + [{True: "a"}],
        [{"a": dt.date(2020, 1, n + 1)} for n in range(MANY)],
        [dict(enumerate(rows()))],
    ],
)
def test_they_come_back_the_same(value):
    assert repr(there_and_back(value)) == repr(value)


def test_each_row_is_its_own():
    java = ArrayList(rows())
    java[0].clear()
    assert [len(row) for row in java] == [0] + [5] * (MANY - 1)
    back = there_and_back([{"a": 1}] * MANY)
    assert back[0] is not back[1]


def test_records_of_each_kind():
    named = collections.namedtuple("Named", "itemName price day")
    expected = [(f"item {n}", Decimal(n), None, None) for n in range(MANY)]
    for make in Order, named, lambda *given: dict(zip(named._fields, given, strict=True)):
        back = jpy.to_python(Declared.orders([make(f"item {n}", n, None) for n in range(MANY)]))
        assert back == expected
        assert back[3].itemName == "item 3"
    assert jpy.to_python(HashSet(Declared.orders(back))) == set(expected)


def test_an_error_names_the_row_and_the_name():
    orders = [Order("a", "x" if n == 11 else n) for n in range(MANY)]
    with pytest.raises(ValueError, match=re.escape("argument 1[11].price: cannot convert a Python 'str'")):
        Declared.orders(orders)
    with pytest.raises(ValueError, match=re.escape("argument 1[11]['at']['y']: Java has no time zone")):
        ArrayList(rows(at={"x": [], "y": dt.time(tzinfo=dt.timezone(dt.timedelta(hours=20)))}))
    java = ArrayList(rows())
    java[11]["100%"] = jpy.get_type("java.time.LocalDate").MAX
    with pytest.raises(ValueError, match=re.escape("value[11]['100%']: Python has no year")):
        jpy.to_python(java)


def test_rows_that_hold_themselves_are_refused():
    row, java = {}, IdentityHashMap()
    row["a"], java["a"] = row, java
    for convert in lambda: ArrayList([row] * MANY), lambda: there_and_back([java] * MANY):
        with pytest.raises(ValueError, match="nest more than 100 deep"):
            convert()
    java.clear()


def test_maps_that_python_cannot_hold_are_refused():
    with pytest.raises(ValueError, match="in a set, has no form"):
        jpy.to_python(HashSet([HashMap({"a": n}) for n in range(MANY)]))
    twice = IdentityHashMap(LinkedHashMap({"a": 1}))
    twice.put("a", 2)
    with pytest.raises(ValueError, match="equal in Python"):
        there_and_back([twice] * MANY)


def test_tuples_of_one_type_may_each_have_their_own_names():
    class Row(tuple):
        _fields = ("a", "b")

    made = [Row((1, 2)) for _ in range(MANY)]
    made[11]._fields = ("b", "a")
    back = jpy.to_python(jpy.convert(made, "[Ljava.util.Map;"))
    assert back[10:13] == [{"a": 1, "b": 2}, {"b": 1, "a": 2}, {"a": 1, "b": 2}]
