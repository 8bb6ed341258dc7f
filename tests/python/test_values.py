"""Python's values in Java's declared types, and back."""

import collections
import dataclasses
import datetime as dt
import enum
import fractions
import pathlib
import random
import uuid
from decimal import Decimal

import numpy
import pytest

import jpy

from java.lang import Math, StringBuilder
from java.math import BigDecimal
from java.time import Instant, ZonedDateTime
from java.util import ArrayList, Arrays, Collections, HashMap, List, Objects

Declared = jpy.get_type("values.Declared")
UTC = dt.timezone.utc
same = Objects.requireNonNull


@dataclasses.dataclass
class Order:
    item_name: str
    price: object
    day: object = "MONDAY"
    from_: object = None


def scalar(rng):
    moment = dt.datetime(1, 1, 2) + dt.timedelta(microseconds=rng.randrange(9990 * 365 * 86400 * 10**6))
    zone = dt.timezone(dt.timedelta(minutes=rng.randint(-1000, 1000)))
    whole = rng.choice([1, -1]) * 2 ** rng.choice([0, 7, 31, 63, 64, 200]) + rng.randint(-1, 1)
    text = "".join(rng.choices("a\0\1é\U0001f600\udc00", k=rng.randrange(4)))
    return rng.choice(
        [
            *(None, True, whole, whole / 7, text, rng.randbytes(3), Decimal(whole).scaleb(rng.randint(-30, 30))),
            *(moment, moment.date(), moment.time(), moment.replace(tzinfo=zone), moment.time().replace(tzinfo=zone)),
            *(dt.datetime(5000, 1, 1) - moment, pathlib.Path("/a", "b c"), uuid.UUID(int=rng.getrandbits(128))),
        ]
    )


def nested(rng, depth):
    count = rng.randrange(4)
    match rng.randrange(5) if depth else 0:
        case 1:
            return [nested(rng, depth - 1) for _ in range(count)]
        case 2:
            return {scalar(rng): nested(rng, depth - 1) for _ in range(count)}
        case 3:
            return {scalar(rng) for _ in range(count)}
        case 4:
            return [scalar(rng)] * count
    return scalar(rng)


def typed(value):
    if isinstance(value, (list, dict, set)):
        items = map(typed, value) if not isinstance(value, dict) else map(typed, map(list, value.items()))
        return type(value), sorted(items, key=repr) if isinstance(value, set) else list(items)
    return type(value), repr(value)


def test_random_values_go_there_and_back_unchanged():
    rng = random.Random(17)
    for _ in range(400):
        value = [nested(rng, 4)]
        assert typed(jpy.to_python(same(value))) == typed(value)


def test_items_get_the_declared_type_arguments():
    assert Declared.classes(Declared.longs(n for n in (1, numpy.int8(2)))) == "[Long, Long]"
    assert Declared.classes(Declared.bounded(range(1))) == "[Short]"
    assert Declared.classes(Declared.lists([[1]])[0]) == "[Long]"
    table = Declared.nested({1: [(2,)]})
    assert Declared.classes(table.keySet()) + Declared.classes(next(iter(table[1]))) == "[Long][Short]"
    assert jpy.to_python(table) == {1: {(2,)}}
    longs = Declared.Longs()
    longs.addAll([1])
    Declared.field = (1,)
    assert Declared.classes(longs) == Declared.classes(Declared.field) == "[Long]"
    assert Declared.optional(1) == "Long"
    assert Declared.applyAll([lambda n: n + 1, lambda n: n * 3], 1) == 6


def test_ints_share_a_box_where_the_type_leaves_it_open():
    assert Declared.classes([1, 300]) == "[Integer, Integer]" and Declared.classes([1, 2**40]) == "[Long, Long]"
    assert Collections.max([1, 2**40, 300]) == 2**40 and Collections.frequency([1, 2, 1], 1) == 2


def test_a_handle_in_a_container_is_the_very_object():
    items = [object(), [1], iter("ab"), 5]
    items.append(items)
    assert all(map(lambda a, b: a is b, jpy.to_python(Declared.handles({"a": items}))["a"], items))


def test_records_come_from_dataclasses_named_tuples_and_dicts():
    Named, Day = collections.namedtuple("Named", "itemName price day"), enum.Enum("Day", "FRIDAY")
    given = [
        Order("a", Decimal("1.10"), from_=2),
        Named("b", 3, Day.FRIDAY),
        {"itemName": "c", "price": 0.1, "day": None},
    ]
    back = jpy.to_python(Declared.orders(given))
    assert back == [("a", Decimal("1.10"), "MONDAY", 2), ("b", 3, "FRIDAY", None), ("c", Decimal("0.1"), None, None)]
    assert back[0].from_ == 2 and jpy.to_python(Declared.orders(back)) == back
    tree = Declared.tree({"value": 1, "children": [{"value": 2, "children": []}]})
    assert Declared.classes([tree]) == "[Tree]" and jpy.to_python(tree) == (1, [(2, [])])


