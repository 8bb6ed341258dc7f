"""Use Java from Python, with jpy's API."""

from __future__ import annotations

import sys as _sys

import _gojpy
from _gojpy import JOverloadedMethod, JType
from _gojpy_imports import after_import as _after_import

from . import _errors, _host, _imports, _processes, _protocols, _types
from ._diagnostics import VerboseExceptions, diag
from ._members import JField, JMethod
from ._protocols import hold_gil, to_list
from ._types import get_type, type_callbacks, type_translations, types

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

__all__ = [
    "JException",
    "JField",
    "JMethod",
    "JOverloadedMethod",
    "JType",
    "VerboseExceptions",
    "array",
    "byte_buffer",
    "cast",
    "collect_cycles",
    "convert",
    "create_jvm",
    "destroy_jvm",
    "diag",
    "get_type",
    "has_jvm",
    "hold_gil",
    "leak_report",
    "stats",
    "to_list",
    "type_callbacks",
    "type_translations",
    "types",
]


class JException(Exception):
    """Never raised, as in jpy: a Java exception arrives as a RuntimeError."""


def has_jvm() -> bool:
    """Return whether a JVM runs."""
    return _gojpy.has_jvm()


def create_jvm(options: Sequence[str]) -> None:
    """Start the JVM with these options, unless it runs."""
    words = list(options) if _is_sequence(options) and not isinstance(options, str) else None
    if words is None or not all(isinstance(word, str) for word in words):
        raise ValueError("create_jvm: options must be a sequence of strings")
    _gojpy.create_jvm(*words)


def destroy_jvm() -> None:
    """End a JVM that Python started. The process cannot start another."""
    _gojpy.destroy_jvm()


def array(item_type: str | type, init: Any, /) -> Any:
    """Make a Java array from a length or a sequence."""
    item = _types.as_type(item_type)
    if vars(item).get("jclassname") == "void":
        raise ValueError("array: the item type cannot be void")
    if hasattr(type(init), "__index__") and not _is_sequence(init):
        init = int(init)
        if not 0 <= init < 2**31:
            raise ValueError(f"array: the length must be from 0 to {2**31 - 1}, not {init}")
    elif not _is_sequence(init):
        raise ValueError(f"array: need a length or a sequence, not a '{type(init).__name__}'")
    return _gojpy.array(item, init)


def cast(obj: object, to: str | type, /) -> Any:
    """Return a new wrapper of another type, or None if the object is not of that type."""
    if obj is None:
        return None
    if not isinstance(obj, JType):
        raise ValueError(f"cast: need a Java object, not a '{type(obj).__name__}'")
    return _gojpy.cast(obj, _types.as_type(to))


def convert(obj: object, to: str | type, /) -> Any:
    """Convert a value, and return a wrapper of exactly that type. None stays None."""
    return _gojpy.convert(obj, _types.as_type(to))


def byte_buffer(obj: Any, /, writable: bool = False) -> Any:
    """Return a direct ByteBuffer over an object's memory, which stays until Java drops it."""
    try:
        view = memoryview(obj)
    except (TypeError, BufferError) as error:
        raise ValueError(f"byte_buffer: a '{type(obj).__name__}' has no buffer") from error
    if not view.c_contiguous:
        raise ValueError("byte_buffer: the buffer is not contiguous")
    if writable and view.readonly:
        raise ValueError("byte_buffer: the buffer is read-only")
    return _gojpy.byte_buffer(view, bool(writable))


def stats() -> dict[str, int]:
    """Return the counters of handles, of waits for the GIL and of forced collections."""
    return _gojpy.stats()


def collect_cycles() -> dict[str, Any]:
    """Free loops that cross Java and Python, and return what went.

    The keys are handles, wrappers, java_collections and reason, which is empty if the pass ran.
    """
    return dict(zip(("handles", "wrappers", "java_collections", "reason"), _gojpy.collect_cycles(), strict=True))


def leak_report(json: bool = False) -> str:
    """List the live handles by Python type, and the dead loops, as text or as JSON."""
    return _gojpy.leak_report(bool(json))


def _set_java_home(home: str) -> None:
    _gojpy.set_java_home(str(home))


def _is_sequence(value: object) -> bool:
    return hasattr(type(value), "__getitem__") and hasattr(type(value), "__len__") and not isinstance(value, dict)


_protocols.install()
_imports.install()
_after_import("multiprocessing", _processes.adjust)
_gojpy.register(_host, _types, _errors, _sys.intern, type_translations)
