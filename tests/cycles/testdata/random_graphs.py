"""Checks the cycle collector on random graphs over both heaps.

Usage: random_graphs.py SEED GRAPHS GRAPHS_PER_PASS [mutate]
"""

import gc
import itertools
import random
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import jpy

Java = jpy.get_type("graphs.Vertex")
System = jpy.get_type("java.lang.System")
PyObject = jpy.get_type("org.jpy.PyObject")
Flag = jpy.get_type("java.util.concurrent.atomic.AtomicBoolean")

numbers = itertools.count()
faults = []
sys.unraisablehook = lambda report: faults.append(repr(report.exc_value))


class Vertex:
    def __init__(self, number):
        self.number, self.edges, self.finalised = number, {}, False
        self.weak = weakref.ref(self)

    def check(self):
        assert self.weak() is self and not self.finalised, f"vertex {self.number} was taken for dead"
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


class Finalised(Vertex):
    def __del__(self):
        assert not self.finalised, "a finaliser ran twice"
        self.finalised = True
        for child in list(self.edges.values()):
            if isinstance(child, Java):
                child.pick(0)  # throws if that is a closed handle


root = Vertex(-2)


def build(rng, model):
    """Add one graph to both heaps, and its edges to the model."""
    size = rng.randint(2, 30)
    kinds = rng.choice([[Vertex, Java.create], [Vertex, Vertex, Finalised, Java.create, Java.create]])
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


def reachable_in_heaps():
    """Use every vertex and edge that the roots reach."""
    seen, stack = {-1, -2}, [root, Java.ROOT]
    while stack:
        parent = stack.pop()
        for key in list(parent.keys()):
            child = parent.peek(key)
            assert child.check() == key
            if key not in seen:
                seen.add(key)
                stack.append(child)
    return seen


def existing():
    """Weak references would not do for Python's vertices, since the pass itself clears them."""
    return {-1, *Java.existing(), *(each.number for each in gc.get_objects() if type(each) in (Vertex, Finalised))}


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


def collect():
    reason = jpy.collect_cycles()["reason"]
    assert not reason, reason


def collect_ordinarily():
    System.gc()
    # The worker may have taken part of the backlog, and not yet have released it.
    while PyObject.cleanup() or (counts := jpy.stats())["released"] < counts["closed"] + counts["noticed"]:
        pass
    gc.collect()


def collect_beside_mutators(rng):
    stop = Flag()
    with ThreadPoolExecutor(2) as pool:
        jobs = [pool.submit(work, rng.getrandbits(32), stop) for work in (mutate, Java.mutate)]
        try:
            collect()
            collect()
        finally:
            stop.set(True)
        for job in jobs:
            job.result()


def check_batch(seed, graphs, mutating):
    rng, model = random.Random(seed), {}
    for _ in range(graphs):
        build(rng, model)
    if mutating:
        collect_beside_mutators(rng)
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


def main(seed, graphs, per_pass, mode=""):
    sys.setswitchinterval(0.0005)
    for batch in range(int(graphs) // int(per_pass)):
        try:
            check_batch(f"{seed}/{batch}", int(per_pass), mode == "mutate")
        except BaseException:
            print(f"seed {seed} failed in batch {batch}", file=sys.stderr)
            raise
    print(f"{graphs} graphs agree; passes freed {jpy.stats()['cycle_handles']} handles")


main(*sys.argv[1:])
