"""Refuses a folder in which pip has mixed gojpy with jpy. Both own jpyutil.py, and pip does not notice."""

import os
from importlib.machinery import EXTENSION_SUFFIXES


def check() -> None:
    """Raise ImportError, with the remedy, if jpy's files are here or took one of ours with them."""
    folder = os.path.dirname(os.path.abspath(__file__))
    theirs = [f"jpy{suffix}" for suffix in EXTENSION_SUFFIXES if os.path.exists(f"{folder}/jpy{suffix}")]
    if theirs:
        fault = f"jpy itself ({theirs[0]}) and gojpy are both installed in {folder}, and their files are mixed"
    elif not os.path.exists(f"{folder}/jpyutil.py") and os.path.exists(f"{folder}/jpy/__init__.py"):
        fault = f"jpyutil.py is missing from {folder}, as it is after jpy is uninstalled from beside gojpy"
    else:
        return
    raise ImportError(
        f"gojpy: {fault}. Run `pip uninstall jpy gojpy`. Then install gojpy's two wheels, gojpy-*.whl and "
        "jpy-*+gojpy.*.whl, of which the second keeps pip from fetching jpy; or install jpy alone.",
        name="jpy",
    )
