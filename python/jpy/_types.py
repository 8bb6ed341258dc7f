"""Java classes as Python types. Go makes them empty, and they are filled on first use."""

from __future__ import annotations

from _thread import get_ident

import _gojpy
from _gojpy import JType

from . import _protocols
from ._abi import MEMBER_FIELD, MEMBER_FINAL, MEMBER_STATIC
from ._members import JField, JMethod
from ._tables import type_callbacks, type_translations, types

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

_STREAMS = {("java.lang.System", name) for name in ("in", "out", "err")}  # Final, yet they change.

_filling: dict[type, dict[str, object]] = {}
_gathering: set[tuple[int, type]] = set()

_get, _set, _delete = type.__getattribute__, type.__setattr__, type.__delattr__


class JavaType(type):
    """The metaclass of Java types."""

    def __repr__(cls) -> str:
        name = vars(cls).get("jclassname")
        return super().__repr__() if name is None else f"<class '{name}'>"

    def __setattr__(cls, name: str, value: object) -> None:
        resolve(cls)
        member = _find(cls, name)
        if isinstance(member, JField) and member.is_static:
            member.__set__(None, value)
        else:
            _refuse_change(cls)
            _set(cls, name, value)

    def __delattr__(cls, name: str) -> None:
        _refuse_change(cls)
        _delete(cls, name)

    def __dir__(cls) -> list[str]:
        resolve(cls)
        return list(super().__dir__())


class UnresolvedType(JavaType):
    """The metaclass of a Java type whose members have not been looked up yet."""

    def __getattribute__(cls, name: str) -> Any:
        if _is_javas(name):
            resolve(cls)
        return _get(cls, name)


def _is_javas(name: str) -> bool:
    return name == "__jinit__" or not (name.startswith("__") or name in ("jclass", "jclassname"))


def _refuse_change(cls: type) -> None:
    if "__jid__" in vars(cls):
        raise TypeError(f"cannot change the Java type '{vars(cls)['jclassname']}'")


def _find(cls: type, name: str) -> object:
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)


def _resolve_and_get(self: JType, name: str) -> Any:
    if _is_javas(name):
        resolve(type(self))
    return object.__getattribute__(self, name)


def _resolve_and_set(self: JType, name: str, value: object) -> None:
    resolve(type(self))
    object.__setattr__(self, name, value)


_HOOKS = {"__getattribute__": _resolve_and_get, "__setattr__": _resolve_and_set}


def prepare(cls: type, number: int, name: str, traits: int) -> None:
    """Set a new type up, before any other thread can see it."""
    for key, value in {"__jid__": number, "jclassname": name, **_protocols.for_traits(traits), **_HOOKS}.items():
        if key not in vars(cls):  # An array has its operators in C.
            _set(cls, key, value)
    if "." not in name:
        _set(cls, "__name__", name)  # So that messages leave out the module that CPython insists on.
    _gojpy.set_metaclass(cls, UnresolvedType)


def publish(cls: type) -> None:
    """List a type. Of two classes with one name, the first keeps the entry."""
    types.setdefault(vars(cls)["jclassname"], cls)


def translate(wrapper: JType) -> object:
    """Apply type_translations to a new wrapper."""
    cls = type(wrapper)
    translation = type_translations.get(cls.jclassname)
    return translation(cls, wrapper) if callable(translation) else wrapper


def get_type(name: str, resolve: bool = True) -> Any:
    """Return the type for a primitive or a binary name, such as int, a.B$C or [La.B;."""
    if not isinstance(name, str):
        raise TypeError(f"get_type: the name must be a str, not a '{type(name).__name__}'")
    try:
        cls = _gojpy.find_type(name)
    except RuntimeError as error:
        exhausted = str(error).startswith(("java.lang.OutOfMemoryError", "java.lang.StackOverflowError"))
        if exhausted or not hasattr(error, "java_exception"):
            raise
        raise ValueError(f"Java class '{name}' not found") from error
    if resolve:
        _resolve(cls)
    return cls


def as_type(given: object) -> type:
    """Return the type that a name or a type stands for."""
    if isinstance(given, str):
        found: type = get_type(given, False)
        return found
    if not isinstance(given, JavaType):
        raise ValueError(f"need a Java type or its name, not a '{type(given).__name__}'")
    return given


def resolve(cls: type) -> None:
    """Fill a type and its bases.

    No lock is taken, since callbacks and class initialisers may wait for other threads. Threads
    that race all write the members of whichever gathered them first, and the hooks go last.
    """
    if type(cls) is not UnresolvedType:
        return
    for base in cls.__bases__:
        resolve(base)
    key = (get_ident(), cls)
    if "__jid__" not in vars(cls) or key in _gathering:
        return
    if cls not in _filling:
        _gathering.add(key)
        try:
            _filling.setdefault(cls, _gather(cls))
        finally:
            _gathering.discard(key)
    for name, value in _filling[cls].items():
        _set(cls, name, value)
    for name in _HOOKS:
        try:
            _delete(cls, name)
        except AttributeError:
            continue  # Another thread was first.
    _gojpy.set_metaclass(cls, JavaType)


_resolve = resolve


def _gather(cls: type) -> dict[str, object]:
    class_name = vars(cls)["jclassname"]
    callback = type_callbacks.get(class_name)
    members: dict[str, object] = {}
    methods: dict[str, list[JMethod]] = {}
    for variant, name, flags, parameters in _gojpy.members(cls):
        if flags & MEMBER_FIELD:
            members.setdefault(name, _field(variant, name, flags, live=(class_name, name) in _STREAMS))
            continue
        method = JMethod(variant, name, flags, parameters)
        verdict = callback(cls, method) if callable(callback) else True
        if verdict is not None and verdict is not False:
            methods.setdefault(name, []).append(method)
    for name, overloads in methods.items():
        inherited = _find(cls.__bases__[0], name)
        made = _gojpy.overloads(name, cls, overloads, inherited, *(method._variant for method in overloads))
        hidden = name in members or isinstance(inherited, JField)
        members.setdefault(name + "_" if hidden else name, made)
    return members


def _field(variant: int, name: str, flags: int, live: bool) -> object:
    if flags & MEMBER_STATIC and flags & MEMBER_FINAL and not live:
        try:
            return _gojpy.constant(variant, None)
        except RuntimeError:
            pass  # It holds a closed handle, say. Reading the field will raise that.
    return JField(variant, name, flags)
