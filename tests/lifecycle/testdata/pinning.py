"""Leaves large Java arrays in Python's cyclic garbage, and prints figures as name=value."""

import gc

import jpy

gc.set_threshold(10**9)  # As in a program whose few Python objects never make the collector run.
buffer = jpy.get_type("java.nio.ByteBuffer")
made = 0
try:
    while made < 4000:
        loop = [buffer.allocate(256 << 10)]
        loop.append(loop)
        made += 1
except RuntimeError as error:
    assert "OutOfMemoryError" in str(error)

figures = jpy.stats() | {"buffers": made}
gc.collect()
for name, value in figures.items():
    print(f"{name}={value}")
