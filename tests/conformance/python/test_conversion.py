"""Values that cross the border in a call from Python."""

import array
import fractions
import sys

import pytest
from support import NO_MATCH, differs, fixture_type, jpy, new, raises_exactly

Takes = fixture_type("Takes")
Members = fixture_type("Members")

VALUES = {
    "None": None,
    "bool": True,
    "int": 5,
    "float": 1.5,
    "str": "a",
    "fraction": fractions.Fraction(1, 2),
    "dict": {},
}

# What each parameter receives for each value that it matches.
RECEIVED = {
    "aBoolean": {"bool": "Boolean true", "int": "Boolean true"},
    "boxedBoolean": {"None": "null", "bool": "Boolean true", "int": "Boolean true"},
    "string": {"None": "null", "str": "String a"},
    "charSequence": {"None": "null", "str": "String a"},
    "number": {"None": "null", "int": "Byte 5", "float": "Double 1.5"},
    "comparable": {
        "None": "null",
        "bool": "Boolean true",
        "int": "Integer 5",
        "float": "Double 1.5",
        "str": "String a",
    },
    "serializable": {"None": "null", "bool": "Boolean true", "int": "Byte 5", "float": "Double 1.5", "str": "String a"},
    "handle": {name: f"PyObject {value}" for name, value in VALUES.items()},
    "list": {"None": "null"},
    "type": {"None": "null"},
    "strings": {"None": "null", "str": "String[] [a]"},
    "objects": {"None": "null", "str": "Object[] [a]"},
}
for suffix, box in {"Byte": "Byte", "Char": "Character", "Short": "Short", "Int": "Integer", "Long": "Long"}.items():
    RECEIVED["a" + suffix] = {"bool": f"{box} 1", "int": f"{box} 5"}
    RECEIVED["boxed" + suffix] = {"None": "null", **RECEIVED["a" + suffix]}
for box in ("Float", "Double"):
    numbers = {"bool": f"{box} 1.0", "int": f"{box} 5.0", "float": f"{box} 1.5"}
    RECEIVED["a" + box] = {**numbers, "fraction": f"{box} 0.5"}
    RECEIVED["boxed" + box] = {"None": "null", **numbers}


# What it also receives on gojpy.
MORE = {method: {"fraction": "Double 0.5"} for method in ("number", "comparable", "serializable", "boxedDouble")}
MORE["boxedFloat"] = {"fraction": "Float 0.5"}
MORE["aChar"] = MORE["boxedChar"] = {"str": "Character 97"}
MORE["serializable"]["dict"] = "LinkedHashMap {}"


def received_by(method, names):
    received = {}
    for name in names:
        try:
            received[name] = getattr(Takes, method)(VALUES[name])
        except RuntimeError as error:
            assert str(error) == NO_MATCH
    return received


@pytest.mark.parametrize("method", RECEIVED)
def test_a_parameter_takes_these_values_and_no_others(method):
    assert received_by(method, VALUES.keys() - MORE.get(method, {})) == RECEIVED[method]


@differs("more-values")
@pytest.mark.parametrize("method", MORE)
def test_a_parameter_takes_these_values_too(method):
    assert received_by(method, MORE[method]) == MORE[method]


@differs("more-values")
def test_containers_bytes_and_big_ints_convert_to_object():
    shown = [Takes.object(value) for value in ([], {}, b"", 2**64)]
    assert shown == ["ArrayList []", "LinkedHashMap {}", "byte[] []", f"BigInteger {2**64}"]


@pytest.mark.parametrize("bits, box", [(8, "Byte"), (16, "Short"), (32, "Integer"), (64, "Long")])
def test_an_int_for_object_takes_the_narrowest_box(bits, box):
    for limit in (2 ** (bits - 1) - 1, -(2 ** (bits - 1))):
        assert Takes.object(limit) == f"{box} {limit}"


@pytest.mark.parametrize("value", [object(), len, 1j], ids=lambda value: type(value).__name__)
def test_other_values_match_object_but_do_not_convert(value):
    with raises_exactly(ValueError, f"cannot convert a Python '{type(value).__name__}' to a Java 'java.lang.Object'"):
        Takes.object(value)


def test_sequences_are_copied_element_by_element():
    assert Takes.ints(range(3)) == "int[] [0, 1, 2]"
    assert Takes.doubles((1, 1.5, None)) == "double[] [1.0, 1.5, 0.0]"
    assert Takes.booleans(["x", "", None]) == "boolean[] [true, false, false]"
    assert Takes.objects(["a", None, 1]) == "Object[] [a, null, 1]"
    assert Takes.matrix([[1], [2, 3]]) == "int[][] [[1], [2, 3]]"
    with pytest.raises(TypeError):
        Takes.ints(["a"])
    with raises_exactly(ValueError, "cannot convert a Python 'int' to a Java array of type 'int'"):
        Takes.matrix([1])
    with raises_exactly(RuntimeError, NO_MATCH):
        Takes.strings(["a", 1])


