"""Makes multiprocessing start its children afresh, since a forked one has none of Java's or Go's threads."""

from __future__ import annotations

import os
import sys

import _gojpy
from _gojpy_imports import after_import

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

_command: list[bytes] = []


def install() -> None:
    """Adjust multiprocessing, whenever it is imported."""
    after_import("multiprocessing", _adjust)
    os.register_at_fork(before=_python_command)


def _python_command() -> list[bytes]:
    try:
        _command[:] = _gojpy.python_command()
    except RuntimeError:
        pass  # A forked child cannot ask Go, and has the answer that its parent got.
    return _command.copy()


def _adjust(multiprocessing: Any) -> None:
    """Make spawn the default, and have its children run under gojpy. The program may still choose otherwise."""
    multiprocessing.context._default_context._default_context = multiprocessing.get_context("spawn")
    from multiprocessing import util

    plain = util.spawnv_passfds

    def spawn(path: Any, args: Any, descriptors: Any) -> int:
        is_worker = "--multiprocessing-fork" in args and os.fsdecode(path) == sys.executable
        if is_worker and (command := _python_command()):
            # The first word says which command gojpy is, whatever its file is called.
            path, args = os.fsencode(command[0]), ["python", *command[1:], *args[1:]]
        return plain(path, args, descriptors)

    vars(util)["spawnv_passfds"] = spawn
