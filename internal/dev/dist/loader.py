"""Loads the Go bridge into an ordinary Python, when jpy first needs it. The bridge then fills this module.

Go's threads do not survive a fork, so until then a server can fork workers that each start a JVM.
Under the gojpy command the module is built in, and this file is never run.
"""

import atexit
import os

import _gojpy_installation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_FOLDER = os.path.dirname(os.path.abspath(__file__))

# The bridge must end after the exit handlers that the program registers from now on.
_endings: "list[Callable[[], None]]" = []
at_exit = _endings.append
atexit.register(lambda: [ending() for ending in _endings])


def has_jvm() -> bool:
    """Answer for the bridge until it is loaded."""
    return False


def python_command() -> list[bytes]:
    """Answer for the bridge until it is loaded."""
    return []


def load() -> None:
    """Load the bridge, unless that is done."""
    import ctypes
    import faulthandler

    if "register" in globals():
        return
    # Go and the JVM need SIGSEGV for null checks. Left on, faulthandler would take it from them when it ends.
    was_enabled = faulthandler.is_enabled()
    faulthandler.disable()
    try:
        # PyDLL keeps the GIL during the call, and raises the exception that it leaves pending.
        ctypes.PyDLL(os.path.join(_FOLDER, "libgojpy.so")).gojpy_adopt_python(os.fsencode(_FOLDER))
    finally:
        if was_enabled:
            faulthandler.enable()  # Once the bridge is in, this only records the request.


_gojpy_installation.check()
