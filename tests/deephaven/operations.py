"""A spread of Deephaven's Python API, for its many overloads, builders and functional interfaces."""

import numpy as np
from deephaven import SortDirection, agg, csv, empty_table, function_generated_table, learn, merge, parquet, updateby
from deephaven.execution_context import get_exec_ctx
from deephaven.filters import Filter, is_null, or_
from deephaven.learn import gather
from deephaven.liveness_scope import liveness_scope
from tables import contents, every_type


def numbers():
    return empty_table(6).update(["G = i % 2", "N = ii * 1000", "D = i / 4"])


def queries():
    table = numbers()
    sums = table.agg_by([agg.sum_("N"), agg.pct(0.5, "P = D"), agg.count_("C"), agg.distinct("U = G")], "G")
    yield "aggregate", contents(sums)
    yield "sort", contents(table.sort(["G", "N"], [SortDirection.DESCENDING, SortDirection.ASCENDING]))
    yield "join", contents(table.natural_join(sums, "G", "Total = N"))
    yield "filter", contents(table.where(or_([is_null("D"), Filter.from_("N > 2000")])))
    yield "slices", contents(merge([table.slice(-3, -1), table.head_pct(0.5), table.tail_by(1, "G")]))
    rolling = [updateby.cum_sum("S = N"), updateby.ema_tick(2, "E = D"), updateby.rolling_avg_tick("A = D", 2)]
    yield "update_by", contents(table.update_by(rolling, "G"))
    parquet.write(every_type(), "every.parquet")
    yield "Parquet", contents(parquet.read("every.parquet").select())
    csv.write(table, "numbers.csv")
    yield "CSV", contents(csv.read("numbers.csv"))


def callbacks():
    context = get_exec_ctx()

    def doubled(part):
        with context:
            return part.update("N = 2 * N")

    yield "transform", contents(numbers().partition_by("G").transform(doubled).merge().sort("N"))
    with liveness_scope():
        generated = function_generated_table(numbers, refresh_interval_ms=3_600_000, exec_ctx=context)
        yield "generated", contents(generated.snapshot())
    learnt = learn.learn(
        table=numbers().update("N = (double) N"),
        model_func=lambda rows: rows.sum(axis=1),
        inputs=[learn.Input(["N", "D"], lambda rows, cols: gather.table_to_numpy_2d(rows, cols, np_type=np.double))],
        outputs=[learn.Output("Sum", lambda sums, at: float(sums[at]), "double")],
        batch_size=4,
    )
    yield "learn", contents(learnt)
