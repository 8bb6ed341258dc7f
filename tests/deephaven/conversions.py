"""Tables to and from Python's own containers, NumPy, pandas and Arrow."""

import datetime
import decimal

import numpy as np
import pandas as pd
import pyarrow as pa
from deephaven import arrow, column, dtypes, empty_table, jcompat, new_table
from deephaven import numpy as dh_numpy
from deephaven import pandas as dh_pandas
from tables import FORMULAS, INTEGERS, OBJECT_FORMULAS, contents, every_type, refusal

import jpy


def columns():
    moment = datetime.datetime(2024, 1, 2, tzinfo=datetime.timezone.utc)
    for make, values in (
        (column.bool_col, [True, False, None]),
        (column.byte_col, [-127, 127, None]),
        (column.char_col, "aé中"),
        (column.short_col, [-32767, 32767, None]),
        (column.int_col, [1, 2**31 - 1, None]),
        (column.long_col, [1, 2**63 - 1, None]),
        (column.float_col, [0.1, float("nan"), None]),
        (column.double_col, [0.1, 2**53, None]),
        (column.string_col, ["", "é中", None]),
        (column.datetime_col, [moment, "2024-01-02T00:00:00 ET", 1, None]),
        (column.pyobj_col, [{"a": 1}, (1, 2), None]),
        (column.jobj_col, [jcompat.j_array_list([1, 300, 2**40, 0.5, "s"]), jcompat.j_hashmap({"a": 1}), None]),
    ):
        yield make.__name__, contents(new_table([make("X", values)]))
    source = every_type(FORMULAS | OBJECT_FORMULAS)
    yield "rows as dicts", list(source.iter_dict())
    yield "chunks", list(source.iter_chunk_dict(chunk_size=3))


def with_numpy():
    source = every_type(FORMULAS | OBJECT_FORMULAS)
    for name in source.column_names:
        array = dh_numpy.to_numpy(source, [name])
        yield f"from {name}", array
        if name in FORMULAS:
            yield f"back to {name}", contents(dh_numpy.to_table(array, [name]))
    grid = np.arange(12).reshape(4, 3)
    for dtype in ("bool", "int8", "int16", "uint16", "int32", "int64", "float32", "float64", "str", "datetime64[ns]"):
        for layout, array in {"rows": grid, "columns": np.asfortranarray(grid), "strided": grid[::-2]}.items():
            table = dh_numpy.to_table(array.astype(dtype, copy=False), ["A", "B", "C"])
            yield f"{dtype} in {layout}", (contents(table), dh_numpy.to_numpy(table))
    for dtype in ("uint8", "uint32", "uint64", "float16"):
        yield dtype, contents(dh_numpy.to_table(grid.astype(dtype), ["A", "B", "C"]))
    yield "no rows", dh_numpy.to_numpy(source.head(0), ["Int"])


def with_pandas():
    source = every_type(FORMULAS | OBJECT_FORMULAS)
    for backend, nulls in ((None, False), (None, True), ("numpy_nullable", True), ("pyarrow", True)):
        for name in source.column_names:
            frame = dh_pandas.to_pandas(source, [name], dtype_backend=backend, conv_null=nulls)
            yield f"from {name}, {backend}, {nulls}", frame
            yield f"back to {name}, {backend}, {nulls}", contents(dh_pandas.to_table(frame))
    for dtype in ("boolean", "Int8", "Int16", "Int32", "Int64", "Float32", "Float64", "string", "float64", "object"):
        yield dtype, contents(dh_pandas.to_table(pd.DataFrame({"X": pd.Series([1, 0, None], dtype=dtype)})))
    for label, series in {
        "zoned": pd.to_datetime(["2024-01-02 03:04", None]).tz_localize("Asia/Tokyo").as_unit("ns"),
        "categories": pd.Categorical(["a", "b", "a"]),
        "mixed": [1, "a", None],
    }.items():
        yield label, contents(dh_pandas.to_table(pd.DataFrame({"X": series})))


