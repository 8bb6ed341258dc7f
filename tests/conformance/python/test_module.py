"""The functions and objects of the jpy module."""

import gc

import pytest
from support import System, differs, fixture_type, jpy, new, raises_exactly, run_script

Takes = fixture_type("Takes")


def test_create_jvm_does_nothing_if_there_is_one():
    assert jpy.has_jvm() is True
    assert jpy.create_jvm(options=["-Dlate=1"]) is None
    assert System.getProperty("late") is None


def test_create_jvm_uses_its_options():
    run_script("""
        jpyutil.preload_jvm_dll()
        import jpy
        assert jpy.has_jvm() is False
        raises(ValueError, jpy.create_jvm, 5)
        jpy.create_jvm(("-Dgiven=yes",))
        assert jpy.get_type("java.lang.System").getProperty("given") == "yes"
    """)


def test_an_unknown_option_fails():
    run_script("""
        jpyutil.preload_jvm_dll()
        import jpy
        raises(RuntimeError, jpy.create_jvm, ["-no-such-option"])
        assert not jpy.has_jvm()
    """)


def test_a_destroyed_jvm_is_gone_for_good():
    run_script("""
        jpyutil.init_jvm()
        import jpy
        jpy.destroy_jvm()
        assert not jpy.has_jvm()
        assert raises(RuntimeError, jpy.get_type, "java.lang.String") == "jpy: No JVM available."
        raises(RuntimeError, jpy.array, "int", 1)
        jpy.destroy_jvm()
        raises(RuntimeError, jpy.create_jvm, [])
    """)


@differs("jvm-on-first-use")
def test_the_jvm_starts_on_first_use():
    run_script("""
        jpyutil.preload_jvm_dll()
        import jpy
        assert jpy.get_type("java.lang.Math").abs(-1) == 1
        assert jpy.has_jvm()
    """)


@differs("python-down")
def test_stop_does_nothing_when_python_is_the_host():
    run_script("""
        jpyutil.init_jvm()
        import jpy
        jpy.get_type("org.jpy.PyLib").stopPython()
        assert jpy.get_type("org.jpy.PyLib").isPythonRunning()
    """)


def test_java_can_call_its_host_without_a_start():
    assert jpy.get_type("org.jpy.PyLib").isPythonRunning()
    assert jpy.get_type("org.jpy.PyModule").importModule("gc") is gc


@pytest.mark.parametrize("name", ["int", "void", "java.util.Map$Entry", "[I", "[[D", "[Ljava.lang.String;"])
def test_types_are_found_by_binary_name_and_cached(name):
    found = jpy.get_type(name)
    assert repr(found) == f"<class '{name}'>"
    assert jpy.get_type(name=name, resolve=True) is found is jpy.types[name]


def test_get_type_initialises_the_class():
    fixture_type("Lazy$Initialised")
    assert System.getProperty("fixtures.initialised") == "yes"


@pytest.mark.parametrize("name", ["no.Such", "fixtures.Lazy$Broken"])
def test_any_failure_to_load_is_not_found(name):
    with raises_exactly(ValueError, f"Java class '{name}' not found"):
        jpy.get_type(name)


@pytest.mark.parametrize(
    "call",
    [
        "array('int', -1)",
        "array('int', 1.5)",
        "array('int', None)",
        "array('void', 1)",
        "array(1, 1)",
        "array('no.Such', 1)",
        "cast(1, 'java.lang.Object')",
        "cast(jpy.array('int', 1), 1)",
        "convert(1, 1)",
        "convert('a', 'java.lang.Integer')",
        "byte_buffer(1)",
        "byte_buffer(memoryview(b'abcd')[::2])",
    ],
)
def test_bad_arguments_are_value_errors(call):
    with pytest.raises(ValueError):
        eval("jpy." + call)


@pytest.mark.parametrize(
    "call", ["get_type()", "get_type(1)", "array(type='int', init=1)", "cast(obj=None, type='int')"]
)
def test_malformed_calls_are_type_errors(call):
    with pytest.raises(TypeError):
        eval("jpy." + call)


