"""What Python does with Java objects besides plain calls. Each function returns a batch of SIZE operations."""

from collections.abc import Callable

from bridges import Bridge
from timing import check, mean_time

SIZE = 1000
NUMBERS = list(range(1000, 1000 + SIZE))
SUM = sum(NUMBERS)
TEXT = "ten chars " * 10

Batch = Callable[[], None]


def field_get(bridge: Bridge) -> Batch:
    cell = bridge.find("Cell").of(7)
    return lambda: check(sum([cell.value for _ in NUMBERS]), 7 * SIZE)


def field_set(bridge: Bridge) -> Batch:
    cell = bridge.find("Cell").of(7)

    def batch() -> None:
        for n in NUMBERS:
            cell.value = n
        check(cell.value, NUMBERS[-1])

    return batch


def text(bridge: Bridge) -> Batch:
    echo = bridge.find("Cell").echo
    return lambda: check([str(echo(TEXT)) for _ in NUMBERS], [TEXT] * SIZE)


def long_text(bridge: Bridge) -> Batch:
    echo, page = bridge.find("Cell").echo, TEXT * 40
    return lambda: check(sum([len(str(echo(page))) for _ in NUMBERS]), len(page) * SIZE)


def object_argument(bridge: Bridge) -> Batch:
    cells = bridge.find("Cell")
    read, cell = cells.read, cells.of(7)
    return lambda: check(sum([read(cell) for _ in NUMBERS]), 7 * SIZE)


def object_result(bridge: Bridge) -> Batch:
    make = bridge.find("Cell").of
    return lambda: check([make(n) for n in NUMBERS][-1].value, NUMBERS[-1])


def untyped_result(bridge: Bridge) -> Batch:
    make = bridge.find("Cell").untyped
    return lambda: check([make(n) for n in NUMBERS][-1].hashCode(), NUMBERS[-1])


def short_bytes(bridge: Bridge) -> Batch:
    last, data = bridge.find("Cell").last, bytes(range(100))
    return lambda: check(sum([last(data) for _ in NUMBERS]), 99 * SIZE)


def varargs(bridge: Bridge) -> Batch:
    count = bridge.find("Cell").count
    return lambda: check(sum([count("a", "b", "c") for _ in NUMBERS]), 3 * SIZE)


def short_list(bridge: Bridge) -> Batch:
    total, items = bridge.find("Cell").total, [1, 2, 3]
    return lambda: check(sum([total(items) for _ in NUMBERS]), 6 * SIZE)


def exception(bridge: Bridge) -> Batch:
    fail = bridge.find("Cell").fail

    def batch() -> None:
        caught = 0
        for _ in NUMBERS:
            try:
                fail()
            except Exception:
                caught += 1
        check(caught, SIZE)

    return batch


def string(bridge: Bridge) -> Batch:
    cell = bridge.find("Cell").of(7)
    return lambda: check([str(cell) for _ in NUMBERS], ["a cell"] * SIZE)


def hashed(bridge: Bridge) -> Batch:
    cell = bridge.find("Cell").of(7)
    return lambda: check(sum([hash(cell) for _ in NUMBERS]), 7 * SIZE)


def equal(bridge: Bridge) -> Batch:
    cells = bridge.find("Cell")
    left, right = cells.of(7), cells.of(7)
    return lambda: check(sum([left == right for _ in NUMBERS]), SIZE)


def array_get(bridge: Bridge) -> Batch:
    array, places = bridge.find("Cell").longs(NUMBERS[0], SIZE), range(SIZE)
    return lambda: check(sum([array[at] for at in places]), SUM)


def array_set(bridge: Bridge) -> Batch:
    array, pairs = bridge.find("Cell").longs(0, SIZE), list(enumerate(NUMBERS))

    def batch() -> None:
        for at, n in pairs:
            array[at] = n
        check(array[SIZE - 1], NUMBERS[-1])

    return batch


def array_iterate(bridge: Bridge) -> Batch:
    array = bridge.find("Cell").longs(NUMBERS[0], SIZE)
    return lambda: check(sum(array), SUM)


def array_strings(bridge: Bridge) -> Batch:
    array, want = bridge.find("Cell").texts(NUMBERS[0], SIZE), list(map(str, NUMBERS))
    return lambda: check(list(map(str, array)), want)


def array_objects(bridge: Bridge) -> Batch:
    array = bridge.find("Cell").cells(NUMBERS[0], SIZE)
    return lambda: check(list(array)[-1].value, NUMBERS[-1])


def array_new(bridge: Bridge) -> Batch:
    return lambda: check(bridge.longs(NUMBERS)[SIZE - 1], NUMBERS[-1])


def cast(bridge: Bridge) -> Batch:
    cells, as_type = bridge.find("Cell"), bridge.cast
    cell = cells.untyped(7)
    return lambda: check([as_type(cell, cells) for _ in NUMBERS][-1].value, 7)


def get_type(bridge: Bridge) -> Batch:
    find = bridge.find_class
    return lambda: check([find("org.gojpy.bench.Cell") for _ in NUMBERS][-1].echo("x"), "x")


def measure(bridge: Bridge, operation: Callable[[Bridge], Batch]) -> float:
    return mean_time(operation(bridge), SIZE)


ALL = {
    "field-get": field_get,
    "field-set": field_set,
    "text": text,
    "long-text": long_text,
    "object-argument": object_argument,
    "object-result": object_result,
    "untyped-result": untyped_result,
    "bytes": short_bytes,
    "varargs": varargs,
    "list": short_list,
    "exception": exception,
    "str": string,
    "hash": hashed,
    "equal": equal,
    "array-get": array_get,
    "array-set": array_set,
    "array-iterate": array_iterate,
    "array-strings": array_strings,
    "array-objects": array_objects,
    "array-new": array_new,
    "cast": cast,
    "get-type": get_type,
}
