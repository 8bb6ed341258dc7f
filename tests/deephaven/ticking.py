"""Listeners, which the update graph calls on a thread of its own."""

import atexit
import queue
from pathlib import Path

from deephaven import dtypes, input_table, new_table, time_table
from deephaven.column import int_col, string_col
from deephaven.table_listener import listen
from tables import contents

PATIENCE = 30


def rows(keys, values):
    return new_table([string_col("K", keys), int_col("V", values)])


def keyed():
    return input_table({"K": dtypes.string, "V": dtypes.int32}, key_cols="K")


def listener():
    def square(n: int) -> int:
        return n * n

    def note(update, is_replay):
        seen.put((update.added(), update.modified_prev(), update.modified(), update.removed(), is_replay))

    seen, source = queue.Queue(), keyed()
    squares = source.update("S = square(V)")
    handle = listen(squares, note)
    source.add(rows(["a", "b"], [2, 3]))
    yield "added", seen.get(timeout=PATIENCE)
    source.add(rows(["b", "c"], [4, 5]))
    yield "modified", seen.get(timeout=PATIENCE)
    source.delete(rows(["a"], [0]).view("K"))
    yield "removed", seen.get(timeout=PATIENCE)
    handle.stop()
    handle = listen(squares, note, do_replay=True)
    yield "replayed", seen.get(timeout=PATIENCE)
    handle.stop()
    yield "at the end", contents(squares.snapshot())

    # How the clock's rows fall into updates varies, but not their order.
    clock = time_table("PT0.01S").update("S = square(ii)")
    handle = listen(clock, lambda update, _: [seen.put(n) for n in update.added("S").get("S", ())], do_replay=True)
    yield "clock", [seen.get(timeout=PATIENCE) for _ in range(50)]
    handle.stop()


def failing_listener():
    def fail(update, is_replay):
        raise ValueError("from the listener")

    errors, source = queue.Queue(), keyed()
    handle = listen(source, fail, on_error=errors.put)  # noqa: F841
    source.add(rows(["a"], [1]))
    error = errors.get(timeout=PATIENCE)
    yield "on_error", (type(error).__name__, [word in str(error) for word in ("ValueError", "from the listener")])


def leave_running():
    """Keep Java calling Python while the server ends. The caller must keep the result."""
    atexit.register(Path("exited").touch)
    ticks = queue.Queue()
    clock = time_table("PT0.01S")
    handle = listen(clock, lambda update, _: ticks.put(None))
    ticks.get(timeout=PATIENCE)
    return clock, handle
