"""Java classes as Python types. Go makes them empty, and they are filled on first use."""

from __future__ import annotations

from _thread import get_ident

import _gojpy
from _gojpy import JType

from . import _abi, _protocols
from ._abi import IS_ARRAY, IS_FINAL, IS_THROWABLE, MAY_BE_NUMBER, MEMBER_FIELD, MEMBER_FINAL, MEMBER_STATIC
from ._members import JField, JMethod
from ._protocols import DOCUMENTATION
from ._protocols import document as document
from ._tables import type_callbacks, type_translations, types
from ._thrown import ExceptionType as ExceptionType
from ._thrown import Thrown, as_exception, public_type

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

_STREAMS = {("java.lang.System", name) for name in ("in", "out", "err")}  # Final, yet they change.

KEYWORDS = frozenset(_abi.KEYWORDS.split())

_open: set[type] = set()  # The types whose wrappers also offer the members of their objects' own classes.
_found: dict[str, tuple[int, type]] = {}  # The resolved types that get_type has given.
_filling: dict[type, dict[str, object]] = {}
_gathering: set[tuple[int, type]] = set()

_get, _set, _delete = _gojpy.Metaclass.__getattribute__, type.__setattr__, type.__delattr__


class JavaType(_gojpy.Metaclass):
    # The metaclass of Java types.
    __doc__ = DOCUMENTATION

    # Not __new__, with which CPython would refuse to make the subtypes of a Java type.
    def __init__(cls, *args: Any, **keywords: Any) -> None:
        super().__init__(*args, **keywords)
        from ._subclasses import derive

        derive(cls)

    def __repr__(cls) -> str:
        name = vars(cls).get("jclassname")
        return super().__repr__() if name is None else f"<class '{name}'>"

    def __setattr__(cls, name: str, value: object) -> None:
        resolve(cls)
        member = find(cls, name)
        if isinstance(member, JField) and member.is_static:
            member.__set__(None, value)
        else:
            _refuse_change(cls)
            _set(cls, name, value)
            from ._subclasses import reconsider

            reconsider(cls, name)

    def __delattr__(cls, name: str) -> None:
        _refuse_change(cls)
        _delete(cls, name)

    def __dir__(cls) -> list[str]:
        from ._objects import nested_names

        resolve(cls)
        return [*{*super().__dir__(), *nested_names(cls)}]

    def __instancecheck__(cls, value: object) -> bool:
        if type.__instancecheck__(cls, value):
            return True
        return isinstance(value, (JType, Thrown)) and "__jid__" in vars(cls) and _gojpy.extends(value, cls)

    def __subclasscheck__(cls, other: type) -> bool:
        if type.__subclasscheck__(cls, other):
            return True
        return isinstance(other, (JavaType, ExceptionType)) and "__jid__" in vars(cls) and _gojpy.extends(other, cls)


class UnresolvedType(JavaType):
    # The metaclass of a Java type whose members have not been looked up yet.
    __doc__ = DOCUMENTATION

    def __getattribute__(cls, name: str) -> Any:
        if _is_javas(name):
            resolve(cls)
        return _get(cls, name)


def _is_javas(name: str) -> bool:
    return name == "__jinit__" or not (name.startswith("__") or name in ("jclass", "jclassname"))


def _refuse_change(cls: type) -> None:
    if "__jid__" in vars(cls):
        raise TypeError(f"cannot change the Java type '{vars(cls)['jclassname']}'")


def find(cls: type, name: str) -> object:
    """Return a type's attribute as it is stored, or None."""
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)


def _resolve_and_get(self: JType, name: str) -> Any:
    if _is_javas(name):
        resolve(type(self))
    return _get_member(self, name)


def _resolve_and_set(self: JType, name: str, value: object) -> None:
    resolve(type(self))
    _set_member(self, name, value)


def _set_member(self: JType, name: str, value: object) -> None:
    if find(type(self), name) is None:
        from ._objects import as_actual

        self = as_actual(self) or self
    object.__setattr__(self, name, value)


# Go gives JType the lookup that falls back on missing. CPython speeds up calls only without it, so few types keep it.
_get_member = vars(JType)["__getattribute__"]
_delete(JType, "__getattribute__")

_HOOKS = {"__getattribute__": _resolve_and_get, "__setattr__": _resolve_and_set}
_OPEN = {"__getattribute__": _get_member, "__setattr__": _set_member}


def missing(owner: Any, name: str, error: AttributeError) -> object:
    """Return a type's nested class, or a member of a wrapper's actual class, or else the error."""
    if not _is_javas(name):
        return error
    from ._objects import as_actual, nested

    if isinstance(owner, type):
        return nested(owner, name) or error
    actual = as_actual(owner)
    return error if actual is None else getattr(actual, name, error)


def declare(cls: type) -> None:
    """Ready a type for wrappers whose objects may be of a subclass."""
    _add_arithmetic(cls)
    if not vars(cls)["__jtraits__"] & (IS_FINAL | IS_ARRAY) and cls.__base__ is not JType:
        _open.add(cls)
        for each in (cls, *type.__subclasses__(cls)):
            if type(each) is JavaType and "__jid__" in vars(each):
                _choose_lookup(each)


