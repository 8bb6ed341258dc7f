"""Python functions in query strings. Deephaven finds them among the caller's variables."""

import datetime
from collections.abc import Sequence
from typing import Optional

import numpy as np
import pandas as pd
from deephaven import DHError, empty_table
from record import describe
from tables import FORMULAS, OBJECT_FORMULAS, contents, every_type, kind_of_cause, refusal

ROWS = 200_000


def scalar():
    def shown(row, value) -> str:  # Java would spread an array of objects that came alone.
        return describe(value)

    source = every_type(FORMULAS | OBJECT_FORMULAS)
    for name in source.column_names:
        yield f"receives {name}", contents(source.select(f"X = `` + shown(i, {name})"))

    def untyped(a, b=10):
        return a + b

    def joined(*parts) -> str:
        return "/".join(map(str, parts))

    class Scale:
        factor = 3

        def apply(self, x):
            return self.factor * x

    scale, limit, words = Scale(), 2, ["zero", "one", "two"]  # noqa: F841
    for formula in (
        "untyped(i)",
        "(int) untyped(i, 1) + limit",
        "(double) untyped(i, 0.5)",
        "joined(i, `s`, 1.5, true)",
        "(long) scale.apply(ii)",
        "(int) scale.factor",
        "(String) words[i]",
    ):
        yield formula, contents(empty_table(3).update(f"X = {formula}"))


def typed_results():
    moment = datetime.datetime(2024, 1, 2, 3, 4, 5, 6, datetime.timezone.utc)
    for hint, value in (
        (bool, True),
        (np.bool_, np.True_),
        (np.int8, np.int8(-7)),
        (np.int16, np.int16(-300)),
        (np.int32, np.int32(2**31 - 1)),
        (np.int64, np.int64(2**62 + 1)),
        (int, 1),
        (int, -(2**62) - 1),
        (np.float32, np.float32(0.1)),
        (float, 0.1),
        (float, 3),
        (str, "é中"),
        (Optional[int], None),  # noqa: UP045
        (float | None, None),
        (str | None, None),
        (datetime.datetime, moment),
        (pd.Timestamp, pd.Timestamp(moment)),
        (np.datetime64, np.datetime64("2024-01-02T03:04:05.000000006")),
        (np.typing.NDArray[np.int32], np.array([1, -2], np.int32)),
        (np.typing.NDArray[np.float64], np.array([0.5, np.inf])),
        (np.typing.NDArray[np.bool_], np.array([True, False])),
        (list[str], ["a", "b"]),
        (Sequence[int], (1, 2**40)),
        (bytes, b"\x01\xff"),
    ):
        give = returning(hint, value)  # noqa: F841
        # Only a formula that is one call is vectorised.
        for formula in ("give(i)", "(give(i + 0))"):
            yield f"{hint} {value!a} from {formula}", contents(empty_table(2).update(f"X = {formula}"))


def returning(hint, value):
    def give(row):
        return value

    give.__annotations__["return"] = hint
    return give


def vectorised():
    def shown(value) -> str:
        return describe(value)

    source = every_type()
    for name in source.column_names:
        yield f"receives {name}", contents(source.select(f"X = shown({name})"))

    def mixed(a: np.int32 | None, b: float | None, c: str | None, d: bool | None, e: np.datetime64 | None) -> str:
        return describe([a, b, c, d, e])

    def is_odd(n: int) -> bool:
        return n % 2 == 1

    def total(values: np.typing.NDArray[np.int64]) -> int:
        return int(values.sum())

    numbers = empty_table(6).update(["N = ii", "G = i % 2"])
    yield "typed parameters", contents(source.select("X = mixed(Int, Double, String, Bool, Instant)"))
    yield "filter", contents(numbers.where("is_odd(N)"))
    yield "groups", contents(numbers.group_by("G").update("X = total(N)"))


def many_scalar_calls():
    def half(n: int) -> float:
        return n / 2

    yield "sum", contents(empty_table(ROWS).update("X = 1 + half(ii)").sum_by())


def many_vectorised_rows():
    def half(n: int) -> float:
        return n / 2

    yield "sum", contents(empty_table(ROWS).update("X = half(ii)").sum_by())


def exceptions():
    def fussy(n: int) -> int:
        if n == 2:
            raise ValueError("no twos here")
        return n

    yield "no Java cause", refusal(empty_table(1).sort, "Missing")
    for formula, words in {
        "fussy(ii)": ("ValueError", "no twos here", "fussy"),
        "1 + fussy(ii)": ("ValueError", "no twos here", "fussy"),
        "fussy(`s`)": ("fussy", "java.lang.String"),
        "Integer.parseInt(`x` + i)": ("NumberFormatException", "x0"),
        "Missing + 1": ("Cannot find variable", "Missing"),
    }.items():
        try:
            empty_table(4).update(f"X = {formula}")
        except DHError as error:
            yield formula, (kind_of_cause(error), {word: word in str(error) for word in words})
            yield f"{formula}: root cause", error.root_cause
        else:
            raise AssertionError(f"{formula} raised nothing")
    yield "afterwards", contents(empty_table(2).update("X = fussy(ii)"))
