"""The Python function that both jobs apply to every row."""

import zlib
from typing import NamedTuple


class Summary(NamedTuple):
    """A line's distinct words, in order, and a checksum of them."""

    words: list[str]
    signature: int


def summarise(line: str) -> Summary:
    """Give lines that hold the same words the same signature."""
    words = sorted(set(line.lower().split()))
    return Summary(words, zlib.crc32(" ".join(words).encode()))
