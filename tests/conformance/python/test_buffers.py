"""Memory that is copied between Python's buffers and Java's arrays keeps its values, and lasts."""

import array
import gc
import io

import numpy
import pytest
from support import differs, fixture_type, jpy, new

Buffers = fixture_type("Buffers")
Takes = fixture_type("Takes")
Arrays = jpy.get_type("java.util.Arrays")


@differs("buffer-items")
def test_integers_for_a_floating_array_are_converted():
    assert Takes.doubles(numpy.array([[1, -2], [3, 2**53]])) == "double[] [1.0, -2.0, 3.0, 9.007199254740992E15]"
    assert Takes.floats(numpy.array([2**31], numpy.uint32)) == Takes.floats([2.0**31])
    with pytest.raises(ValueError, match="item 1 exactly"):
        Takes.doubles(numpy.array([1, 2**53 + 1]))


@differs("buffer-items")
@pytest.mark.parametrize(
    "method, dtype", [("ints", "f4"), ("longs", "f8"), ("shorts", "f2"), ("longs", "c8"), ("ints", "S4")]
)
def test_other_items_are_never_taken_for_integers(method, dtype):
    with pytest.raises(TypeError):
        getattr(Takes, method)(numpy.ones(2, dtype))


@differs("buffer-items")
def test_objects_are_converted_and_not_their_addresses():
    assert Takes.longs(numpy.array([1, 2], object)) == "long[] [1, 2]"


@differs("buffer-items")
def test_byte_order_counts():
    assert Takes.ints(numpy.array([1, -2], ">i4")) == "int[] [1, -2]"
    assert Takes.doubles(numpy.array([1.5], ">f8")) == "double[] [1.5]"
    assert Takes.doubles(numpy.array([3], ">i8")) == "double[] [3.0]"


@differs("buffer-items")
def test_any_byte_but_zero_is_the_one_true():
    assert Arrays.equals(jpy.array("boolean", [True]), b"\2")


@differs("write-back")
@pytest.mark.parametrize("dtype", ["i4", ">i4", "u4"])
def test_what_java_writes_comes_back(dtype):
    values = numpy.array([1, 2], dtype)
    assert Buffers.plain(values) == "[1, 2]"
    assert list(values) == [9, 9]


@differs("write-back")
def test_a_stream_reads_into_part_of_a_large_bytearray():
    data = bytes(range(256)) * 400
    target = bytearray(b"x" * (len(data) + 10))
    assert new("java.io.ByteArrayInputStream", data).read(memoryview(target)[3:], 2, len(data)) == len(data)
    assert target == b"xxxxx" + data + b"xxxxx"


@differs("write-back")
def test_only_what_java_changed_comes_back():
    values = array.array("i", [1, 2, 3])

    def meanwhile(index):
        values[2] = 30
        return 10 if index == 0 else index + 1

    Arrays.setAll(values, jpy.convert(meanwhile, "java.util.function.IntUnaryOperator"))
    assert list(values) == [10, 2, 30]


@differs("write-back")
def test_a_write_that_cannot_come_back_is_an_error():
    values = numpy.array([1, 2])
    with pytest.raises(TypeError, match="Java wrote to its double"):
        jpy.get_type("java.nio.DoubleBuffer").allocate(2).get(values)
    assert list(values) == [1, 2]


def test_a_parameter_that_is_marked_as_not_mutable_is_left_alone():
    values = array.array("i", [1, 2])
    Buffers.annotated.methods[0].set_param_mutable(0, False)
    assert Buffers.annotated(values) == "[1, 2]"
    assert list(values) == [1, 2]


def test_exported_memory_lasts_as_long_as_the_wrapper():
    view = numpy.ndarray((1000,), float, buffer=jpy.array("double", [1.0] * 1000))  # which releases the buffer at once
    others = [memoryview(jpy.array("double", [2.0] * 1000)) for _ in range(20)]
    assert (view.sum(), len(others)) == (1000, 20)


@differs("array-export")
def test_late_writes_reach_java_at_the_next_export_or_with_the_wrapper():
    values = jpy.array("int", 3)
    alias = jpy.cast(values, "[I")
    view = numpy.ndarray((3,), numpy.int32, buffer=alias)
    view[0], values[1] = 1, 2
    assert memoryview(alias).tolist() == list(values) == [1, 2, 0]
    view[2], values[0] = 3, 4
    del view, alias
    gc.collect()
    assert list(values) == [4, 2, 3]


@differs("array-export")
def test_a_view_that_is_held_keeps_its_values():
    values = jpy.array("byte", 1)
    with memoryview(values) as first:
        io.BytesIO(b"\1").readinto(values)
        assert (first[0], memoryview(values)[0]) == (0, 1)
