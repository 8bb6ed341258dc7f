"""Times a cycle pass over small dead loops, and prints the median for each count."""

import statistics
import sys
import time

import jpy

Holder = jpy.get_type("java.util.concurrent.atomic.AtomicReference")


class Listener:
    def __init__(self):
        self.source = Holder(jpy.convert(self, "org.jpy.PyObject"))


def time_pass(loops):
    for _ in range(loops):
        Listener()
    began = time.perf_counter()
    freed = jpy.collect_cycles()
    took = time.perf_counter() - began
    assert freed["handles"] == loops, freed
    return took


time_pass(100_000)
times = {100_000: [], 1_000_000: []}
for _ in range(5):
    for loops, taken in times.items():
        taken.append(time_pass(loops))
small, large = (statistics.median(taken) for taken in times.values())
print("Python", sys.version)
print(f"100,000 loops: {small:.2f} s; 1,000,000 loops: {large:.2f} s; ratio {large / small:.1f}")
sys.exit(large > 15 * small and "the pass is not linear: the ratio is above 15")
