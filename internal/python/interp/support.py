"""What every interpreter that gojpy hosts needs, with or without Java."""

import _imp
import _thread
import atexit
import faulthandler
import gc
import os
import sys
import threading  # Imported on the starting thread, or finalising can hang.

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

_variables_of: "Callable[[object], dict[str, Any]]" = vars(type(sys))["__dict__"].__get__


def prepare(ending: "Callable[[], None]", own_descriptors: "Callable[[], list[int]]", embedded: bool) -> None:
    """Set the interpreter up. `ending` is to run after the program's own exit handlers."""
    pid = os.getpid()
    # The wheel's loader has kept a place among the handlers since jpy was imported.
    at_exit = getattr(sys.modules.get("_gojpy"), "at_exit", atexit.register)
    at_exit(lambda: ending() if os.getpid() == pid else None)
    _keep_descriptors(lambda: own_descriptors() if os.getpid() == pid else [])
    _keep_fault_handlers()
    os.register_at_fork(after_in_child=_drop_foreign_handlers)
    if embedded and (reconfigure := getattr(sys.stdout, "reconfigure", None)):
        reconfigure(line_buffering=True)  # Keeps its lines in order with the host's.


def _keep_descriptors(own: "Callable[[], list[int]]") -> None:
    """Go ends the process when it loses the descriptors of its poller."""
    plain = os.closerange

    def closerange(fd_low: int, fd_high: int, /) -> None:
        """Close the file descriptors from fd_low up to, but not including, fd_high. Those of gojpy stay open."""
        for kept in own():
            if fd_low <= kept < fd_high:
                if fd_low < kept:
                    plain(fd_low, kept)
                fd_low = kept + 1
        if fd_low < fd_high:
            plain(fd_low, fd_high)

    vars(os)["closerange"] = closerange


def _drop_foreign_handlers() -> None:
    """Go's and the JVM's handlers wake a thread that a forked child lacks, so nothing could terminate it."""
    import signal

    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM):
        if signal.getsignal(number) in (None, signal.SIG_DFL):
            signal.signal(number, signal.SIG_DFL)


def _keep_fault_handlers() -> None:
    """Go and the JVM use SIGSEGV for null checks, so faulthandler must not take it over."""
    enabled = False

    def enable(*_args: object, **_options: object) -> None:
        """Record the request. Fatal signals stay with Go and the JVM, which report crashes."""
        nonlocal enabled
        enabled = True

    def disable() -> bool:
        """Undo enable(), and return whether it was in force."""
        nonlocal enabled
        was, enabled = enabled, False
        return was

    vars(faulthandler).update(enable=enable, disable=disable, is_enabled=lambda: enabled)


def listen_for_dumps(signal: int) -> None:
    """Let a signal print every thread's stack, which works without the GIL."""
    faulthandler.register(signal, file=2, all_threads=True)


def survivors() -> list[tuple[int, str]]:
    """List the threads that Python started and that still run, by kernel id; 0 is unknown."""
    known = [
        (thread.native_id or 0, thread.name)
        for thread in threading.enumerate()
        if thread is not threading.main_thread() and type(thread).__name__ != "_DummyThread"
    ]
    return known + [(0, "a thread started through _thread")] * (_thread._count() - len(known))


def run_exit_handlers() -> None:
    """Do what the program expects at exit, when the interpreter is not going to be finalised."""
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()


def end_forked_child(error: BaseException | None) -> int:
    """Wind up a child that was forked inside a call from Java or Go, as that call ends, and return its status."""
    status = int(error is not None)
    try:
        if isinstance(error, SystemExit) and isinstance(error.code, int | None):
            status = (error.code or 0) & 0xFF
        elif error is not None:
            sys.excepthook(type(error), error, error.__traceback__)
        run_exit_handlers()
    except BaseException:
        pass  # There is nobody left to tell.
    return status


def stack_of(ident: int) -> str:
    """Return a thread's stack as a traceback shows it."""
    import traceback

    frame = sys._current_frames().get(ident)
    return "".join(traceback.format_stack(frame)) if frame else "  It runs compiled code, and has no Python stack.\n"


