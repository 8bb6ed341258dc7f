"""Sends what a namespace's code prints to Java, and nobody else's output."""

from __future__ import annotations

import sys
import threading

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_OUTPUT = "__output__"  # The variable that holds a namespace's two Java consumers.
_installing = threading.Lock()


class _Router:
    """Stands in for a standard stream.

    It looks at the writer's stack and keeps no state. So it follows generators, coroutines and new threads, and a time
    limit cannot leave it halfway.
    """

    def __init__(self, stream: Any, place: int) -> None:
        vars(self).update(_stream=stream, _place=place)

    def write(self, text: str) -> Any:
        frame: Any = sys._getframe()
        while frame is not None and (consumers := frame.f_globals.get(_OUTPUT)).__class__ is not _Consumers:
            frame = frame.f_back
        if frame is None:
            return len(text) if self._stream is None else self._stream.write(text)
        del frame
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        consumers[self._place].accept(text)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        if self._stream is not None:
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("_stream"), name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._stream, name, value)


class _Consumers(tuple["Any", "Any"]):
    __slots__ = ()


def capture(variables: dict[str, Any], out: Any, err: Any) -> None:
    """Give the consumers what is written under a frame that has those globals."""
    variables[_OUTPUT] = _Consumers((out, err))
    with _installing:
        for place, name in enumerate(("stdout", "stderr")):
            if not isinstance(getattr(sys, name), _Router):
                setattr(sys, name, _Router(getattr(sys, name), place))
