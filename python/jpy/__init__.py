"""Use Java from Python, with jpy's API."""

from __future__ import annotations

import sys as _sys

# The bridge knows one set of our modules. If the program has dropped them, a new import gives the same again.
_modules = vars(_sys).setdefault("_gojpy_modules", {})
_sys.modules.update(_modules)

try:
    import _gojpy
except ModuleNotFoundError as _error:  # As in a child that multiprocessing has spawned under the jar.
    raise ImportError(f"jpy does not work in {_sys.executable} by itself (install gojpy's wheel there)") from _error

from . import _imports, _processes  # noqa: E402
from ._tables import type_callbacks, type_translations, types  # noqa: E402

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from collections.abc import Sequence
    from os import PathLike
    from typing import Any

    from . import _types
    from ._bridge import JField, JMethod, JOverloadedMethod, JType, VerboseExceptions, diag, hold_gil, to_list

__all__ = [
    "JException",
    "JField",
    "JMethod",
    "JOverloadedMethod",
    "JType",
    "VerboseExceptions",
    "add_class_path",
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
    "to_python",
    "type_callbacks",
    "type_translations",
    "types",
]


class JException(Exception):
    """Never raised, as in jpy: a Java exception arrives as a RuntimeError."""


def get_type(name: str, resolve: bool = True) -> Any:
    """Return the type for a primitive or a binary name, such as int, a.B$C or [La.B;."""
    _join()  # It also puts the real function in this one's place.
    return _types.get_type(name, resolve)


def has_jvm() -> bool:
    """Return whether a JVM runs."""
    return _gojpy.has_jvm()


def create_jvm(options: Sequence[str]) -> None:
    """Start the JVM with these options, unless it runs."""
    words = list(options) if _is_sequence(options) and not isinstance(options, str) else None
    if words is None or not all(isinstance(word, str) for word in words):
        raise ValueError("create_jvm: options must be a sequence of strings")
    _join()
    _gojpy.create_jvm(*words)


def destroy_jvm() -> None:
    """End a JVM that Python started. The process cannot start another."""
    if _joined:
        _gojpy.destroy_jvm()


def add_class_path(*paths: str | PathLike[str]) -> None:
    """Add jars and folders of classes to the end of the class path. If one of them is faulty, none is added."""
    import os

    entries = [os.path.abspath(os.fsdecode(path)) for path in paths]
    for entry in entries:
        if not os.path.exists(entry):
            raise FileNotFoundError(f"add_class_path: there is no jar or folder '{entry}'")
        if os.pathsep in entry:
            raise ValueError(f"add_class_path: a class path cannot hold the '{os.pathsep}' in '{entry}'")
    class_path = get_type("org.jpy.ClassPath")
    for entry in entries:
        if not os.path.isdir(entry) and (fault := class_path.fault(entry) if os.path.isfile(entry) else "not a file"):
            raise ValueError(f"add_class_path: cannot read '{entry}' as a jar: {fault}")
    class_path.add(entries)


_array_types: dict[object, type] = {}  # By the name of a primitive, once such an array has been made.


def array(item_type: str | type, init: Any, /) -> Any:
    """Make a Java array from a length or a sequence."""
    known = _array_types.get(item_type) if type(item_type) is str else None
    if known is not None and (made := _gojpy.quick_array(known, init)) is not NotImplemented:
        return made
    _join()
    item: Any = _types.as_type(item_type)
    if vars(item).get("jclassname") == "void":
        raise ValueError("array: the item type cannot be void")
    if hasattr(type(init), "__index__") and not _is_sequence(init):
        init = int(init)
        if not 0 <= init < 2**31:
            raise ValueError(f"array: the length must be from 0 to {2**31 - 1}, not {init}")
    elif not _is_sequence(init):
        raise ValueError(f"array: need a length or a sequence, not a '{type(init).__name__}'")
    try:
        made = _gojpy.array(item, init)
    except (ValueError, OverflowError) as error:
        from ._calls import settle

        if item.jclass.isPrimitive():
            raise
        if (settled := settle(error, init, _gojpy.find_type(item.jclass.arrayType()))) is not error:
            return settled
        del settled  # Or the error and this frame would hold each other.
        raise
    if item_type in ("boolean", "byte", "char", "short", "int", "long", "float", "double") and not type_translations:
        _array_types[item_type] = type(made)
    return made


def cast(obj: object, to: str | type, /) -> Any:
    """Return a new wrapper of another type, or None if the object is not of that type."""
    if _joined and (made := _gojpy.quick_cast(obj, to)) is not NotImplemented:
        return made
    if obj is None:
        return None
    _join()
    if not isinstance(obj, JType) and not isinstance(type(obj), _types.ExceptionType):
        raise ValueError(f"cast: need a Java object, not a '{type(obj).__name__}'")
    return _gojpy.cast(obj, _types.as_type(to))


def convert(obj: object, to: str | type, /) -> Any:
    """Convert a value, and return a wrapper of exactly that type. None stays None."""
    _join()
    return _gojpy.convert(obj, _types.as_type(to))


def to_python(obj: object, /, *, truncate: bool = False) -> Any:
    """Copy a Java value deeply into Python's own types. What has none stays a Java object.

    A time with nanoseconds is a ValueError, unless truncate lets them be dropped.
    """
    _join()
    from ._values import to_python

    return to_python(obj, bool(truncate)) if isinstance(obj, JType) else obj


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
    _join()
    return _gojpy.byte_buffer(view, bool(writable))


def stats() -> dict[str, int]:
    """Return the counters of handles, of waits for the GIL and of forced collections."""
    _join()
    return _gojpy.stats()


def collect_cycles() -> dict[str, Any]:
    """Free loops that cross Java and Python, and return what went.

    The keys are handles, wrappers, java_collections and reason, which is empty if the pass ran.
    """
    _join()
    return dict(zip(("handles", "wrappers", "java_collections", "reason"), _gojpy.collect_cycles(), strict=True))


def leak_report(json: bool = False) -> str:
    """List the live handles and wrappers, the paths that hold them, and the dead loops, as text or as JSON."""
    _join()
    return _gojpy.leak_report(bool(json))


def _set_java_home(home: str) -> None:
    _join()
    _gojpy.set_java_home(str(home))


def _is_sequence(value: object) -> bool:
    return hasattr(type(value), "__getitem__") and hasattr(type(value), "__len__") and not isinstance(value, dict)


_joined = False


def _join() -> None:
    """Load the bridge, which the wheel puts off so that a process may still fork."""
    global _joined
    if not _joined:
        _sys.modules.update(_modules)
        import jpy._bridge as bridge

        globals().update({name: vars(bridge)[name] for name in [*bridge.__all__, "_types"]})
        _keep_modules()
        _joined = True
        for hook in ("__getattr__", "__dir__"):
            globals().pop(hook, None)  # CPython speeds up access only to a module without them.


def _keep_modules() -> None:
    ours = ("jpy", "_gojpy", "_gojpy_imports", "_gojpy_support")
    _modules.update({name: module for name, module in _sys.modules.copy().items() if name.partition(".")[0] in ours})


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'jpy' has no attribute '{name}'")
    _join()
    return globals()[name]


def __dir__() -> list[str]:
    return list({*globals(), *__all__})


if not _modules:
    _imports.install()
    _processes.install()
    _keep_modules()
if hasattr(_gojpy, "register"):  # Go is there already.
    _join()
