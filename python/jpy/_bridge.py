"""Joins the package to Go. The lock of this import makes other threads wait until that is complete."""

import sys

import _gojpy

if hasattr(_gojpy, "load"):
    _gojpy.load()

from _gojpy import JOverloadedMethod, JType

from . import _errors, _host, _protocols, _tables, _types
from ._diagnostics import VerboseExceptions, diag
from ._members import JField, JMethod
from ._protocols import hold_gil, to_list
from ._types import get_type

# What jpy gains.
__all__ = [
    "JField",
    "JMethod",
    "JOverloadedMethod",
    "JType",
    "VerboseExceptions",
    "diag",
    "get_type",
    "hold_gil",
    "to_list",
]

_protocols.install()
_gojpy.register(_host, _types, _errors, sys.intern, _tables.type_translations, _protocols._Object, _protocols._Array)