def test_wrappers_and_types_give_their_java_objects():
    assert Takes.list(new("java.util.ArrayList")) == "ArrayList []"
    assert Takes.object(Members) == Takes.type(Members.jclass) == "Class class fixtures.Members"


def test_results_convert_by_their_declared_type():
    assert Members.nothing() is None and Members.same(None) is None
    assert Members.boxedLetter() == Members().letter == 65
    assert type(Members.declaredAsList()) is jpy.get_type("java.util.List")
    assert type(Members.declaredAsCharSequence()) is jpy.get_type("java.lang.CharSequence")
    assert type(Members().boxed) is jpy.get_type("java.lang.Number")


def test_an_object_result_converts_by_its_runtime_class():
    for value in (True, 2**40, 1.5, "é€"):
        assert (type(Members.same(value)), Members.same(value)) == (type(value), value)
    items = Members.declaredAsList()
    assert type(Members.same(items)) is jpy.get_type("java.util.ArrayList")
    assert Members.same(Members.same(items)) is not Members.same(items)


def test_a_handle_comes_back_as_the_original():
    for value in (object(), None, Members()):
        assert Members.sameHandle(value) is value


def test_constructors_always_give_wrappers():
    assert type(new("java.lang.String", "a")) is jpy.get_type("java.lang.String")
    assert type(new("java.lang.Integer", 1)) is jpy.get_type("java.lang.Integer")


LIMITS = {"Byte": (-128, 255), "Char": (0, 2**16 - 1), "Short": (-(2**15), 2**15 - 1), "Int": (-(2**31), 2**31 - 1)}


def test_integers_at_their_limits_arrive_whole():
    assert [Takes.aByte(n) for n in (-128, 127, 128, 255)] == ["Byte -128", "Byte 127", "Byte -128", "Byte -1"]
    for suffix in ("Char", "Short", "Int"):
        for limit in LIMITS[suffix]:
            assert getattr(Takes, "a" + suffix)(limit).split()[1] == str(limit)
    assert Takes.aLong(-(2**63)) == f"Long {-(2**63)}"


@differs("integer-overflow")
@pytest.mark.parametrize("suffix", LIMITS)
def test_an_argument_that_does_not_fit_overflows(suffix):
    low, high = LIMITS[suffix]
    for method in ("a" + suffix, "boxed" + suffix):
        for value in (low - 1, high + 1):
            with pytest.raises(OverflowError):
                getattr(Takes, method)(value)


@differs("integer-overflow")
@pytest.mark.parametrize(
    "statement",
    [
        "members.number = 2**31",
        "ints[0] = 2**31",
        "jpy.array('short', [2**15])",
        "Takes.ints([2**31])",
        "Takes.varInts(1, 2**31)",
        "Takes.boxedLong(2**64)",
        "Takes.aFloat(1e300)",
    ],
)
def test_a_stored_value_that_does_not_fit_overflows(statement):
    members, ints = Members(), jpy.array("int", [1])
    with pytest.raises(OverflowError):
        exec(statement)
    assert (members.number, ints[0]) == (1, 1)


@differs("failed-conversion", on_jpy="child")
def test_a_failed_conversion_calls_and_stores_nothing():
    counter, members = new("java.util.concurrent.atomic.AtomicLong", 5), Members()
    with pytest.raises(OverflowError):
        counter.set(2**64)
    with pytest.raises((TypeError, ValueError)):
        members.number = "text"
    assert (counter.get(), members.number) == (5, 1)


@differs("lossless-text")
@pytest.mark.parametrize("text, units", [("\U0001f600", 2), ("\ufeff\0\U0001f600\ud800", 5)], ids=["emoji", "mixture"])
def test_text_crosses_unchanged(text, units):
    string = new("java.lang.String", text)
    assert string.length() == units
    assert string.toString() == str(string) == Members.same(text) == text
    with raises_exactly(RuntimeError, "java.lang.IllegalStateException: " + text):
        fixture_type("Failures").message(text)


@differs("no-leaks")
def test_scoring_and_failed_calls_release_what_they_touch():
    text, buffer = "".join(["not ", "interned"]), array.array("i", [1])
    before = sys.getrefcount(text)
    for _ in range(10):
        Takes.strings([text])
        with pytest.raises(ValueError):
            jpy.get_type("java.lang.String").format(text, [[object()]])
        Takes.ints(buffer)
    assert sys.getrefcount(text) == before
    buffer.append(2)  # raises if the buffer is still exported


@differs("no-leaks")
def test_stored_objects_are_not_pinned():
    members = Members()
    members.anything = "text for Java"
    probe = members.watchAnything()
    members.anything = None
    jpy.get_type("java.lang.System").gc()
    assert probe.get() is None
