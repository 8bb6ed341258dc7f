"""Java objects and exceptions are what they are, whatever type was declared."""

import copy
import math
import pickle
import traceback
from decimal import Decimal

import pytest

import jpy

from java.io import FileNotFoundException, FileReader, IOException, Serializable
from java.lang import AutoCloseable, Double, IllegalStateException, Integer, Long, Object, Runnable, Throwable
from java.math import BigDecimal, BigInteger
from java.time import Instant
from java.util import ArrayList, Collection, HashMap, List, Map
from java.util.concurrent import CompletableFuture, ExecutionException
from java.util.concurrent.atomic import AtomicLong

Declared = jpy.get_type("values.Declared")


def test_a_builder_chains_through_its_base():
    for _ in range(2):  # The second time follows a plan.
        chained = Declared.Painter().size_(1).paint("red").size_(2)
        assert type(chained) is Declared.Builder and isinstance(chained, Declared.Painter)
        assert (chained.colour, chained.size, chained.add(1), chained.add("a")) == ("red", 2, "int", "String")
        chained.colour, chained.size = "blue", 3
        assert (chained.colour, chained.size) == ("blue", 3) and "paint" in dir(chained)
    plain = Declared.Builder().size_(1)
    assert not hasattr(plain, "paint") and not isinstance(plain, Declared.Painter)
    with pytest.raises(AttributeError):
        chained.other = 1
    with pytest.raises(RuntimeError, match="no matching"):
        chained.add(1.5)
    assert Declared.Painter.__getattribute__ is object.__getattribute__  # CPython speeds up only that one.


def test_isinstance_knows_interfaces():
    assert isinstance(ArrayList(), Collection) and not isinstance(ArrayList(), (Map, Runnable, jpy.get_type("int")))
    assert issubclass(ArrayList, List) and issubclass(IOException, Serializable) and not issubclass(List, ArrayList)
    assert not isinstance([], List) and not isinstance(ArrayList, List) and not issubclass(list, List)
    assert not isinstance(ArrayList.__new__(ArrayList), AutoCloseable)


def test_nested_classes_and_keywords():
    assert Declared.Builder.Part is not Declared.Painter.Part and HashMap.Entry is Map.Entry and "Entry" in dir(Map)
    assert not hasattr(HashMap, "Node") and not hasattr(Declared, "Order")
    assert Instant.from_(Instant.EPOCH) == Instant.EPOCH and BigInteger("6").and_(3) == 2


def test_boxes_are_numbers():
    half, big = jpy.convert(0.5, "java.lang.Number"), jpy.convert(2**40, "java.lang.Comparable")
    assert (half + 1, 1 - half, half * big, -big, big % 7, math.sqrt(big)) == (1.5, 0.5, 2**39, -(2**40), 2, 2**20)
    assert sorted([big, 3, half]) == [0.5, 3, 2**40] and {2**40: "a"}[big] == "a" and f"{half:.2f}" == "0.50"
    assert "abc"[Integer(1)] == "b" and Long(1) == Double(1.0) and Double(math.nan) == Double(math.nan)
    assert BigDecimal("0.10") + 1 == Decimal("1.1") and BigDecimal("1.0") != BigDecimal("1.00")
    assert BigInteger(str(-(2**70))) // 2 == -(2**69) and AtomicLong(1) != 1
    text = jpy.convert("a", "java.lang.Comparable")
    assert text == text and hash(text) == ord("a")
    for use in (lambda: text + 1, lambda: int(text), lambda: "abc"[half]):
        with pytest.raises(TypeError):
            use()
    with pytest.raises(ValueError, match="exactly"):
        jpy.array("double", 1)[0] = BigDecimal("0.1")


@pytest.mark.parametrize("item", ["int", "java.lang.Long"])
def test_arrays_slice_as_lists_do(item):
    bounds = (None, -9, -2, 0, 1, 9)
    for at in (slice(a, b, step) for a in bounds for b in bounds for step in (None, 2, -1, 2**70)):
        model = list(range(5))
        array = jpy.array(item, model)
        assert type(array[at]) is type(array) and list(array[at]) == model[at]
        array[at] = model[at] = [7 + n for n in model[at]]
        assert list(array) == model
    for values, kind in (([1], ValueError), ([1, "a"], (TypeError, ValueError))):
        with pytest.raises(kind):
            array[:2] = values
    assert list(array) == model