def all_stacks() -> str:
    """Return the stacks of the other threads."""
    others = [ident for ident in sys._current_frames() if ident != _thread.get_ident()]
    names = {thread.ident: f' "{thread.name}"' for thread in threading.enumerate()}
    return "".join(f"Thread {n:#x}{names.get(n, '')} (most recent call last):\n{stack_of(n)}\n" for n in others)


def summarise(error: BaseException) -> tuple[str, str]:
    """Return an exception's type and message as text."""
    kind = type(error)
    name = kind.__qualname__
    if kind.__module__ not in ("builtins", "__main__"):
        name = f"{kind.__module__}.{name}"
    try:
        message = str(error)
    except Exception:
        message = "<exception str() failed>"
    return name, message


def advise(chain: list[BaseException], setting: str) -> str:
    """If one of the errors is a missing module, say where it was looked for. Java and Go do not show that."""
    if not any(isinstance(error, ModuleNotFoundError) for error in chain):
        return ""
    return (
        f"searched Python {sys.version.split()[0]} at {sys.executable}; "
        f"install the module there, or choose another Python with {setting} or GOJPY_PYTHON"
    )


def describe(error: BaseException) -> tuple[str, str, str, str]:
    """Return an exception's type, message and traceback as text, and advice for a Go program."""
    import traceback

    # Each crossing on the way up from a runaway recursion would format all of it again.
    limit = -30 if isinstance(error, RecursionError) else None
    return (
        *summarise(error),
        "".join(traceback.format_exception(error, limit=limit)),
        advise([error], "py.Config.Python"),
    )


def cause(error: BaseException) -> BaseException | None:
    """Return the exception that a traceback shows before this one."""
    if error.__cause__ is not None or error.__suppress_context__:
        return error.__cause__
    return error.__context__


def module_roots() -> list[object]:
    """List the imported modules and their namespaces, where a walk of the heap can stop."""
    modules = [module for module in list(sys.modules.values()) if issubclass(type(module), type(sys))]
    return [*modules, *map(_variables_of, modules)]  # Under vars, a lazy module would load.


def main_globals() -> "dict[str, Any]":
    """Return the variables of __main__ itself. Under a namespace's code, vars would give the namespace's."""
    main = sys.modules["__main__"]
    return _variables_of(main) if issubclass(type(main), type(sys)) else vars(main)


def collect() -> None:
    """Run the collector, even if the program has switched it off."""
    gc.collect()


def is_exactly(value: "Any", double: float) -> bool:
    """Return whether a number has lost nothing in becoming that double. A float may always be rounded."""
    if isinstance(value, float):
        return True
    try:
        return bool(value.__index__() == double)  # NumPy would round the int to compare them.
    except (AttributeError, TypeError):
        from numbers import Number

    if issubclass(type(value), Number):
        return bool(value == double or (value != value and not getattr(value, "imag", 0)))
    # An array or a tensor of one item gives that. Of any other object, __float__ is all that is known.
    return not hasattr(value, "item") or is_exactly(value.item(), double)


def locate(error: BaseException, step: str) -> None:
    """Add an outer step to the place that the error of a conversion names."""
    if type(error) in (TypeError, ValueError, OverflowError, KeyError, AttributeError) and len(error.args) == 1:
        place, text = vars(error).get("__go_place__", ("", error.args[0]))
        place = step + place
        vars(error)["__go_place__"] = place, text
        error.args = (f"at {place[:120]}{'…' * (len(place) > 120)}: {text}",)


def make_datetime(offset: int, *fields: "Any") -> object:
    """Return an aware datetime, whose offset is in seconds."""
    from datetime import datetime, timedelta, timezone

    return datetime(*fields).replace(tzinfo=timezone(timedelta(seconds=offset)))


