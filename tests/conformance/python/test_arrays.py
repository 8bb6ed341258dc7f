"""Java arrays in Python, and Python buffers passed as arrays."""

import array
import ctypes
import io
import struct

import numpy
import pytest
from support import NO_MATCH, THOROUGH, differs, fixture_type, jpy, raises_exactly, run_script

Buffers = fixture_type("Buffers")
Members = fixture_type("Members")
Overloads = fixture_type("Overloads")
Takes = fixture_type("Takes")

FORMATS = dict(zip("boolean char byte short int long float double".split(), "BHbhiqfd", strict=True))


def test_arrays_are_sequences():
    values = jpy.array("int", [1, 2, 3])
    values[0], values[-1] = 7, None
    assert (len(values), list(values), values[-2]) == (3, [7, 2, 0], 2)
    assert not jpy.array("int", 0)


def test_array_items_convert_by_the_item_type():
    assert list(jpy.array("java.lang.Object", [1, "a", None, 1.5])) == [1, "a", None, 1.5]
    assert list(jpy.array("char", [65])) + list(jpy.array("boolean", [2])) == [65, True]
    assert type(jpy.array("java.lang.Number", [1])[0]) is jpy.get_type("java.lang.Number")


def test_arrays_keep_their_bounds_and_length():
    values = jpy.array("int", 2)
    for index in (2, -3):
        with raises_exactly(IndexError, "Java array index out of bounds"):
            values[index]
        with pytest.raises(RuntimeError):
            values[index] = 1
    with raises_exactly(RuntimeError, "cannot delete items of Java arrays"):
        del values[0]


@pytest.mark.parametrize("item, code", FORMATS.items())
def test_primitive_arrays_export_a_read_only_buffer(item, code):
    with memoryview(jpy.array(item, [1, 0])) as view:
        assert (view.format, view.itemsize, view.shape) == (code, struct.calcsize(code), (2,))
        assert view.readonly and view.c_contiguous
        assert view.tolist() == [1, 0]


def test_object_arrays_export_nothing():
    with pytest.raises(TypeError):
        memoryview(jpy.array("java.lang.String", 1))


@differs("array-export")
def test_each_export_is_a_fresh_copy():
    values = jpy.array("int", [1])
    assert memoryview(values).tolist() == [1]
    values[0] = 2
    assert memoryview(values).tolist() == [2]


@differs("array-export")
def test_a_writable_export_is_written_back_on_release():
    values = jpy.array("byte", 2)
    io.BytesIO(b"\1\2").readinto(values)
    assert list(values) == [1, 2]


@pytest.mark.parametrize(
    "code, chosen",
    [
        ("b", "byte"),
        ("B", "byte"),
        ("h", "short"),
        ("i", "int"),
        ("I", "int"),
        ("q", "long"),
        ("L", "long"),
        ("f", "float"),
        ("d", "double"),
    ],
)
def test_a_buffer_prefers_the_array_of_its_format(code, chosen):
    assert Overloads.buffer(array.array(code, [1])) == chosen + "[]"


def test_integers_are_copied_bytewise_if_the_item_size_agrees():
    assert Takes.ints(array.array("I", [2**32 - 1])) == "int[] [-1]"
    assert Takes.chars(array.array("H", [65])) == "char[] [A]"
    assert Takes.booleans(b"\0\1") == "boolean[] [false, true]"
    with raises_exactly(RuntimeError, NO_MATCH):
        Takes.bytes(array.array("i", [1, 2]))


def flagged(name, *flags):
    method = getattr(Buffers, name)
    for flag in flags:
        getattr(method.methods[0], "set_param_" + flag)(0, True)
    return method


def test_a_mutable_parameter_is_copied_back():
    values = array.array("i", [1, 2])
    assert flagged("mutable", "mutable")(values) == "[1, 2]"
    assert list(values) == [9, 9]


def test_a_mutable_parameter_is_copied_back_after_a_throw():
    values = array.array("i", [1])
    with pytest.raises(RuntimeError):
        flagged("throwing", "mutable")(values)
    assert list(values) == [9]


def test_a_mutable_parameter_needs_a_writable_buffer_and_leaves_lists_alone():
    with raises_exactly(RuntimeError, NO_MATCH):
        flagged("mutable", "mutable")(memoryview(bytes(4)).cast("i"))
    values = [1]
    assert flagged("mutable", "mutable")(values) == "[1]"
    assert values == [1]


def test_an_output_parameter_is_not_copied_in():
    values = array.array("i", [1, 2])
    assert flagged("output", "mutable", "output")(values) == "[0, 0]"
    assert list(values) == [9, 9]


def test_a_returned_parameter_is_the_argument_itself():
    buffer, wrapper = array.array("i", [1]), Members()
    assert flagged("returned", "return")(buffer) is buffer
    assert flagged("returnedObject", "return")(wrapper) is wrapper
    assert type(Buffers.returned([1])) is jpy.get_type("[I")


