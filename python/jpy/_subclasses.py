"""Python classes that extend Java classes and implement Java interfaces. org.jpy.Subclass makes their Java classes."""

from __future__ import annotations

import _gojpy
from _gojpy import JOverloadedMethod, JType

from . import _abi, _types
from ._members import JField, JMethod
from ._protocols import Helper, to_list
from ._thrown import ExceptionType, Thrown

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

    # For each name and number of parameters, which of abstract, final and open its methods are.
    Methods = dict[str, dict[int, set[str]]]

java = Helper("org.jpy.Subclass")

_methods: dict[tuple[type, ...], Methods] = {}
_views: dict[type, type] = {}
_metaclasses: dict[type, type] = {}
_set = type.__setattr__


def derive(cls: Any) -> None:
    """Set a Python class up, or again after a change. It gets a Java class only if Java could tell the difference."""
    types = _java_types(cls)
    if not types:
        return
    base = types[0]
    overrides, abstract = _overrides(cls, types)
    needs_class = overrides or len(types) > 1 or java.isAbstract(base) or hasattr(cls, "__jmade__")
    if needs_class and vars(base)["__jtraits__"] & _abi.IS_FINAL:
        raise TypeError(f"'{cls.__name__}' cannot extend the final class {base.jclassname}")
    if needs_class or not issubclass(cls, Thrown):
        _insert_view(cls, _view(base))
    if not needs_class:
        return
    _set(cls, "__jmade__", None if abstract else _define(cls, types, overrides))
    _set(cls, "__jabstract__", abstract)
    _set(cls, "__jbase__", base)
    _set(cls, "__jinit__", _constructed if base.__base__ is JType else _view(base).__jinit__)
    if not isinstance(cls, _Completing):
        _gojpy.set_metaclass(cls, _completing(type(cls)), False)


def reconsider(cls: type, name: str) -> None:
    """Let later instances have an override that was assigned to the class."""
    types = _java_types(cls)
    if types and not {name, name.removesuffix("_")}.isdisjoint(_inherited(types)):
        derive(cls)
        for each in type.__subclasses__(cls):
            reconsider(each, name)


def _java_types(cls: type) -> tuple[Any, ...]:
    """Return the class to extend, and then the interfaces."""
    found = [vars(each).get("_wrapped", each) for each in cls.__mro__ if "__jid__" in vars(each)]
    interfaces = [each for each in found if vars(each)["__jtraits__"] & _abi.IS_INTERFACE]
    classes = [each for each in found if each not in interfaces]
    for other in classes:
        if other not in classes[0].__mro__:
            both = f"{classes[0].jclassname} and {other.jclassname}"
            raise TypeError(f"'{cls.__name__}' cannot extend both {both}: Java allows one class, and any interfaces")
    for each in found:
        _types.resolve(each)
    return (*classes[:1], *interfaces)


def _inherited(types: tuple[type, ...]) -> Methods:
    if types not in _methods:
        found: Methods = {}
        for line in to_list(java.methods(types)):
            name, count, kind = line.split("/")
            found.setdefault(name, {}).setdefault(int(count), set()).add(kind)
        _methods[types] = found
    return _methods[types]


def _overrides(cls: type, types: tuple[Any, ...]) -> tuple[list[str], list[str]]:
    """Return what Subclass.define wants, and the abstract methods that are left."""
    members: dict[str, object] = {}
    for each in reversed(cls.__mro__):
        ours = "__jid__" in vars(each) or each in (object, JType, Thrown) or issubclass(each, _View) and _is_view(each)
        members.update(dict.fromkeys(vars(each)) if ours else vars(each))
    overrides: list[str] = []
    abstract = []
    for name, overloads in _inherited(types).items():
        own = name + "_" if members.get(name) is None and _has_underscore(name, types) else name
        _warn_if_never_called(cls, own, overloads)
        for count, kinds in overloads.items():
            if not _takes(members.get(own), count):
                if "abstract" in kinds:
                    abstract.append(f"{name}({_parameters(count)})")
            elif kinds != {"final"}:
                overrides += (f"{name}/{count}", own)
            elif all(other == {"final"} for at, other in overloads.items() if _takes(members[own], at)):
                raise TypeError(f"'{cls.__name__}' cannot override the final method {name} of {types[0].jclassname}")
    return overrides, sorted(abstract)


def _warn_if_never_called(cls: type, name: str, overloads: dict[int, set[str]]) -> None:
    """A method with the wrong parameters overrides nothing, and Java would go on with its own in silence."""
    member = vars(cls).get(name)
    code = getattr(member, "__code__", None)
    counts = sorted(count for count, kinds in overloads.items() if "open" in kinds)
    if code is None or not counts or any(_takes(member, count) for count in overloads):
        return
    from warnings import warn_explicit

    takes = " or ".join(f"({_parameters(count)})" for count in counts)
    text = f"Java will not call {cls.__name__}.{name}: to override, it must take {takes}"
    warn_explicit(text, RuntimeWarning, code.co_filename, code.co_firstlineno, cls.__module__)


def _parameters(count: int) -> str:
    return ", ".join(["self", *(f"arg{i + 1}" for i in range(count))])


def _has_underscore(name: str, types: tuple[type, ...]) -> bool:
    return name in _types.KEYWORDS or any(isinstance(_types.find(each, name), JField) for each in types)


def _takes(member: Any, count: int) -> bool:
    """Return whether a class's member is a method that can be called with that many arguments."""
    if isinstance(member, (classmethod, staticmethod)):
        member, count = member.__func__, count + isinstance(member, classmethod)
    elif hasattr(type(member), "__get__"):
        if type(member).__name__ in ("partialmethod", "singledispatchmethod"):
            return True
        count += 1
    if not callable(member) or isinstance(member, (type, JOverloadedMethod)):
        return False
    from inspect import signature

    try:
        signature(member).bind(*[None] * count)
    except TypeError:
        return False
    except ValueError:
        pass  # It does not say.
    return True


