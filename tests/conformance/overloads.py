"""Generates overload sets and calls from a seed, so that two bridges can be compared on them.

    overloads.py write SEED FOLDER   writes the Java sources
    overloads.py call SEED           prints what each call chose and received

The sets are every pair of parameter types, which pins down the order of the scores, and random
class hierarchies with several parameters, varargs, statics and constructors. The values keep clear
of the differences that have tests of their own, such as overflow.
"""

import array
import fractions
import itertools
import pathlib
import random
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

INTEGRAL = "byte char short int long Byte Character Short Integer Long".split()
ITEMS = [
    *INTEGRAL,
    *"boolean Boolean float double Float Double String Object Number Comparable Serializable CharSequence".split(),
    *"PyObject List ArrayList".split(),
]
ARRAYS = [f"{item}[]" for item in "boolean byte char short int long float double String Object Integer int[]".split()]

# Each value, as Python source, with the parameter types for which it is perfect.
VALUES = {
    "None": [],
    "True": [*INTEGRAL, "boolean", "Boolean"],
    "65": INTEGRAL,
    "1.5": ["double", "Float", "Double"],
    "'ab'": ["String"],
    "Fraction(1, 2)": [],
    "{}": [],
    "[]": [],
    "[65, 66]": [],
    "['a', 'b']": [],
    "([65],)": [],
    "array('b', [1])": ["byte[]", "boolean[]"],
    "array('B', [1])": ["boolean[]"],
    "array('h', [65])": ["short[]"],
    "array('H', [65])": [],
    "array('i', [1])": ["int[]"],
    "array('I', [1])": [],
    "array('q', [1])": ["long[]"],
    "array('L', [1])": [],
    "array('f', [1])": ["float[]"],
    "array('d', [1])": ["double[]"],
    "new('java.util.ArrayList')": ["ArrayList"],
    "jpy.cast(new('java.util.ArrayList'), 'java.util.List')": ["List"],
    "new('java.util.LinkedList')": [],
    "new('java.lang.Integer', 3)": ["Integer"],
    "new('java.lang.StringBuilder')": [],
    "jpy.array('int', [1])": ["int[]"],
    "jpy.array('java.lang.String', ['a'])": ["String[]"],
    "jpy.array('java.lang.Integer', [1])": ["Integer[]"],
}
# more-values: the parameter types that gojpy may give a value in a call that jpy refuses.
ANY = ["Object", "Serializable"]
BOXES = "Byte Character Short Integer Long Float Double Number Comparable Serializable".split()
NUMBERS = [f"{item}[]" for item in "short int long float double Object".split() + BOXES]
WIDER = {
    "Fraction(1, 2)": [*ANY, *"float double Float Double Number Comparable".split()],
    "{}": ANY,
    "[]": [*ANY, "List", "ArrayList"],
    "[65, 66]": [*ANY, "List", "ArrayList", *NUMBERS],
    "['a', 'b']": [*ANY, "List", "ArrayList", "String[]", "Object[]"],
    "([65],)": [*ANY, "List", "ArrayList", "Object[]", "int[][]"],
    "new('java.lang.Integer', 3)": "boolean byte char short int long float double".split(),
    **{value: [*ANY, "List", "ArrayList", *NUMBERS] for value in VALUES if value.startswith("array(")},
}
COMMON = ["None", "True", "65", "1.5", "'ab'"]
TAKE_TEXT = "String CharSequence Comparable Serializable Object PyObject".split()
FAMILIES = 400
CALLS_PER_FAMILY = 60
HEADER = "import java.io.*; import java.util.*; import org.jpy.PyObject; import static fixtures.Takes.show;\n"

Signature = tuple[str, ...]


class Family(NamedTuple):
    """The overloads of one name, declared in a base class and in its subclass."""

    name: str
    kind: str  # static, instance or constructor
    base: list[Signature]
    derived: list[Signature]
    calls: list[tuple[str, ...]]


