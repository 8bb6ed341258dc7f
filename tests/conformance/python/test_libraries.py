"""NumPy, pandas and Polars lose nothing of Java's containers."""

import numpy
import pytest
from support import differs, jpy, new

List = jpy.get_type("java.util.List")
protocols = differs("python-protocols")


def table(**entries):
    made = new("java.util.LinkedHashMap")
    for key, value in entries.items():
        made.put(key, value)
    return made


def test_an_array_of_lists_has_one_dimension():
    cells = jpy.array("java.lang.Object", [List.of("a", "b"), List.of("c", "d")])
    for made in (numpy.array(cells, object), numpy.array(cells)):
        assert (made.shape, str(made[1])) == ((2,), "[c, d]")
    assert numpy.array(jpy.array("[Ljava.lang.Object;", [cells, cells, cells]), object).shape == (3, 2)


def test_an_array_of_plain_values_gets_their_type():
    assert numpy.array(jpy.array("java.lang.Object", [1.5, 2])).dtype == float


def test_a_map_is_one_object():
    mapping = table(a=1, b=2)
    assert numpy.array(mapping).shape == ()
    assert [str(cell) for cell in numpy.array([mapping, mapping], object)] == ["{a=1, b=2}"] * 2


@protocols
def test_a_list_is_a_sequence():
    assert numpy.array(List.of(List.of(1, 2), List.of(3, 4))).tolist() == [[1, 2], [3, 4]]


@protocols
def test_pandas_takes_a_map_for_a_dict():
    pandas = pytest.importorskip("pandas")
    want = {"a": [1, 2], "b": [3, 4]}
    rows = [table(a=1, b=3), table(a=2, b=4)]
    for data in (
        table(a=List.of(1, 2), b=List.of(3, 4)),
        table(a=table(x=1, y=2), b=table(x=3, y=4)),
        rows,
        List.of(*rows),
    ):
        assert pandas.DataFrame(data).to_dict("list") == pandas.DataFrame(data=data).to_dict("list") == want
    assert pandas.Series(rows[0]).to_dict() == {"a": 1, "b": 3}


@protocols
def test_polars_takes_a_map_for_a_dict():
    polars = pytest.importorskip("polars")
    assert polars.DataFrame(table(a=List.of(1, 2))).to_dict(as_series=False) == {"a": [1, 2]}


@differs("wrapper-comparison")
def test_a_class_equals_its_own_type_alone():
    Random = jpy.get_type("java.util.Random")
    assert Random().jclass == Random and Random == Random.jclass and not Random.jclass != Random
    assert Random.jclass != List and Random() != Random
