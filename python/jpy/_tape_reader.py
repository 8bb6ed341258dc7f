"""Unpacks a whole value that org.jpy.TapeWriter has packed. jpy._tape describes the layout."""

from __future__ import annotations

from array import array
from itertools import islice, repeat

from . import _abi
from ._tape import ELSEWHERE, EPOCH, Refusal

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_modules: dict[str, Any] = {}


def _module(name: str) -> Any:
    """Import a module once. One that is merely in sys.modules may be half made, by another thread."""
    return _modules.get(name) or _modules.setdefault(name, __import__(name))


class Reader:
    """Takes values off a tape. What is frozen must be hashable, since it is a key or in a set."""

    def __init__(self, parts: Any) -> None:
        packed, text, *objects = parts
        whole = memoryview(bytes(packed))
        reals_at, self.data_at = whole[:16].cast("q")
        self.words = iter(array("q", bytes(whole[16:reals_at])))
        self.reals = iter(array("d", bytes(whole[reals_at : self.data_at])))
        self.data, self.objects, self.word = whole, iter(objects), self.words.__next__
        self.texts = iter(text.split("\0"))
        self.texts_are_whole = ELSEWHERE not in text
        self.frozen = False

    def value(self) -> Any:
        """Take a value."""
        return _READERS[self.word()](self)

    def run(self, frozen: bool = False) -> list[Any]:
        count, shared = self.word(), self.word()
        if shared == _abi.FORM_STR and not self.texts_are_whole:
            return [self.text() for _ in range(count)]
        if 0 < shared < _abi.FORM_LIST:
            source = self.words if shared == _abi.FORM_INT else self.texts if shared == _abi.FORM_STR else self.reals
            return list(islice(source, count))
        outer, self.frozen = self.frozen, self.frozen or frozen
        items = self.rows(shared) if shared else [_READERS[form](self) for form in islice(self.words, count)]
        self.frozen = outer
        return items

    def rows(self, form: int) -> list[Any]:
        name = self.text()
        names = self.keys() if form == _abi.FORM_DICT else self.run()
        rows = zip(*[self.run() for _ in names], strict=True)
        if form == _abi.FORM_NAMED_TUPLE:
            return list(map(_record_type(name, *names)._make, rows))
        _whole(set(names), names)
        return list(map(dict, map(zip, repeat(names), rows)))

    def text(self) -> Any:
        text = next(self.texts)
        return next(self.objects) if text == ELSEWHERE else text

    def blob(self) -> bytes:
        start = self.data_at
        self.data_at += self.word()
        return bytes(self.data[start : self.data_at])

    def date(self) -> Any:
        return _module("datetime").date.fromordinal(self.word() + EPOCH)

    def time(self, aware: bool = False) -> Any:
        dates = _module("datetime")
        seconds, microseconds = divmod(self.word() // 1000, 10**6)
        zone = dates.timezone(dates.timedelta(0, self.word())) if aware else None
        return dates.time(seconds // 3600, seconds // 60 % 60, seconds % 60, microseconds, zone)

    def datetime(self, aware: bool = False) -> Any:
        moment = _module("datetime").datetime.combine(self.date(), self.time(aware))
        if aware and (zone := self.text()):
            try:
                return moment.astimezone(_module("zoneinfo").ZoneInfo(zone))
            except (KeyError, ValueError, OverflowError):
                pass  # Python does not know the zone. The offset keeps the instant.
        return moment

    def set(self) -> Any:
        items = self.run(frozen=True)
        return _whole(frozenset(items) if self.frozen else set(items), items)

    def keys(self) -> list[Any]:
        if self.frozen:
            raise Refusal("a map that is a key, or in a set, has no form in Python")
        return self.run(frozen=True)

    def mapping(self) -> Any:
        keys = self.keys()
        return _whole(dict(zip(keys, self.run(), strict=True)), keys)

    def record(self) -> Any:
        return _record_type(self.text(), *self.run())._make(self.run())


_records: dict[tuple[str, ...], Any] = {}


def _record_type(*key: str) -> Any:
    if key not in _records:
        keyword = _module("keyword").iskeyword
        name, *fields = (word.replace("$", "_") + "_" * keyword(word) for word in key)
        _records.setdefault(key, _module("collections").namedtuple(name, fields, rename=True))
    return _records[key]


def _whole(made: Any, keys: list[Any]) -> Any:
    if len(made) < len(keys):
        raise Refusal("two keys or members that differ in Java are equal in Python")
    return made


_READERS: dict[int, Callable[[Reader], object]] = {
    _abi.FORM_NONE: lambda tape: None,
    _abi.FORM_JAVA: lambda tape: next(tape.objects),
    _abi.FORM_BOOL: lambda tape: tape.word() != 0,
    _abi.FORM_INT: lambda tape: tape.word(),
    _abi.FORM_BIG_INT: lambda tape: int.from_bytes(tape.blob(), "big", signed=True),
    _abi.FORM_FLOAT: lambda tape: next(tape.reals),
    _abi.FORM_DECIMAL: lambda tape: _module("decimal").Decimal(tape.text()),
    _abi.FORM_STR: Reader.text,
    _abi.FORM_BYTES: Reader.blob,
    _abi.FORM_DATE: Reader.date,
    _abi.FORM_TIME: Reader.time,
    _abi.FORM_AWARE_TIME: lambda tape: tape.time(aware=True),
    _abi.FORM_DATETIME: Reader.datetime,
    _abi.FORM_AWARE_DATETIME: lambda tape: tape.datetime(aware=True),
    _abi.FORM_TIMEDELTA: lambda tape: _module("datetime").timedelta(0, tape.word(), tape.word() // 1000),
    _abi.FORM_PATH: lambda tape: _module("pathlib").Path(tape.text()),
    _abi.FORM_UUID: lambda tape: _module("uuid").UUID(bytes=tape.blob()),
    _abi.FORM_LIST: lambda tape: tuple(tape.run()) if tape.frozen else tape.run(),
    _abi.FORM_TUPLE: lambda tape: tuple(tape.run()),
    _abi.FORM_SET: Reader.set,
    _abi.FORM_DICT: Reader.mapping,
    _abi.FORM_NAMED_TUPLE: Reader.record,
}