def pairs() -> Iterator[Family]:
    for number, (first, second) in enumerate(itertools.combinations(ITEMS + ARRAYS, 2)):
        yield Family(f"pair{number}", "static", [], [(first,), (second,)], [(value,) for value in VALUES])


def splits_text(signature: Signature, call: tuple[str, ...]) -> bool:
    """lone-string: jpy takes a str for varargs of any type, and then fails on its characters."""
    lone = len(signature) == len(call) > 0 and call[-1] == "'ab'" and signature[-1].endswith("...")
    return lone and signature[-1][:-3] not in TAKE_TEXT


def random_family(rng: random.Random, name: str) -> Family:
    # A few types and values for each family, or hardly any call would match.
    types = [*rng.sample(ITEMS, 4), rng.choice(ARRAYS), rng.choice(["Object", "PyObject"])]
    values = [*COMMON, *rng.sample(list(VALUES), 2), *(v for v in VALUES if set(VALUES[v]) & set(types))]
    by_erasure: dict[Signature, Signature] = {}
    for _ in range(rng.randint(3, 9)):
        signature = rng.choices(types, k=rng.choice([0, 1, 1, 2, 2, 2, 3]))
        if signature and rng.random() < 0.3:
            signature[-1] += "..."
        by_erasure[tuple(name.replace("...", "[]") for name in signature)] = tuple(signature)
    signatures = list(by_erasure.values())
    split = rng.randrange(len(signatures))
    overridden = signatures[: min(split, rng.randint(0, 1))]
    calls = [tuple(rng.choices(values, k=rng.choice([0, 1, 1, 1, 2, 2, 2, 3, 4]))) for _ in range(CALLS_PER_FAMILY)]
    calls = [call for call in calls if not any(splits_text(signature, call) for signature in signatures)]
    calls = list(dict.fromkeys(calls))
    kind = rng.choice(["static", "instance", "instance", "constructor"])
    if kind == "constructor":
        return Family(name, kind, [], signatures, calls)
    return Family(name, kind, signatures[:split], signatures[split:] + overridden, calls)


def families(seed: int) -> list[Family]:
    rng = random.Random(seed)
    return [*pairs(), *(random_family(rng, f"family{number}") for number in range(FAMILIES))]


def declare(family: Family, signature: Signature, owner: str) -> str:
    parameters = ", ".join(f"{name} p{i}" for i, name in enumerate(signature))
    report = " + ".join([f'"{owner}({", ".join(signature)})"', *(f'" | " + show(p{i})' for i in range(len(signature)))])
    if family.kind == "constructor":
        return f"public {family.name}({parameters}) {{ chosen = {report}; }}\n"
    return f"public {'static ' * (family.kind == 'static')}String {family.name}({parameters}) {{ return {report}; }}\n"


def write(seed: int, folder: pathlib.Path) -> None:
    base, derived = "", ""
    for family in families(seed):
        base += "".join(declare(family, signature, "Base") for signature in family.base)
        members = "".join(declare(family, signature, "Derived") for signature in family.derived)
        if family.kind == "constructor":
            members = f"public static class {family.name} {{ public String chosen;\n{members}}}\n"
        derived += members
    (folder / "Base.java").write_text(f"{HEADER}public class Base {{\n{base}}}\n")
    (folder / "Derived.java").write_text(f"{HEADER}public class Derived extends Base {{\n{derived}}}\n")


def is_perfect(signature: Signature, call: tuple[str, ...]) -> bool:
    return len(signature) == len(call) and all(name in VALUES[v] for name, v in zip(signature, call, strict=True))


def mixes_kinds(signature: Signature, call: tuple[str, ...]) -> bool:
    """Report whether a buffer meets an array whose items have its size, but only one of the two holds integers."""
    unlike = {"f": "int", "d": "long", "i": "float", "I": "float", "q": "double", "L": "double"}
    return any(
        source.startswith("array(") and name.rstrip(".[]") == unlike.get(source[7])
        for name, source in zip(signature, call, strict=False)
    )


