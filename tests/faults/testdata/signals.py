import atexit
import ctypes
import faulthandler
import os
import signal
import subprocess
import sys
import threading
import time

from common import java, say

import jpy


def faulthandler_before_jvm():
    faulthandler.enable()
    say(jpy.has_jvm(), faulthandler.is_enabled())
    java("Signals")
    faulthandler.disable()
    say(java("Signals").nullChecks())


def faulthandler_after_jvm():
    java("Signals")
    faulthandler.enable()
    say(jpy.has_jvm(), faulthandler.is_enabled())
    say(java("Signals").nullChecks())


def children():
    say("Python's child", subprocess.call(["sh", "-c", "exit 6"]), os.system("exit 7") >> 8)
    reader, writer = os.pipe()
    os.close(reader)

    def write():
        try:
            os.write(writer, b"x")
        except BrokenPipeError:
            say("Python's broken pipe")

    write()
    thread = threading.Thread(target=write)
    thread.start()
    thread.join()


def handlers():
    """Go ends the process if a handler that lacks SA_ONSTACK runs on one of its threads."""

    class Action(ctypes.Structure):
        _fields_ = [("handler", ctypes.c_size_t), ("mask", ctypes.c_char * 128), ("flags", ctypes.c_int64 * 2)]

    installed, lacking = 0, []
    for number in range(1, signal.NSIG):
        action = Action()
        if ctypes.CDLL(None).sigaction(number, None, ctypes.byref(action)) == 0 and action.handler > 1:
            installed += 1
            if not action.flags[0] & 0x08000000:
                lacking.append(number)
    say("handlers", installed > 10, "lacking SA_ONSTACK", lacking)


def children_of_both():
    java("Signals").children()
    children()
    signal.signal(signal.SIGUSR1, print)
    handlers()


def _interrupted(wait):
    java("Exits").addHook()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(9))
    try:
        wait()
    except KeyboardInterrupt:
        say("KeyboardInterrupt")
    finally:
        say("finally")


def sleeps():
    def sleep():
        say("ready")
        while True:
            time.sleep(1)

    _interrupted(sleep) if threading.current_thread().native_id == os.getpid() else sleep()


def spins():
    def spin():
        say("ready")
        while True:
            pass

    _interrupted(spin)


def waits_in_java():
    _interrupted(lambda: java("Signals").sleepUntil("signalled"))


def say_at_exit():
    atexit.register(say, "atexit")


def brief(callback):
    callback.run()
    return bytearray(100_000)


def unhandled():
    java("Signals")
    say("ready")
    while True:
        time.sleep(1)


def keep_the_gil(runnable):
    with jpy.hold_gil():
        runnable.run()


def deadlock():
    java("Signals").deadlock()
