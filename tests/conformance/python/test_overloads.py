"""The choice among overloads."""

import pytest
from support import AMBIGUOUS, NO_MATCH, differs, fixture_type, jpy, new, raises_exactly

Overloads = fixture_type("Overloads")
Takes = fixture_type("Takes")
Members = fixture_type("Members")


@pytest.mark.parametrize("method", ["natural", "reversed"])
def test_the_natural_overload_wins_in_any_order(method):
    call = getattr(Overloads, method)
    assert [call(1.5), call("a"), call(Members()), call(), call(1, 2)] == [
        "double",
        "String",
        "Object",
        "Object...",
        "Object...",
    ]
    assert call(1) in ("int", "long")


@differs("perfect-ties")
def test_ties_between_perfect_overloads_go_to_the_first_that_fits():
    for call in (Overloads.natural, Overloads.reversed):
        assert [call(True), call(1), call(2**31)] == ["boolean", "int", "long"]
    assert [Overloads.integral(n) for n in (1, 2**31)] == ["int", "long"]
    assert [Overloads.narrow(n) for n in (1, 2**15, 2**16)] == ["short", "char", "Long"]


def test_scores_are_added_up():
    assert Overloads.floating(1.5) == "double"
    assert Overloads.summed(1, "a") == "double, String"
    assert Overloads.summed(1, None) == "int, Object"


def test_a_tie_is_ambiguous():
    with raises_exactly(RuntimeError, AMBIGUOUS):
        Overloads.tied("a")
    with raises_exactly(RuntimeError, AMBIGUOUS):
        Overloads.floating(1)


@differs("most-specific")
def test_the_most_specific_type_settles_a_tie_for_a_java_object():
    backwards = jpy.get_type("java.util.Collections").reverseOrder()
    ordered = new("java.util.TreeSet", backwards)  # A SortedSet is a Collection too, but gives its order.
    for _ in range(2):
        assert new("java.util.TreeSet", ordered).comparator() == backwards


def test_wrappers_prefer_their_own_type_then_a_supertype():
    items = new("java.util.ArrayList")
    assert Overloads.wrapped(items) == "java.util.ArrayList<?>"
    assert Overloads.wrapped(jpy.cast(items, "java.util.List")) == "java.util.List<?>"
    assert Overloads.instance(items) == "java.util.List<?>"
    assert Overloads.components(jpy.array("java.lang.String", 0)) == "Object[]"
    with raises_exactly(RuntimeError, NO_MATCH):
        Takes.aInt(new("java.lang.StringBuilder"))


def test_varargs_count_only_if_no_fixed_overload_matches():
    assert Overloads.fixed(1) == "Object"
    assert Overloads.fixed(1, 2) == "int..."


def test_a_tail_scores_its_worst_element():
    assert Overloads.tail(1, 2) == "int..."
    assert Overloads.tail(1, 2.5) == "double..."
    assert Overloads.emptyTail("a") == "String, int..."


def test_a_lone_item_may_be_the_array_itself():
    assert [Takes.varInts(), Takes.varInts(1), Takes.varInts([1, 2]), Takes.varInts(None)] == [
        "int[] []",
        "int[] [1]",
        "int[] [1, 2]",
        "null",
    ]
    assert Takes.varStrings("ab") == "String[] [ab]"
    assert Takes.varObjects([1, 2]) == Takes.varObjects(1, 2) == "Object[] [1, 2]"
    assert Takes.varObjects(jpy.array("java.lang.String", ["a"])) == "String[] [a]"
    assert Takes.varObjects(jpy.array("int", [1])) == "Object[] [[1]]"


@differs("lone-string")
def test_a_lone_string_is_one_element():
    assert Takes.varObjects("ab") == "Object[] [ab]"


def test_inherited_overloads_compete():
    derived = fixture_type("Overloads$Derived")
    assert [derived().pick(value) for value in (1, 1.5, "a")] == ["int", "double", "Object"]
    assert derived.hidden() == "base"


@differs("more-arguments-match")
def test_a_wrapped_string_matches_string():
    assert Takes.string(new("java.lang.String", "a")) == "String a"


@differs("more-arguments-match")
def test_a_type_matches_class():
    assert Takes.type(Members) == "Class class fixtures.Members"


@differs("more-arguments-match")
def test_a_static_method_does_not_receive_the_instance():
    assert Members().twice(2) == 4


@differs("keywords")
def test_keywords_are_refused():
    with pytest.raises(TypeError):
        Members.twice(1, value=2)
    with pytest.raises(TypeError):
        Members(number=2)


def test_a_tie_among_varargs_is_ambiguous_unless_a_base_class_has_one_perfect_match():
    with raises_exactly(RuntimeError, AMBIGUOUS):
        Overloads.tail()
    assert fixture_type("Overloads$Derived")().spread(1) == "long..."
