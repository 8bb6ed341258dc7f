import atexit
import builtins
import sys
import threading

from common import java, say

int = builtins.int


def add_hooks():
    atexit.register(lambda: print("> exit handler", end="\n"))
    java("Exits").addHook()
    # With no newline, and in a stream of its own, only a flush at exit brings it out.
    sys.stderr = open(2, "w", closefd=False)
    sys.stderr.write("buffered text")


def called_by_hook():
    say("shutdown hook")


def exit():
    add_hooks()
    sys.exit(7)


def java_exit():
    add_hooks()
    java("java.lang.System").exit(7)


def java_exit_on_thread():
    threading.Thread(target=java_exit).start()
    threading.Event().wait()


def block():
    java("Exits").blockForEver()


def spin():
    java("Exits").arrive()
    while True:
        pass


def start_daemon():
    def call_java():
        java("Exits").arrive()
        while True:
            java("java.lang.Math").abs(-1)

    threading.Thread(target=call_java, daemon=True).start()


def exit_amid_daemons():
    java("Exits").startDaemons()
    sys.exit(3)


def end_amid_calls():
    class Joiner:
        """Dies with the modules, after the gate has closed."""

        def __init__(self):
            self.join = java("Exits").startLateCaller().join

        def __del__(self):
            self.join()

    sys.modules["__main__"].joiner = Joiner()
