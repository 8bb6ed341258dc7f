"""What a Python object that stands for a Java object can do."""

import operator
import pickle
import re
import threading

import pytest
from support import System, differs, fixture_type, jpy, new, raises_exactly

Members = fixture_type("Members")
Hostile = fixture_type("Failures$Hostile")
Thread = jpy.get_type("java.lang.Thread")


def integer(value):
    return new("java.lang.Integer", value)


def test_text_and_hash_are_javas():
    assert (str(integer(42)), hash(integer(42))) == ("42", 42)
    assert re.fullmatch(r"java\.lang\.Integer\(objectRef=0x[0-9a-f]+\b.*\)", repr(integer(42)))


@differs("repr-text")
def test_repr_also_shows_the_text():
    assert re.fullmatch(r"java\.lang\.Integer\(objectRef=0x[0-9a-f]+, text='42'\)", repr(integer(42)))


def test_wrappers_compare_by_equals_and_compare_to():
    one, two = integer(1), integer(2)
    assert one == integer(1) and one != two and not one == two and not one != integer(1)
    assert one < two and one <= one and two > one and two >= two and not two < one
    assert not one == "1"


def test_wrappers_are_true_even_when_empty():
    assert new("java.util.ArrayList") and new("java.util.HashMap") and integer(0)


@differs("wrapper-comparison")
def test_a_wrapper_is_unequal_to_anything_else():
    assert integer(1) != "1"


@differs("wrapper-comparison")
def test_only_comparables_have_an_order():
    with pytest.raises(TypeError):
        operator.lt(Members(), Members())
    with pytest.raises(TypeError):
        operator.lt(integer(1), "2")


@differs("boxed-numbers")
def test_a_box_compares_and_computes_as_its_number():
    assert integer(1) == 1 and integer(1) < 2 and integer(1) == new("java.lang.Long", 1) and integer(1) + 1 == 2
    assert hash(new("java.lang.Double", 2.0)) == 2 and fixture_type("Takes").aInt(integer(1)) == "Integer 1"


@differs("actual-class")
def test_a_result_is_also_of_its_actual_class_and_its_interfaces():
    items = Members.declaredAsList()
    assert isinstance(items, jpy.get_type("java.util.RandomAccess")) and items.ensureCapacity(1) is None


@differs("copies")
def test_a_serializable_object_pickles():
    assert pickle.loads(pickle.dumps(new("java.util.Date", 5))).getTime() == 5


@differs("wrapper-comparison", on_jpy="child")
def test_exceptions_of_comparisons_are_raised():
    for method, use in {"equals": operator.eq, "compareTo": operator.lt, "hashCode": lambda a, _: hash(a)}.items():
        with raises_exactly(RuntimeError, "java.lang.IllegalStateException: " + method):
            use(Hostile(), Hostile())


@differs("wrapper-comparison")
def test_a_hash_code_of_minus_one_is_minus_two():
    assert hash(integer(-1)) == -2


def test_a_wrapper_pins_its_object_until_it_is_freed():
    wrapper = Members()
    probe = new("java.lang.ref.WeakReference", wrapper)
    System.gc()
    assert probe.get() is not None
    del wrapper
    System.gc()
    assert probe.get() is None


def test_instance_fields_are_live():
    members = Members()
    members.number, members.text, members.real, members.anything, members.flag = 5, "a", 2, 300, ""
    assert (members.getNumber(), members.text, members.real, members.anything, members.flag) == (
        5,
        "a",
        2.0,
        300,
        False,
    )
    members.number = members.text = None
    assert (members.number, members.text) == (0, None)
    with raises_exactly(ValueError, "cannot convert a Python 'int' to a Java 'java.lang.String'"):
        members.text = 1
    with pytest.raises(AttributeError):
        members.added = 1


def test_constants_are_values():
    assert (Members.CONSTANT, Members().GREETING) == (7, "hello")


@differs("fields")
def test_mutable_statics_are_live():
    before = Members.counter
    assert Members.increment() == Members.counter == before + 1


@differs("fields")
def test_system_out_is_the_current_stream():
    original, replacement = System.out, new("java.io.PrintStream", new("java.io.ByteArrayOutputStream"))
    System.setOut(replacement)
    try:
        assert System.out == replacement
    finally:
        System.setOut(original)


@differs("fields")
def test_final_fields_cannot_be_written():
    members = Members()
    with pytest.raises(AttributeError):
        members.fixed = 2
    assert members.fixed == 1


def test_a_field_takes_the_name_that_it_shares_with_a_method():
    assert Members().size == 2


@differs("fields")
def test_the_hidden_method_gains_an_underscore():
    assert Members().size_() == 3


@differs("fields", on_jpy="child")
def test_fields_cannot_be_deleted():
    members = Members()
    with pytest.raises((AttributeError, TypeError)):
        del members.number
    assert members.number == 1


def test_a_method_call_drops_the_gil():
    probe = fixture_type("GilProbe")
    probe().method()
    assert probe.heldIn("method") is False


@differs("gil-dropped")
@pytest.mark.parametrize("route", ["initialiser", "constructor", "toString", "hashCode", "equals", "compareTo"])
def test_every_other_route_drops_the_gil(route):
    probe = fixture_type("GilProbe")
    assert (str(probe()), hash(probe()), probe() == probe(), probe() < probe()) == ("probe 0", 0, True, False)
    assert probe.heldIn(route) is False


def java_thread_of_a_python_thread():
    seen = []
    thread = threading.Thread(target=lambda: seen.append(Thread.currentThread()))
    thread.start()
    thread.join()
    return seen[0]


def test_python_threads_are_no_daemons():
    assert not Thread.currentThread().isDaemon()


def test_python_threads_attach_on_demand():
    assert java_thread_of_a_python_thread() != Thread.currentThread()


@differs("daemon-threads")
def test_python_threads_detach():
    thread = java_thread_of_a_python_thread()
    thread.join(30_000)
    assert not thread.isAlive()
