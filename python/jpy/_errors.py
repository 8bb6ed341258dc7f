"""Exceptions on their way across the border."""

from __future__ import annotations

from _gojpy import JType
from _gojpy_support import advise, cause, drop_import_lock, summarise

from . import _abi
from ._protocols import hold_gil, java
from ._thrown import Thrown, as_caught

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

__all__ = ["Thrown", "from_java", "to_java"]  # What Go uses.

_OURS = ("jpy._host", "jpy._code", "jpy._namespaces", "jpy._adapters")
_LONGEST_CHAIN = 32
_DEEPEST_STACK = 100
_MOST_QUOTED = 20_000  # Characters.
_MOST_FORMATTED = 64

_formatted: dict[object, str] = {}


def from_java(*description: Any) -> BaseException:
    """Make the exception for what Errors.describe says of a throwable and its causes."""
    if len(description) == 4 and description[3] is None and not issubclass(type(description[0]), Thrown):
        return as_caught(*description[:3])
    error: BaseException | None = None
    for at in reversed(range(0, len(description), 4)):
        thrown, text, stack, original = description[at : at + 4]
        if isinstance(original, BaseException):
            # A jpy program catches RuntimeError here, so most other types can only be the cause.
            if at > 0 or isinstance(original, RuntimeError) or not isinstance(original, Exception):
                error = original
                continue
            error = original
        if isinstance(thrown, Thrown):  # Of a Python class, which Java has only passed on.
            error = thrown
            continue
        link = as_caught(thrown, text, stack)
        if error is not None:
            link.__cause__ = error
        error = link
    return error or RuntimeError()


def to_java(error: BaseException) -> Any:
    """Make the throwable for an exception."""
    if isinstance(error, KeyboardInterrupt):
        drop_import_lock()  # Formatting imports, and may wait for a thread that needs it.
    thrown = _throwable(error)
    if thrown is not None and java.isUnchecked(thrown):
        return thrown
    while error.__traceback__ and error.__traceback__.tb_frame.f_globals.get("__name__") in _OURS:
        error.__traceback__ = error.__traceback__.tb_next
    message = "Error in Python interpreter:\n" + _format(error)

    chain = [error]
    while thrown is None and len(chain) < _LONGEST_CHAIN:
        earlier = cause(chain[-1])
        if earlier is None or any(earlier is seen for seen in chain):
            break
        if (thrown := _throwable(earlier)) is None:
            chain.append(earlier)
    message += hint(chain)
    parts = [(*summarise(link), _unwind(link.__traceback__), link) for link in chain]
    if thrown is not None and thrown is _throwable(error):
        parts[0] = (thrown.getClass().getName(), *parts[0][1:])  # By this Errors.asDeclared knows it.
    kind = "KeyError" if isinstance(error, KeyError) else "StopIteration" if isinstance(error, StopIteration) else ""
    with hold_gil():
        for part in reversed(parts[1:]):
            thrown = java.link(*part, thrown)
        return java.fromPython(kind, message, *parts[0], thrown)


def hint(chain: list[BaseException]) -> str:
    """Return advice for a Java program, or nothing."""
    advice = advise(chain, "-Dgojpy.python=PATH")
    return advice and f"gojpy {advice}. PyLib.startPython(folder) adds a folder of modules.\n"


def _throwable(error: BaseException) -> Any:
    thrown = vars(error).get("java_exception")
    return thrown if isinstance(thrown, JType) else None


def _format(error: BaseException) -> str:
    import traceback

    # Python's advice for a NameError comes from the frames, and a group has members to show.
    alone = cause(error) is None and not isinstance(error, NameError) and not hasattr(type(error), "subgroup")
    if alone and _throwable(error) is None:
        frames = _format_frames(error.__traceback__)
        return (
            (frames and "Traceback (most recent call last):\n")
            + frames
            + "".join(traceback.format_exception_only(error))
        )
    # Each crossing on the way up from a runaway recursion would format all of it again.
    if _has_brief_history(error):
        return "".join(traceback.format_exception(error, limit=-_DEEPEST_STACK))
    name, message = summarise(error)
    if _throwable(error) is not None:
        message = message.partition("\n")[0]  # The throwable becomes the cause, and has the rest.
    frames = _format_frames(error.__traceback__)
    return f"Traceback (most recent call last; its causes say what led to it):\n{frames}{name}: {message}\n"


def _format_frames(outermost: TracebackType | None) -> str:
    """Python reads and parses source for each frame. A program fails in few places, so their text is remembered."""
    import traceback

    places, entry = [], outermost
    while entry is not None:
        code = entry.tb_frame.f_code
        places.append((code, code.co_filename, entry.tb_lineno, entry.tb_lasti))
        entry = entry.tb_next
    key = tuple(places[-_DEEPEST_STACK:])
    try:
        text = _formatted.get(key)
    except TypeError:  # A tool has put something among the code's constants that has no hash.
        text, key = None, ()
    if text is None:
        text = "".join(traceback.format_tb(outermost, limit=-_DEEPEST_STACK))
        if len(_formatted) >= _MOST_FORMATTED:
            _formatted.clear()
        if key:
            _formatted[key] = text
    return text


def _has_brief_history(error: BaseException) -> bool:
    """A Java exception's text may quote an earlier traceback, so that each crossing doubles the whole."""
    link: BaseException | None = error
    seen: set[int] = set()
    quoted = 0
    while link is not None and id(link) not in seen:
        seen.add(id(link))
        quoted += len(str(link)) if _throwable(link) is not None else 0
        if len(seen) > _LONGEST_CHAIN or quoted > _MOST_QUOTED:
            return False
        link = cause(link)
    return True


def _unwind(entry: TracebackType | None) -> list[str]:
    """List a traceback's innermost frames, and drop its variables.

    Java may keep the exception until its next collection, which must not keep them alive.
    """
    stack: list[str] = []
    while entry is not None:
        code = entry.tb_frame.f_code
        stack += (str(entry.tb_lineno or 0), code.co_filename, code.co_name)
        try:
            if not code.co_flags & _abi.CODE_SUSPENDABLE:
                entry.tb_frame.clear()
        except RuntimeError:
            pass  # The frame still runs.
        entry = entry.tb_next
    return stack[::-1][: 3 * _DEEPEST_STACK]
