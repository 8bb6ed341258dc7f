"""Checks the cycle collector on random graphs over both heaps.

Usage: random_graphs.py SEED GRAPHS GRAPHS_PER_PASS [mutate]

A Go test may call main with a function that makes lasting mirrors, which are then checked too.
"""

import gc
import itertools
import random
import re
import sys
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import jpy

Java = jpy.get_type("graphs.Vertex")
System = jpy.get_type("java.lang.System")
PyObject = jpy.get_type("org.jpy.PyObject")
Flag = jpy.get_type("java.util.concurrent.atomic.AtomicBoolean")

numbers = itertools.count()
faults, weak_references, totals = [], [], {"mirrors": 0}
sys.unraisablehook = lambda report: faults.append(repr(report.exc_value))


class Plain:
    """The only kind that a lasting mirror can take."""

    def __init__(self, number):
        self.number, self.edges = number, {}

    def check(self):
        return self.number

    def keys(self):
        return list(self.edges)

    def pick(self, choice):
        children = list(self.edges.values())
        return children[choice % len(children)] if children else None

    def peek(self, key):
        return self.edges.get(key)

    def take(self, key):
        return self.edges.pop(key, None)

    def put(self, key, child):
        self.edges[key] = child


class Vertex(Plain):
    def __init__(self, number):
        super().__init__(number)
        self.finalised, self.weak = False, weakref.ref(self)
        weak_references.append(self.weak)

    def check(self):
        assert self.weak() is self and not self.finalised, f"vertex {self.number} was taken for dead"
        return self.number


class Finalised(Vertex):
    def __del__(self):
        assert not self.finalised, "a finaliser ran twice"
        self.finalised = True
        for child in list(self.edges.values()):
            if isinstance(child, Java):
                child.pick(0)  # throws if that is a closed handle


root = Vertex(-2)


