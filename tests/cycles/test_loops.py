"""Loops that cross the heaps. cycles_test.go runs this under the manual strategy, so that no other pass interferes."""

import gc
import json
import sys
import weakref

import pytest

import jpy

Holder = jpy.get_type("java.util.concurrent.atomic.AtomicReference")
ArrayList = jpy.get_type("java.util.ArrayList")
PyObject = jpy.get_type("org.jpy.PyObject")
System = jpy.get_type("java.lang.System")


def hold(value):
    return Holder(jpy.convert(value, PyObject))


class Link:
    pass


def links():
    return sum(isinstance(each, Link) for each in gc.get_objects())


def collect():
    """One pass, and one ordinary collection."""
    assert jpy.collect_cycles()["reason"] == ""
    System.gc()
    while PyObject.cleanup():
        pass
    gc.collect()


@pytest.fixture(autouse=True)
def nothing_is_left():
    yield
    System.getProperties().remove("root")
    collect()
    assert links() == 0


def ring(size):
    nodes = [Link() for _ in range(size)]
    for node, after in zip(nodes, nodes[1:] + nodes[:1], strict=True):
        node.next = hold(after)
    return nodes[0]


def length(first):
    count, node = 1, first.next.get()
    while node is not first:
        count, node = count + 1, node.next.get()
    return count


SHAPES = pytest.mark.parametrize("rings, size", [(1, 1), (1, 50), (1, 10_000), (100_000, 1)])


@SHAPES
def test_loops_rooted_in_python_stay_whole_and_then_go_in_one_pass(rings, size):
    roots = [ring(size) for _ in range(rings)]
    collect()
    assert all(length(each) == size for each in roots)
    del roots
    collect()
    assert links() == 0


@SHAPES
def test_loops_rooted_in_java_stay_whole(rings, size):
    System.getProperties().put("root", jpy.array("java.lang.Object", [ring(size).next for _ in range(rings)]))
    collect()
    assert [length(each.get()) for each in System.getProperties().get("root")] == [size] * rings


def through_a_closure():
    link = Link()
    link.back = hold(lambda: link)


def through_a_bound_method():
    link = Link()
    link.back = hold(link.__init__)


def through_a_proxy():
    link = Link()
    link.back = jpy.get_type("java.lang.Thread")(lambda: link)


def through_a_java_lambda():
    link = Link()
    function = jpy.convert(lambda _: link, "java.util.function.Function")
    link.back = function.andThen(jpy.get_type("java.util.function.Function").identity())


def through_a_dict():
    table = {"link": Link()}
    table["back"] = hold(table)


def through_a_generator():
    def wait(box):
        yield box

    box = [Link()]
    generator = wait(box)
    next(generator)
    box.append(hold(generator))


def through_a_traceback():
    def fail(link):
        raise ValueError(type(link))

    def catch(link):
        try:
            fail(link)
        except ValueError as error:
            link.back = hold(error)

    catch(Link())


def through_slots_and_a_tuple():
    link = SlottedLink()
    link.back = (1, (hold(link),))


def through_a_subclass_of_a_java_type():
    items = Items()
    items.link = Link()
    items.add(jpy.convert(items, PyObject))


class SlottedLink(Link):
    __slots__ = ("back",)


class Items(ArrayList):
    pass


@pytest.mark.parametrize("make", [value for name, value in list(globals().items()) if name.startswith("through_")])
def test_a_loop_is_freed(make):
    make()
    System.gc()
    PyObject.cleanup()
    gc.collect()
    assert links() == 1
    collect()
    assert links() == 0


class Finalised(Link):
    def __init__(self, log, revive=False):
        self.log, self.revive, self.back = log, revive, hold(self)

    def __del__(self):
        self.log.append(self if self.revive else self.back.get() is self)


def test_a_finaliser_runs_once_and_can_use_its_java_objects():
    log = []
    Finalised(log)
    collect()
    assert (log, links()) == ([True], 0)


def test_a_finaliser_can_revive_its_loop_and_does_not_run_again():
    log = []
    Finalised(log, revive=True)
    collect()
    assert log[0].back.get() is log[0]
    log.clear()
    collect()
    assert (log, links()) == ([], 0)


def test_a_finaliser_can_revive_its_loop_from_java():
    class Stubborn(Link):
        def __del__(self):
            System.getProperties().put("root", self.next)

    link = Stubborn()
    link.next = hold(link)
    del link
    collect()
    assert length(System.getProperties().get("root").get()) == 1


def test_finalisers_that_make_more_loops_do_not_keep_a_pass_going():
    class Hydra(Link):
        def __init__(self, heads):
            self.heads, self.back = heads, hold(self)

        def __del__(self):
            if self.heads:
                type(self)(self.heads - 1)

    Hydra(2)
    for left in (1, 1, 0):
        collect()
        assert links() == left


def test_a_finaliser_that_raises_is_reported_and_the_loop_goes(monkeypatch):
    seen = []
    monkeypatch.setattr(sys, "unraisablehook", lambda report: seen.append(report.exc_type))
    Finalised(None)
    collect()
    assert (seen, links()) == ([AttributeError], 0)


def test_a_finaliser_cannot_start_a_second_pass():
    class Eager(Link):
        def __del__(self):
            self.log.append(jpy.collect_cycles()["reason"])

    log, link = [], Eager()
    link.log, link.back = log, hold(link)
    del link
    collect()
    assert log == ["another pass is running"]


def test_weak_references_are_cleared_before_finalisers_and_only_survivors_call_back():
    log = []
    link = Finalised(log)
    link.own = weakref.ref(link, lambda _: log.append("inside"))
    outside = weakref.ref(link, lambda reference: log.append(reference()))
    del link
    collect()
    assert (log, outside()) == ([None, True], None)


def test_a_listener_that_java_keeps_answers_after_every_collector_has_run():
    def install():
        link = Link()
        link.state, link.source = ["intact"], ArrayList()
        link.source.add(jpy.convert(lambda: link.state[0], "java.util.function.Supplier"))
        System.getProperties().put("root", link.source)

    install()
    collect()
    for _ in range(50):
        jpy.array("byte", 1 << 20), bytearray(1 << 20)
    collect()
    assert System.getProperties().get("root").get(0)() == "intact"


def test_the_report_names_dead_loops_and_frees_none():
    log = []
    kept = ring(1)
    link = Link()
    link.back, link.decoy, weak = [hold(link)], ArrayList(), weakref.ref(link, log.append)
    del link
    report = json.loads(jpy.leak_report(json=True))
    path = "Link.__dict__ → list → java.util.concurrent.atomic.AtomicReference ⇒ Link"
    assert report["loops"] == [{"path": path, "count": 1}]
    assert {"type": "Link", "count": 2} in report["types"]
    assert path in jpy.leak_report()
    assert (log, weak().back[0].get() is weak(), length(kept)) == ([], True, 1)


def test_an_instance_dict_that_others_hold_keeps_its_values():
    link = Link()
    link.next = hold(link)
    attributes = vars(link)
    del link
    collect()
    assert attributes["next"].get().next is attributes["next"]