def blur(family: Family, call: tuple[str, ...], outcome: str) -> str:
    """Take out of an outcome just what a listed difference changes."""
    outcome = re.sub("@[0-9a-f]+", "", outcome)  # an identity hash
    chosen = outcome.partition(" | ")[0]
    signature = tuple(filter(None, chosen.partition("(")[2].rstrip(")").split(", ")))
    # perfect-ties: jpy takes whichever perfect candidate reflection gives first.
    perfect = {candidate for candidate in family.base + family.derived if is_perfect(candidate, call)}
    if len(perfect) > 1 and signature in perfect and not outcome.startswith("raises"):
        return f"one of {sorted(perfect)}"
    # buffer-items: jpy copies the bits, where gojpy converts or refuses.
    refused = outcome == "raises TypeError" and any(mixes_kinds(each, call) for each in family.base + family.derived)
    if refused or (not outcome.startswith("raises") and mixes_kinds(signature, call)):
        return "a buffer of another kind"
    # lone-string: jpy splits it into characters.
    if len(signature) == len(call) > 0 and call[-1] == "'ab'" and signature[-1] in ("Object...", "PyObject..."):
        return outcome.rpartition(" | ")[0]
    return outcome


def mark(call: tuple[str, ...], outcome: str) -> str:
    """Mark a call that may fail on jpy alone: a value has gone to a wider type, or a Java object may settle a tie."""
    signature = outcome.partition(" | ")[0].partition("(")[2].rstrip(")").split(", ")
    spread = signature + signature[-1:] * len(call)
    for name, value in zip(spread, call, strict=False):
        if {name.removesuffix("..."), name.replace("...", "[]")} & set(WIDER.get(value, ())):
            return "more-values"
    return "most-specific" if any(value.startswith(("new(", "jpy.")) for value in call) else ""


def attempt(method: Callable[..., str], args: list[object]) -> str:
    try:
        return method(*args)
    except (RuntimeError, ValueError) as error:
        return f"raises {type(error).__name__}: {error}"
    except (TypeError, SystemError) as error:
        # failed-conversion: jpy may go on with the error pending, which Python then wraps.
        return f"raises {type(error.__cause__ or error).__name__}"


def call_all(seed: int) -> None:
    import jpyutil

    jpyutil.init_jvm()
    import jpy

    def new(name: str, *args: object) -> Any:
        return jpy.get_type(name)(*args)

    def target(family: Family) -> Callable[..., Any]:
        if family.kind == "constructor":
            return lambda *args: new("Derived$" + family.name, *args).chosen
        method: Callable[..., Any]
        method = getattr(jpy.get_type("Derived") if family.kind == "static" else new("Derived"), family.name)
        return method

    names = {"jpy": jpy, "new": new, "array": array.array, "Fraction": fractions.Fraction}
    values = {source: eval(source, names) for source in VALUES}
    for family in families(seed):
        method = target(family)
        overloads = " ".join(f"({', '.join(signature)})" for signature in family.base + family.derived)
        # The second round is answered from the plans that the first one left.
        for call in family.calls * 2:
            outcome = attempt(method, [values[source] for source in call])
            blurred = blur(family, call, outcome)
            wider = "" if outcome.startswith("raises") else mark(call, outcome)
            if blurred == "a buffer of another kind" and len([value for value in call if value in WIDER]) > 1:
                wider = "more-values"  # jpy may stop at the other value, before it comes to the buffer.
            print(f"{family.kind} {family.name} {overloads} with {', '.join(call)}\t{blurred!a}\t{wider}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["write", seed, folder]:
            write(int(seed), pathlib.Path(folder))
        case ["call", seed]:
            call_all(int(seed))
        case _:
            sys.exit(__doc__)