def _choose_lookup(cls: type) -> None:
    for name, fallback in _OPEN.items():
        if cls in _open or cls.__base__ in _open:
            _set(cls, name, fallback if cls in _open else vars(object)[name])


def _add_arithmetic(cls: type) -> None:
    if vars(cls)["__jtraits__"] & MAY_BE_NUMBER and "__index__" not in vars(cls):
        from ._numbers import METHODS

        for name, method in METHODS.items():
            _set(cls, name, method)


def prepare(cls: type, number: int, name: str, traits: int) -> None:
    """Set a new type up, before any other thread can see it."""
    own = {"__jid__": number, "__jtraits__": traits, "jclassname": name}
    for key, value in {**own, **_protocols.for_traits(traits), **_HOOKS}.items():
        if key not in vars(cls):  # An array has its operators in C.
            _set(cls, key, value)
    if "." not in name:
        _set(cls, "__name__", name)  # So that messages leave out the module that CPython insists on.
    _gojpy.set_metaclass(cls, UnresolvedType, False)


def publish(cls: type) -> None:
    """List a type. Of two classes with one name, the first keeps the entry."""
    types.setdefault(vars(cls)["jclassname"], public_type(cls))


def translate(wrapper: JType) -> object:
    """Apply type_translations to a new wrapper. A Throwable becomes an exception."""
    cls = type(wrapper)
    translation = type_translations.get(cls.jclassname)
    made = as_exception(wrapper) if vars(cls)["__jtraits__"] & IS_THROWABLE else wrapper
    return translation(public_type(cls), made) if callable(translation) else made


def get_type(name: str, resolve: bool = True) -> Any:
    """Return the type for a primitive or a binary name, such as int, a.B$C or [La.B;."""
    if not isinstance(name, str):
        raise TypeError(f"get_type: the name must be a str, not a '{type(name).__name__}'")
    try:
        # The thread's class loader may give another class than last time.
        if name in _found and (known := _found[name])[0] == _protocols.java.findClass(name):
            return known[1]
        cls = _gojpy.find_type(name)
    except RuntimeError as error:
        exhausted = str(error).startswith(("java.lang.OutOfMemoryError", "java.lang.StackOverflowError"))
        if exhausted or not hasattr(error, "java_exception"):
            raise
        raise _not_found(name) from error
    if resolve:
        _resolve(cls)
    if type(cls) is JavaType:
        _found[name] = vars(cls)["__jid__"], public_type(cls)
    return public_type(cls)


def _not_found(name: str) -> ValueError:
    error = ValueError(f"Java class '{name}' not found")
    vars(error)["__notes__"] = [_advice(name)]  # The message must stay as jpy has it.
    return error


def _advice(name: str) -> str:
    outer = name.rpartition(".")[0]
    if "<" in name:
        return "leave the type arguments out"
    if not outer:
        return "a class needs its package, as in java.lang.String"
    if outer.rpartition(".")[2][:1].isupper():
        return "a nested class is written with $, as in java.util.Map$Entry"
    return "jpy.add_class_path adds its jar, and those that it needs"


def as_type(given: object) -> type:
    """Return the type of wrappers that a name or a type stands for."""
    if isinstance(given, str):
        given = get_type(given, False)
    if isinstance(given, ExceptionType):
        given = given._wrapped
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
    _add_arithmetic(cls)
    for name in _HOOKS:
        try:
            _delete(cls, name)
        except AttributeError:
            continue  # Another thread was first.
    _gojpy.set_metaclass(cls, JavaType, True)
    _choose_lookup(cls)


_resolve = resolve


def _gather(cls: type) -> dict[str, object]:
    class_name = vars(cls)["jclassname"]
    callback = type_callbacks.get(class_name)
    members: dict[str, object] = {}
    methods: dict[str, list[JMethod]] = {}
    for variant, name, flags, parameters in _gojpy.members(cls):
        if flags & MEMBER_FIELD:
            members.setdefault(name, make_field(variant, name, flags, live=(class_name, name) in _STREAMS))
            continue
        method = JMethod(variant, name, flags, parameters)
        verdict = callback(public_type(cls), method) if callable(callback) else True
        if verdict is not None and verdict is not False:
            methods.setdefault(name, []).append(method)
    for name, overloads in methods.items():
        inherited = find(cls.__bases__[0], name)
        made = _gojpy.overloads(name, cls, overloads, inherited, *(method._variant for method in overloads))
        hidden = name in members or isinstance(inherited, JField)
        members.setdefault(name + "_" if hidden else name, made)
    for name in KEYWORDS.intersection(members):
        members.setdefault(name + "_", members[name])
    for name, word in _protocols.words_for_traits(vars(cls)["__jtraits__"]).items():
        if find(cls.__bases__[0], name) is None:
            members.setdefault(name, word)
    return members


def make_field(variant: int, name: str, flags: int, live: bool) -> object:
    """Return a JField, or the value of a constant that need not be read live."""
    if flags & MEMBER_STATIC and flags & MEMBER_FINAL and not live:
        try:
            return _gojpy.constant(variant, None)
        except RuntimeError:
            pass  # It holds a closed handle, say. Reading the field will raise that.
    field = JField(variant, name, flags, ())
    _gojpy.bind_field(field, variant)
    return field
