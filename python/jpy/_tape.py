"""Packs a whole value, so that it crosses in one call. org.jpy.Tape is the other end.

A tape has five streams: words of 64 bits, doubles, bytes, texts that each end in NUL, and objects. The first three lie
in one bytes, after two words that say where the second and third begin. A value is its form, as a word, and then its
content. A container's content is one or two runs of items. A run is a count, the form that its items share or else 0,
and then their contents or else the whole values. On the way to Java, a container's form is negated if the name of its
type follows, for messages.

Many dicts or records with the same names are a run too. Its content is the name of their type, a run of those names,
and then a run for each name.
"""

from __future__ import annotations

import sys
from _operator import attrgetter, countOf, itemgetter
from array import array

import _gojpy
from _gojpy_support import is_exactly

from . import _abi
from ._forms import PRIMITIVES, classify

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import Any

EPOCH = 719163  # The ordinal of 1970-01-01.
ELSEWHERE = "\1"  # Stands for a text that is among the objects.
_NAMED_BY_FORM = (list, dict, tuple, set)


class Refusal(Exception):
    """Says why a value cannot be packed, and gathers the path to the fault."""

    path = ""


class Writer:
    """Packs Python values. If shallow, a container's items stay Python objects until Java asks for them."""

    def __init__(self, shallow: bool) -> None:
        self.words, self.reals = array("q", (0, 0)), array("d")
        self.data: list[bytes] = []
        self.texts: list[str] = []
        self.objects: list[object] = []
        self.handles: list[object] = []
        self.shallow = shallow
        self.open: set[int] = set()
        self.known: dict[type, int] = {}

    def finish(self) -> tuple[bytes, str, object, object]:
        """Return the arguments of Tape.read."""
        self.words[0] = 8 * len(self.words)
        self.words[1] = 8 * (len(self.words) + len(self.reals))
        return (
            b"".join((self.words, self.reals, *self.data)),
            "\0".join((*self.texts, "")),
            _gojpy.array(_gojpy.find_type("java.lang.Object"), self.objects) if self.objects else None,
            _gojpy.array(_gojpy.find_type("org.jpy.PyObject"), self.handles) if self.handles else None,
        )

    def value(self, value: Any) -> None:
        """Add a value."""
        form, value = classify(value, self.known)
        form &= 0xFF
        if form >= _abi.FORM_LIST and type(value) not in _NAMED_BY_FORM:
            self.words.append(-form)
            self.text(type(value).__name__)
        else:
            self.words.append(form)
        if form < _abi.FORM_LIST:
            _WRITERS[form](self, value)
            return
        self.enter(value)
        _WRITERS[form](self, value)
        self.open.remove(id(value))

    def enter(self, container: object) -> None:
        if id(container) in self.open:
            raise Refusal("the container holds itself")
        if len(self.open) >= _abi.DEEPEST_VALUE:
            raise Refusal(f"containers nest more than {_abi.DEEPEST_VALUE} deep")
        self.open.add(id(container))

    def run(self, items: Collection[Any], step: Callable[[int], str] = "[{}]".format, plain: bool = False) -> None:
        """Add items, of which the caller has the only list. step names one in a path."""
        held = self.shallow and not plain
        kinds = set(map(type, items))
        alike = len(kinds) == 1 and not held
        shared = _RUNS.get(kinds.pop(), 0) if alike else 0
        if alike and not shared and len(items) >= _abi.FEWEST_ROWS and self.columns(list(items), step):
            return
        if shared == _abi.FORM_INT and not -(2**63) <= min(items) <= max(items) < 2**63:
            shared = 0
        elif shared == _abi.FORM_STR and (ELSEWHERE in items or "\0" in "".join(items)):
            shared = 0
        self.words.extend((len(items), shared))
        if shared:
            to: Any = self.reals if shared == _abi.FORM_FLOAT else self.texts if shared == _abi.FORM_STR else self.words
            to.extend(items)
            return
        for at, item in enumerate(items):
            try:
                if held and item is not None:
                    self.words.append(_abi.FORM_HELD)
                    self.handles.append(item)
                else:
                    self.value(item)
            except Refusal as refusal:
                refusal.path = step(at) + refusal.path
                raise

    def columns(self, rows: list[Any], step: Callable[[int], str]) -> bool:
        """Add values of one type as a run, if they are dicts or records with the same names."""
        first, form = rows[0], classify(rows[0], self.known)[0]
        if form == _abi.FORM_DATACLASS:
            names, alike = _names(first), len(rows)
        elif form == _abi.FORM_NAMED_TUPLE:  # The rows of a query may share a type, and not their names.
            names, alike = _names(first), countOf(map(attrgetter("_fields"), rows), first._fields)
        elif type(first) is dict and set(map(type, first)) == {str}:
            names, alike = list(first), countOf(map(list, rows), list(first))
        else:
            return False
        if not names or alike < len(rows):
            return False
        self.words.extend((len(rows), form))
        self.text(type(first).__name__)
        self.run(names, plain=True)
        self.enter(rows)
        for at, name in enumerate(names):
            read = (
                attrgetter(name) if form == _abi.FORM_DATACLASS else itemgetter(name if form == _abi.FORM_DICT else at)
            )
            last = f"[{name!r:.60}]" if form == _abi.FORM_DICT else f".{name}"
            self.run(list(map(read, rows)), lambda row: step(row) + last)  # noqa: B023
        self.open.remove(id(rows))
        return True

    def text(self, text: str) -> None:
        if "\0" in text or text == ELSEWHERE:
            self.objects.append(text)
            text = ELSEWHERE
        self.texts.append(text)

    def blob(self, data: bytes) -> None:
        self.data.append(data := bytes(data))
        self.words.append(len(data))

    def real(self, number: Any) -> None:
        if not is_exactly(number, float(number)):
            raise Refusal(f"a Java double cannot hold {number!r} exactly (pass it through float() to round it)")
        self.reals.append(number)

    def path(self, path: Any) -> None:
        name = path.__fspath__()
        self.text(name if isinstance(name, str) else name.decode(sys.getfilesystemencoding(), "surrogateescape"))

    def date(self, date: Any) -> None:
        self.words.append(date.toordinal() - EPOCH)

    def time(self, time: Any) -> None:
        seconds = (time.hour * 60 + time.minute) * 60 + time.second
        self.words.append(seconds * 10**9 + time.microsecond * 1000 + getattr(time, "nanosecond", 0))

    def aware_time(self, time: Any) -> None:
        offset = time.utcoffset().total_seconds()
        if offset % 1 or abs(offset) > 18 * 3600:
            raise Refusal(f"Java has no time zone that is {offset} seconds from UTC")
        self.time(time)
        self.words.append(int(offset))

    def datetime(self, moment: Any) -> None:
        self.date(moment)
        self.time(moment)

    def aware_datetime(self, moment: Any) -> None:
        self.date(moment)
        self.aware_time(moment)
        self.text(getattr(moment.tzinfo, "key", None) or getattr(moment.tzinfo, "zone", None) or "")

    def timedelta(self, span: Any) -> None:
        self.words.extend(
            (span.days * 86400 + span.seconds, span.microseconds * 1000 + getattr(span, "nanoseconds", 0))
        )

    def member(self, member: Any) -> None:
        self.text(str(member.name))
        self.words.append(is_plain := isinstance(member, (int, str)))
        if is_plain:
            self.value(member.value)

    def sequence(self, items: Any) -> None:
        self.run(items.tolist() if isinstance(items, memoryview) else list(items))

    def mapping(self, mapping: Any) -> None:
        pairs = dict.copy(mapping) if type(mapping) is dict else dict(mapping.items())
        keys = list(pairs)
        self.run(keys, ".keys()[{}]".format)
        self.run(pairs.values(), lambda at: f"[{keys[at]!r:.60}]")

    def fields(self, record: Any) -> None:
        names = _names(record)
        values = record if isinstance(record, tuple) else [getattr(record, name) for name in names]
        if not names and (pydantic := sys.modules.get("pydantic.main")) and isinstance(record, pydantic.BaseModel):
            pairs = dict(pydantic.BaseModel.__iter__(record))  # Its own iterator may have been replaced.
            names, values = list(pairs), list(pairs.values())
        self.run(names, plain=True)
        self.run(values, lambda at: f".{names[at]}")

    def numbers(self, value: Any) -> None:
        place = classify(value, self.known)[0] >> _abi.SHIFT_ITEM & 0xFF
        with memoryview(value) as view:
            self.words.extend((view.format.endswith("B"), view.ndim, *(view.shape or ())))
            flat: Any = view
            if not (view.c_contiguous and view.nbytes and place):
                flat = array("bbHhiqfd"[place], view.tobytes())
                if view.format[0] in ">!":
                    flat.byteswap()
            self.objects.append(_gojpy.array(_gojpy.find_type(PRIMITIVES[place]), flat))


