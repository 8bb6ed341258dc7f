"""Says which form a Python value has in the table of org.jpy.Conversions. It imports no library to find out."""

from __future__ import annotations

from _collections_abc import Mapping, Set
from _operator import index
from array import array

from _gojpy import JType, find_type
from _gojpy_support import is_exactly

from . import _abi
from ._host import has_gaps
from ._thrown import Thrown

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

# A type has the first form whose class it extends.
BY_CLASS = {
    "enum.Enum": _abi.FORM_ENUM,
    "builtins.NoneType": _abi.FORM_NONE,
    "builtins.bool": _abi.FORM_BOOL,
    "builtins.int": _abi.FORM_INT,
    "builtins.float": _abi.FORM_FLOAT,
    "builtins.str": _abi.FORM_STR,
    "builtins.bytes": _abi.FORM_BYTES,
    "builtins.bytearray": _abi.FORM_BYTES,
    "decimal.Decimal": _abi.FORM_DECIMAL,
    "datetime.datetime": _abi.FORM_DATETIME,
    "datetime.date": _abi.FORM_DATE,
    "datetime.time": _abi.FORM_TIME,
    "datetime.timedelta": _abi.FORM_TIMEDELTA,
    "uuid.UUID": _abi.FORM_UUID,
    "builtins.list": _abi.FORM_LIST,
    "builtins.tuple": _abi.FORM_TUPLE,
    "builtins.dict": _abi.FORM_DICT,
}
_AWARE = {_abi.FORM_DATETIME: _abi.FORM_AWARE_DATETIME, _abi.FORM_TIME: _abi.FORM_AWARE_TIME}
_OWN = (_abi.FORM_OTHER, _abi.FORM_REAL, _abi.FORM_ENUM, _abi.FORM_ITERABLE, _abi.FORM_DATACLASS, _abi.FORM_NAMED_TUPLE)

# For a buffer's format and item size, the place of the primitive in JNI's order.
PRIMITIVES = ("boolean", "byte", "char", "short", "int", "long", "float", "double")
_ITEMS = {"?1": 0, "b1": 1, "B1": 1, "h2": 3, "i4": 4, "l4": 4, "l8": 5, "q8": 5, "f4": 6, "d8": 7}

_DEPENDS = -1  # On the value.
_HEAP_TYPE = 1 << 9
_LASTING = ("datetime", "decimal", "uuid", "pathlib", "numpy")
_known: dict[type, int] = {}


def _of_type(kind: type) -> int:
    if issubclass(kind, (JType, Thrown)):
        return _abi.FORM_JAVA
    if kind.__name__ in ("NAType", "NaTType") and kind.__module__.startswith("pandas."):
        return _abi.FORM_NONE
    names = {f"{base.__module__}.{base.__name__}" for base in kind.__mro__}
    form = next((form for name, form in BY_CLASS.items() if name in names), _DEPENDS)
    if form == _abi.FORM_TUPLE and hasattr(kind, "_fields"):
        return _abi.FORM_NAMED_TUPLE
    if form != _DEPENDS:
        return form
    if hasattr(kind, "__fspath__"):
        return _abi.FORM_PATH
    if issubclass(kind, (Mapping, Set)):  # If it has fields too, they are merely how it keeps its items.
        return _abi.FORM_DICT if issubclass(kind, Mapping) else _abi.FORM_SET
    if hasattr(kind, "__dataclass_fields__") or hasattr(kind, "__attrs_attrs__") or "pydantic.main.BaseModel" in names:
        return _abi.FORM_DATACLASS
    return _DEPENDS


def _lasts(kind: type) -> bool:
    """A class that is defined among globals without a __name__ claims to be built in."""
    if kind.__module__ == "builtins":
        return not kind.__flags__ & _HEAP_TYPE
    return kind.__module__ in _LASTING


def classify(value: Any, known: dict[type, int]) -> tuple[int, Any]:
    """Return a value's form, and the plain value that stands for it, if it is not plain itself.

    Nothing is consumed. known remembers the program's own types, which must not be kept for good.
    """
    kind = type(value)
    form = _known.get(kind) or known.get(kind)
    if form is None:
        form = (_known if _lasts(kind) else known)[kind] = _of_type(kind)
    if form == _abi.FORM_INT:
        return (form if -(2**63) <= value < 2**63 else _abi.FORM_BIG_INT), value
    if form in _AWARE:
        return (form if value.tzinfo is None or value.utcoffset() is None else _AWARE[form]), value
    if form != _DEPENDS:
        return form, None if form == _abi.FORM_NONE else value
    if isinstance(value, type):
        return (_abi.FORM_JAVA if hasattr(value, "__jid__") else _abi.FORM_OTHER), value
    if hasattr(kind, "ndim") and value.ndim == 0 or not (hasattr(kind, "__iter__") or hasattr(kind, "__len__")):
        plain = _scalar(value)
        if plain is not value:
            return classify(plain, known)
        return (_abi.FORM_REAL if _is_real(value) else _abi.FORM_OTHER), value
    return _of_container(value), value


