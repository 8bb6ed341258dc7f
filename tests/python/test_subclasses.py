"""Python classes that extend Java classes and implement Java interfaces."""

import dataclasses
import functools
import gc
import threading
import weakref
from decimal import Decimal

import pytest

import jpy

from java.io import ByteArrayOutputStream, InputStream, IOException, Serializable
from java.lang import AbstractMethodError, AutoCloseable, Comparable, Object, Runnable, StringBuilder, System, Thread
from java.util import AbstractList, ArrayList, HashSet, LinkedHashMap, List, Objects, TreeSet
from java.util.concurrent import Callable, CompletableFuture, Executors

Bases = jpy.get_type("values.Bases")


class Square(Bases.Shape):
    def __init__(self, colour="red"):
        self.colour = colour
        super().__init__(self.CORNERS)

    def name(self):
        return f"{self.colour} {self.sides_} {self.unit()}"


@dataclasses.dataclass(eq=False)
class Task(Runnable):
    runs: int = 0

    def run(self):
        self.runs += 1


def test_a_constructor_calls_an_override_that_uses_protected_members():
    square = Square()
    assert (square.early, square.in_) == ("red 4 cm", "in")
    square.sides_ = 5
    assert square.describe() == "red 5 cm, 5 sides, int 1, String a, both"
    assert not hasattr(Bases.Shape, "unit") and not hasattr(jpy.cast(square, Bases.Shape), "sides")


def test_a_constructors_arguments_convert_by_the_table():
    class Polygon(Bases.Shape):
        def name(self):
            return "polygon"

    assert Polygon([1, 2, 3]).sides() == "3 sides"


def test_a_method_overrides_the_overloads_whose_arguments_it_takes():
    class One(Square):
        def scale(self, by):
            return f"<{super().scale(by)}>"

    class All(One):
        def scale(self, *by):
            return Bases.Shape.scale(self, *by).upper() if len(by) == 2 else super().scale(*by) + "!"

    assert One().describe().endswith("<int 1>, <String a>, both")
    assert All().describe().endswith("<int 1>!, <String a>!, BOTH")


def test_every_kind_of_value_passes():
    class Kinds(Bases.Kinds):
        def mix(self, *values):
            assert (*values[:-1], list(values[-1])) == (True, 2, 97, 4, 5, 2**40, 0.5, 0.25, [7])
            return 3

        truth = staticmethod(lambda: True)
        letter = classmethod(lambda cls: ord("x"))
        single = functools.partialmethod(lambda self, value: value, 1.5)

        def big(self):
            return 2**40

        def bytes(self):
            return b"ab"

        def longs(self):
            return [1]

        def price(self):
            return Decimal("1.10")

        def day(self):
            return "MONDAY"

        def later(self):
            return lambda: "later"

    assert Kinds().all() == f"[3.0, true, x, 1.5, {2**40}, 2, 1, 1.10, MONDAY, later]"
    for name, wrong, message in [
        ("truth", None, "truth returned None, but Java needs a boolean"),
        ("longs", ["a"], r"longs\[0\]: cannot convert"),
        ("later", 1, "later: cannot convert"),
        ("big", 2**70, "OverflowError"),
    ]:
        kinds = Kinds()
        setattr(kinds, name, lambda wrong=wrong: wrong)
        with pytest.raises(RuntimeError, match=message):
            kinds.all()


def test_a_result_without_a_java_form_comes_back_as_it_is():
    class Give(Callable):
        def call(self):
            return token

    token, pool = object(), Executors.newSingleThreadExecutor()
    try:
        assert pool.submit(Give()).get() is token
    finally:
        pool.shutdown()


def test_default_methods_are_inherited_and_overridden():
    class Plain(Bases.Left):
        pass

    class Both(Bases.Left, Bases.Right):
        def side(self):
            return super().side() + Bases.Right.side(self)

        def from_(self):
            return "t" + super().from_()

    assert (Plain().side(), jpy.cast(Both(), Bases.Right).side()) == ("left", "leftright")
    assert jpy.cast(Both(), Bases.Left).from_() == "there"


