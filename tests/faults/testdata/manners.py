import ctypes
import importlib
import os
import resource
import signal
import sys
import threading
import warnings

from common import failure, java, say, wait_until

import jpy

warnings.simplefilter("ignore", DeprecationWarning)  # Python's own, about forking with threads


def c_exit():
    libc = ctypes.CDLL(None)
    libc.strdup.restype = libc.fdopen.restype = ctypes.c_void_p
    libc.fputs(b"> C's buffer\n", ctypes.c_void_p(libc.fdopen(libc.dup(1), b"w")))
    libc["__cxa_atexit"](libc.puts, ctypes.c_void_p(libc.strdup(b"> C's handler")), None)


def c_exit_with_jvm():
    java("java.lang.String")
    c_exit()


def c_exit_in_child():
    if os.fork():
        os.wait()
    else:
        c_exit()


def abort_with_jvm():
    java("java.lang.String")
    os.abort()


def alarm():
    signal.raise_signal(signal.SIGALRM)
    say("ignored")


def file_limit():
    say(resource.getrlimit(resource.RLIMIT_NOFILE)[0])


def close_all():
    mine = os.open(os.devnull, os.O_RDONLY)
    os.closerange(3, 1000)
    say(failure(lambda: os.fstat(mine), "Bad file descriptor"))
    say(java("java.lang.Math").abs(-1))
    jpy.destroy_jvm()  # It sets timers of Go's, which need the poller.


def change_environment():
    del os.environ["GOJPY_OVERRIDE"]
    os.environ.update(
        JAVA_HOME=os.environ["LATER_HOME"], CLASSPATH="/added", JAVA_TOOL_OPTIONS="-DPyObject.cleanup=deferred -Xss2m"
    )
    path = java("java.lang.System").getProperty("java.class.path").split(os.pathsep)
    options = str(java("java.lang.management.ManagementFactory").getRuntimeMXBean().getInputArguments())
    say(path[2:], java("org.gojpy.Bridge").strategy(), "-Xss8m" in options)


def use_stack():
    """Pass 2 MB by value, which needs that much stack on every version of Python."""
    java("java.lang.String")

    class Large(ctypes.Structure):
        _fields_ = [("bytes", ctypes.c_char * (2 << 20))]

    ctypes.CDLL(None).getpid(Large())
    say("fits")


def deep_stack():
    use_stack()
    for _ in range(2):
        say(failure(lambda: java("Manners").overflow(0), "StackOverflowError"))
    use_stack()


def start_late_threads():
    """Start one from this thread, and one from a Python thread that then ends."""
    daemons, done = [], []

    def start():
        thread = java("Manners").late(lambda: done.append(True))
        daemons.append(thread.isDaemon())
        thread.start()
        return thread.currentThread()

    start()
    attached = []
    on_thread(lambda: attached.append(start()))
    attached[0].join()  # until it has detached
    say("daemons", daemons)
    return done


def on_thread(work):
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()


def destroy_on_main():
    done = start_late_threads()
    jpy.destroy_jvm()
    say("done", len(done))


def destroy_on_other_thread():
    done = start_late_threads()
    on_thread(jpy.destroy_jvm)
    say("done", len(done))


def leave_a_thread():
    java("Manners").late(print).start()


def in_hex(number):
    return java("java.lang.Integer").toHexString(number)


def work_after_fork():
    package = importlib.import_module("java.util")
    sys.modules.pop("pickle", None)
    if os.fork():
        sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
    import multiprocessing
    import pickle

    probe = failure(lambda: importlib.import_module("java.io"), "ModuleNotFoundError")
    say(pickle.loads(pickle.dumps(1)), probe, hasattr(package, "List"))
    with multiprocessing.Pool(1) as pool:
        say(pool.apply(in_hex, (255,)))


def import_again():
    math = java("java.lang.Math")
    for name in [name for name in sys.modules if name.startswith(("jpy", "_gojpy"))]:
        del sys.modules[name]
    again = importlib.reload(importlib.import_module("jpy"))
    finders = sum(type(finder).__name__ == "_JavaFinder" for finder in sys.meta_path)
    say(again is jpy, again.get_type("java.lang.Integer").sum(3, 4), math.abs(-2), finders)


def end_threads():
    local, released = threading.local(), []

    class Mark:
        def __del__(self):
            released.append(in_hex(1))

    def allocate():
        [b"x" * size for size in range(0, 100_000, 1000)]

    def resident_after(count, work):
        for _ in range(count):
            thread = java("java.lang.Thread")(work)
            thread.start()
            thread.join()
        with open("/proc/self/statm") as statm:
            return int(statm.read().split()[1]) * resource.getpagesize() >> 20

    before = resident_after(50, allocate)
    growth = resident_after(600, allocate) - before
    say("small" if growth < 45 else f"{growth} MiB")
    resident_after(20, lambda: setattr(local, "mark", Mark()))
    wait_until(lambda: len(released) == 20)
    say("locals released")
