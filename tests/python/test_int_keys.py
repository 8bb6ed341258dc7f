"""Java's own methods find a Python int in a container, whatever box it is in."""

import random
import threading

import numpy
import pytest

import jpy

from java.lang import Integer, Long, Thread, UnsupportedOperationException
from java.util import ArrayDeque, ArrayList, Collections, HashMap, HashSet, Hashtable, List, Map, TreeMap, TreeSet
from java.util.concurrent import ConcurrentHashMap, ConcurrentSkipListMap

LIMITS = {"Byte": 2**7, "Short": 2**15, "Integer": 2**31, "Long": 2**63}
MAPS = {
    "hashed": HashMap,
    "sorted": TreeMap,
    "reversed": lambda: TreeMap(Collections.reverseOrder()),
    "concurrent": ConcurrentHashMap,
    "skipping": ConcurrentSkipListMap,
    "wrapped": lambda: Collections.synchronizedMap(HashMap()),
}


def boxed(number, box):
    return jpy.convert(number, "java.lang." + box)


def numbers_for(box):
    """The ends of each box that fits this one, and those just past them."""
    edges = [n for limit in LIMITS.values() for n in (limit - 1, limit, -limit, -limit - 1)]
    return [n for n in (0, 1, *edges) if -LIMITS[box] <= n < LIMITS[box]]


@pytest.mark.parametrize("box", LIMITS)
@pytest.mark.parametrize("kind", MAPS)
def test_a_map_acts_as_a_dict_would(kind, box):
    chance, numbers, table = random.Random(kind + box), numbers_for(box), MAPS[kind]()
    model = dict.fromkeys(numbers, "")
    for number in numbers:
        table.put(boxed(number, box), "")
    del model[1], table[1]
    for step in range(300):  # Go makes the first calls of a kind, and C the rest.
        key, text = chance.choice(numbers[1:]), str(step)  # 0 stays, to tell a sorted map's box.
        given = chance.choice([key, numpy.int64(key)])
        assert (table.get(given), table.containsKey(given)) == (model.get(key), key in model)
        assert table.getOrDefault(given, "none") == model.get(key, "none")
        match chance.randrange(5):
            case 0:
                assert table.put(given, text) == model.get(key)
                model[key] = text
            case 1:
                assert table.putIfAbsent(given, text) == model.get(key)
                model.setdefault(key, text)
            case 2:
                model[key] = model.get(key, "") + text
                assert str(table.merge(given, text, lambda old, new: old + new)) == model[key]
            case 3 if key in model:
                assert table.replace(given, model[key], text)
                model[key] = text
            case 4 if step % 3 == 0:
                assert table.remove(given) == model.pop(key, None)
        assert len(table) == len(model)
    assert dict(table) == model


@pytest.mark.parametrize("box", LIMITS)
@pytest.mark.parametrize("kind", [HashSet, TreeSet, ArrayDeque])
def test_a_collection_finds_and_removes_an_int(kind, box):
    numbers, items = numbers_for(box), kind()
    for number in numbers:
        items.add(boxed(number, box))
    for number in numbers:
        assert (items.contains(number), items.remove(number), items.contains(number)) == (True, True, False)
    assert len(items) == 0


def test_what_python_has_converted_is_found_again():
    for _ in range(3):
        assert HashMap({1: "a"}).get(1) == Map.copyOf({1: "a", 2**40: "b"}).get(1) == "a"
        assert (List.copyOf([5, 6, 5]).indexOf(5), ArrayList([5, 6, 5]).lastIndexOf(5)) == (0, 2)
        assert HashMap({"a": 1}).containsValue(1) and Hashtable({"a": 1}).contains(1)
        assert not HashMap({1: 2}).containsValue(1)
        ranks = TreeMap({10: "low", 1000: "high"})
        assert (ranks.floorKey(50), dict(ranks.tailMap(50))) == (10, {1000: "high"})
        assert TreeSet([10, 1000]).higher(10) == 1000


def test_a_set_does_not_get_a_number_twice():
    items = HashSet([1, 2])
    declared = jpy.cast(items, "java.util.Collection")
    assert [declared.add(n) for n in (1, 2, 3, 3)] + [items.add(n) for n in (1, 2, 3)] == [0, 0, 1, 0, 0, 0, 0]


def test_a_box_that_the_program_chose_is_passed_as_it_is():
    table = HashMap({1: "a"})
    assert (table.get(jpy.convert(1, Long)), table.get(jpy.convert(1, Integer))) == (None, "a")


def test_a_new_item_still_gets_the_narrowest_box():
    for items in (ArrayList([1]), ArrayDeque([1]), HashSet([1])):
        for number in (2, 3, 4, 300, 301, 302):
            items.add(number)
            assert items.contains(boxed(number, "Byte" if number < 128 else "Short"))


def test_a_class_of_the_programs_is_asked_only_what_was_called():
    asked = []

    class Logged(HashMap):
        def containsKey(self, key):
            asked.append(key)
            return super().containsKey(key)

    table = Logged()
    for _ in range(3):
        table.put(1, "a")
        assert (table.get(1), table.get(2), asked) == ("a", None, [])


def test_what_the_search_throws_is_raised():
    def order(a, b):
        if a != b:
            raise UnsupportedOperationException("no")
        return 0

    words = TreeSet(jpy.convert(order, "java.util.Comparator"))
    words.add("a")
    for _ in range(3):
        with pytest.raises(UnsupportedOperationException):
            words.contains(1)


def test_the_search_may_wait_for_a_thread_that_runs_python():
    table, seeker = Collections.synchronizedMap(HashMap({1: "a"})), Thread.currentThread()
    locked = threading.Semaphore(0)

    def keep_locked(_key):
        locked.release()
        while not any("SynchronizedMap" in str(frame) for frame in seeker.getStackTrace()):
            Thread.onSpinWait()

    for _ in range(3):
        holder = threading.Thread(target=table.computeIfAbsent, args=["other", keep_locked])
        holder.start()
        locked.acquire()
        assert table.get(1) == "a"
        holder.join()