def test_the_most_specific_overload_takes_it():
    class Both(Bases.Left, Bases.Right):
        pass

    assert (Bases.pick(Both()), Bases.pick(Both(), 0), Bases.pick(Square())) == ("Left", "Right", "Object")


def test_bridges_and_type_arguments_are_followed():
    class Seven(Bases.Longs):
        def get(self):
            return 7

        def put(self, item):
            return f"{super().put(item)} {item}"

    class Loud(Bases.Shown):
        def word(self):
            return super().word().upper()

    assert (Bases.Longs.use(Seven()), Loud().say()) == ("Longs 8", "HIDDEN")


@pytest.mark.parametrize("bases", [(AbstractList, AutoCloseable), (AutoCloseable, List, AbstractList)])
def test_a_class_and_interfaces_combine_in_any_order(bases):
    members = {"size": lambda self: 2, "get": lambda self, at: "ab"[at], "close": lambda self: closed.append(self)}
    members["isEmpty"] = lambda self: not super(made, self).isEmpty()
    closed, made = [], type("Letters", bases, members)
    with made() as letters:
        assert (list(letters), str(letters), jpy.cast(letters, List).isEmpty()) == (["a", "b"], "[a, b]", True)
    assert closed[0] is letters


def test_python_bases_and_mixins_contribute():
    class Naming:
        def toString(self):
            return "named"

    class Worker(Naming, Task, Thread):
        def __init__(self):
            Thread.__init__(self, "worker")

    worker = Worker()
    worker.start()
    worker.join()
    assert (worker.runs, worker.getName(), Objects.toString(worker)) == (1, "worker", "named")


def test_an_override_may_be_assigned_later():
    class Late(ArrayList):
        pass

    Late.toString = lambda self: "late"
    assert Objects.toString(Late()) == "late"


def test_it_comes_back_as_itself():
    square, task, seen = Square(), Task(), []
    for _ in range(3):  # The later ones follow plans.
        assert square.self() is square and jpy.cast(square, Bases.Shape).self() is square
        assert List.of(task).get(0) is task and jpy.array(Runnable, [task])[0] is task
        assert jpy.to_python(List.of(task))[0] is task
    List.of(square).forEach(seen.append)
    assert seen[0] is square


def test_java_threads_call_it_at_once():
    class Where(Callable):
        def call(self):
            barrier.wait()
            return self

    barrier, pool, calls = (
        threading.Barrier(4, timeout=30),
        Executors.newFixedThreadPool(4),
        [Where() for _ in range(4)],
    )
    try:
        assert [id(future.get()) for future in pool.invokeAll(calls)] == list(map(id, calls))
    finally:
        pool.shutdown()


def test_java_uses_its_equality_and_order():
    @dataclasses.dataclass
    class Key(Comparable):
        number: int

        def compareTo(self, other):
            return self.number - other.number

        def equals(self, other):
            return self == other

        def hashCode(self):
            return self.number

    assert len(HashSet([Key(1), Key(1), Key(2)])) == 2
    assert list(TreeSet([Key(2), Key(1)])) == [Key(1), Key(2)]


def test_exceptions_pass():
    class Failing(Bases.Risky):
        def run(self):
            raise self.error

    failing = Failing()
    failing.error = IOException("disk")
    assert Bases.Risky.attempt(failing) == "checked disk"
    failing.error = KeyError("key")
    with pytest.raises(RuntimeError) as caught:
        Bases.Risky.attempt(failing)
    assert caught.value.__cause__ is failing.error


def test_an_exception_class_has_overrides():
    class Coded(IOException):
        def __init__(self, code):
            super().__init__("code")
            self.code = code

        def getMessage(self):
            return f"{super().getMessage()} {self.code}"

    class Failing(Bases.Risky):
        def run(self):
            raise Coded(7)

    assert Bases.Risky.attempt(Failing()) == "checked code 7"
    with pytest.raises(Coded, match="code 7"):
        jpy.cast(Failing(), Bases.Risky).run()
    error = Coded(8)
    with pytest.raises(RuntimeError) as caught:
        CompletableFuture.failedFuture(error).get()
    assert caught.value.__cause__ is error


