"""What an error says in its notes, beside the message that jpy fixes."""

import traceback

import pytest
from support import AMBIGUOUS, NO_MATCH, differs, fixture_type, jpy, new, raises_exactly

Overloads = fixture_type("Overloads")
Takes = fixture_type("Takes")

noted = differs("error-notes")


def notes(caught):
    return "\n".join(caught.value.__notes__)


@noted
def test_no_match_names_the_arguments_and_all_candidates():
    with raises_exactly(RuntimeError, NO_MATCH) as caught:
        Overloads.floating({}, new("java.util.ArrayList"))
    for text in ("dict", "java.util.ArrayList", "floating(float)", "floating(double)"):
        assert text in notes(caught)


@noted
def test_a_tie_names_the_candidates_that_tied():
    with raises_exactly(RuntimeError, AMBIGUOUS) as caught:
        Overloads.tied("a")
    for text in ("str", "Comparable", "Serializable"):
        assert text in notes(caught)


@noted
def test_a_constructor_has_notes_too():
    with raises_exactly(RuntimeError, NO_MATCH) as caught:
        new("fixtures.Members", "text")
    assert "Members(int)" in notes(caught)


@noted
def test_a_failed_conversion_names_the_argument_and_the_method():
    with raises_exactly(ValueError, "cannot convert a Python 'object' to a Java 'java.lang.Object'") as caught:
        Overloads.summed(1, object())
    assert "argument 2" in notes(caught) and "summed(int, " in notes(caught)


@noted
def test_an_overflow_names_the_value_the_type_and_the_method():
    with pytest.raises(OverflowError, match="70000.*short") as caught:
        Takes.aShort(70000)
    assert "argument 1" in notes(caught) and "aShort(short)" in notes(caught)


@noted
def test_a_traceback_shows_both_stacks():
    with pytest.raises(RuntimeError) as caught:
        fixture_type("Failures").chain()
    shown = "".join(traceback.format_exception(caught.value)) + notes(caught)  # 3.10 prints no notes
    assert "test_a_traceback_shows_both_stacks" in shown and "Failures.java" in shown


@noted
def test_a_buffer_is_described_by_what_kept_it_from_matching():
    with raises_exactly(RuntimeError, NO_MATCH) as caught:
        Takes.ints(memoryview(b"abcd")[::2], b"ab", jpy.array("long", 1))
    assert "(memoryview that is not contiguous, read-only bytes of 1-byte items, [J)" in notes(caught)