def test_copies_and_pickles():
    outer = ArrayList([[1]])
    shallow, deep, pickled = copy.copy(outer), copy.deepcopy(outer), pickle.loads(pickle.dumps(outer))
    outer[0].clear()
    outer.clear()
    assert [str(each) for each in (shallow, deep, pickled)] == ["[[]]", "[[1]]", "[[1]]"]
    assert type(copy.deepcopy(Long(1))) is Long and copy.copy(Instant.EPOCH) == Instant.EPOCH
    assert list(copy.copy(jpy.array("int", [1]))) == [1]
    assert pickle.loads(pickle.dumps(IOException("a"))).getMessage() == "a"
    with pytest.raises(TypeError, match="'java.lang.Object', since it is not Serializable"):
        pickle.dumps(ArrayList([Object()]))


def test_except_names_a_java_class():
    for kind in (FileNotFoundException, IOException, Throwable, RuntimeError):
        with pytest.raises(kind) as caught:
            try:
                FileReader("/no/such/file")
            except IllegalStateException:
                pytest.fail("it is not of that class")
    error = caught.value
    assert type(error) is error.__class__ is FileNotFoundException and error.args == (str(error),)
    assert str(error) == "java.io.FileNotFoundException: " + error.getMessage() and isinstance(error, Serializable)
    assert IOException("outer", error).getCause() == error and copy.copy(error).getMessage() == error.getMessage()
    # A process without a JVM can read it.
    assert b"jpy" not in (data := pickle.dumps(error)) and pickle.loads(data).args == error.args


def test_a_cause_has_its_class_and_can_be_raised():
    with pytest.raises(ExecutionException) as caught:
        CompletableFuture.failedFuture(IOException("inner")).get()
    assert type(caught.value.__cause__) is IOException
    with pytest.raises(IOException, match="inner"):
        raise caught.value.getCause()


def test_java_catches_what_python_raises():
    class Mine(IOException):
        def __init__(self, code):
            super().__init__(f"code {code}")

    def raiser(error):
        def fail(*_):
            raise error

        return fail

    assert Declared.catches(raiser(IllegalStateException("a"))) == "java.lang.IllegalStateException: a"
    assert Declared.catches(raiser(IOException)) == "java.io.IOException"
    assert Declared.catches(raiser(Mine(7))) == "java.io.IOException: code 7"
    with pytest.raises(IOException, match="undeclared"):
        List.of(1).forEach(raiser(IOException("undeclared")))


def test_a_traceback_reads_as_on_jpy():
    with pytest.raises(FileNotFoundException) as caught:
        FileReader("/no/such/file")
    assert traceback.format_exception_only(caught.value)[0].startswith("RuntimeError: java.io.FileNotFoundException: ")
    assert (caught.type.__name__, repr(caught.type)) == (
        "FileNotFoundException",
        "<class 'java.io.FileNotFoundException'>",
    )
    assert pickle.loads(pickle.dumps(caught.type)) is FileNotFoundException


def test_a_map_has_items_unless_java_has_taken_the_name():
    pairs = {"a": 1, None: 0.5, "c": None}
    assert dict(HashMap(pairs).items()) == pairs and Map.of("a", 1).items() == [("a", 1)] and HashMap().items() == []
    heir = Declared.Heir()
    assert (heir.keys, heir.items()) == ("field", "method")


def test_a_new_key_of_a_sorted_map_gets_the_box_of_the_others():
    for box in (Integer, Long):
        ordered = jpy.get_type("java.util.TreeMap")()
        ordered.put(jpy.convert(5, box), "five")
        ordered[1], ordered[1000] = "one", "thousand"
        assert list(ordered) == [1, 5, 1000] and ordered.get(jpy.convert(1, box)) == "one"


@pytest.mark.parametrize(
    ("mistake", "note"),
    [
        (lambda: List(), "List has no public constructor"),
        (lambda: Instant(), "Instant has no public constructor"),
        (lambda: jpy.get_type("java.util.Map.Entry"), "a nested class is written with $"),
        (lambda: jpy.array("String", 1), "a class needs its package"),
        (lambda: jpy.convert([], "java.util.List<java.lang.Long>"), "leave the type arguments out"),
        (lambda: jpy.get_type("no.Such"), "jpy.add_class_path"),
    ],
)
def test_a_common_mistake_is_explained(mistake, note):
    with pytest.raises((RuntimeError, ValueError)) as caught:
        mistake()
    assert note in caught.value.__notes__[0]
