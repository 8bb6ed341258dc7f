"""Python's operators on Java objects. org.jpy.Protocols does the Java half."""

from __future__ import annotations

from _functools import partial  # type: ignore[import-not-found]
from _operator import ge, gt, index, le, lt

import _gojpy
from _gojpy import JType

from . import _abi, _libraries

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


class _Helper:
    """Finds each method of org.jpy.Protocols when it is first used."""

    def __getattr__(self, name: str) -> Any:
        method = getattr(_gojpy.find_type("org.jpy.Protocols"), name)
        setattr(self, name, method)
        return method


java = _Helper()


class hold_gil:
    """Keeps the GIL during this thread's calls into Java, which spares short calls the fight for it.

    Java code that waits for another thread's use of Python deadlocks inside the block.
    """

    # An interrupt or a full stack could end a Python function halfway, and leave the count wrong for good.
    __enter__ = staticmethod(partial(_gojpy.hold_gil, 1))
    __exit__ = staticmethod(partial(_gojpy.hold_gil, -1))


def to_list(source: JType, /) -> list[Any]:
    """Copy a Java array, iterable, iterator or a map's keys into a list, with one call into Java."""
    items = java.toArray(source) if isinstance(source, JType) else None
    if items is None:
        raise TypeError(f"to_list: need a Java array, iterable, iterator or map, not a '{type(source).__name__}'")
    if type(items).jclassname not in ("[B", "[C", "[S", "[I", "[J", "[F", "[D"):
        return list(items)
    with memoryview(items) as view:
        return list(view.tolist())


class _ClassObject:
    def __get__(self, instance: object, owner: type) -> JType:
        if owner is JType:
            raise AttributeError("jclass")
        return _gojpy.class_object(owner)


def _ordering(holds: Callable[[int, int], bool]) -> Callable[[JType, object], Any]:
    def compare(self: JType, other: object) -> Any:
        order = java.compare(self, other) if isinstance(other, JType) else None
        return NotImplemented if order is None else holds(order, 0)

    return compare


def _is_javas(value: object) -> bool:
    """A Java type stands for its Class."""
    return isinstance(value, JType) or (isinstance(value, type) and issubclass(value, JType) and value is not JType)


class _Object:
    jclass = _ClassObject()
    __lt__, __le__, __gt__, __ge__ = _ordering(lt), _ordering(le), _ordering(gt), _ordering(ge)

    def __jinit__(self: Any, *_args: object, **_keywords: object) -> None:
        if type(self) is JType:
            raise TypeError("cannot create 'jpy.JType' instances")
        raise RuntimeError("no constructor found (missing JType attribute '__jinit__')")

    def __str__(self) -> Any:
        return java.text(self)

    def __repr__(self: Any) -> str:
        return f"{getattr(type(self), 'jclassname', 'jpy.JType')}(objectRef={id(self):#x})"

    def __hash__(self) -> Any:
        return java.hash(self)

    def __eq__(self, other: object) -> Any:
        return java.equal(self, other) if _is_javas(other) else NotImplemented

    def __ne__(self, other: object) -> Any:
        return not java.equal(self, other) if _is_javas(other) else NotImplemented

    def __dir__(self) -> list[str]:
        dir(type(self))  # Resolves it.
        return list(object.__dir__(self))


class _Array:
    __array__ = _libraries.Cells()

    def __len__(self: Any) -> int:
        return _gojpy.length(self)

    def __getitem__(self: Any, at: int) -> Any:
        return _gojpy.item(self, index(at))

    def __setitem__(self: Any, at: int, value: object) -> None:
        _gojpy.item(self, index(at), value)

    def __delitem__(self, at: int) -> None:
        raise RuntimeError("cannot delete items of Java arrays")


class _Iterable:
    def __iter__(self) -> Iterator[Any]:
        cursor = java.iterate(self)
        while java.hasNext(cursor):
            yield java.next(cursor)


class _Collection:
    def __bool__(self) -> bool:
        return True  # As in jpy, where a wrapper has no length.

    def __len__(self) -> Any:
        return java.size(self)

    def __contains__(self, item: object) -> Any:
        return _is_convertible(item) and java.contains(self, item)


def _is_convertible(item: object) -> bool:
    if isinstance(item, int):
        return -(2**63) <= item < 2**63
    return item is None or isinstance(item, (float, str)) or _is_javas(item)


def _position(items: object, at: int) -> int:
    at, size = index(at), java.size(items)
    if not -size <= at < size:
        raise IndexError("Java list index out of range")
    return at + size if at < 0 else at


class _List:
    def __getitem__(self, at: int | slice) -> Any:
        if isinstance(at, slice):
            return [java.getItem(self, i) for i in range(*at.indices(java.size(self)))]
        return java.getItem(self, _position(self, at))

    def __setitem__(self, at: int, value: object) -> None:
        java.setItem(self, _position(self, at), value)

    def __delitem__(self, at: int) -> None:
        java.removeItem(self, _position(self, at))


class _Map(_Collection, _Iterable):
    __array__ = _libraries.Whole()

    def keys(self: Any) -> list[Any]:
        """Let dict() and ** see a mapping. They would take each key for a pair."""
        return to_list(self)

    def __getitem__(self, key: object) -> Any:
        found = list(java.lookUp(self, key)) if _is_convertible(key) else []
        if not found:
            raise KeyError(key)
        return found[0]

    def __setitem__(self, key: object, value: object) -> None:
        java.put(self, key, value)

    def __delitem__(self, key: object) -> None:
        if not (_is_convertible(key) and java.remove(self, key)):
            raise KeyError(key)


class _Iterator:
    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        if not java.hasNext(self):
            raise StopIteration
        return java.next(self)


class _Closeable:
    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: object) -> None:
        java.close(self)


class _Throwable:
    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)  # So that an exception which carries it can go to another process.


_PROTOCOLS: dict[int, type] = {
    _abi.IS_ARRAY: _Array,
    _abi.IS_ITERABLE: _Iterable,
    _abi.IS_COLLECTION: _Collection,
    _abi.IS_LIST: _List,
    _abi.IS_MAP: _Map,
    _abi.IS_ITERATOR: _Iterator,
    _abi.IS_CLOSEABLE: _Closeable,
    _abi.IS_THROWABLE: _Throwable,
}


def _methods(template: type) -> dict[str, object]:
    return {
        name: value
        for base in reversed(template.__mro__[:-1])
        for name, value in vars(base).items()
        if callable(value) or isinstance(value, (_ClassObject, _libraries.Cells, _libraries.Whole))
    }


def for_traits(traits: int) -> dict[str, object]:
    """Return the methods for the bits of Types.describe."""
    methods: dict[str, object] = {}
    for trait, template in _PROTOCOLS.items():
        if traits & trait:
            methods |= _methods(template)
    if traits & _abi.IS_MAP:
        _libraries.teach_tables()
    return methods


def install() -> None:
    """Give JType its methods. Those that it has in C turn to the ones here for all but the commonest cases."""
    for name, value in _methods(_Object).items():
        if name not in vars(JType):
            setattr(JType, name, value)