def build(rng, model, plain):
    """Add one graph to both heaps, and its edges to the model."""
    size = rng.randint(2, 30)
    kinds = rng.choice([[Vertex, Java.create], [Vertex, Vertex, Finalised, Java.create, Java.create]])
    if plain:
        kinds = [Plain, Java.create] * 8 + ([] if plain == "all" else kinds)
    vertices = [rng.choice(kinds)(next(numbers)) for _ in range(size)]
    edges = [(rng.choice(vertices), rng.choice(vertices)) for _ in range(rng.randint(size // 2, 2 * size))]
    edges += [(rng.choice([root, Java.ROOT]), rng.choice(vertices)) for _ in range(rng.randint(0, 2))]
    for parent, child in edges:
        parent.put(child.check(), child)
        model.setdefault(parent.check(), set()).add(child.check())


def reachable_in_model(model):
    seen, stack = {-1, -2}, [-1, -2]
    while stack:
        fresh = model.get(stack.pop(), set()) - seen
        seen |= fresh
        stack += fresh
    return seen


def reachable_in_heaps(*others):
    """Use every vertex and edge that the roots reach."""
    seen, stack = {-1, -2}, [root, Java.ROOT, *others]
    while stack:
        parent = stack.pop()
        for key in list(parent.keys()):
            child = parent.peek(key)
            assert child.check() == key
            if key not in seen:
                seen.add(key)
                stack.append(child)
    return seen


def listed():
    return [each for each in gc.get_objects() if issubclass(type(each), Plain)]


def existing():
    """Weak references would not do for Python's vertices, since the pass itself clears them."""
    return {-1, *Java.existing(), *(each.number for each in listed())}


def mutate(seed, stop):
    rng = random.Random(seed)

    def wander(at):
        for _ in range(rng.randrange(6)):
            at = at.pick(rng.randrange(1000)) or at
        return at

    while not stop.get():
        parent = wander(rng.choice([root, Java.ROOT]))
        key = (parent.pick(rng.randrange(1000)) or root).check()
        if (child := parent.take(key)) is not None:
            wander(child).check()
            (parent if rng.randrange(4) else wander(root)).put(key, child)


def revive(rng):
    """Get at vertices by the ways that pass no barrier. Whatever works then must go on working."""
    found = [each for reference in rng.sample(weak_references, min(len(weak_references), 10)) if (each := reference())]
    reachable_in_heaps(*found)
    if rng.randrange(4):
        every = listed()
        held = {key for each in every for key in each.edges} & set(Java.existing())
        System.gc()
        assert held <= set(Java.existing()), "a listing of the heap gave out weak wrappers"
        for each in rng.sample(every, min(len(every), 10)):
            try:
                reachable_in_heaps(each)
            except RuntimeError as error:
                assert re.search(
                    "dead loop|closed", f"{error} {getattr(error, '__notes__', '')}"
                )  # It was garbage, and Java was quicker.
            else:
                found.append(each)
    System.gc()
    reachable_in_heaps(*found)


def collect():
    reason = jpy.collect_cycles()["reason"]
    assert not reason, reason


def collect_ordinarily():
    System.gc()
    # The worker may have taken part of the backlog, and not yet have released it.
    while PyObject.cleanup() or (counts := jpy.stats())["released"] < counts["closed"] + counts["noticed"]:
        pass
    gc.collect()


def beside_mutators(rng, action):
    stop = Flag()
    with ThreadPoolExecutor(2) as pool:
        jobs = [pool.submit(work, rng.getrandbits(32), stop) for work in (mutate, Java.mutate)]
        try:
            action()
            action()
        finally:
            stop.set(True)
        for job in jobs:
            job.result()


def check_mirrors(rng, model, mutating, mirror, complete):
    def judge():
        mirror()
        System.gc()

    def first_mirrors():
        while not mirror():  # Slices rest after a listing of the heap.
            time.sleep(0.01)

    if mutating:
        first_mirrors()
        beside_mutators(rng, judge)
    expected = reachable_in_heaps() if mutating else reachable_in_model(model)
    (mirror if mutating else first_mirrors)()
    if not complete:
        if rng.randrange(3) == 0:
            System.gc()
        revive(rng)
        judge()
    collect_ordinarily()
    assert reachable_in_heaps() == expected
    # A graph that the end of a slice cuts in two has to wait for another round.
    for _ in range(100):
        if not complete or not set(Java.existing()) - expected:
            return
        judge()
        collect_ordinarily()
    raise AssertionError(f"no mirror freed {sorted(set(Java.existing()) - expected)}")


def check_batch(seed, graphs, mutating, mirror):
    rng, model = random.Random(seed), {}
    if mirror:
        collect()  # The last batch's graphs may be of any kind.
    plain = mirror and rng.choice(["all", "most", "most"])
    weak_references.clear()
    for _ in range(graphs):
        build(rng, model, plain)
    if mirror:
        before = jpy.stats()["cycle_handles"]
        check_mirrors(rng, model, mutating, mirror, complete=plain == "all")
        totals["mirrors"] += jpy.stats()["cycle_handles"] - before
    if mutating:
        beside_mutators(rng, collect)
        collect_ordinarily()
    expected = reachable_in_heaps() if mutating else reachable_in_model(model)
    collect()
    collect_ordinarily()
    System.gc()
    assert not faults, faults
    assert reachable_in_heaps() == expected
    assert existing() == expected, f"not freed: {sorted(existing() - expected)}"
    for each in (root, Java.ROOT):
        for key in list(each.keys()):
            each.take(key)


def main(seed, graphs, per_pass, mode="", mirror=None):
    sys.setswitchinterval(0.0005)
    for batch in range(int(graphs) // int(per_pass)):
        try:
            check_batch(f"{seed}/{batch}", int(per_pass), mode == "mutate", mirror)
        except BaseException:
            print(f"seed {seed} failed in batch {batch}", file=sys.stderr)
            raise
    passes = jpy.stats()["cycle_handles"] - totals["mirrors"]
    print(f"{graphs} graphs agree; passes freed {passes} handles, mirrors {totals['mirrors']}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
