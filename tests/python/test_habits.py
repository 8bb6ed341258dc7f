"""What a Python programmer, or a Python library, does with Java's objects without thinking."""

import collections
import dataclasses
import datetime
import fractions
import warnings
from collections.abc import Mapping

import numpy
import pytest

import jpy

from java.io import ByteArrayInputStream
from java.lang import Character, ClassCastException, Integer, StringBuilder
from java.math import BigDecimal, BigInteger
from java.nio.channels import Channels
from java.util import ArrayList, Arrays, HashMap, List, Map, Optional, TreeMap
from java.util.function import Supplier
from java.util.stream import IntStream, Stream

Shapes = jpy.get_type("values.Shapes")


def test_a_map_is_a_mapping():
    class Own(HashMap):
        pass

    counts = TreeMap({0: 5, 1: 7})
    assert all(isinstance(each, Mapping) for each in (counts, Map.of(), Own()))
    assert not any(isinstance(each, Mapping) for each in (ArrayList(), HashMap, object()))
    assert collections.Counter(counts) == {0: 5, 1: 7}
    assert (counts.get(1, "none"), counts.get(2, "none"), counts.get(object(), None)) == (7, "none", None)
    assert list(reversed(counts)) == [1, 0]


def test_a_map_keeps_its_own_get_with_two_parameters():
    assert Shapes.Grid().get(1, 2) == "cell"
    with pytest.raises(RuntimeError, match="no matching"):
        Shapes.Grid().get("1", 2)


def test_pandas_takes_a_map_where_it_takes_any_mapping():
    pandas = pytest.importorskip("pandas")
    table, names = pandas.DataFrame({"a": [1], "b": [2]}), HashMap({"a": "x"})
    assert list(table.rename(columns=names)) == ["x", "b"]
    assert list(pandas.Index(names)) == ["a"]
    assert pandas.DataFrame.from_records(List.of(names)).to_dict("list") == {"a": ["x"]}


def test_streams_and_entries_can_be_looped_over():
    assert [*IntStream.range(0, 2), *Stream.of("a"), *jpy.to_list(Stream.of("b"))] == [0, 1, "a", "b"]
    assert next(iter(Stream.generate(lambda: "endless"))) == "endless"
    assert [(key, value) for key, value in HashMap({"a": None}).entrySet()] == [("a", None)]


def test_one_character_is_a_char_where_nothing_else_takes_it():
    text = StringBuilder("abc")
    text.setCharAt(0, "é")
    assert str(text) == "ébc" and Character.isDigit("1") and not Character.isDigit("a")
    assert Shapes.separator(";", "MONDAY") == "String"
    for call in (lambda: Character.isDigit("12"), lambda: Character.isDigit("\U0001f600"), lambda: Integer.signum("1")):
        with pytest.raises(RuntimeError, match="no matching"):
            call()


def test_the_items_of_a_list_choose_among_arrays():
    numbers = [BigDecimal.ONE, BigInteger.ONE]
    lists = [[1], (1, 2**40), [1, 0.5], [numpy.float32(1)], [True], [StringBuilder()], numbers]
    assert [Shapes.items(each) for each in lists] == "int long double double boolean StringBuilder Number".split()
    assert Shapes.matrix([1, 2]) == "[1.0, 2.0]"
    for rows in ([[1, 2]], [numpy.array([1.0, 2.0])], numpy.array([[1, 2]])):
        assert Shapes.matrix(rows) == Shapes.matrix(rows, "MONDAY") == "[[1.0, 2.0]]"
    ring = []
    ring += ring, ring
    for unclear in ([], [1, "a"], ring):
        with pytest.raises(RuntimeError, match="ambiguous"):
            Shapes.matrix(unclear)


def test_a_matrix_is_not_flattened_in_silence():
    square = numpy.eye(2)
    for _ in range(2):
        with pytest.warns(RuntimeWarning, match=r"matrix\(\[D\) gets the array flattened") as caught:
            assert Shapes.matrix(square) == "[1.0, 0.0, 0.0, 1.0]"  # As on jpy.
        assert caught[0].filename == __file__
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert Shapes.matrix(square.ravel()) == "[1.0, 0.0, 0.0, 1.0]"
        assert (
            Shapes.matrix(jpy.convert(square, "[[D")) == Shapes.matrix(square, "MONDAY") == "[[1.0, 0.0], [0.0, 1.0]]"
        )
        with pytest.raises(RuntimeWarning):
            Shapes.matrix(square)


def test_a_write_to_a_converted_array_is_not_lost_in_silence():
    for items in ([2, 1], ["b", "a"], [BigDecimal.TEN, BigDecimal.ONE]):
        with pytest.warns(RuntimeWarning, match="what sort wrote to its copy of an argument is lost") as caught:
            Arrays.sort(items)
        assert caught[0].filename == __file__
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            assert Arrays.toString(items) == f"[{items[0]}, {items[1]}]"


def test_a_channel_reads_into_a_bytearray():
    room = bytearray(b"....")
    assert Channels.newChannel(ByteArrayInputStream(b"a\xff")).read(room) == 2
    assert room == b"a\xff.."


def through_java(value):
    class Give(Supplier):
        def get(self):
            return value

    return Optional.empty().orElseGet(Give())


def test_an_override_gets_its_own_objects_back_and_gives_java_plain_data():
    node = dataclasses.make_dataclass("Node", ["value"])(1)
    ring = []
    ring += ring, ring
    assert through_java(block := type("Block", (list,), {})([1])) is block
    for own in (node, [node], {"a": (node,)}, fractions.Fraction(1, 2), fractions.Fraction(1, 3), iter([1]), ring):
        assert through_java(own) is own
    data = through_java({"a": [datetime.date(2020, 1, 2), numpy.int64(1), None]})
    assert isinstance(data, Map) and str(data) == "{a=[2020-01-02, 1, null]}"


def test_a_cast_that_fails_by_the_bridges_choice_says_what_to_do():
    numbers = TreeMap()
    numbers[1] = "a"
    with pytest.raises(ClassCastException) as caught:
        numbers.put(1000, "b")
    assert caught.value.__notes__[-1].endswith('pass each as jpy.convert(number, "java.lang.Integer")')
    with pytest.raises(ClassCastException) as caught:
        Stream.of("a").flatMap(lambda text: [text]).toList()
    assert caught.value.__notes__[-1].endswith('return jpy.convert(value, "java.util.stream.Stream")')
    with pytest.raises(ClassCastException) as caught:
        Stream.of("a", 1).sorted().toList()
    assert "jpy.convert" not in str(caught.value.__notes__)


def test_a_mapping_with_fields_gives_its_items():
    @dataclasses.dataclass(eq=False)
    class Frozen(Mapping):
        kept: dict

        def __getitem__(self, key):
            return self.kept[key]

        def __iter__(self):
            return iter(self.kept)

        def __len__(self):
            return len(self.kept)

    assert str(HashMap(Frozen({"a": 1}))) == "{a=1}"
