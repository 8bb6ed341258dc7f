"""Java's collections, iterators and resources in Python's statements."""

import pytest
from support import NO_MATCH, differs, fixture_type, jpy, new, raises_exactly

Samples = fixture_type("Samples")
Takes = fixture_type("Takes")
List = jpy.get_type("java.util.List")

protocols = differs("python-protocols")


def letters():
    return new("java.util.ArrayList", List.of("a", "b", "c"))


@protocols
@pytest.mark.parametrize("kind", ["ArrayList", "LinkedList", "TreeSet", "ArrayDeque"])
def test_a_collection_has_a_length_members_and_an_order(kind):
    items = new("java.util." + kind, letters())
    assert (len(items), "b" in items, "z" in items, list(items)) == (3, True, False, ["a", "b", "c"])


@protocols
def test_the_declared_interface_is_enough():
    assert list(jpy.cast(letters(), "java.lang.Iterable")) == ["a", "b", "c"]
    assert len(jpy.cast(letters(), "java.util.Collection")) == 3
    assert jpy.cast(letters(), "java.util.List")[1] == "b"


@protocols
def test_a_list_is_indexed_from_either_end():
    items = letters()
    assert items[1:] == ["b", "c"]
    items[0], items[-1] = items[-1], None
    del items[1]
    assert list(items) == ["c", None]
    assert list(reversed(items)) == [None, "c"]


@protocols
def test_a_bad_index_changes_nothing():
    items = letters()
    for index, error in [(3, IndexError), (-4, IndexError), (2**32, IndexError), ("a", TypeError), (1.0, TypeError)]:
        with pytest.raises(error):
            items[index]
        with pytest.raises(error):
            items[index] = "x"
        with pytest.raises(error):
            del items[index]
    assert str(items) == "[a, b, c]"


@protocols
def test_a_map_is_indexed_by_its_keys():
    table = new("java.util.LinkedHashMap")
    table["a"], table["none"], table["gone"] = 1, None, 2
    del table["gone"]
    assert (len(table), list(table), table["a"], table["none"]) == (2, ["a", "none"], 1, None)
    assert dict(table) == {"a": 1, "none": None}
    assert "none" in table and "gone" not in table
    with pytest.raises(KeyError):
        table["gone"]
    with pytest.raises(KeyError):
        del table["gone"]


@protocols
@pytest.mark.parametrize("source", ["integerKeys", "longKeys", "sortedKeys"])
def test_an_int_finds_a_key_in_any_box(source):
    table = getattr(Samples, source)()
    assert (table[1], 1 in table, 2 in table, 1 in table.keySet()) == ("one", True, False, True)
    table[1] = "uno"
    assert (len(table), table[1]) == (1, "uno")
    del table[1]
    assert len(table) == 0


@differs("int-keys")
@pytest.mark.parametrize("source", ["integerKeys", "longKeys", "sortedKeys"])
def test_a_maps_own_methods_find_an_int_in_any_box(source):
    table = getattr(Samples, source)()
    assert (table.get(1), table.put(1, "uno"), table.size()) == ("one", "one", 1)


@protocols
def test_what_java_cannot_hold_is_no_member():
    assert [] not in letters() and 2**64 not in letters()
    assert object() not in new("java.util.HashMap")


@protocols
def test_iterators_and_enumerations_are_pythons_iterators():
    iterator = letters().iterator()
    assert next(iterator) == "a"
    assert list(iterator) == ["b", "c"]
    assert next(iterator, "end") == "end"
    assert list(new("java.util.StringTokenizer", "a b")) == ["a", "b"]


@protocols
def test_javas_refusals_are_raised():
    with pytest.raises(RuntimeError, match="UnsupportedOperationException"):
        List.of("a")[0] = "b"
    items = letters()
    with pytest.raises(RuntimeError, match="ConcurrentModificationException"):
        for item in items:
            items.add(item)


@protocols
def test_with_closes_an_auto_closeable_however_it_is_left():
    with new("java.io.StringReader", "a") as first:
        assert first.ready()
    with pytest.raises(ZeroDivisionError), new("java.io.StringReader", "a") as second:
        raise ZeroDivisionError
    for reader in (first, second):
        with pytest.raises(RuntimeError, match="closed"):
            reader.ready()


@protocols
def test_to_list_copies_a_collection():
    assert jpy.to_list(Samples.mixture()) == [1, 2.5, "a", None, True]
    assert jpy.to_list(new("java.util.HashSet")) == []
    with pytest.raises(TypeError):
        jpy.to_list(new("java.lang.Object"))


def test_other_objects_have_no_protocols():
    plain = new("java.lang.Object")
    for use in (len, iter, next, lambda x: x[0], lambda x: 1 in x):
        with pytest.raises(TypeError):
            use(plain)


def test_a_java_list_is_still_no_array():
    for method in (Takes.objects, Takes.strings):
        with raises_exactly(RuntimeError, NO_MATCH):
            method(letters())
    assert Takes.varObjects(letters()) == "Object[] [[a, b, c]]"
