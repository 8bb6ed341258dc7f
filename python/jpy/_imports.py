"""Lets import statements name Java's packages and classes."""

from __future__ import annotations

import sys

import jpy

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

# Only these are tried, so that a folder on the class path cannot pass for a missing Python module.
_PLATFORM = ("java", "javax")
_DOMAINS = ("com", "edu", "jakarta", "jdk", "net", "org")


def _refusal() -> str:
    """Say why Java cannot be called, in a forked child. Code that probes for a module expects no RuntimeError."""
    try:
        jpy.has_jvm()
    except RuntimeError as error:
        return str(error)
    return ""


class _JavaFinder:
    """Comes last on sys.meta_path, so Python's own modules always win."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        root = name.partition(".")[0]
        if root not in _PLATFORM and root not in _DOMAINS:
            return None
        if refusal := _refusal():
            if root in _DOMAINS:
                return None
            raise ModuleNotFoundError(f"No module named '{name}' ({refusal})", name=name)
        # Libraries probe for Jython's packages, which must not start the JVM.
        if root in _DOMAINS and not jpy.has_jvm():
            return None
        if not jpy.get_type("org.jpy.Protocols").hasPackage(name):
            return None
        from importlib.machinery import ModuleSpec

        loader: Any = self
        return ModuleSpec(name, loader, is_package=True)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        def find_class(name: str) -> object:
            missing = AttributeError(f"the Java package '{module.__name__}' has no class '{name}'")
            if name.startswith("__"):
                raise missing
            if refusal := _refusal():
                raise AttributeError(refusal)
            try:
                return jpy.get_type(f"{module.__name__}.{name}")
            except ValueError as error:
                raise missing from error

        vars(module)["__getattr__"] = find_class


def install() -> None:
    """Add the finder."""
    sys.meta_path.append(_JavaFinder())