def _names(record: Any) -> list[str]:
    if isinstance(record, tuple):
        return list(record._fields)  # type: ignore[attr-defined]
    if hasattr(type(record), "__dataclass_fields__"):
        return [field.name for field in sys.modules["dataclasses"].fields(record)]
    # A pydantic model gets none here, since each instance may have its own.
    return [field.name for field in getattr(type(record), "__attrs_attrs__", ())]


_RUNS = {bool: _abi.FORM_BOOL, int: _abi.FORM_INT, float: _abi.FORM_FLOAT, str: _abi.FORM_STR}

_WRITERS: dict[int, Callable[[Writer, Any], object]] = {
    _abi.FORM_OTHER: lambda tape, value: tape.handles.append(value),
    _abi.FORM_NONE: lambda tape, value: None,
    _abi.FORM_JAVA: lambda tape, value: tape.objects.append(value),
    _abi.FORM_BOOL: lambda tape, value: tape.words.append(value),
    _abi.FORM_INT: lambda tape, value: tape.words.append(value),
    _abi.FORM_BIG_INT: lambda tape, value: tape.blob(value.to_bytes(value.bit_length() // 8 + 1, "big", signed=True)),
    _abi.FORM_FLOAT: lambda tape, value: tape.reals.append(value),
    _abi.FORM_REAL: Writer.real,
    _abi.FORM_DECIMAL: lambda tape, value: tape.text(sys.modules["decimal"].Decimal.__str__(value)),
    _abi.FORM_STR: Writer.text,
    _abi.FORM_BYTES: Writer.blob,
    _abi.FORM_DATE: Writer.date,
    _abi.FORM_TIME: Writer.time,
    _abi.FORM_AWARE_TIME: Writer.aware_time,
    _abi.FORM_DATETIME: Writer.datetime,
    _abi.FORM_AWARE_DATETIME: Writer.aware_datetime,
    _abi.FORM_TIMEDELTA: Writer.timedelta,
    _abi.FORM_PATH: Writer.path,
    _abi.FORM_UUID: lambda tape, value: tape.blob(value.bytes),
    _abi.FORM_ENUM: Writer.member,
    _abi.FORM_LIST: Writer.sequence,
    _abi.FORM_TUPLE: Writer.sequence,
    _abi.FORM_SET: Writer.sequence,
    _abi.FORM_ITERABLE: Writer.sequence,
    _abi.FORM_DICT: Writer.mapping,
    _abi.FORM_DATACLASS: Writer.fields,
    _abi.FORM_NAMED_TUPLE: Writer.fields,
    _abi.FORM_ARRAY: Writer.numbers,
}
