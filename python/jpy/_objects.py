"""What a wrapper or a type offers beyond its declared members. It is imported at the first miss."""

from __future__ import annotations

import _gojpy
from _gojpy import JType

from ._protocols import java
from ._thrown import public_type

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

# Not in the types' own dicts, where a base's would hide a subclass's of the same name.
_nested: dict[tuple[type, str], type | None] = {}


def nested(outer: type, name: str) -> type | None:
    """Return the public class that is a member of outer, or of one of its supertypes."""
    if "__jid__" not in vars(outer):
        return next(filter(None, (nested(base, name) for base in outer.__mro__ if "__jid__" in vars(base))), None)
    if (outer, name) not in _nested:
        found = java.nested(outer, name)
        _nested[outer, name] = None if found is None else public_type(_gojpy.find_type(found))
    return _nested[outer, name]


def nested_names(outer: type) -> list[str]:
    """List the names that nested knows."""
    return list(java.nestedNames(outer))


def as_actual(wrapper: JType) -> Any:
    """Return a wrapper of the object's own class, or None if this is one, or has no object."""
    actual = _gojpy.actual(wrapper) if "__jid__" in vars(type(wrapper)) else None
    return None if type(actual) is type(wrapper) else actual