def test_what_java_forbids_is_a_type_error():
    def method(self):
        return ""

    for bases, members, message in [
        ((StringBuilder,), {"toString": method}, "final class java.lang.StringBuilder"),
        ((StringBuilder, Runnable), {}, "final class java.lang.StringBuilder"),
        ((Square,), {"describe": method}, "final method describe"),
        ((ArrayList, Thread), {}, "both java.util.ArrayList and java.lang.Thread"),
        ((Bases.Closed,), {}, "sealed"),
    ]:
        with pytest.raises(TypeError, match=message):
            type("Wrong", bases, members)


def test_abstract_methods_must_be_defined():
    class Half(AbstractList):
        def size(self):
            return super().size()

        def get(self):
            return "takes too few arguments"

    class Whole(Half):
        def get(self, at):
            return at

    with pytest.raises(TypeError, match=r"'Half', which must define get\(self, arg1\)$"):
        Half()
    with pytest.raises(AbstractMethodError, match="size"):
        Whole().size()


def test_a_constructor_is_needed_once():
    class Forgetful(Square):
        def __init__(self):
            pass

    class Empty(InputStream):
        def __init__(self):
            pass

        def read(self):
            return -1

    assert len(Empty().readAllBytes()) == 0
    with pytest.raises(TypeError, match=r"Forgetful.__init__ must call super\(\).__init__"):
        Forgetful()
    with pytest.raises(TypeError, match="not been constructed"):
        Square().__init__()
    with pytest.raises(TypeError, match="no arguments"):
        type("Bare", (Serializable,), {})(1)


def test_a_clone_does_not_share_the_python_object():
    class Counted(ArrayList):
        def size(self):
            return 1

    with pytest.raises(RuntimeError, match="a clone of a python.test_subclasses.Counted has no Python object"):
        Counted().clone().size()
    with pytest.raises(RuntimeError, match="NotSerializableException"):
        jpy.get_type("java.io.ObjectOutputStream")(ByteArrayOutputStream()).writeObject(Counted())


def test_a_class_without_overrides_stays_its_base():
    class Sink(ByteArrayOutputStream):
        def notify(self):
            return self.count

    sink = Sink()
    sink.write(1)
    assert (sink.getClass(), sink.notify()) == (ByteArrayOutputStream.jclass, 1)
    sink.count = "mine"
    assert (sink.count, sink.size()) == ("mine", 1)


def test_a_class_statement_that_runs_again_makes_no_more_java_classes():
    def make():
        class Local(Object):
            def toString(self):
                return "local"

        return Local()

    assert make().getClass() == make().getClass()


def test_it_lives_while_java_holds_it_and_no_longer():
    class Recent(LinkedHashMap):
        def removeEldestEntry(self, eldest):
            return self.size() > self.limit[0]

    holder, recent = ArrayList(), Recent()
    recent.limit, watch = [1], weakref.ref(recent)
    holder.add(recent)
    del recent
    gc.collect()
    System.gc()
    assert jpy.collect_cycles()["reason"] == ""
    holder[0].putAll({"a": 1, "b": 2})
    assert dict(holder[0]) == {"b": 2}
    holder.clear()
    jpy.collect_cycles()
    assert watch() is None


def test_a_method_whose_parameters_fit_no_overload_draws_a_warning():
    with pytest.warns(RuntimeWarning, match=r"not call Cache.removeEldestEntry: .* take \(self, arg1\)") as warnings:

        class Cache(LinkedHashMap):
            def removeEldestEntry(self):
                return True

            def remove(self, key):  # One of two overloads is enough.
                return None

    assert [warning.filename for warning in warnings] == [__file__]
