"""Loads the Go bridge into an ordinary Python, and puts it in this package's place.

Under the gojpy command the module is built in, and this file is never run.
"""

import faulthandler
import importlib.machinery
import importlib.util
import os
import sys


def _load() -> None:
    path = os.path.join(os.path.dirname(__file__), "libgojpy.so")
    loader = importlib.machinery.ExtensionFileLoader(__name__, path)
    spec = importlib.machinery.ModuleSpec(__name__, loader, origin=path)
    # Go and the JVM need SIGSEGV for null checks. Left on, faulthandler would take it from them when it ends.
    was_enabled = faulthandler.is_enabled()
    faulthandler.disable()
    try:
        sys.modules[__name__] = importlib.util.module_from_spec(spec)
    finally:
        if was_enabled:
            faulthandler.enable()  # Once the bridge is in, this only records the request.


_load()
