"""What Java and Go call."""

import sys

TYPE_CHECKING = False  # An import would count towards the start.
if TYPE_CHECKING:
    from collections.abc import Sized

WORDS = list(map(str, range(100)))
COUNTS = {word: word for word in WORDS}


def add(a: int, b: int) -> int:
    return a + b


def add_all(column: list[int]) -> int:
    return list(map(add, column, column))[-1]


def echo(text: str) -> str:
    return text


def size(items: "Sized") -> int:
    return len(items)


def fail() -> None:
    raise ValueError("as asked")


def nothing() -> None:
    pass


class Record:
    size = 1007


class Token:
    __slots__ = ()


def tokens() -> int:
    """Count the live tokens, plus a constant: each holds a reference to its class."""
    return sys.getrefcount(Token)
