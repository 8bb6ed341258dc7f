"""What the jpy package uses of internal/python/imports/imports.py."""

from collections.abc import Callable
from typing import Any

def after_import(name: str, adjust: Callable[[Any], None]) -> None: ...