def _define(cls: type, types: tuple[type, ...], overrides: list[str]) -> type:
    words = f"python.{cls.__module__}.{cls.__name__}".split(".")
    name = ".".join("".join(c if c.isalnum() else "_" for c in word) or "_" for word in words)
    _gojpy.watch_derived(_gojpy.find_type("org.gojpy.internal.Derived"))
    try:
        return _gojpy.find_type(java.define(name, types, overrides))
    except _types.get_type("java.lang.LinkageError") as error:
        raise TypeError(f"Java refuses the class '{cls.__name__}': {error.getMessage()}") from error


def _constructed(self: JType, *args: object, **keywords: object) -> None:
    if args or keywords:
        raise TypeError(f"the Java bases of '{type(self).__name__}' take no arguments")


class _Completing(type):
    """The part of a metaclass that sees to it that each instance has a Java object."""

    def __call__(cls: Any, *args: object, **keywords: object) -> Any:
        if cls.__jabstract__:
            raise TypeError(f"cannot instantiate '{cls.__name__}', which must define {', '.join(cls.__jabstract__)}")
        self = cls.__new__(cls, *args, **keywords)
        if cls not in type(self).__mro__:
            return self
        kind = type(self)
        base = kind.__jbase__
        # Python's classes do not expect to initialise an interface.
        if kind.__jinit__ is _constructed and not _gojpy.extends(self, base):
            base.__jinit__(self)
        kind.__init__(self, *args, **keywords)
        if not _gojpy.extends(self, base):
            try:
                kind.__jinit__(self)
            except RuntimeError as error:
                if isinstance(error, Thrown):
                    raise
                need = f"{base.jclassname} has no constructor without arguments"
                raise TypeError(f"{kind.__name__}.__init__ must call super().__init__(...), since {need}") from error
        return self


def _completing(metaclass: type) -> type:
    members = {}
    if metaclass in (_types.JavaType, _types.UnresolvedType):
        # It must be a subclass of the metaclass of any interface that a subclass adds.
        metaclass, members = _types.UnresolvedType, {"__getattribute__": _gojpy.Metaclass.__getattribute__}
    if metaclass not in _metaclasses:
        _metaclasses.setdefault(metaclass, type("DerivedType", (_Completing, metaclass), members))
    return _metaclasses[metaclass]


class _View:
    """The base of views. A view has what a Java class offers only to subclasses, and precedes it among their bases."""

    __slots__ = ()


def _is_view(cls: type) -> bool:
    return not isinstance(cls, (_types.JavaType, ExceptionType))


def _insert_view(cls: type, view: type) -> None:
    if view not in cls.__mro__:
        at = next(at for at, base in enumerate((*cls.__bases__, None)) if base is None or "__jid__" in vars(base))
        if at == len(cls.__bases__):  # A Python base has brought the Java class, and no view.
            _insert_view(next(base for base in cls.__bases__ if issubclass(base, Thrown)), view)
        else:
            _set(cls, "__bases__", (*cls.__bases__[:at], view, *cls.__bases__[at:]))


def _view(base: Any) -> Any:
    if base not in _views:
        parent = _View if base.__base__ is JType else _view(base.__base__)
        members = {"__slots__": (), "__module__": base.__module__, **_protected(base)}
        _views.setdefault(base, type(f"Protected{base.__name__}", (parent,), members))
    return _views[base]


def _protected(base: Any) -> dict[str, object]:
    public: dict[str, Any] = {name: value for each in reversed(base.__mro__) for name, value in vars(each).items()}
    # What a base's view has may have become public since. An exception class has its methods in no other place.
    throwable = vars(base)["__jtraits__"] & _abi.IS_THROWABLE
    hidden = () if base.__base__ is JType else dir(_view(base.__base__))
    members = {
        name: value
        for name, value in public.items()
        if not name.startswith("__") and (name in hidden or throwable and isinstance(value, JOverloadedMethod))
    }
    members["__jinit__"] = public["__jinit__"]
    methods: dict[str, list[JMethod]] = {}
    fields: dict[str, Any] = {}
    for variant, name, flags, parameters in _gojpy.members(base, True):
        if flags & _abi.MEMBER_FIELD:
            fields[name] = _types.make_field(variant, name, flags, live=True)
        else:
            methods.setdefault(name, []).append(JMethod(variant, name, flags, parameters))
    for name, overloads in methods.items():
        made = _gojpy.overloads(name, base, overloads, public.get(name), *(method._variant for method in overloads))
        members[name + "_" if name in _types.KEYWORDS or isinstance(public.get(name), JField) else name] = made
    for name, field in fields.items():
        own = name + "_" if name in _types.KEYWORDS or name in public or name in methods else name
        members[own] = _ProtectedField(own, field)
    return members


class _ProtectedField:
    """For a class without a Java class of its own, an attribute of the same name hides the field."""

    def __init__(self, name: str, field: JField) -> None:
        self._name, self._field = name, field

    def __get__(self, instance: object, owner: type | None = None) -> object:
        own = getattr(instance, "__dict__", {})
        return own[self._name] if self._name in own else self._field.__get__(instance, owner)

    def __set__(self, instance: object, value: object) -> None:
        if hasattr(type(instance), "__jmade__"):
            self._field.__set__(instance, value)
        else:
            vars(instance)[self._name] = value

    def __delete__(self, instance: object) -> None:
        if vars(instance).pop(self._name, self) is self:
            raise AttributeError(f"the Java field '{self._name}' cannot be deleted")