def test_an_output_parameter_that_is_not_mutable_is_not_copied_back():
    values = array.array("i", [1])
    assert flagged("onlyOutput", "output")(values) == "[0]"
    assert list(values) == [1]


def test_arrays_work_with_pythons_sequence_functions():
    values = jpy.array("int", [1, 2])
    assert (2 in values, 3 in values, list(reversed(values)), sum(values)) == (True, False, [2, 1], 3)
    assert bytes(jpy.array("byte", [1, -1])) == b"\x01\xff"


def test_an_item_of_the_wrong_type_is_refused():
    texts = jpy.array("java.lang.String", ["a"])
    with raises_exactly(ValueError, "cannot convert a Python 'int' to a Java 'java.lang.String'"):
        texts[0] = 1
    assert texts[0] == "a"


@differs("errors-are-thrown", on_jpy="child")
def test_a_store_that_java_refuses_is_raised():
    texts = jpy.cast(jpy.array("java.lang.String", 1), "[Ljava.lang.Object;")
    with pytest.raises(RuntimeError, match="ArrayStoreException"):
        texts[0] = 1
    with pytest.raises(TypeError):
        jpy.array("int", 1)[0] = "a"


def test_a_java_array_matches_only_its_own_kind():
    for method, item in [("ints", "long"), ("ints", "float"), ("objects", "int"), ("strings", "java.lang.Object")]:
        with raises_exactly(RuntimeError, NO_MATCH):
            getattr(Takes, method)(jpy.array(item, 1))


def test_a_java_array_is_passed_itself():
    values = jpy.array("int", [1])
    Buffers.plain(values)
    assert list(values) == [9]


def test_empty_arrays_cross_both_ways():
    assert (Takes.ints(array.array("i")), Takes.bytes(b"")) == ("int[] []", "byte[] []")
    assert memoryview(jpy.array("int", 0)).tolist() == []


def test_numpy_reads_java_arrays():
    values = numpy.asarray(jpy.array("int", [1, 2]))
    assert (values.dtype, values.tolist(), values.flags.writeable) == (numpy.int32, [1, 2], False)
    assert numpy.array(jpy.array("[D", [[1], [2]])).tolist() == [[1.0], [2.0]]


def test_contiguous_buffers_of_any_shape_and_origin_are_passed():
    grid = numpy.arange(4, dtype=numpy.int32).reshape(2, 2)
    assert Takes.ints(grid) == Takes.varInts(grid) == "int[] [0, 1, 2, 3]"
    assert Takes.matrix(grid) == "int[][] [[0, 1], [2, 3]]"
    assert Takes.booleans(numpy.array([True, False])) == "boolean[] [true, false]"
    assert Takes.ints((ctypes.c_int * 2)(1, 2)) == "int[] [1, 2]"


@differs("more-values")
def test_a_buffer_may_be_strided_or_have_items_of_another_size():
    assert Takes.ints(numpy.arange(4, dtype=numpy.int32)[::2]) == "int[] [0, 2]"
    assert Takes.longs(array.array("i", [1, 2])) == "long[] [1, 2]"


@differs("array-slices")
def test_arrays_slice():
    assert Takes.show(jpy.array("int", [1, 2, 3])[1:]) == "int[] [2, 3]"


def test_a_new_array_converts_a_buffer_item_by_item():
    assert Takes.show(jpy.array("double", numpy.arange(2))) == "double[] [0.0, 1.0]"
    assert Takes.show(jpy.array("int", numpy.arange(4)[::2])) == "int[] [0, 2]"
    assert Takes.show(jpy.array("int", jpy.array("long", [1]))) == "int[] [1]"


@differs("array-export")
def test_a_freed_wrapper_does_not_write_over_newer_data():
    values = jpy.array("byte", 1)
    alias = jpy.cast(values, "[B")
    io.BytesIO(b"\1").readinto(alias)
    values[0] = 2
    del alias
    assert values[0] == 2


@pytest.mark.skipif(not THOROUGH, reason="needs 5 GB of memory")
def test_an_export_may_exceed_two_gibibytes():
    run_script("""
        jpyutil.init_jvm(jvm_maxmem="3500m")
        import jpy
        values = jpy.array("long", 2**28 + 1)
        values[-1] = 7
        with memoryview(values) as view:
            assert (view.nbytes, view[-1]) == (2**31 + 8, 7)
    """)


@differs("more-arguments-match")
def test_a_new_array_also_comes_from_a_java_list_a_grid_or_a_numpy_length():
    assert Takes.show(jpy.array("int", jpy.get_type("java.util.List").of(1, 2))) == "int[] [1, 2]"
    assert Takes.show(jpy.array("double", numpy.eye(2))) == "double[] [1.0, 0.0, 0.0, 1.0]"
    assert len(jpy.array("int", numpy.int64(2))) == 2
