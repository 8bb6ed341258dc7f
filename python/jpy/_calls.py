"""The second try of a call or an assignment, after jpy's own rules have failed with an error."""

from __future__ import annotations

import _gojpy

from . import _abi
from ._arguments import Arguments, target_of
from ._forms import classify
from ._libraries import AnyMap
from ._objects import as_actual
from ._values import Mismatch, to_java

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any


def retry(earlier: BaseException, number: int, owner: type, name: str, bound: bool, *args: Any) -> object:
    """Call the overloads of that number. If bound, the first argument is their receiver.

    It returns the result, or else the earlier error, which raised from here would hold this frame in a cycle.
    """
    arguments = Arguments(owner, args)
    try:
        answer = arguments.call(number)
        is_tie = isinstance(answer, str) or answer is None and str(earlier).startswith("ambiguous")
        if is_tie and arguments.look_inside():
            answer = arguments.call(number) or answer
    except Mismatch as mismatch:
        if not arguments.is_array:
            raise mismatch.plainly() from None
        answer = str(mismatch)  # Arrays had their messages first.
    finally:
        arguments.write_back()
    if isinstance(answer, tuple):
        if arguments.lost_a_write():
            lost = f"what {name} wrote to its copy of an argument is lost (pass a jpy.array to keep it)"
            __import__("warnings").warn(lost, RuntimeWarning, stacklevel=3)
        return answer[0]
    if answer is not None:
        vars(earlier).setdefault("__notes__", []).append(answer)
    elif bound and args and name != "__jinit__" and isinstance(args[0], owner):
        result = _on_actual_class(earlier, name, *args)
        return AnyMap.get(*args) if result is earlier and _is_mappings_get(name, *args) else result
    return earlier


def _is_mappings_get(name: str, receiver: Any, *args: object) -> bool:
    """Libraries call get(key, default) on whatever is a Mapping. That is Python's, unless the class has its own."""
    if name != "get" or len(args) != 2 or not issubclass(type(receiver), AnyMap):
        return False
    get = type(as_actual(receiver) or receiver).get
    return isinstance(get, _gojpy.JOverloadedMethod) and all(method.param_count == 1 for method in get.methods)


def _on_actual_class(earlier: BaseException, name: str, receiver: Any, *args: object) -> object:
    """The object's own class may have more overloads than the declared one."""
    actual = as_actual(receiver) if type(earlier) is RuntimeError else None
    if actual is None:
        return earlier
    try:
        return getattr(actual, name)(*args)
    except RuntimeError as error:
        if error.args != earlier.args:
            raise
        vars(earlier).update(vars(error))  # Its notes list them all.
    return earlier


def settle(earlier: BaseException, value: object, declared: type, field: int | None = None) -> object:
    """Return what jpy's rules take in place of a value, or else the earlier error. field is a variant's number."""
    target = target_of(declared if field is None else field, 0, _gojpy.find_type("java.lang.Object"))
    try:
        return to_java(value, target, "value")[0]
    except Mismatch as mismatch:
        if str(mismatch).startswith("value: ") or vars(declared)["jclassname"].startswith("["):
            return earlier
        raise mismatch.plainly() from None


def is_key(value: object) -> bool:
    """Return whether a Java container could hold the value. An iterator is not tried, which would use it up."""
    if classify(value, {})[0] in (_abi.FORM_OTHER, _abi.FORM_ITERABLE):
        return False
    anything = _gojpy.find_type("java.lang.Object")
    try:
        to_java(value, target_of(anything, 0, anything), "key")
    except (ValueError, OverflowError):
        return False
    return True
