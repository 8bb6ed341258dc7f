"""Lets import statements name Java's packages and classes."""

from __future__ import annotations

import _imp
import sys

import _gojpy
import jpy

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

_PLATFORM = ("java", "javax")
_JDK = ("java.", "javax.", "com.sun.", "org.ietf.", "org.w3c.", "org.xml.")
_ROOTS = ("com", "org")  # They are always there, so that Python's own library can probe for Jython at no cost.
_JYTHON = "org.python"


def _refusal() -> str:
    """Say why Java cannot be called, in a forked child. Code that probes for a module expects no RuntimeError."""
    try:
        jpy.has_jvm()
    except RuntimeError as error:
        return str(error)
    return ""


def _packages() -> Any:
    return jpy.get_type("org.jpy.Packages")


def _in_java(name: str) -> str:
    """A part that Python has taken is written with an underscore, as in io_.netty."""
    if "_." not in name + ".":
        return name
    from keyword import iskeyword

    parts = name.split(".")
    for at, part in enumerate(parts):
        if part.endswith("_") and (iskeyword(part[:-1]) or (at == 0 and part[:-1] in sys.stdlib_module_names)):
            parts[at] = part[:-1]
    return ".".join(parts)


def _is_package(name: str) -> bool:
    """Only the JDK's own packages are worth starting the JVM for. The wheel knows no others until then."""
    if jpy.has_jvm() or (name + ".").startswith(_JDK):
        return name in _ROOTS or _packages().isUnlisted(name) or _gojpy.lists_package(name, _packages().classPath())
    return hasattr(_gojpy, "lists_package") and (name in _ROOTS or _gojpy.lists_package(name, None))


def _is_class(name: str) -> bool:
    package = name.rpartition(".")[0]
    return bool(package) and _is_package(package) and bool(_packages().hasClass(name))


class _JavaFinder:
    """Comes last on sys.meta_path, so Python's own modules always win."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        root, parent = name.partition(".")[0], sys.modules.get(name.rpartition(".")[0])
        if root in sys.stdlib_module_names or name == _JYTHON or getattr(parent, "__file__", None):
            return None
        # Python calls a finder under the lock of all imports, and the search may wait for a thread that imports.
        locked = True
        try:
            try:
                _imp.release_lock()
            except RuntimeError:  # The caller is not the import system.
                locked = False
            return self._search(name)
        finally:
            if locked:
                _imp.acquire_lock()

    def _search(self, name: str) -> ModuleSpec | None:
        if refusal := _refusal():
            if name.partition(".")[0] not in _PLATFORM:
                return None
            raise ModuleNotFoundError(f"No module named '{name}' ({refusal})", name=name)
        is_package = _is_package(_in_java(name))
        if not is_package and not _is_class(_in_java(name)):
            return None
        from importlib.machinery import ModuleSpec

        loader: Any = self
        return ModuleSpec(name, loader, is_package=is_package)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if hasattr(module, "__path__"):
            vars(module).update(__getattr__=lambda member: _member(name, member), __dir__=lambda: _members(module))
            return
        # A class takes the module's place, so that its static members can be imported.
        try:
            sys.modules[name] = jpy.get_type(_in_java(name))
        except ValueError as error:
            raise ImportError(f"the Java class '{name}' cannot be loaded: {error.__cause__}", name=name) from error


def _member(package: str, name: str) -> object:
    missing = AttributeError(f"the Java package '{package}' has no class '{name}'")
    if name == "__all__":
        return _classes(package)
    if name.startswith("__"):
        raise missing
    if refusal := _refusal():
        raise AttributeError(refusal)
    whole = f"{package}.{name}"
    try:
        return jpy.get_type(_in_java(whole))
    except ValueError as error:
        if not name.isidentifier() or not _is_package(_in_java(whole)):
            raise missing from error
    __import__(whole)
    return sys.modules[whole]


def _classes(package: str) -> list[str]:
    """List what import * gives. java.lang.Exception must not take the place of Python's."""
    import builtins

    within = _in_java(package)
    names = [] if _refusal() else _packages().members(within)
    return [name for name in names if name not in vars(builtins) and _packages().hasClass(f"{within}.{name}")]


def _members(module: ModuleType) -> list[str]:
    from keyword import iskeyword

    names = [] if _refusal() else _packages().members(_in_java(module.__name__))
    return [*{*vars(module), *(name + "_" * iskeyword(name) for name in names)}]


def install() -> None:
    """Add the finder."""
    sys.meta_path.append(_JavaFinder())
