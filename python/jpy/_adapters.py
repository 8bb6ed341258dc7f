"""The Python half of org.jpy.Adapters, for iterators and context managers."""

from __future__ import annotations

from . import _abi
from ._forms import classify

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

_HAVE_ITEMS = (
    _abi.FORM_LIST,
    _abi.FORM_TUPLE,
    _abi.FORM_SET,
    _abi.FORM_ITERABLE,
    _abi.FORM_NAMED_TUPLE,
    _abi.FORM_ARRAY,
)


def iterate(value: Any) -> object:
    """Return an iterator, or None for what would not become a Java list either, such as a str or a dict."""
    if hasattr(type(value), "__aiter__") and not hasattr(type(value), "__iter__"):
        from ._loop import Items

        return Items(aiter(value))
    return iter(value) if hasattr(type(value), "__next__") or classify(value, {})[0] & 0xFF in _HAVE_ITEMS else None


def close(iterator: Any, _cause: None) -> None:
    if hasattr(iterator, "close"):
        iterator.close()


def is_manager(value: object) -> bool:
    return hasattr(type(value), "__enter__") and hasattr(type(value), "__exit__")


def leave(manager: Any, cause: BaseException | None) -> None:
    manager.__exit__(None if cause is None else type(cause), cause, None)
