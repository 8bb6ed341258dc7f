"""What help() says of Java's types and methods."""

from __future__ import annotations

from ._protocols import Helper

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

_signatures = Helper("org.jpy.Signatures")


def document(member: Any) -> Any:
    """Return the __doc__ of a type or a method, which is its Java declaration."""
    if not isinstance(member, type):
        return _signatures.ofMethod(member.decl_class, member.name)
    return _signatures.ofClass(member) if "__jid__" in vars(member) else vars(member).get("__doc__")


# For metaclasses. Only there does pydoc find a __doc__ that is computed.
DOCUMENTATION: Any = property(document, vars(type)["__doc__"].__set__)
