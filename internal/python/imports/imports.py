"""Watches imports: adjusts some modules once they are loaded, and stops those that cannot be loaded again."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Each of these fails or crashes when a second interpreter of the process imports it.
_CANNOT_RESTART = ("numpy", "pandas", "pyarrow", "scipy", "sklearn", "torch")

_earlier: set[str] = set()
_adjustments: "dict[str, Callable[[Any], None]]" = {}


class _Watcher:
    """Comes first on sys.meta_path, and leaves the finding to the others."""

    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "Any":
        if name not in _earlier and name not in _adjustments:
            return None
        specs = (other.find_spec(name, path, target) for other in sys.meta_path if _is_other_finder(other))
        spec: Any = next(filter(None, specs), None)
        # A loader that serves many modules, such as a zip file's, must not be changed.
        if spec is not None and getattr(spec.loader, "name", None) == name:
            create, execute = spec.loader.create_module, spec.loader.exec_module
            if name in _earlier:
                spec.loader.create_module = lambda spec: (_object_to(name), create(spec))[1]
            else:
                spec.loader.exec_module = lambda module: (execute(module), _adjustments[name](module))[0]
        return spec


def _is_other_finder(finder: object) -> bool:
    return hasattr(finder, "find_spec") and not isinstance(finder, _Watcher)


def _object_to(name: str) -> "Any":
    problem = f"gojpy: an earlier interpreter of this process loaded {name}, whose compiled code"
    remedy = "keep one interpreter running instead of stopping it"
    if name in _CANNOT_RESTART:
        raise ImportError(f"{problem} does not survive a restart ({remedy})", name=name)
    import warnings

    warnings.warn(f"{problem} may crash after a restart ({remedy})", RuntimeWarning, stacklevel=1)


def after_import(name: str, adjust: "Callable[[Any], None]") -> None:
    """Call `adjust` with a module as soon as it has been imported, without importing it."""
    _adjustments[name] = adjust
    if name in sys.modules:
        adjust(sys.modules[name])


def watch(earlier: str) -> None:
    """Begin a run. `earlier` holds what compiled() returned in the earlier interpreters."""
    _earlier.update(earlier.split())
    if os.path.isdir(os.path.join(sys.base_prefix, "conda-meta")):
        after_import("ctypes", _follow_links)


def compiled() -> str:
    """Name, in words, the extension modules from outside the standard library, or the package that must go whole."""
    names = set()
    for name, module in list(sys.modules.items()):
        if issubclass(type(module), type(sys)):
            # A lazy module would load if it were asked in the usual way.
            file = type(sys).__getattribute__(module, "__dict__").get("__file__")
            if isinstance(file, str) and file.endswith(".so") and "/lib-dynload/" not in file:
                package = name.partition(".")[0]
                names.add(package if package in _CANNOT_RESTART else name)
    return " ".join(names)


def _follow_links(ctypes: "Any") -> None:
    """conda links libraries into packages, and counts on the search path of its python executable, which we are not."""
    plain = ctypes._dlopen

    def dlopen(name: "Any", *mode: int) -> object:
        try:
            return plain(name, *mode)
        except OSError:
            if name is None or not os.path.islink(name):
                raise
        return plain(os.path.realpath(name), *mode)

    ctypes._dlopen = dlopen


sys.meta_path.insert(0, _Watcher())
