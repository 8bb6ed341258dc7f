"""The Python half of org.gojpy.arrow.Batches."""

from typing import Any

from _gojpy import arrow_capsule

from ._abi import ARROW_ARRAY, ARROW_SCHEMA, ARROW_STREAM

_BATCH, _STREAM = (ARROW_SCHEMA, ARROW_ARRAY), (ARROW_STREAM,)


class _Capsules:
    """Holds structs until somebody takes them. A capsule that still has its content releases it when it is freed."""

    def __init__(self, kinds: tuple[int, ...], capsules: Any = None) -> None:
        capsules = tuple(map(arrow_capsule, kinds) if capsules is None else capsules)
        self._addresses = [arrow_capsule(kind, capsule) for kind, capsule in zip(kinds, capsules, strict=True)]
        self._untaken: list[tuple[object, ...]] = [capsules]

    def _address(self, index: int) -> int:
        return int(self._addresses[index])

    def _take(self) -> tuple[object, ...]:
        try:
            return self._untaken.pop()
        except IndexError:
            raise ValueError("this Arrow data has been taken already (keep the result of the first use)") from None


class ArrowBatch(_Capsules):
    """A record batch from Java. Pass it once to pyarrow.record_batch, polars.DataFrame or the like."""

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, ...]:
        return self._take()


class ArrowStream(_Capsules):
    """Record batches from Java. Pass it once to pyarrow.table, polars.DataFrame or the like."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._take()[0]


def new_batch() -> ArrowBatch:
    return ArrowBatch(_BATCH)


def new_stream() -> ArrowStream:
    return ArrowStream(_STREAM)


def batch_of(source: object) -> _Capsules:
    return _Capsules(_BATCH, _exporter(source, "__arrow_c_array__", "__arrow_c_stream__", "toReader")())


def stream_of(source: object) -> _Capsules:
    return _Capsules(_STREAM, [_exporter(source, "__arrow_c_stream__", "__arrow_c_array__", "toBatch")()])


def _exporter(source: object, wanted: str, other: str, other_method: str) -> Any:
    if not hasattr(source, wanted):
        advice = f" (use Batches.{other_method})" if hasattr(source, other) else ", so it is no Arrow data"
        raise TypeError(f"a '{type(source).__name__}' has no {wanted}{advice}")
    return getattr(source, wanted)
