"""Converts whole values, in both directions, by the table of org.jpy.Conversions."""

from __future__ import annotations

import _gojpy

from ._protocols import Helper
from ._tape import Refusal, Writer
from ._tape_reader import Reader

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

java = Helper("org.jpy.Values")

_LONGEST_PATH = 200


class Mismatch(ValueError):
    """No rule leads from the type of a value, or of a part of it, to the one declared."""

    def plainly(self) -> ValueError:
        """Return it as programs get it."""
        error = ValueError(*self.args)
        vars(error).update(vars(self))
        return error


class Target:
    """A declared Java type: of a member's parameter or of a field, as receiver has it, or else a class."""

    def __init__(self, member: object, parameter: int, receiver: type) -> None:
        self.number = java.target(member, parameter, receiver)
        self.shallow = java.holdsHandles(self.number)


def to_java(value: object, target: Target, name: str) -> Any:
    """Convert a value, and return it in a Java array of one. name begins the path in an error's message."""
    try:
        return _call(java.read, *_pack(value, target.shallow), target.number, name)
    except Refusal as refusal:
        raise _refused(name, refusal) from None


def to_python(value: object, truncate: bool) -> Any:
    """Convert a Java object."""
    return read(_call(java.write, value, truncate, "value"))


def read(parts: object) -> Any:
    """Return the value that TapeWriter has packed."""
    try:
        return Reader(parts).value()
    except Refusal as refusal:
        raise _refused("value", refusal) from None


def write(value: object, shallow: bool) -> object:
    """Pack a value for Java code that asks for it. A refusal is a String[] of its path and its reason."""
    try:
        return java.read(*_pack(value, shallow), 0, "")
    except Refusal as refusal:
        return _gojpy.array(_gojpy.find_type("java.lang.String"), [refusal.path, str(refusal)])


def _pack(value: object, shallow: bool) -> tuple[object, ...]:
    tape = Writer(shallow)
    tape.value(value)
    return tape.finish()


def _refused(name: str, refusal: Refusal) -> ValueError:
    path = refusal.path if len(refusal.path) <= _LONGEST_PATH else refusal.path[:_LONGEST_PATH] + "..."
    return ValueError(f"{name}{path}: {refusal}")


def _call(method: Any, *args: object) -> Any:
    try:
        return method(*args)
    except RuntimeError as error:
        thrown = vars(error).get("java_exception")
        if thrown is None or thrown.jclassname != "org.jpy.Refusal":
            raise
        kind = {"mismatch": Mismatch, "overflow": OverflowError}.get(thrown.kind(), ValueError)
        raise kind(thrown.getMessage()) from error.__cause__
