"""Java's Throwables as Python's exceptions.

An exception cannot have a wrapper's layout. So a Throwable class has two types: that of its wrappers, and a subclass of
RuntimeError, which is the one that programs get. Its instances hold a wrapper, and Go takes them for it.
"""

from __future__ import annotations

import _gojpy
from _gojpy import JType

from . import _abi
from ._protocols import DOCUMENTATION

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

_public: dict[type, type] = {}
_set = BaseException.__setattr__


class ExceptionType(type):
    # The metaclass, which offers the static members.
    __doc__ = DOCUMENTATION

    _wrapped: Any

    def __init__(cls, *args: Any, **keywords: Any) -> None:
        super().__init__(*args, **keywords)
        if "__jid__" not in vars(cls):
            from ._subclasses import derive

            derive(cls)

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_") and name != "__jinit__":
            raise AttributeError(f"type object '{cls.__name__}' has no attribute '{name}'")
        return getattr(cls._wrapped, name)

    def __setattr__(cls, name: str, value: object) -> None:
        if "__jid__" in vars(cls):
            setattr(cls._wrapped, name, value)
        else:
            super().__setattr__(name, value)

    def __instancecheck__(cls, value: object) -> bool:
        is_wrapper = "__jid__" in vars(cls) and issubclass(type(value), JType)
        return isinstance(value, cls._wrapped) if is_wrapper else super().__instancecheck__(value)

    def __dir__(cls) -> list[str]:
        return [*{*super().__dir__(), *dir(cls._wrapped)}]

    def __repr__(cls) -> str:
        return repr(cls._wrapped) if "__jid__" in vars(cls) else super().__repr__()


class Thrown(RuntimeError):
    """The base of java.lang.Throwable."""

    __slots__ = ("_caught", "_java")
    _wrapped: Any
    _caught: bool
    _java: Any

    def __new__(cls, *args: object, **keywords: object) -> Any:
        self = super().__new__(cls, *args)
        _set(self, "_java", None)
        _set(self, "_caught", False)
        return self

    def __init__(self, *args: object) -> None:
        if self._java is not None:
            raise TypeError("the Java object has already been constructed")
        if hasattr(type(self), "__jmade__"):
            type(self).__jinit__(self, *args)  # type: ignore[attr-defined]
        else:
            self._hold(self._wrapped(*args))

    def _hold(self, wrapper: JType) -> None:
        _set(self, "_java", wrapper)
        vars(self)["java_exception"] = wrapper

    def _is_plain_object(self) -> bool:
        return self._java is not None and not self._caught and self.__traceback__ is None

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        # Until it is raised it passes for a jpy.JType, which it is on jpy.
        return type(self._java) if self._is_plain_object() and "__jid__" in vars(type(self)) else type(self)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or self._java is None:
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        return getattr(self._java, name)

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_") and isinstance(getattr(type(self._java), name, None), _gojpy.Field):
            setattr(self._java, name, value)
        else:
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return [*{*dir(type(self)), *vars(self)}]

    def __str__(self) -> str:
        return super().__str__() if self._caught or self._java is None else str(self._java)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    def __eq__(self, other: object) -> Any:
        if self is other or self._java is None:
            return self is other
        return self._java == (other._java if isinstance(other, Thrown) else other)

    def __hash__(self) -> int:
        return hash(self._java)

    def __reduce__(self) -> Any:
        if self._is_plain_object():
            return self._java.__reduce__()
        # So that it can go to a process without a JVM.
        return RuntimeError, (str(self),), {**vars(self), "java_exception": str(self._java)}

    def __copy__(self) -> Thrown:
        made: Thrown = Thrown.__new__(type(self), *self.args)
        made._java, made._caught = self._java, self._caught
        vars(made).update(vars(self))
        return made


def _reduce_type(cls: Any) -> Any:
    import jpy

    return (jpy.get_type, (cls.jclassname,)) if "__jid__" in vars(cls) else cls.__qualname__


def public_type(cls: Any) -> Any:
    """Return the type that programs get for a type of wrappers."""
    members = vars(cls)
    if not members.get("__jtraits__", 0) & _abi.IS_THROWABLE:
        return cls
    if cls not in _public:
        base = public_type(cls.__base__)
        namespace = {key: members[key] for key in ("__jid__", "jclassname")}
        # So tracebacks read as on jpy, which programs parse. The message names the Java class anyway.
        namespace |= {"__module__": "builtins", "__qualname__": "RuntimeError", "_wrapped": cls, "__slots__": ()}
        if base is cls.__base__:  # It is Throwable, which comes before all others.
            base = Thrown
            __import__("copyreg").pickle(ExceptionType, _reduce_type)
        if members["__jtraits__"] & _abi.IS_ITERABLE:  # As SQLException is.
            namespace["__iter__"] = lambda self: iter(self._java)
        made = ExceptionType(cls.__name__, (base,), namespace)
        _public.setdefault(cls, made)
    return _public[cls]


def as_exception(wrapper: JType) -> Thrown:
    """Return an exception of the Throwable's own class."""
    made: Thrown = Thrown.__new__(public_type(type(_gojpy.actual(wrapper))))
    made._hold(wrapper)
    return made


def as_caught(wrapper: JType, text: str, stack: str) -> Thrown:
    """Return the exception for a Throwable that Java has thrown. It avoids calls, since Java throws often."""
    kind = type(wrapper)
    made: Thrown = _new(_public.get(kind) or public_type(kind), text)
    _set_java(made, wrapper)
    _set_caught(made, True)
    made.__dict__["java_exception"] = wrapper
    if stack:
        made.__dict__["__notes__"] = ["Java stack:\n" + stack.rstrip()]
    if " cannot be cast to " in text:
        _explain_cast(made, text)
    return made


def _explain_cast(error: Thrown, text: str) -> None:
    """Java does not know that it was the bridge that chose the class."""
    cast = __import__("re").match(r"java.lang.ClassCastException: class (\S+) cannot be cast to class (\S+)", text)
    if cast and cast[1] == "org.jpy.PyObject":
        advice = f'a result that is declared as Object stays a Python object: return jpy.convert(value, "{cast[2]}")'
    elif cast and cast[1] in _BOXES[:4] and cast[2] in _BOXES:
        box = max(*cast.groups(), "java.lang.Integer", key=_BOXES.index)
        advice = f'a Python int gets its box by its size: pass each as jpy.convert(number, "{box}")'
    else:
        return
    vars(error).setdefault("__notes__", []).append(advice)


_BOXES = [f"java.lang.{box}" for box in ("Byte", "Short", "Integer", "Long", "Float", "Double")]
_new, _set_java, _set_caught = RuntimeError.__new__, vars(Thrown)["_java"].__set__, vars(Thrown)["_caught"].__set__
