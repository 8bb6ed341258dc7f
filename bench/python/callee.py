"""What Java and Go call."""

import sys


def add(a: int, b: int) -> int:
    return a + b


def echo(text: str) -> str:
    return text


def nothing() -> None:
    pass


class Token:
    __slots__ = ()


def tokens() -> int:
    """Count the live tokens, plus a constant: each holds a reference to its class."""
    return sys.getrefcount(Token)
