"""Lets import statements name Java's packages and classes."""

from __future__ import annotations

import sys

import _gojpy

from ._protocols import java
from ._types import get_type

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

# Only these are tried, so that a folder on the class path cannot pass for a missing Python module.
_PLATFORM = ("java", "javax")
_DOMAINS = ("com", "edu", "jakarta", "jdk", "net", "org")


class _JavaFinder:
    """Comes last on sys.meta_path, so Python's own modules always win."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        root = name.partition(".")[0]
        # Libraries probe for Jython's packages, which must not start the JVM.
        if root not in _PLATFORM and not (root in _DOMAINS and _gojpy.has_jvm()):
            return None
        if not java.hasPackage(name):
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
            try:
                return get_type(f"{module.__name__}.{name}")
            except ValueError as error:
                raise missing from error

        vars(module)["__getattr__"] = find_class


def install() -> None:
    """Add the finder."""
    sys.meta_path.append(_JavaFinder())
