"""Runs the text and files that Java gives. Tracebacks leave this module's frames out."""

from __future__ import annotations

import sys

import _gojpy
from _gojpy_support import main_globals

from . import _abi

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

_MODES = {_abi.INPUT_SINGLE: "single", _abi.INPUT_FILE: "exec", _abi.INPUT_EVAL: "eval"}
_LONGEST_REMEMBERED, _MOST_REMEMBERED = 1000, 256

_compiled: dict[object, object] = {}


def compiled(source: str | bytes, file: str, mode: str) -> Any:
    """Compile text. A short one is remembered, since programs run the same again and again."""
    key = source, file, mode
    if (code := _compiled.get(key)) is None:
        code = compile(source, file, mode, dont_inherit=True)
        if len(source) <= _LONGEST_REMEMBERED:
            if len(_compiled) >= _MOST_REMEMBERED:
                _compiled.clear()
            _compiled[key] = code
    return code


def run_code(source: str | bytes, mode: int, outer: Any, inner: Any, file: str = "<string>") -> object:
    if _gojpy.diagnostics(-1) & _abi.TRACE_EXECUTION:
        print(f"jpy: executing {source!r}", flush=True)
    return eval(compiled(source, file, _MODES[mode]), main_globals() if outer is None else outer, inner)


def run_file(file: str, mode: int, outer: Any, inner: Any) -> object:
    with open(file, "rb") as stream:
        source = stream.read()
    return run_code(source, mode, outer, inner, file)


def run_and_report(source: str) -> int:
    try:
        run_code(source, _abi.INPUT_FILE, None, None)
    except BaseException as error:
        from ._errors import hint

        sys.excepthook(type(error), error, error.__traceback__)
        if advice := hint([error]):
            print(advice, end="", file=sys.stderr)
        return -1
    return 0
