"""A missing value is null where Java can hold one, and never a number."""

import array

import numpy
import pytest

import jpy

from java.lang import Integer, Math, String
from java.nio import DoubleBuffer, LongBuffer
from java.util import ArrayList, Arrays, Objects

MASKED = numpy.ma.array([1.0, 2.0, 3.0, 4.0], mask=[0, 0, 1, 0])


@pytest.mark.parametrize(
    "call",
    [
        lambda: DoubleBuffer.wrap(MASKED),
        lambda: DoubleBuffer.wrap(MASKED[::2]),
        lambda: DoubleBuffer.wrap(list(MASKED)),
        lambda: Arrays.toString(MASKED.astype("i4")),
        lambda: String(MASKED.astype("i1")),
        lambda: Math.sqrt(numpy.ma.masked),
    ],
)
def test_a_masked_argument_is_refused_by_name(call):
    with pytest.raises(ValueError, match="cannot be masked") as caught:
        call()
    assert caught.value.__notes__[0].startswith("in argument 1 of java.")


@pytest.mark.parametrize("target", ["[D", "[J", "[Z", "[[D"])
def test_no_array_of_primitives_gets_what_is_under_a_mask(target):
    for value in (MASKED.reshape(2, 2), [MASKED]) if target == "[[D" else (MASKED, [numpy.ma.array(1, mask=True)]):
        with pytest.raises(ValueError, match="cannot be masked"):
            jpy.convert(value, target)


def test_a_masked_int_is_no_int():
    with pytest.raises(RuntimeError, match="no matching"):
        Integer.toHexString(numpy.ma.array(3, mask=True))


def test_an_array_with_nothing_masked_works_as_any_other():
    class Own(array.array):
        pass

    for whole in (numpy.ma.array([2.0, 1.0]), numpy.ma.array([2.0, 1.0], mask=[0, 0]), Own("d", [2, 1])):
        Arrays.sort(whole)
        assert list(whole) == [1, 2]
    assert Math.sqrt(numpy.ma.array(4.0)) == 2


def test_masked_items_are_null_among_objects():
    want = [1, 2, None, 4]
    for made in (ArrayList(MASKED), ArrayList(list(MASKED)), jpy.array("java.lang.Double", MASKED)):
        assert list(made) == want
    assert Objects.isNull(numpy.ma.masked) and Objects.isNull(numpy.ma.array(3, mask=True))


def test_the_missing_values_of_pandas_are_null():
    pandas = pytest.importorskip("pandas")
    numbers = pandas.Series([1, None], dtype="Int64")
    assert list(ArrayList(numbers)) == list(jpy.array("java.lang.Long", numbers)) == [1, None]
    days = pandas.to_datetime(["2020-01-02", None])
    assert str(ArrayList(days)) == str(ArrayList(days.to_numpy())) == "[2020-01-02T00:00, null]"
    assert Objects.isNull(pandas.NA) and Objects.isNull(pandas.NaT)
    with pytest.raises(TypeError, match="NAType"):
        LongBuffer.wrap(numbers)


def test_a_null_of_polars_is_no_zero():
    polars = pytest.importorskip("polars")
    assert list(ArrayList(polars.Series([1, None]))) == [1, None]
    assert LongBuffer.wrap(polars.Series([1, 2])).get(1) == 2
    with pytest.raises(ValueError, match="cannot be masked or null"):
        LongBuffer.wrap(polars.Series([1, None]))


@pytest.mark.parametrize("name", ["has_nulls", "recordmask"])
def test_a_name_that_a_library_uses_means_nothing_in_another_class(name):
    column = type("Column", (list,), {name: False})([1, 2])
    assert list(jpy.array("int", column)) == [1, 2]
