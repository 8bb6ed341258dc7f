"""The steps that run inside a server. Each yields labelled results, which must be the same on both bridges."""

import os
import sys
import threading
import traceback
from pathlib import Path

import conversions
import dates
import formulas
import operations
import record
import ticking
from deephaven.execution_context import get_exec_ctx

STEPS = {
    "scalar functions": formulas.scalar,
    "typed results": formulas.typed_results,
    "vectorised functions": formulas.vectorised,
    "200,000 scalar calls": formulas.many_scalar_calls,
    "200,000 vectorised rows": formulas.many_vectorised_rows,
    "exceptions": formulas.exceptions,
    "columns": conversions.columns,
    "NumPy": conversions.with_numpy,
    "pandas": conversions.with_pandas,
    "Arrow": conversions.with_arrow,
    "columns of lists": conversions.lists,
    "down-casts": conversions.down_casts,
    "1,000,000 rows both ways": conversions.many_rows,
    "200,000 strings both ways": conversions.many_strings,
    "100,000 rows one by one": conversions.many_tuples,
    "table operations": operations.queries,
    "callbacks": operations.callbacks,
    "times": dates.times,
    "business calendar": dates.business_calendar,
}
TICKING_STEPS = {"ticking listener": ticking.listener, "failing listener": ticking.failing_listener}
kept = []


def take(steps):
    for name, function in steps.items():
        record.step(name, function)


def finish():
    take(TICKING_STEPS)
    kept.append(ticking.leave_running())
    Path("ran").touch()


def run():
    take(STEPS)
    finish()


def run_in_console():
    """Nothing ticks while a console's script runs, so a thread takes the steps that wait for ticks."""
    context = get_exec_ctx()

    def finish_or_end_the_server():
        try:
            with context:
                finish()
        except Exception:
            traceback.print_exc()
            sys.stderr.flush()
            os._exit(1)

    take(STEPS)
    threading.Thread(target=finish_or_end_the_server).start()
