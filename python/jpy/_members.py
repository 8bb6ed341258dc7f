"""What describes the methods and fields of a Java type."""

from __future__ import annotations

import _gojpy

from ._abi import MARK_COPIED, MARK_MUTABLE, MARK_OUTPUT, MARK_RETURN, MEMBER_CONSTRUCTOR, MEMBER_FINAL, MEMBER_STATIC
from ._thrown import public_type

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

_SLOTS = ("_flags", "_name", "_parameters", "_variant")


class _Member:
    if not TYPE_CHECKING:
        __slots__ = ()  # They would clash with a field's part in C.

    def __init__(self, variant: int, name: str, flags: int, parameters: tuple[type, ...]) -> None:
        self._variant, self._name, self._flags, self._parameters = variant, name, flags, parameters

    @property
    def name(self) -> str:
        """Its name in Java; a constructor's is __jinit__."""
        return self._name

    @property
    def is_static(self) -> bool:
        """Whether it belongs to the class, as constructors do."""
        return bool(self._flags & (MEMBER_STATIC | MEMBER_CONSTRUCTOR))

    def __str__(self) -> str:
        return self._name


class JMethod(_Member):
    """One constructor, or one overload of a method."""

    __slots__ = _SLOTS
    __module__ = "jpy"

    @property
    def param_count(self) -> int:
        """The number of its parameters."""
        return len(self._parameters)

    def get_param_type(self, index: int, /) -> type:
        """Return a parameter's type."""
        if not 0 <= index < len(self._parameters):
            raise IndexError("invalid parameter index")
        found: type = public_type(self._parameters[index])
        return found

    def is_param_mutable(self, index: int, /) -> bool:
        """Return whether a buffer passed here must be writable."""
        return self._mark(index, MARK_MUTABLE, None)

    def set_param_mutable(self, index: int, value: bool, /) -> None:
        """Say that a buffer passed here must be writable, or that it is never copied back."""
        self._mark(index, MARK_MUTABLE, bool(value))
        self._mark(index, MARK_COPIED, not value)

    def is_param_output(self, index: int, /) -> bool:
        """Return whether a buffer passed here is not copied in."""
        return self._mark(index, MARK_OUTPUT, None)

    def set_param_output(self, index: int, value: bool, /) -> None:
        """Say whether a buffer passed here is not copied in."""
        self._mark(index, MARK_OUTPUT, bool(value))

    def is_param_return(self, index: int, /) -> bool:
        """Return whether this argument itself is the result when Java returns it."""
        return self._mark(index, MARK_RETURN, None)

    def set_param_return(self, index: int, value: bool, /) -> None:
        """Say whether this argument itself is the result when Java returns it."""
        self._mark(index, MARK_RETURN, bool(value))

    def _mark(self, index: int, mark: int, value: bool | None) -> bool:
        self.get_param_type(index)
        return _gojpy.mark_parameter(self._variant, int(index), mark, value)

    def __repr__(self) -> str:
        details = f"param_count={self.param_count}, is_static={self.is_static:d}, mid={self._variant:#x}"
        return f"jpy.JMethod(name='{self._name}', {details})"


class JField(_Member, _gojpy.Field):
    """A field, which is read and written live. Its base does the plain cases in C, and calls this for the rest."""

    __slots__ = _SLOTS
    __module__ = "jpy"

    @property
    def is_final(self) -> bool:
        """Whether it cannot be written."""
        return bool(self._flags & MEMBER_FINAL)

    def _get(self, instance: object) -> Any:
        if instance is None and not self._flags & MEMBER_STATIC:
            return self
        return _gojpy.get_field(self._variant, instance)

    def _set(self, instance: object, value: object) -> None:
        if self._flags & MEMBER_FINAL:
            raise AttributeError(f"the Java field '{self._name}' is final")
        _gojpy.set_field(self._variant, instance, value)

    def _delete(self, instance: object) -> None:
        raise AttributeError(f"the Java field '{self._name}' cannot be deleted")

    def __repr__(self) -> str:
        details = f"is_static={self.is_static:d}, is_final={self.is_final:d}, fid={self._variant:#x}"
        return f"jpy.JField(name='{self._name}', {details})"
