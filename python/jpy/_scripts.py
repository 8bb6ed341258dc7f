"""The Python half of the javax.script engine."""

import ast
from contextlib import suppress
from typing import Any

from . import _host


class Scope:
    """Watches the namespace of the scripts that share a set of bindings, and tells Java what they have changed."""

    def __init__(self, variables: dict[str, Any]) -> None:
        del variables["__name__"]  # The bindings say what there is.
        self.variables = variables
        self._known = dict(self.variables)  # As Java last saw them.
        self._inherited: set[str] = set()  # From __main__.
        self._declared: set[str] = set()  # As global.

    def offer(self, name: str, value: object) -> None:
        self.variables[name] = self._known[name] = value
        self._inherited.discard(name)

    def withdraw(self, name: str) -> None:
        self.variables.pop(name, None)
        self._known.pop(name, None)

    def inherit(self) -> None:
        """Let __main__ stand in for a missing global scope."""
        for name, value in list(_host.main_globals().items()):
            if name not in self.variables or (name in self._inherited and self.variables[name] is self._known[name]):
                self.offer(name, value)
                self._inherited.add(name)

    def declare(self, source: str) -> None:
        """Note the names that a script declares as global."""
        with suppress(SyntaxError, ValueError):  # Running it will say so.
            nodes = ast.walk(ast.parse(source, "<string>"))
            self._declared.update(name for node in nodes if isinstance(node, ast.Global) for name in node.names)

    def changes(self) -> list[object]:
        """Return for each its name, its value, whether that has a Java form, and "deleted", "global" or ""."""
        now, known, self._known = dict(self.variables), self._known, dict(self.variables)
        flat: list[object] = [item for name in known.keys() - now.keys() for item in (name, None, True, "deleted")]
        for name, value in now.items():
            if name in known and known[name] is value:
                continue
            if name in self._inherited and name in self._declared:
                _host.main_globals()[name] = value
            else:
                self._inherited.discard(name)
                flat += (name, value, _host.converts_whole(value), "global" if name in self._declared else "")
        return flat
