"""The dicts of the jpy module, which a program may fill before the bridge is loaded."""

from __future__ import annotations

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

types: dict[str, type] = {}
type_callbacks: dict[str, Any] = {}
type_translations: dict[str, Any] = {}
