"""The Python half of Arrows.java."""

import array
import threading

import pandas
import polars
import pyarrow
import pyarrow.compute

kept = []


def keep(library, data):
    kept.append({"pyarrow": pyarrow.record_batch, "polars": polars.DataFrame}[library](data))


def kept_address():
    column = kept[-1]["n"]
    return (column.to_arrow() if isinstance(column, polars.Series) else column).buffers()[1].address


def drop_on_another_thread():
    other = threading.Thread(target=kept.clear)
    other.start()
    other.join()


def doubled(library, data):
    if library == "pandas":
        frame = pandas.DataFrame.from_arrow(data)
        return frame.assign(n=frame["n"] * 2)
    if library == "polars":
        return polars.DataFrame(data).with_columns(polars.col("n") * 2)
    table = pyarrow.table(data)
    return table.set_column(0, "n", pyarrow.compute.multiply(table["n"], 2))


class Numbers(array.array):
    freed = 0

    def __del__(self):
        Numbers.freed += 1


def over_python_memory():
    """Make a batch whose release needs the GIL, which pyarrow takes by itself."""
    numbers = Numbers("q", [1, 2, 3])
    column = pyarrow.Array.from_buffers(pyarrow.int64(), 3, [None, pyarrow.py_buffer(numbers)])
    return pyarrow.record_batch({"n": column})


def address(batch):
    return batch["n"].buffers()[1].address


def freed():
    return Numbers.freed


def close_from_python(batch):
    batch.close()


def take_twice(data):
    pyarrow.record_batch(data)
    pyarrow.record_batch(data)


def categories():
    return pandas.DataFrame({"c": pandas.Categorical(["b", "a", "b"])})


def failing_stream():
    def batches():
        yield pyarrow.record_batch({"n": [1]})
        raise ValueError("no more")

    return pyarrow.RecordBatchReader.from_batches(pyarrow.schema({"n": "int64"}), batches())
