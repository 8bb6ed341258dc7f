"""The arguments of a call that the table converts."""

from __future__ import annotations

from functools import cache

import _gojpy

from . import _abi
from ._forms import by_items, classify
from ._protocols import plain_number
from ._values import Mismatch, Target, java, to_java

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any


@cache
def target_of(member: int | type, parameter: int, owner: type) -> Target:
    """member is the number of a variant, or a type."""
    return Target(_gojpy.reflect(member) if isinstance(member, int) else member, parameter, owner)


class Arguments:
    """Holds each argument's form, and the plain value that stands in for it."""

    def __init__(self, owner: type, given: tuple[Any, ...]) -> None:
        known: dict[type, int] = {}
        classified = [classify(each, known) for each in given]
        self.owner, self.given = owner, given
        self.forms, self.plain = [form for form, _ in classified], [plain for _, plain in classified]
        # A plan would keep the program's own types alive.
        self.may_plan = all([form == _abi.FORM_JAVA for form in known.values()])
        self.is_array = False  # Of the parameter that was converted last.
        self.copies: list[tuple[Any, Any, bytes]] = []  # An original, the copy that Java gets, and its bytes before.
        self.watched: list[tuple[object, int]] = []  # The holders of arrays that are mere copies, with fingerprints.
        for at, (form, value) in enumerate(zip(self.forms, given, strict=True)):
            if form == _abi.FORM_JAVA:
                # One that is yet to be constructed has no number, and asking for it would lead here again.
                if hasattr(type(value), "__index__") and _gojpy.extends(value, type(value)):
                    self.plain[at] = plain_number(value, value)
            elif form == _abi.FORM_STR and len(value) == 1 and ord(value) <= 0xFFFF:
                self.plain[at] = ord(value)
            elif form & 0xFF in (_abi.FORM_ARRAY, _abi.FORM_LIST) and (copy := _contiguous(value)) is not None:
                self.plain[at] = copy
                self.copies.append((value, copy, bytes(memoryview(copy))))

    def call(self, overloads: int) -> Any:
        """Return the result in a tuple, or None if no overload matches, or a note on a tie."""
        planner = self._plan if self.may_plan else None
        return _gojpy.call_widely(overloads, self._convert, planner, *self.given, *self.plain, *self.forms)

    def _convert(self, variant: int, parameter: int, array: bool, at: int, spread: bool) -> object:
        self.is_array = array
        value = self.given[at:] if spread else self.given[at]
        made = to_java(value, target_of(variant, parameter, self.owner), f"argument {parameter + 1}")
        if isinstance(value, bytearray) and _gojpy.extends(made[0], _gojpy.find_type("java.nio.ByteBuffer")):
            self.copies.append((value, made[0].array(), bytes(value)))  # A channel reads into it, say.
        elif array:
            self.watched.append((made, java.fingerprint(made)))
        return made

    def _plan(self, variant: int, first: int, *places: int) -> object:
        return _converter(variant, self.owner, first, tuple([(at, self.forms[at]) for at in places]))

    def look_inside(self) -> bool:
        """Let the items of a list choose among the arrays that it fits equally well. Return whether any did."""
        found = [by_items(value) if isinstance(value, (list, tuple)) else None for value in self.plain]
        arrays = []
        for at, kind in enumerate(found):
            if isinstance(kind, type):
                self.plain[at], self.forms[at] = _gojpy.array(kind, self.plain[at]), _abi.FORM_JAVA
                arrays += [self.plain[at]] if isinstance(self.plain[at], _gojpy.JType) else []
            elif kind is not None:
                self.forms[at] = kind
        if arrays:
            holder = _gojpy.array(_gojpy.find_type("java.lang.Object"), arrays)
            self.watched.append((holder, java.fingerprint(holder)))
        self.may_plan = False
        return any(kind is not None for kind in found)

    def write_back(self) -> None:
        for original, copy, given in self.copies:
            if bytes(memoryview(copy)) != given:
                original[:] = copy

    def lost_a_write(self) -> bool:
        return any(java.fingerprint(made) != before for made, before in self.watched)


@cache
def _converter(variant: int, owner: type, first: int, forms: tuple[tuple[int, int], ...]) -> object:
    """Return what C calls with the arguments of a planned call. forms says which need the table, and for which form."""
    steps = [(at, target_of(variant, at - first, owner), f"argument {at - first + 1}") for at, _ in forms]

    def convert(*args: object) -> object:
        for at, form in forms:
            if classify(args[at], {})[0] != form:
                return None
        try:
            return tuple([to_java(args[at], target, name) for at, target, name in steps])
        except Mismatch as mismatch:
            raise mismatch.plainly() from None

    return convert


def _contiguous(value: Any) -> Any:
    """Return a copy of a buffer whose items lie apart, or else None."""
    try:
        with memoryview(value) as view:
            if view.c_contiguous:
                return None
            if isinstance(value, memoryview):
                return memoryview(bytes(view) if view.readonly else bytearray(view)).cast(view.format)  # type: ignore
            copy = value.copy()
            copy.flags.writeable = not view.readonly
            return copy
    except (TypeError, ValueError, BufferError, AttributeError):
        return None