def split_datetime(value: object) -> tuple[int, int, int] | None:
    """Return a datetime's seconds and nanoseconds since 1970, and its offset. Anything else gives None."""
    from datetime import datetime, timezone

    if not isinstance(value, datetime):
        return None
    if (offset := value.utcoffset()) is None:
        raise ValueError("a naive datetime has no time zone, which a Go time.Time needs (give it a tzinfo)")
    since = datetime.__sub__(value, datetime(1970, 1, 1, tzinfo=timezone.utc))
    nanoseconds = since.microseconds * 1000 + getattr(value, "nanosecond", 0)  # pandas has them.
    return since.days * 86400 + since.seconds, nanoseconds, int(offset.total_seconds())


def nanoseconds(value: object) -> int | None:
    """Return the length of a timedelta. Anything else gives None."""
    from datetime import timedelta

    if not isinstance(value, timedelta):
        return None
    microseconds = (value.days * 86400 + value.seconds) * 10**6 + value.microseconds
    return microseconds * 1000 + getattr(value, "nanoseconds", 0)


def make_int(negative: bool, magnitude: bytes) -> int:
    """Undo split_int."""
    size = int.from_bytes(magnitude, "big")
    return -size if negative else size


def split_int(value: "Any") -> tuple[bytes, bytes]:
    """Return an integer's sign, which is empty unless it is negative, and its magnitude."""
    from operator import index

    number = index(value)
    return b"-" * (number < 0), abs(number).to_bytes((number.bit_length() + 7) // 8, "big")


def is_numpy_scalar(value: "Any") -> bool:
    """Return whether item() gives a bool, an int or a float that is the same."""
    numpy = sys.modules.get("numpy")
    return bool(numpy and isinstance(value, numpy.generic) and value.dtype.kind in "biuf" and value.itemsize <= 8)


def to_json(value: object) -> bytes:
    """Return a value as JSON."""
    import json

    def plain(other: "Any") -> object:
        if hasattr(other, "isoformat"):
            return other.isoformat()
        if hasattr(other, "tolist") and getattr(getattr(other, "dtype", None), "kind", "") not in ("m", "M"):
            return other.tolist()
        raise TypeError(f"a Python '{type(other).__name__}' has no form in JSON")

    return json.dumps(value, allow_nan=False, default=plain).encode()


def pulled(step: "Callable[[], list[object]]", stop: "Callable[[], None]") -> "Iterator[object]":
    """Yield the items of a Go iterator. Each step gives a list of one, or of none at the end."""
    try:
        while items := step():
            yield items.pop()
    finally:
        stop()


def advance(iterator: "Iterator[object]") -> tuple[object, ...]:
    """Return the next item in a tuple, which is empty at the end."""
    try:
        return (next(iterator),)
    except StopIteration:
        return ()


def abandon(iterator: object) -> None:
    """Close a generator. Any other iterator, such as a file, is its owner's to close."""
    from collections.abc import Generator

    if isinstance(iterator, Generator):
        iterator.close()


def are_importing(*threads: int) -> list[bool]:
    """Say of each thread whether it may hold one of importlib's locks, or waits for one."""
    machinery = sys.modules["_frozen_importlib"]
    owners = {getattr(lock(), "owner", None) for lock in machinery._module_locks.copy().values()}
    if not getattr(sys, "_is_gil_enabled", lambda: True)():  # The frames of running threads cannot be read.
        return [_imp.lock_held() or each in owners or bool(machinery._blocking_on.get(each)) for each in threads]
    pause = sys.version_info < (3, 12) and gc.isenabled()  # A collection inside _current_frames can deadlock.
    try:
        if pause:
            gc.disable()
        owners.update(each for each, frame in sys._current_frames().items() if frame.f_globals is vars(machinery))
    finally:
        if pause:
            gc.enable()
    return [each in owners for each in threads]


def drop_import_lock() -> None:
    """Release the global import lock, if this thread was interrupted just as it had taken it."""
    frame: Any = sys._getframe()
    while frame is not None and frame.f_globals is not vars(sys.modules["_frozen_importlib"]):
        frame = frame.f_back
    try:
        while frame is None and _imp.lock_held():
            _imp.release_lock()
    except RuntimeError:
        pass  # Another thread has it.


def heap_blocks() -> int:
    """Return about how many objects there are."""
    return sys.getallocatedblocks()


class Sample:
    """Shows what the types of class statements are like."""