def test_arrays_come_from_a_length_or_a_sequence():
    assert Takes.show(jpy.array("int", 2)) == "int[] [0, 0]"
    assert Takes.show(jpy.array(jpy.get_type("java.lang.String"), ("a", None))) == "String[] [a, null]"
    assert Takes.show(jpy.array("[I", [[1], range(2)])) == "int[][] [[1], [0, 1]]"
    assert Takes.show(jpy.array("byte", b"\x01\xff")) == "byte[] [1, -1]"


def test_an_array_too_large_for_the_heap_is_a_memory_error():
    run_script("""
        jpyutil.init_jvm(jvm_maxmem="32m")
        import jpy
        raises(MemoryError, jpy.array, "long", 2**27)
    """)


def test_cast_makes_a_new_wrapper_or_gives_none():
    items = new("java.util.ArrayList")
    cast = jpy.cast(items, "java.util.List")
    assert type(cast) is jpy.get_type("java.util.List")
    assert cast is not items and cast == items
    assert type(jpy.cast(cast, type(items))) is type(items)
    assert jpy.cast(items, "java.util.Map") is None
    assert jpy.cast(None, "java.util.Map") is None


@pytest.mark.parametrize(
    "value, target, shown",
    [
        (1, "java.lang.Object", "Byte 1"),
        (1, "java.lang.Comparable", "Integer 1"),
        (True, "java.lang.Number", "Byte 1"),
        (1, "java.lang.Long", "Long 1"),
        (1, "java.lang.Double", "Double 1.0"),
        (1.5, "java.lang.Number", "Double 1.5"),
        ("a", "java.lang.String", "String a"),
        ([0], "java.lang.Boolean", "Boolean true"),
        ([1, 2], "[S", "short[] [1, 2]"),
        ({}, "org.jpy.PyObject", "PyObject {}"),
    ],
)
def test_convert_gives_a_wrapper_of_exactly_that_type(value, target, shown):
    converted = jpy.convert(value, target)
    assert type(converted) is jpy.get_type(target)
    assert Takes.show(converted) == shown
    assert jpy.convert(None, target) is None


def test_diagnostic_constants_are_read_only():
    names = "OFF TYPE METH EXEC MEM JVM ERR ALL".split()
    assert [getattr(jpy.diag, "F_" + name) for name in names] == [0, 1, 2, 4, 8, 16, 32, 255]
    assert jpy.diag.flags == 0
    with pytest.raises(AttributeError):
        jpy.diag.F_ALL = 1
    with pytest.raises(ValueError):
        jpy.diag.flags = "all"


def test_diagnostics_trace_to_standard_output():
    output = run_script("""
        jpyutil.init_jvm()
        import jpy
        jpy.diag.flags = jpy.diag.F_ALL
        jpy.get_type("fixtures.Members").twice(1)
    """)
    assert "twice" in output


def test_verbosity_is_a_bool_and_off():
    assert jpy.VerboseExceptions.enabled is False
    with pytest.raises(ValueError):
        jpy.VerboseExceptions.enabled = 1


@differs("destroyed-jvm")
def test_wrappers_outlive_a_destroyed_jvm_harmlessly():
    run_script("""
        jpyutil.init_jvm()
        import jpy
        ArrayList = jpy.get_type("java.util.ArrayList")
        used, freed, numbers, point = ArrayList(), ArrayList(), jpy.array("int", 1), jpy.get_type("java.awt.Point")()
        used.size()
        jpy.destroy_jvm()
        del freed
        uses = [used.size, ArrayList, used.__str__, used.__hash__, lambda: point.x, lambda: numbers[0]]
        for use in [*uses, lambda: memoryview(numbers), lambda: used == point]:
            assert raises(RuntimeError, use) == "jpy: No JVM available."
        jpy.destroy_jvm()
        assert not jpy.has_jvm()
        assert "cannot" in raises(RuntimeError, jpy.create_jvm, [])
    """)


@differs("python-types")
def test_convert_to_a_primitive_gives_its_box():
    assert type(jpy.convert(1, "int")) is jpy.get_type("java.lang.Integer")
