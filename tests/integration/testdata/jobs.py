"""Work for real libraries. Under plain Python the stand-in below takes Java's place; the answers must be the same.

Each job takes a number, and returns an object whose repr is its answer.
"""

import sys

try:
    import jpy
except ImportError:
    jpy = None


class _StandIn:
    scale = staticmethod(lambda values, factor: [value * factor for value in values])
    shout = staticmethod(str.upper)
    applyOnPool = staticmethod(lambda function, number: function(number))
    later = staticmethod(lambda function, number: function(number))


Java = jpy.get_type("Jobs") if jpy else _StandIn


def scaled(values, factor):
    return list(Java.scale(values, factor))


def job_asyncio(number):
    import asyncio

    async def from_java_thread(value):
        loop, future = asyncio.get_running_loop(), asyncio.Future()
        Java.later(lambda n: loop.call_soon_threadsafe(future.set_result, n + 1) and 0, value)
        return await future

    async def main():
        return await asyncio.gather(asyncio.to_thread(Java.shout, f"n{number}"), *map(from_java_thread, range(number)))

    return asyncio.run(main())


def job_futures(number):
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(3) as pool:
        return list(pool.map(lambda n: Java.applyOnPool(lambda m: m * number, n), range(10)))


def job_numpy(number):
    import numpy as np

    matrix = np.random.default_rng(number).random((60, 60))
    doubled = np.asarray(Java.scale(matrix.ravel(), 2.0)).reshape(matrix.shape)
    return np.linalg.solve(doubled, matrix[0]).round(6)[:5]


def job_pandas(number):
    import numpy as np
    import pandas as pd

    chance = np.random.default_rng(number)
    frame = pd.DataFrame({"key": chance.choice(list("abcé"), 300), "value": chance.random(300)})
    frame["key"] = frame["key"].map(Java.shout)
    return frame.groupby("key")["value"].agg(lambda part: sum(scaled(part.to_numpy(), 3.0))).round(6)


def job_pyarrow(number):
    import pyarrow as pa
    import pyarrow.compute as pc

    table = pa.table({"key": [i % 3 for i in range(99)], "value": scaled([float(i) for i in range(99)], number + 0.5)})
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    data = sink.getvalue()
    if jpy:  # Arrow's memory goes to Java and comes back, with no copy.
        data = pa.py_buffer(memoryview(jpy.byte_buffer(memoryview(data).cast("B"))))
    back = pa.ipc.open_stream(data).read_all()
    return pa.array([pc.sum(back.filter(pc.equal(back["key"], key))["value"]).as_py() for key in range(3)]).to_pylist()


def job_sklearn(number):
    import numpy as np
    from sklearn.cluster import KMeans
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    points = np.random.default_rng(number).random((100, 3))
    labels = KMeans(3, n_init=1, random_state=0).fit_predict(points)
    in_java = FunctionTransformer(lambda rows: np.reshape(scaled(rows.ravel(), 2.0), rows.shape))
    model = make_pipeline(in_java, RandomForestClassifier(5, n_jobs=2, random_state=0)).fit(points[:80], labels[:80])
    return model.predict(points[80:])


def job_torch(number):
    """The backward pass runs without the GIL, and calls Python, which calls Java, which calls Python on a pool."""
    import torch

    class Triple(torch.autograd.Function):
        @staticmethod
        def forward(_, tensor):
            return torch.tensor(scaled(tensor.detach().numpy(), 3.0), dtype=torch.float64)

        @staticmethod
        def backward(_, gradient):
            factor = Java.applyOnPool(lambda n: n + 1, 2)
            return torch.tensor(scaled(gradient.contiguous().numpy(), float(factor)), dtype=torch.float64)

    weights = torch.linspace(0, number, 8, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.SGD([weights], lr=0.01)
    for _ in range(10):
        optimiser.zero_grad()
        (Triple.apply(weights) - 1).square().sum().backward()
        optimiser.step()
    return weights.detach()


def run(name, number):
    return globals()["job_" + name](number)


def on_threads(name, count):
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(4) as pool:
        return [repr(answer) for answer in pool.map(run, [name] * count, range(count))]


if __name__ == "__main__":
    import json

    json.dump({name: [repr(run(name, n)) for n in range(int(sys.argv[1]))] for name in sys.argv[2:]}, sys.stdout)
