"""The Python function that all jobs apply to every row."""

import zlib
from typing import Any, NamedTuple


class Summary(NamedTuple):
    """A line's distinct words, in order, and a checksum of them."""

    words: list[str]
    signature: int


def summarise(line: str) -> Summary:
    """Give lines that hold the same words the same signature."""
    words = sorted(set(line.lower().split()))
    return Summary(words, zlib.crc32(" ".join(words).encode()))


def signature(line: str) -> int:
    """Return the line's signature."""
    return summarise(line).signature


def signatures(batch: Any) -> Any:
    """Return an Arrow batch with the signature of each line in another."""
    import pyarrow

    lines = pyarrow.record_batch(batch)["line"].to_numpy(zero_copy_only=False)
    return pyarrow.record_batch({"signature": pyarrow.array(map(signature, lines), "int64", size=len(lines))})