def _is_real(value: Any) -> bool:
    return hasattr(type(value), "__float__") and _numpy_kind(value) in ("", "f")


def _numpy_kind(value: Any) -> str:
    return getattr(value.dtype, "kind", "") if hasattr(type(value), "dtype") else ""


def _scalar(value: Any) -> Any:
    if has_gaps(value):
        return None
    kind = _numpy_kind(value)
    if kind in ("m", "M"):
        # With finer units than Python's, or with months, item() is a mere count.
        plain = value.item()
        if type(plain) is int:
            coarse = value.astype(kind + "8[us]")
            plain = coarse.item() if value.dtype.name.endswith("s]") and coarse == value else plain
        return value if type(plain) is int else plain
    if kind not in ("", "f"):
        return value.item() if kind in "biuUSO" else value
    try:
        return index(value)
    except TypeError:
        pass
    if not _is_real(value):
        return value
    # A float is rounded for Java's float, so it stands only for a number that would not notice.
    try:
        single = array("f", [float(value)])[0]
    except (TypeError, ValueError, OverflowError):
        return value
    return single if is_exactly(value, single) and (single == float(value) or single != single) else value


def _of_container(value: Any) -> int:
    if has_gaps(value):
        return _abi.FORM_LIST
    try:
        with memoryview(value) as view:
            item = _ITEMS.get(view.format.lstrip("@=<>!") + str(view.itemsize))
            if item is None:
                return _abi.FORM_LIST
            return _array_form(item, view.ndim)
    except (TypeError, ValueError, BufferError):
        pass
    kind = type(value)
    if hasattr(kind, "keys") and hasattr(kind, "items") and getattr(value, "ndim", 2) > 1:
        return _abi.FORM_DICT  # A table, say, of which a loop would give only the columns' names.
    return _abi.FORM_ITERABLE if hasattr(kind, "__iter__") or hasattr(kind, "__getitem__") else _abi.FORM_OTHER


def is_data(value: Any, known: dict[type, int], depth: int) -> bool:
    """Return whether a copy in Java would have all there is to a value, so that none of it is the program's own."""
    form, plain = classify(value, known)
    if form in (_abi.FORM_LIST, _abi.FORM_TUPLE, _abi.FORM_SET, _abi.FORM_DICT):
        if type(value).__module__ not in ("builtins", "collections", "numpy"):
            return False  # A subclass may have more than its items.
        parts = value.tolist() if isinstance(value, memoryview) else value
        if form == _abi.FORM_DICT:
            parts = (part for pair in value.items() for part in pair)
        return depth < _abi.DEEPEST_VALUE and all(is_data(part, known, depth + 1) for part in parts)
    return form not in _OWN and (plain is value or plain is None or hasattr(type(value), "dtype"))


def by_items(value: Any) -> int | type | None:
    """Return the form of the array of numbers that nested lists spell, or the class that their Java objects share."""
    items, dimensions = value, 1
    while (kinds := set(map(type, items))) and kinds <= {list, tuple} and dimensions < _abi.DEEPEST_VALUE:
        # A row that occurs twice counts once, or a list that holds itself twice would double each time.
        items, dimensions = [item for row in {id(row): row for row in items}.values() for item in row], dimensions + 1
    if kinds == {str} and dimensions == 1:
        return find_type("java.lang.String")
    if kinds and dimensions == 1 and all(issubclass(kind, JType) for kind in kinds):
        shared = (base for base in kinds.pop().__mro__ if "__jid__" in vars(base))
        return next((base for base in shared if all(isinstance(item, base) for item in items)), None)
    known: dict[type, int] = {}
    forms = {classify(item, known)[0] for item in items}
    if len(forms) == 1 and min(forms) & 0xFF == _abi.FORM_ARRAY:
        return min(forms) + (dimensions << _abi.SHIFT_DIMENSIONS)
    if forms == {_abi.FORM_BOOL}:
        item = "boolean"
    elif forms == {_abi.FORM_INT}:
        item = "int" if -(2**31) <= min(items) <= max(items) < 2**31 else "long"
    elif forms and forms <= {_abi.FORM_INT, _abi.FORM_FLOAT}:
        item = "double"
    else:
        return None
    return _array_form(PRIMITIVES.index(item), dimensions)


def _array_form(item: int, dimensions: int) -> int:
    return _abi.FORM_ARRAY | item << _abi.SHIFT_ITEM | dimensions << _abi.SHIFT_DIMENSIONS
