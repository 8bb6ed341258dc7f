"""The Python half of org.gojpy.Namespace. Tracebacks leave this module's frames out."""

from __future__ import annotations

import ast
import builtins
import sys
import types
from functools import partial
from types import FunctionType, ModuleType

from ._code import compiled
from ._output import capture

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

_MAIN = "".join(("__main", "__"))  # The name of each namespace, which is told from any other by its identity.
_LAZY: Any = getattr(types, "LazyImportType", None)  # What a lazy import leaves in a variable, from 3.15.


class Namespace:
    """Its attributes are the variables, so a proxy calls them directly. Only Java refers to it."""

    __slots__ = ("__dict__", "_gojpy_closed")

    def __del__(self) -> None:
        """Java lets go when the last call has ended. Functions and their globals would wait for a collection."""
        if hasattr(self, "_gojpy_closed"):
            self.__dict__.clear()


class _Resolving(Namespace):
    """Carries lazy imports out, as a module does. That is slower, so it is only for a namespace that has some."""

    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        return _resolved(object.__getattribute__(self, name))


def _resolved(value: Any) -> Any:
    return value.resolve() if type(value) is _LAZY else value


class _Captured(Namespace):
    """Puts a frame with the variables under each call of a proxy, since the function may be an imported one."""

    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        found = _resolved(object.__getattribute__(self, name))
        if name.startswith("__") or not callable(found):
            return found
        return partial(FunctionType(_call.__code__, self.__dict__), found)


def _call(function: Any, *args: object) -> object:
    return function(*args)


class _Main(ModuleType):
    """Lets __main__ stand for the namespace whose code runs.

    pickle, typing and dataclasses look there for what a namespace defines. Under any other name a pickle
    would not load in another process, and cloudpickle would leave the code out.
    """

    __slots__ = ()

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        return _running() or vars(ModuleType)["__dict__"].__get__(self)

    def __getattr__(self, name: str) -> Any:
        if name in (variables := _running()):
            return _resolved(variables[name])
        raise AttributeError(f"module '__main__' has no attribute {name!r}")


def _running() -> dict[str, Any]:
    """Return the variables of the namespace whose code runs, if there is one."""
    frame: Any = sys._getframe()
    while frame is not None and frame.f_globals.get("__name__") != _MAIN:
        frame = frame.f_back
    return frame.f_globals if frame is not None and frame.f_globals["__name__"] is _MAIN else {}


def make(out: Any, err: Any) -> Namespace:
    """Make a namespace, whose output goes to the Java consumers if there are any."""
    variables: dict[str, Any] = {"__name__": _MAIN, "__builtins__": vars(builtins)}
    if type(main := sys.modules.get(_MAIN)) is ModuleType:
        main.__class__ = _Main
    if out is not None:
        capture(variables, out, err)
    made = Namespace() if out is None else _Captured()
    made.__dict__ = variables
    return made


def execute(namespace: Namespace, source: str) -> None:
    _run(namespace, compiled(source, "<string>", "exec"))


def _run(namespace: Namespace, code: Any) -> None:
    try:
        exec(code, namespace.__dict__)
    finally:
        if _LAZY and type(namespace) is Namespace and _LAZY in map(type, namespace.__dict__.copy().values()):
            namespace.__class__ = _Resolving


def evaluate(namespace: Namespace, source: str) -> object:
    """Run code, and return the value of its last statement if that is an expression."""
    try:
        expression = compiled(source, "<string>", "eval")
    except SyntaxError:
        pass
    else:
        return eval(expression, namespace.__dict__)
    tree: Any = compile(source, "<string>", "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    _run(namespace, compile(tree, "<string>", "exec", dont_inherit=True))
    if last is None:
        return None
    return eval(compile(ast.Expression(last.value), "<string>", "eval", dont_inherit=True), namespace.__dict__)


def read(namespace: Namespace, name: str) -> object:
    return _resolved(namespace.__dict__[name])


def write(namespace: Namespace, name: str, value: object) -> None:
    namespace.__dict__[name] = value


def close(namespace: Any, _cause: None) -> None:
    namespace._gojpy_closed = True
