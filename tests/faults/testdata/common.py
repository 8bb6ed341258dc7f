import time
import weakref

import jpy


def say(*words):
    print(">", *words, flush=True)


def java(name):
    return jpy.get_type(name)


def wait_until(done):
    """Poll. The time limit is that of the whole process."""
    while not done():
        time.sleep(0.005)


def failure(work, *words):
    """Return which of the words the failure of the work mentions first in their order."""
    try:
        work()
    except Exception as error:
        for word in words:
            if word in repr(error):
                return word
        raise
    return "no error"


class Token:
    alive = []

    def __init__(self):
        # Unlike __del__, this needs no room on a full stack.
        self.mark = set()
        Token.alive.append(weakref.ref(self.mark))


def tokens():
    return sum(mark() is not None for mark in Token.alive)
