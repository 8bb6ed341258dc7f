"""Lets the wrapper of a box, a BigInteger or a BigDecimal compare and compute as the Python number that it equals."""

from __future__ import annotations

import operator
from math import ceil, floor, trunc

from _gojpy import JType

from ._protocols import plain_number

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def _unary(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: JType, *args: object) -> Any:
        number = plain_number(self, None)
        if number is None:
            raise TypeError(f"the Java object '{type(self).jclassname}' is no number, so it has no {name}")
        return function(number, *args)

    return method


def _binary(function: Callable[[Any, Any], Any], reflected: bool) -> Callable[..., Any]:
    def method(self: JType, other: object) -> Any:
        own, other = plain_number(self, None), plain_number(other, other)
        if own is None or isinstance(other, JType):
            return NotImplemented
        return function(other, own) if reflected else function(own, other)

    return method


def _comparison(name: str) -> Callable[..., Any]:
    numeric = _binary(getattr(operator, name), False)

    def method(self: Any, other: Any) -> Any:
        # Two of one class are Java's to compare, which tells 1.0 from 1.00, and finds NaN equal to itself.
        alike = isinstance(other, JType) and self.getClass() == other.getClass()
        answer = NotImplemented if alike else numeric(self, other)
        return getattr(JType, name)(self, other) if answer is NotImplemented else answer

    return method


def _hash(self: JType) -> int:
    number = plain_number(self, None)
    return JType.__hash__(self) if number is None or number != number else hash(number)


def _format(self: JType, spec: str) -> str:
    return format(plain_number(self, str(self)), spec) if spec else str(self)


def _methods() -> dict[str, object]:
    methods: dict[str, object] = {"__hash__": _hash, "__format__": _format}
    for name in "eq ne lt le gt ge".split():
        methods[f"__{name}__"] = _comparison(f"__{name}__")
    for name in "add sub mul truediv floordiv mod divmod pow lshift rshift and or xor".split():
        function = getattr(operator, f"__{name}__", divmod)
        methods[f"__{name}__"], methods[f"__r{name}__"] = _binary(function, False), _binary(function, True)
    unary: list[Any] = [int, float, round, floor, ceil, trunc, abs]
    for function in [*unary, operator.index, operator.neg, operator.pos, operator.invert]:
        methods[f"__{function.__name__}__"] = _unary(function.__name__, function)
    return methods


METHODS = _methods()