@pytest.mark.parametrize(
    "call, kind, message",
    [
        ("Declared.orders([Order('a', 1), Order('b', 'x')])", ValueError, "1[1].price: cannot convert a Python 'str'"),
        ("Declared.orders([Order('a', Decimal('NaN'))])", ValueError, "1[0].price: a Java java.math.BigDecimal cannot"),
        ("Declared.orders([Order('a', 1, 'NEVER')])", ValueError, "1[0].day: java.time.DayOfWeek has no constant"),
        ("Declared.orders([Order('', 1)])", ValueError, "1[0]: values.Declared$Order refused it"),
        ("Declared.orders([{'itemName': 'a'}])", ValueError, "1[0]: values.Declared$Order needs 'price'"),
        ("Declared.orders([{'cost': 1}])", ValueError, "1[0]: values.Declared$Order has no component 'cost'"),
        ("Declared.nested({7: [[2**15]]})", OverflowError, "1[7][0][0]: 32768 does not fit"),
        ("Declared.longs([2**63])", OverflowError, "1[0]: 9223372036854775808 does not fit"),
        ("Declared.longs([1.0])", ValueError, "1[0]: cannot convert a Python 'float'"),
        ("Declared.floats([2**24 + 1])", ValueError, "1[0]: a Java java.lang.Float cannot hold 16777217"),
        ("Declared.floats([fractions.Fraction(2**24 + 1, 2)])", ValueError, "1[0]: a Java java.lang.Float cannot"),
        ("same({'a': [fractions.Fraction(1, 3)]})", ValueError, "1['a'][0]: a Java double cannot hold"),
        ("same([1, object()])", ValueError, "1[1]: cannot convert a Python 'object'"),
        ("same([numpy.complex64(1)])", ValueError, "1[0]: cannot convert a Python 'complex64'"),
        ("Declared.instant('a', dt.datetime(2020, 1, 1))", ValueError, "2: a naive datetime is no java.time.Instant"),
        ("Collections.unmodifiableSortedSet([1, 'a'])", ValueError, "1[1]: a java.util.TreeSet cannot order it"),
    ],
)
def test_an_error_names_the_argument_and_the_path(call, kind, message):
    with pytest.raises(kind) as caught:
        eval(call, {**globals(), "fractions": fractions})
    assert caught.type is kind and str(caught.value).startswith("argument " + message)


def test_cycles_and_depth_are_refused_both_ways():
    ring, javas = {"a": []}, ArrayList()
    ring["a"].append(ring)
    javas.add(List.of(javas))
    with pytest.raises(ValueError, match=r"argument 1\['a'\]\[0\]: the container holds itself"):
        same(ring)
    with pytest.raises(ValueError, match=r"value\[0\]\[0\]: the container holds itself"):
        jpy.to_python(javas)
    javas.clear()
    deep = []
    for _ in range(99):
        deep = [deep]
    assert jpy.to_python(same(deep)) == deep
    with pytest.raises(ValueError, match="nest more than 100 deep"):
        same([deep])
    with pytest.raises(ValueError, match="nest more than 100 deep"):
        jpy.to_python(List.of(same(deep)))


def test_the_overload_follows_the_form():
    values = [[1], (1,), {1}, {1: 1}, iter([1]), numpy.int64(1), Decimal(1), b"a", numpy.zeros((1, 1))]
    assert [Declared.pick(value) for value in values] == "List List Set Map List long Object Object List".split()
    with pytest.raises(RuntimeError, match="no matching") as caught:
        Declared.tie([], [])
    assert "equally well" in caught.value.__notes__[-1]
    assert Arrays.toString(numpy.zeros(1, "f4")) == "[0.0]" and Arrays.deepToString(numpy.eye(1)) == "[[1.0]]"
    assert jpy.get_type("java.lang.String").format("%s %s", [Decimal("1.0"), [2]]) == "1.0 [2]"
    assert Arrays.asList(Decimal(1), {2}).size() == 2


def test_only_the_chosen_overload_consumes_an_iterator():
    letters = iter("ab")
    with pytest.raises(RuntimeError, match="no matching"):
        Declared.second(letters, 1.5)
    assert letters not in ArrayList()
    assert jpy.to_python(Declared.second(letters, 1)) == ["a", "b"]
    with pytest.raises(ZeroDivisionError):
        same(1 / n for n in (1, 0))


