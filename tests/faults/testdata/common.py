import time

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
    alive = set()

    def __init__(self):
        Token.alive.add(id(self))

    def __del__(self):
        Token.alive.remove(id(self))


def tokens():
    return len(Token.alive)
