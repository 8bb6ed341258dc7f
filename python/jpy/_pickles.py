"""Copies and pickles Java objects. Pickles name this module's function, so it can be imported before the JVM runs."""

from __future__ import annotations

import jpy

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any


def reduce(wrapper: Any) -> tuple[Any, tuple[bytes]]:
    """Return what __reduce__ does."""
    if "__jid__" not in vars(type(wrapper)):
        raise TypeError(f"cannot pickle a '{type(wrapper).__name__}', since it is a Python subclass of a Java class")
    try:
        return restore, (bytes(jpy.get_type("org.jpy.Copies").serialise(wrapper)),)
    except jpy.get_type("java.io.NotSerializableException") as error:
        raise TypeError(f"cannot pickle a '{error.getMessage()}', since it is not Serializable") from None


def restore(data: bytes) -> Any:
    """Make the object again. A box or a String is a wrapper, as it was."""
    made, name = jpy.get_type("org.jpy.Copies").deserialise(data)
    return jpy.convert(made, name) if isinstance(made, (int, float, str)) else made


def copy(wrapper: Any) -> Any:
    """Clone an object that allows that, which shares its parts as copy.copy should, or else serialise it."""
    made = jpy.get_type("org.jpy.Copies").cloned(wrapper) if "__jid__" in vars(type(wrapper)) else None
    return restore(*reduce(wrapper)[1]) if made is None else made