def with_arrow():
    source = every_type(FORMULAS | OBJECT_FORMULAS)
    for name in source.column_names:
        table = arrow.to_arrow(source, [name])
        yield f"from {name}", table
        yield f"back to {name}", contents(arrow.to_table(table))
    for kind, value in (
        (pa.bool_(), True),
        *((kind, 127) for kind in (pa.int8(), pa.int16(), pa.int32(), pa.int64(), pa.uint16())),
        *((kind, 0.1) for kind in (pa.float32(), pa.float64())),
        (pa.string(), "é中"),
        (pa.timestamp("ns", "UTC"), 1_700_000_000_123_456_789),
    ):
        table = arrow.to_table(pa.table({"X": pa.array([value, None], kind)}))
        yield str(kind), (contents(table), arrow.to_arrow(table))
    for kind, value in (
        (pa.binary(), b"\x00\xff"),
        (pa.date64(), datetime.date(2024, 2, 29)),
        (pa.time64("ns"), 1),
        (pa.duration("ns"), 1),
        (pa.decimal128(22, 1), decimal.Decimal(10**20 + 1)),
        (pa.list_(pa.int64()), [1, None]),
    ):
        yield str(kind), contents(arrow.to_table(pa.table({"X": pa.array([value, None], kind)})))


def lists():
    def in_python(n):
        return [n, n + 1]

    for label, formula in {
        "equal lists": "java.util.List.of(i, i + 1)",
        "ragged lists": "new java.util.ArrayList(java.util.Collections.nCopies(i, `a`))",
        "lists and null": "i == 1 ? null : java.util.List.of(i)",
        "sets": "java.util.Set.of(i)",
        "maps": "java.util.Map.of(`k`, i)",
        "arrays": "new double[] {i, 0.5}",
        "Python's lists": "in_python(i)",
    }.items():
        table = empty_table(3).update(f"X = {formula}")
        yield f"{label} to NumPy", dh_numpy.to_numpy(table)
        yield f"{label} to pandas", dh_pandas.to_pandas(table)
        yield f"{label} to Arrow", arrow.to_arrow(table)
        yield f"{label} in chunks", list(table.iter_chunk_dict())
    grouped = empty_table(4).update(["G = i % 2", "X = ii"]).group_by("G")
    yield "groups", (dh_numpy.to_numpy(grouped, ["X"]), dh_pandas.to_pandas(grouped), arrow.to_arrow(grouped))
    yield "from pandas", contents(dh_pandas.to_table(pd.DataFrame({"X": [[1, 2], [3], None]})))


def down_casts():
    numbers = [1, 200, -200, 70_000, 2**31 + 5, 2**40 + 3]
    for name, dtype in INTEGERS.items():
        yield f"ints to {name}", dtypes.array(dtype, numbers)
        yield f"int64 to {name}", dtypes.array(dtype, np.array(numbers))
        yield f"floats to {name}", refusal(dtypes.array, dtype, [1.9, -300.5])
        yield f"jpy.array of {name}", jpy.array(name, numbers)
    yield "to float", dtypes.array(dtypes.float32, [0.1, 1e300, 2**40 + 1])
    yield "to char", dtypes.array(dtypes.char, [65, 70_000])
    yield "column", contents(new_table([column.byte_col("B", numbers), column.int_col("I", numbers)]))

    def large(n) -> int:
        return 2**40 + 70_000 + n

    def untyped(n):
        return 70_000 + n

    def declared(n) -> np.int16:
        return 70_000 + n

    for formula in (
        *(f"({name}) {function}(i)" for name in INTEGERS for function in ("large", "untyped")),
        "declared(i)",
        "0 + declared(i)",
    ):
        yield formula, contents(empty_table(2).update(f"X = {formula}"))


def many_rows():
    table = empty_table(1_000_000).update(["L = ii", "D = ii / 4", "S = `s` + i % 1000"])
    for label, copy in {
        "NumPy": dh_numpy.to_table(dh_numpy.to_numpy(table, ["D"]), ["D"]),
        "pandas": dh_pandas.to_table(dh_pandas.to_pandas(table)),
        "Arrow": arrow.to_table(arrow.to_arrow(table)),
    }.items():
        yield label, (contents(copy.tail(3)), contents(copy.view("D").sum_by()))


def many_strings():
    texts = dh_pandas.to_pandas(empty_table(200_000).update("S = `row ` + ii"))
    yield "both ways", contents(dh_pandas.to_table(texts).update("N = S.length()").view("N").sum_by())


def many_tuples():
    rows = empty_table(100_000).update(["N = ii", "X = ii / 2", "S = `row ` + ii"])
    yield "sum", sum(row.N + row.X + len(row.S) for row in rows.iter_tuple())
