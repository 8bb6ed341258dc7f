"""What org.jpy and Go call by name. Tracebacks leave this module's frames out."""

from __future__ import annotations

import sys
from _operator import index
from builtins import callable, delattr, getattr, hash, next, repr, setattr, str, type  # noqa: UP029

import _gojpy
import _gojpy_support
from _gojpy_support import main_globals as main_globals

from . import _abi
from ._code import run_and_report as run_and_report
from ._code import run_code as run_code
from ._code import run_file as run_file
from ._protocols import plain_number
from ._thrown import Thrown

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

__all__ = ["callable", "delattr", "getattr", "hash", "index", "next", "repr", "setattr", "str", "type"]

_calls: Any = None


def _is(kind: Any) -> Any:
    return lambda value: issubclass(type(value), kind)


is_dict, is_list, is_tuple, is_bool = _is(dict), _is(list), _is(tuple), _is(bool)
is_int, is_float, is_str, is_none = _is(int), _is(float), _is(str), _is(type(None))
is_function, is_module = _is(type(_is)), _is(type(sys))
is_convertible = _is((type(None), _gojpy.JType, Thrown, int, float, str))
is_java = _is((type(None), _gojpy.JType))
dict_copy, dict_contains = dict.copy, dict.__contains__
map_rows = _gojpy.map_rows


def is_true(value: Any) -> bool:
    """As in jpy, only a true boolean is true. NumPy's and ctypes' are told by their buffer."""
    try:
        with memoryview(value) as view:
            return view.ndim == 0 and view.format.endswith("?") and bool(value)
    except (TypeError, ValueError, BufferError):
        return value is True


def converts_whole(value: Any) -> bool:
    if isinstance(value, type):
        return hasattr(value, "__jid__")
    return bool(is_convertible(value)) and (not is_int(value) or -(2**63) <= value < 2**63)


def has_attribute(target: object, name: str) -> bool:
    """As in jpy, an attribute whose getter fails is absent."""
    try:
        return hasattr(target, name)
    except Exception:
        return False


def is_exactly(value: Any, double: float) -> bool:
    return _gojpy_support.is_exactly(plain_number(value, value), double)


def has_gaps(value: Any) -> bool:
    """Return whether it has items that NumPy masks, or that are null in Polars."""
    kind = type(value)
    if isinstance(kind, _gojpy.Metaclass):
        return False
    if hasattr(kind, "recordmask") and _is_from("numpy.", kind):
        return bool(value.recordmask.any())
    return hasattr(kind, "has_nulls") and _is_from("polars.", kind) and value.has_nulls() is True


def _is_from(package: str, kind: Any) -> bool:
    return any(f"{base.__module__}.".startswith(package) for base in kind.__mro__)


def warn_if_flattened(value: object, method: str) -> None:
    """jpy's rules prefer a flat array for a buffer of any shape, and a matrix would turn into a vector in silence."""
    if getattr(value, "ndim", 1) > 1:
        advice = 'pass ravel() if you mean that, or keep its shape with tolist() or jpy.convert(array, "[[D")'
        __import__("warnings").warn(f"{method} gets the array flattened ({advice})", RuntimeWarning, stacklevel=2)


def is_data(value: object) -> bool:
    from ._forms import is_data

    return is_data(value, {}, 0)


def second_try(function: str, earlier: BaseException, *args: object) -> object:
    """Pass an error of jpy's rules to a function of jpy._calls. Any other error is the answer."""
    if type(earlier) not in (RuntimeError, ValueError, TypeError, OverflowError):
        return earlier
    global _calls
    if _calls is None:
        _calls = import_module("jpy._calls")
    return getattr(_calls, function)(earlier, *args)


def write_value(value: object, shallow: bool) -> object:
    from ._values import write

    return write(value, shallow)


def read_value(parts: object) -> object:
    from ._values import read

    return read(parts)


def real(value: Any) -> float:
    """Return a float for any number but an int, which Go judges."""
    if not hasattr(type(value), "__float__") and not hasattr(type(value), "__index__"):
        raise TypeError(f"must be real number, not {type(value).__name__}")
    if not isinstance(value, int) and not is_exactly(value, float(value)):
        raise ValueError(f"a Java double cannot hold {value!r} exactly (pass it through float() to round it)")
    return value if isinstance(value, int) else float(value)


def low_bits(value: int) -> int:
    return (value + 2**63) % 2**64 - 2**63


def text(value: object) -> object:
    if value is not None and not isinstance(value, (str, _gojpy.JType)):
        raise TypeError(f"must be str or None, not {type(value).__name__}")
    return value


def equal(left: object, right: object) -> bool:
    return bool(left == right)


def type_name(value: object) -> str:
    return type(value).__name__


def call(name: str, target: object, *args: object) -> object:
    return getattr(target, name)(*args)


def call_with_keywords(target: object, name: str, keywords: dict[str, object], *args: object) -> object:
    return getattr(target, name)(*args, **keywords)


def throw(error: BaseException) -> None:
    raise error


def takes(function: Any, count: int) -> bool:
    """Return whether a callable takes that many arguments, as far as can be seen cheaply."""
    count += hasattr(function, "__func__")
    code = getattr(function, "__code__", None)
    if code is None:
        return True
    least = code.co_argcount - len(function.__defaults__ or ())
    return bool(least <= count and (count <= code.co_argcount or code.co_flags & _abi.CODE_VARARGS))


_THIS_MODULE = sys.modules[__name__]


def lookup(mapping: Any, key: object) -> object:
    """Return the item, or this module if there is none."""
    try:
        return mapping[key]
    except KeyError:
        return _THIS_MODULE


def to_dict(*flat: object) -> dict[object, object]:
    return dict(zip(flat[::2], flat[1::2], strict=True))


def flatten(mapping: dict[object, object]) -> list[object]:
    return [part for pair in list(mapping.items()) for part in pair]


def dict_keys(mapping: dict[object, object]) -> list[object]:
    return list(dict.keys(mapping))


def dict_values(mapping: dict[object, object]) -> list[object]:
    return list(dict.values(mapping))


def import_module(name: str) -> object:
    __import__(name)
    return sys.modules[name]


def prepend_paths(*folders: str | None) -> None:
    wanted = list(dict.fromkeys(folder for folder in folders if folder is not None))
    sys.path[:] = wanted + [folder for folder in sys.path if folder not in wanted]


def extend_path(folder: str, prepend: bool) -> list[str]:
    sys.path.insert(0 if prepend else len(sys.path), folder)
    return sys.path


def current_globals() -> object:
    caller = sys._getframe().f_back
    return caller and caller.f_globals


def current_locals() -> object:
    caller = sys._getframe().f_back
    variables: Any = caller and caller.f_locals
    # From 3.13 a function's are a live view, through which code could change them.
    return dict(variables) if type(variables).__name__ == "FrameLocalsProxy" else variables
