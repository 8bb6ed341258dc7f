"""An operation that fails, however often, leaves no reference behind: neither JNI's nor Python's."""

import fractions
import gc
import sys

import numpy
import pytest

import jpy

References = jpy.get_type("lifecycle.References")
Arrays, List, Math = (jpy.get_type(name) for name in ("java.util.Arrays", "java.util.List", "java.lang.Math"))
Handle, Mode, Module = (jpy.get_type("org.jpy." + name) for name in ("PyObject", "PyInputMode", "PyModule"))

REPEATS = 100
LEAK = REPEATS // 2  # The least growth that counts. A few references come and go with the JIT compiler's tasks.
TEXT, BUFFER, THING, PART = "".join(["some ", "text"]), bytearray(4), object(), fractions.Fraction(1, 3)
LONG_TEXT, WRAPPER, TEXTS, INTS = TEXT * 100, References(False), jpy.array("java.lang.String", 1), jpy.array("int", 1)
WATCHED = (TEXT, LONG_TEXT, BUFFER, THING, PART, WRAPPER, TEXTS, INTS)


def boom(*args):
    raise KeyError(args)


def in_java(method, *args):
    """Call a method of the PyObject of this module."""
    return getattr(jpy.cast(jpy.convert(sys.modules[__name__], Handle), Handle), method)(*args)


def translated():
    jpy.type_translations["java.util.List"] = boom
    try:
        List.of()
    finally:
        jpy.type_translations.clear()


FAILURES = {
    "constructor": lambda: References(True),
    "abstract class": lambda: jpy.get_type("java.io.InputStream")(),
    "second construction": lambda: WRAPPER.__init__(False),
    "planned call": lambda: References.failWarm(TEXT, 1000),
    "call with a long text": lambda: References.failWarm(LONG_TEXT, 1000),
    "call with a buffer and a function": lambda: References.failWith(TEXT, 1000, BUFFER, boom),
    "varargs": lambda: References.fail(TEXT, WRAPPER, 1000),
    "no overload": lambda: Math.abs(TEXT, BUFFER, WRAPPER),
    "keyword": lambda: Math.abs(a=THING),
    "late argument": lambda: References.failWith(TEXT, 2**40, BUFFER, boom),
    "late item": lambda: References.fail(TEXT, WRAPPER, THING),
    "inexact number": lambda: Math.sqrt(PART),
    "inexact buffer": lambda: jpy.array("double", numpy.array([2**53 + 1])),
    "write-back": lambda: jpy.get_type("java.nio.DoubleBuffer").allocate(1).get(numpy.ones(1, int)),
    "nested array": lambda: jpy.array("[Ljava.lang.String;", [[TEXT], [TEXT, THING]]),
    "huge array": lambda: jpy.array("long", 2**31 - 1),
    "store": lambda: jpy.cast(TEXTS, "[Ljava.lang.Object;").__setitem__(0, WRAPPER),
    "index": lambda: INTS[5],
    "export": lambda: memoryview(jpy.get_type("java.nio.ByteBuffer").allocate(1)),
    "missing class": lambda: jpy.get_type("no.such.Class"),
    "convert": lambda: jpy.convert(THING, "java.lang.String"),
    "translation": translated,
    "callback": lambda: References.get(lambda: boom(THING)),
    "exception through a callback": lambda: References.get(lambda: References.fail(TEXT)),
    "callback's result": lambda: jpy.convert(lambda: THING, "java.util.function.IntSupplier").getAsInt(),
    "comparison": lambda: jpy.convert(1, "java.lang.Integer") < WRAPPER,
    "call from Java": lambda: in_java("call", "boom", TEXT, WRAPPER, 1),
    "call from Java with many arguments": lambda: in_java("call", "boom", *[WRAPPER, TEXT] * 40),
    "missing attribute": lambda: in_java("getAttribute", "nothing"),
    "result in Java": lambda: in_java("getAttribute", "THING", jpy.get_type("java.lang.String")),
    "items in Java": lambda: in_java("getAttribute", "WATCHED", jpy.get_type("[Ljava.lang.String;")),
    "code": lambda: Handle.executeCode("1 /", Mode.SCRIPT),
    "import": lambda: Module.importModule("no_such_module"),
}


def repeat(operation, count):
    for _ in range(count):
        with pytest.raises((RuntimeError, ValueError, TypeError, LookupError, OverflowError, MemoryError, BufferError)):
            operation()


def totals(file):
    """Return JNI's references, Python's memory blocks, and the references to the arguments."""
    live = None
    while live != (counts := jpy.stats())["live"] or counts["released"] < counts["closed"] + counts["noticed"]:
        live = counts["live"]
        gc.collect()
        jpy.get_type("java.lang.System").gc()
        Handle.cleanup()
    gc.collect()
    getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()  # They keep the names that were looked up.
    return References.count(file), sys.getallocatedblocks(), sum(map(sys.getrefcount, WATCHED))


def growth(operations, folder):
    file = str(folder / "heap.hprof")
    for operation in operations:
        repeat(operation, 10)
    before = totals(file)
    for operation in operations:
        repeat(operation, REPEATS)
    return [after - earlier for earlier, after in zip(before, totals(file), strict=True)]


def leaks(operations, folder):
    # Caches of all three runtimes fill up and settle, while a leak goes on.
    return all(max(growth(operations, folder)) >= LEAK for _ in range(3))


def test_failures_leave_nothing_behind(tmp_path):
    if leaks(FAILURES.values(), tmp_path):
        pytest.fail(f"these leak: {[name for name, each in FAILURES.items() if leaks([each], tmp_path)]}")


def test_the_count_sees_a_reference_of_jni(tmp_path):
    kept = []
    assert growth([lambda: boom(kept.extend([References(False), References(False)]))], tmp_path)[0] >= REPEATS
