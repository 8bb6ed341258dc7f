"""Keeps NumPy, pandas and Polars from mistaking a Java object for a plain sequence, and so losing part of it."""

from __future__ import annotations

from _collections_abc import Mapping
from _functools import partial  # type: ignore[import-not-found]

from _gojpy import JType
from _gojpy_imports import after_import

from ._abi import IS_MAP

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

_taught: set[str] = set()


def _cells(items: list[Any], dtype: Any = None, copy: bool | None = None) -> Any:
    numpy = __import__("numpy")
    if dtype is not None and numpy.dtype(dtype).kind != "O":
        return numpy.array(items, dtype)
    cells = numpy.empty(len(items), object)
    for at, item in enumerate(items):
        cells[at] = item
    return cells


class Cells:
    """The __array__ of a Java array that holds lists or maps, into which NumPy would descend. Others have none."""

    def __get__(self, array: Any, owner: type) -> Any:
        from ._protocols import java

        if array is None or not java.holdsContainers(array):
            raise AttributeError("__array__")
        return partial(_cells, list(array))


class AnyMap(Mapping):  # type: ignore[type-arg]
    """Makes Java's maps pass for a Mapping. Registering them would make isinstance call Java."""

    @classmethod
    def __subclasshook__(cls, other: type) -> bool:
        return issubclass(other, JType) and any(vars(base).get("__jtraits__", 0) & IS_MAP for base in other.__mro__)


def _is_map(value: object) -> bool:
    return issubclass(type(value), AnyMap)


def _column(value: Any) -> Any:
    if _is_map(value):
        return dict(value)
    return list(value) if isinstance(value, JType) and hasattr(type(value), "__contains__") else value


def _with_dicts(data: Any) -> Any:
    """Replace a Java map by a dict, and so the maps in a map or in a list of them."""
    if _is_map(data) or (type(data) is dict and any(map(_is_map, data.values()))):
        return {key: _column(value) for key, value in dict(data).items()}
    is_rows = isinstance(data, (list, tuple)) or (isinstance(data, JType) and hasattr(type(data), "__len__"))
    if is_rows and _is_map(next(iter(data), None)):
        return [dict(row) if _is_map(row) else row for row in data]
    return data


def _accept_maps(cls: Any) -> None:
    from functools import wraps

    plain = cls.__init__

    @wraps(plain)
    def init(self: object, *args: Any, **keywords: Any) -> None:
        if args:
            args = (_with_dicts(args[0]), *args[1:])
        elif "data" in keywords:
            keywords["data"] = _with_dicts(keywords["data"])
        plain(self, *args, **keywords)

    cls.__init__ = init


def teach_tables() -> None:
    """The constructors of tables take only a real dict for a mapping. This waits until Python has met a Java map."""
    for library, names in {"pandas": ("DataFrame", "Series"), "polars": ("DataFrame",)}.items():
        if library not in _taught:
            _taught.add(library)
            after_import(library, _teacher(names))


def _teacher(names: tuple[str, ...]) -> Any:
    def teach(module: object) -> None:
        for name in names:
            if hasattr(module, name):
                _accept_maps(getattr(module, name))

    return teach
