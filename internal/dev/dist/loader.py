"""Loads the Go bridge into an ordinary Python. The bridge then fills this module.

Under the gojpy command the module is built in, and this file is never run.
"""

import ctypes
import faulthandler
import os


def _load() -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    # Go and the JVM need SIGSEGV for null checks. Left on, faulthandler would take it from them when it ends.
    was_enabled = faulthandler.is_enabled()
    faulthandler.disable()
    try:
        # PyDLL keeps the GIL during the call, and raises the exception that it leaves pending.
        ctypes.PyDLL(os.path.join(folder, "libgojpy.so")).gojpy_adopt_python(os.fsencode(folder))
    finally:
        if was_enabled:
            faulthandler.enable()  # Once the bridge is in, this only records the request.


_load()
