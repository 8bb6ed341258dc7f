"""Runs under gojpy.gil=lazy. A GIL that is not handed over hangs it."""

import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import jpy

Lazy = jpy.get_type("Lazy")
Lazy.callback = lambda: 7
ROUNDS = 5


def inside():
    """Run under the foreign library's hold on the GIL, and let other threads have it."""
    other = threading.Thread(target=lambda: [Lazy.held() for _ in range(100)])
    other.start()
    other.join()
    assert not any(Lazy.held() for _ in range(20)), "a second call became lazy"


def surprise(method):
    """Earn the method trust, and then make it misbehave with the GIL."""
    for _ in range(ROUNDS):
        while not (method(False) and method(True)):
            pass


def late(now):
    try:
        return Lazy.throwsLate(now) and not now
    except RuntimeError as error:
        return "late" in str(error)


assert not any(Lazy.slow() for _ in range(30))
if sysconfig.get_config_var("Py_GIL_DISABLED"):
    assert not any(Lazy.waits(True) for _ in range(1000))
else:
    methods = [Lazy.waits, Lazy.callsBack, Lazy.asks, late]
    for method in [*methods, Lazy.usesForeignLibrary]:
        surprise(method)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(surprise, 2 * methods))
    # This loop runs no bytecode, so only the bridge can let the timer's thread run.
    flag = jpy.get_type("java.util.concurrent.atomic.AtomicBoolean")()
    threading.Timer(0.05, flag.set, [True]).start()
    assert not any(iter(flag.get, True))
print("handed over")
