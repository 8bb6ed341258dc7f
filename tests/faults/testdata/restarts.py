import importlib
import warnings

from common import say


def standard_library():
    import asyncio
    import ctypes
    import datetime
    import decimal
    import pickle
    import sqlite3

    day = pickle.loads(pickle.dumps(datetime.date(2020, 2, 28) + datetime.timedelta(1)))
    count = sqlite3.connect(":memory:").execute("select 1").fetchone()[0]
    say(
        day,
        decimal.Decimal(1) / 4,
        ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 2)(),
        count,
        asyncio.run(asyncio.sleep(0, 3)),
    )


def load(name):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            importlib.import_module(name)
        except ImportError as error:
            say("refused" if "does not survive a restart" in str(error) else error)
        else:
            say("warned" if any("may crash after a restart" in str(w.message) for w in caught) else "loaded")
