"""Turns results into text that two processes can compare, and keeps it with each step's time."""

import json
import time

import numpy
import pandas
import pyarrow


def describe(value):
    """Give types and shapes as well as values, and no address."""
    kind = type(value).__name__
    if isinstance(value, pandas.DataFrame):
        return describe({name: (str(column.dtype), list(column)) for name, column in value.items()})
    if isinstance(value, pyarrow.Table):
        return describe({field.name: (str(field.type), value[field.name].to_pylist()) for field in value.schema})
    if isinstance(value, numpy.ndarray):
        return f"ndarray{value.shape} of {value.dtype} {describe(list(value.flat))}"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{describe(key)}: {describe(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"{kind}[" + ", ".join(map(describe, value)) + "]"
    if hasattr(type(value), "jclass"):
        name = value.getClass().getName()
        items = [value[at] for at in range(len(value))] if name.startswith("[") else str(value)
        return f"Java {name} {describe(items)}"
    return f"{kind} {value!a}"


def step(name, function):
    """Run a function that yields (label, value) pairs, and add them to steps.jsonl."""
    begin = time.perf_counter()
    results = [(label, describe(value)) for label, value in function()]
    seconds = time.perf_counter() - begin
    with open("steps.jsonl", "a") as file:
        print(json.dumps({"name": name, "seconds": seconds, "results": results}), file=file)