def test_numpys_scalars_are_pythons():
    values = (numpy.True_, numpy.uint64(2**63 - 1), numpy.float16(0.5), numpy.array(3), fractions.Fraction(1, 4))
    assert [str(StringBuilder().append(v)) for v in values[1:]] == [str(2**63 - 1), "0.5", "3", "0.25"]
    assert typed([same(value) for value in values]) == typed([True, 2**63 - 1, 0.5, 3, 0.25])
    times = numpy.array(["2020-01-02T03:04:05.000006"], "M8[ns]")
    assert jpy.to_python(same(times)) == [dt.datetime(2020, 1, 2, 3, 4, 5, 6)]
    with pytest.raises(ValueError, match="datetime64"):
        same(times + numpy.timedelta64(1, "ns"))
    with pytest.raises(OverflowError):
        Math.toIntExact(numpy.uint64(2**63))


def test_arrays_of_any_shape_and_stride():
    grid = numpy.arange(24.0).reshape(2, 3, 4)
    for part in (grid, grid.T, grid[:, 1], grid[:0], grid.astype("u1"), grid.astype(">i4").T, grid > 3):
        got = jpy.to_python(same(part))
        assert ([[list(row) for row in rows] for rows in got] if part.dtype == "u1" else got) == part.tolist()
    assert Declared.classes(Declared.longs(numpy.array([200], "u1"))) == "[Long]"
    assert Declared.longs(numpy.array([200], "u1"))[0] == 200
    table = numpy.array([[2, 0], [1, 0]])
    Arrays.sort(table[:, 0])
    assert table.tolist() == [[1, 0], [2, 0]]
    data = bytearray(4)
    source = jpy.get_type("java.io.ByteArrayInputStream")(b"abcd")
    assert source.read(memoryview(data)[::2].toreadonly()) == source.read(memoryview(data)[1::2]) == 2
    assert data == b"\0c\0d"


def test_times_keep_their_zone_and_their_digits():
    zoneinfo = pytest.importorskip("zoneinfo")
    late = dt.datetime(2021, 10, 31, 2, 30, fold=1, tzinfo=zoneinfo.ZoneInfo("Europe/Paris"))
    zoned = jpy.convert(late, ZonedDateTime)
    assert str(zoned) == "2021-10-31T02:30+01:00[Europe/Paris]" and repr(jpy.to_python(zoned)) == repr(late)
    with pytest.raises(ValueError, match="java.util.Date cannot hold"):
        jpy.convert(dt.datetime(2020, 1, 1, 0, 0, 0, 1, UTC), "java.util.Date")
    with pytest.raises(ValueError, match=r"value\[0\]: Python cannot hold the nanoseconds"):
        jpy.to_python(List.of(Instant.ofEpochSecond(0, 1001)))
    assert jpy.to_python(Instant.ofEpochSecond(0, 1001), truncate=True) == dt.datetime(1970, 1, 1, 0, 0, 0, 1, UTC)
    with pytest.raises(ValueError, match="no datetime"):
        jpy.to_python(Instant.MAX, truncate=True)


def test_to_python_leaves_other_objects_and_loses_no_key():
    plain = StringBuilder()
    assert jpy.to_python(List.of(plain)) == [plain] and jpy.to_python(5) == 5
    assert jpy.to_python(List.of(1, 2).stream()) == jpy.to_python(jpy.array("int", [1, 2])) == [1, 2]
    assert jpy.to_python(HashMap({"a": 1}).entrySet()) == {("a", 1)}
    with pytest.raises(ValueError, match="equal in Python"):
        jpy.to_python(jpy.get_type("java.util.Set").of(1, 1.0))


def test_stores_and_lookups_convert_too():
    day, table, cells = dt.date(2020, 1, 2), HashMap(), jpy.array("java.lang.Object", [Decimal(1), [2]])
    table[day] = cells[0] = {"a": (1,)}
    assert day in table and jpy.to_python(table[day]) == {"a": [1]} and jpy.to_python(cells) == [{"a": [1]}, [2]]
    assert numpy.int64(1) in ArrayList([1]) and BigDecimal.ONE.add(2**64) == 2**64 + 1
    with pytest.raises(ValueError, match="^cannot convert a Python 'list' to a Java 'java.lang.String'"):
        jpy.convert([], "java.lang.String")


def test_a_masked_item_is_null_in_a_collection():
    masked = pytest.importorskip("numpy").ma.array([[1, 2], [3, 4]], mask=[[0, 1], [0, 0]])
    assert jpy.to_python(jpy.convert(masked, "java.util.List")) == [[1, None], [3, 4]]
    assert jpy.to_python(jpy.convert(masked[1], "java.util.List")) == [3, 4]
