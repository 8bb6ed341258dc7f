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


class Helper:
    """Finds each static method of one of the bridge's Java classes when it is first used."""

    def __init__(self, class_name: str) -> None:
        self._class_name = class_name

    def __getattr__(self, name: str) -> Any:
        method = getattr(_gojpy.find_type(self._class_name), name)
        setattr(self, name, method)
        return method


java, _copies, _previews = Helper("org.jpy.Protocols"), Helper("org.jpy.Copies"), Helper("org.jpy.Previews")
_signatures = Helper("org.jpy.Signatures")


def document(member: Any) -> Any:
    """Return the __doc__ of a type or a method, which is its Java declaration."""
    if not isinstance(member, type):
        return _signatures.ofMethod(member.decl_class, member.name)
    return _signatures.ofClass(member) if "__jid__" in vars(member) else vars(member).get("__doc__")


# For metaclasses. Only there does pydoc find a __doc__ that is computed.
DOCUMENTATION: Any = property(document, vars(type)["__doc__"].__set__)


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


def plain_number(value: object, otherwise: object) -> Any:
    """Return the Python number that a wrapper of a box, a BigInteger or a BigDecimal equals."""
    if not getattr(type(value), "__jtraits__", 0) & _abi.MAY_BE_NUMBER:
        return otherwise
    number = java.number(value)
    if isinstance(number, str):
        return int(number, 16) if "x" in number else __import__("decimal").Decimal(number)
    return otherwise if number is None else number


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
    return isinstance(value, JType) or (isinstance(value, type) and hasattr(value, "__jid__"))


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
        # It begins and ends as jpy's does, since programs edit that.
        start = f"{getattr(type(self), 'jclassname', 'jpy.JType')}(objectRef={id(self):#x}"
        try:
            return f"{start}, text={_previews.of(self)!r})"
        except (RuntimeError, ValueError, TypeError):  # Its toString throws, or there is no object or no JVM.
            return f"{start})"

    @classmethod
    def __class_getitem__(cls, _arguments: object) -> type:
        return cls  # So that List[str] can be written, as the stubs have it.

    def __hash__(self) -> Any:
        return java.hash(self)

    def __eq__(self, other: object) -> Any:
        return java.equal(self, other) if _is_javas(other) else NotImplemented

    def __ne__(self, other: object) -> Any:
        return not java.equal(self, other) if _is_javas(other) else NotImplemented

    def __dir__(self: Any) -> list[str]:
        from ._objects import as_actual

        declared = dir(type(self))  # Resolves it.
        return [*{*declared, *object.__dir__(self), *dir(type(as_actual(self) or self))}]

    def __reduce__(self) -> Any:
        from ._pickles import reduce

        return reduce(self)

    def __copy__(self) -> Any:
        from ._pickles import copy

        return copy(self)


def _span(array: Any, at: slice) -> tuple[int, int, int]:
    places = range(*at.indices(len(array)))
    return places.start, places.step if len(places) > 1 else 1, len(places)


def get_slice(array: Any, at: slice) -> Any:
    """Copy a part of a Java array into a new one."""
    return _copies.slice(array, *_span(array, at))


def set_slice(array: Any, at: slice, values: Any) -> None:
    """Replace a part of a Java array, once all the values have converted."""
    import jpy

    start, step, count = _span(array, at)
    item = _gojpy.find_type(array.getClass().getComponentType())
    items = jpy.array(item, values if hasattr(values, "__getitem__") else list(values))
    if len(items) != count:
        raise ValueError(f"a Java array cannot change its length: the slice has {count} items, not {len(items)}")
    _copies.splice(array, start, step, items)


class _Array:
    __array__ = _libraries.Cells()

    def __len__(self: Any) -> int:
        return _gojpy.length(self)

    def __getitem__(self: Any, at: int | slice) -> Any:
        return get_slice(self, at) if isinstance(at, slice) else _gojpy.item(self, index(at))

    def __setitem__(self: Any, at: int | slice, value: object) -> None:
        if isinstance(at, slice):
            set_slice(self, at, value)
        else:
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
    """Return whether it can be looked for. That must not use an iterator up."""
    if item is None or isinstance(item, (float, str)) or type(item) is int or _is_javas(item):
        return True
    from ._calls import is_key

    return is_key(item)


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
    @property
    def __array_interface__(self) -> dict[str, object]:
        # It is one object to NumPy, as a dict is. pandas would unwrap the result of an __array__ for ever.
        return {"shape": (), "typestr": "|O", "version": 3}

    def __reversed__(self: Any) -> Iterator[Any]:
        return reversed(to_list(self))  # Python would look up the keys len - 1 to 0.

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


class _MapWords:
    def keys(self: Any) -> list[Any]:
        """Let dict() and ** see a mapping. They would take each key for a pair."""
        return to_list(self)

    def items(self: Any) -> list[tuple[Any, Any]]:
        """Return the pairs of a key and its value."""
        flat = list(java.keysAndValues(self))
        return list(zip(flat[::2], flat[1::2], strict=True))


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


class _Future:
    def __await__(self) -> Any:
        from ._awaiting import wait

        return wait(self).__await__()


_PROTOCOLS: dict[int, type] = {
    _abi.IS_ARRAY: _Array,
    _abi.IS_ITERABLE: _Iterable,
    _abi.IS_COLLECTION: _Collection,
    _abi.IS_LIST: _List,
    _abi.IS_MAP: _Map,
    _abi.IS_ITERATOR: _Iterator,
    _abi.IS_CLOSEABLE: _Closeable,
    _abi.IS_FUTURE: _Future,
}


def _methods(template: type) -> dict[str, object]:
    return {
        name: value
        for base in reversed(template.__mro__[:-1])
        for name, value in vars(base).items()
        if callable(value) or isinstance(value, (classmethod, property, _ClassObject, _libraries.Cells))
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


def words_for_traits(traits: int) -> dict[str, object]:
    """Return the methods whose names a Java member may have too, which then wins."""
    return _methods(_MapWords) if traits & _abi.IS_MAP else {}


def install() -> None:
    """Give JType its methods. Those that it has in C turn to the ones here for all but the commonest cases."""
    for name, value in _methods(_Object).items():
        if name not in vars(JType):
            setattr(JType, name, value)
