"""The second try of a call or an assignment, after jpy's own rules have failed with an error."""

from __future__ import annotations

from functools import cache

import _gojpy

from . import _abi
from ._forms import by_items, classify
from ._libraries import AnyMap
from ._objects import as_actual
from ._protocols import plain_number
from ._values import Mismatch, Target, java, to_java

TYPE_CHECKING = False  # Importing typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

_targets: dict[tuple[object, int], Target] = {}


def _target(member: int | type, parameter: int, owner: type) -> Target:
    """member is the number of a variant, or a type."""
    key = (member, parameter)
    if key not in _targets:
        _targets[key] = Target(_gojpy.reflect(member) if isinstance(member, int) else member, parameter, owner)
    return _targets[key]


@cache
def _converter(variant: int, owner: type, first: int, forms: tuple[tuple[int, int], ...]) -> object:
    """Return what C calls with the arguments of a planned call. forms says which need the table, and for which form."""
    steps = [(at, _target(variant, at - first, owner), f"argument {at - first + 1}") for at, _ in forms]

    def convert(*args: object) -> object:
        for at, form in forms:
            if classify(args[at], {})[0] != form:
                return None
        try:
            return tuple([to_java(args[at], target, name) for at, target, name in steps])
        except Mismatch as mismatch:
            raise _plainly(mismatch) from None

    return convert


def retry(earlier: BaseException, number: int, owner: type, name: str, bound: bool, *args: Any) -> object:
    """Call the overloads of that number. If bound, the first argument is their receiver.

    It returns the result, or else the earlier error, which raised from here would hold this frame in a cycle.
    """
    known: dict[type, int] = {}
    forms, plain = map(list, zip(*[classify(arg, known) for arg in args], strict=True)) if args else ([], [])
    copies: list[tuple[Any, Any, bytes]] = []
    for at, form in enumerate(forms):
        if form == _abi.FORM_JAVA:
            # One that is yet to be constructed has no number, and asking for it would lead here again.
            if hasattr(type(args[at]), "__index__") and _gojpy.extends(args[at], type(args[at])):
                plain[at] = plain_number(args[at], args[at])
        elif form == _abi.FORM_STR and len(args[at]) == 1 and ord(args[at]) <= 0xFFFF:
            plain[at] = ord(args[at])
        elif form & 0xFF in (_abi.FORM_ARRAY, _abi.FORM_LIST) and (copy := _contiguous(args[at])) is not None:
            plain[at] = copy
            copies.append((args[at], copy, bytes(memoryview(copy))))
    is_array = False
    watched: list[tuple[object, int]] = []  # The holders of arrays that are mere copies, and their fingerprints.

    def convert(variant: int, parameter: int, array: bool, at: int, spread: bool) -> object:
        nonlocal is_array
        is_array = array
        value = args[at:] if spread else args[at]
        made = to_java(value, _target(variant, parameter, owner), f"argument {parameter + 1}")
        if isinstance(value, bytearray) and _gojpy.extends(made[0], _gojpy.find_type("java.nio.ByteBuffer")):
            copies.append((value, made[0].array(), bytes(value)))  # A channel reads into it, say.
        elif array:
            watched.append((made, java.fingerprint(made)))
        return made

    def plan(variant: int, first: int, *places: int) -> object:
        return _converter(variant, owner, first, tuple([(at, forms[at]) for at in places]))

    # A plan would keep the program's own types alive.
    planner = plan if all([form == _abi.FORM_JAVA for form in known.values()]) else None
    try:
        answer = _gojpy.call_widely(number, convert, planner, *args, *plain, *forms)
        is_tie = isinstance(answer, str) or answer is None and str(earlier).startswith("ambiguous")
        if is_tie and any([_look_inside(at, plain, forms) for at in range(len(args))]):
            arrays = [p for p, arg in zip(plain, args, strict=True) if p is not arg and isinstance(p, _gojpy.JType)]
            holder = _gojpy.array(_gojpy.find_type("java.lang.Object"), arrays)
            watched.append((holder, java.fingerprint(holder)))
            answer = _gojpy.call_widely(number, convert, None, *args, *plain, *forms) or answer
    except Mismatch as mismatch:
        if not is_array:
            raise _plainly(mismatch) from None
        answer = str(mismatch)  # Arrays had their messages first.
    finally:
        for original, copy, given in copies:
            if bytes(memoryview(copy)) != given:
                original[:] = copy
    if isinstance(answer, tuple):
        if any(java.fingerprint(made) != before for made, before in watched):
            lost = f"what {name} wrote to its copy of an argument is lost (pass a jpy.array to keep it)"
            __import__("warnings").warn(lost, RuntimeWarning, stacklevel=3)
        return answer[0]
    if answer is not None:
        vars(earlier).setdefault("__notes__", []).append(answer)
    elif bound and args and name != "__jinit__" and isinstance(args[0], owner):
        result = _on_actual_class(earlier, name, *args)
        return AnyMap.get(*args) if result is earlier and _is_mappings_get(name, *args) else result
    return earlier


def _look_inside(at: int, plain: list[Any], forms: list[int]) -> bool:
    """Let an argument's items choose among the arrays that it fits equally well. Return whether they have a say."""
    value = plain[at]
    found = by_items(value) if isinstance(value, (list, tuple)) else None
    if isinstance(found, type):
        plain[at], forms[at] = _gojpy.array(found, value), _abi.FORM_JAVA
    elif found is not None:
        forms[at] = found
    return found is not None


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


def _plainly(mismatch: Mismatch) -> ValueError:
    error = ValueError(*mismatch.args)
    vars(error).update(vars(mismatch))
    return error


def _contiguous(value: Any) -> Any:
    """Return a copy of a buffer whose items lie apart, or else None."""
    try:
        with memoryview(value) as view:
            if view.c_contiguous:
                return None
            if isinstance(value, memoryview):
                return memoryview(bytes(view) if view.readonly else bytearray(view)).cast(view.format)  # type: ignore
            copy = value.copy()
            copy.flags.writeable = not view.readonly
            return copy
    except (TypeError, ValueError, BufferError, AttributeError):
        return None


def settle(earlier: BaseException, value: object, declared: type, field: int | None = None) -> object:
    """Return what jpy's rules take in place of a value, or else the earlier error. field is a variant's number."""
    target = _target(declared if field is None else field, 0, _gojpy.find_type("java.lang.Object"))
    try:
        return to_java(value, target, "value")[0]
    except Mismatch as mismatch:
        if str(mismatch).startswith("value: ") or vars(declared)["jclassname"].startswith("["):
            return earlier
        raise _plainly(mismatch) from None


def is_key(value: object) -> bool:
    """Return whether a Java container could hold the value. An iterator is not tried, which would use it up."""
    if classify(value, {})[0] in (_abi.FORM_OTHER, _abi.FORM_ITERABLE):
        return False
    anything = _gojpy.find_type("java.lang.Object")
    try:
        to_java(value, _target(anything, 0, anything), "key")
    except (ValueError, OverflowError):
        return False
    return True
