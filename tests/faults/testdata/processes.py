import os
import signal
import sys
import warnings

from common import failure, java, say

warnings.simplefilter("ignore", DeprecationWarning)  # Python's own, about forking with threads


def needs_another_thread(number):
    return java("Processes").onAnotherThread(number), java("java.lang.System").getProperty("shared"), sys.executable


def fork():
    import jpy

    processes, array, text = java("Processes"), jpy.array("int", 1), java("java.lang.StringBuilder")()
    processes.onAnotherThread(1)
    view = memoryview(array)
    if (child := os.fork()) == 0:
        routes = [
            lambda: processes.onAnotherThread(1),
            lambda: java("java.util.TreeSet"),
            lambda: type(text)(),
            lambda: str(text),
            lambda: array[0],
            lambda: memoryview(array),
            jpy.stats,
        ]
        say({failure(route, "'spawn'") for route in routes})
        view.release()
        array = text = None
        sys.exit(4)
    say("child", os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), "parent", processes.onAnotherThread(1))


def fork_and_return():
    if child := os.fork():
        say("child", os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


def fork_and_terminate():
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        os.write(writer, b"x")
        os.read(os.pipe()[0], 1)
    os.read(reader, 1)
    os.kill(child, signal.SIGTERM)
    say("child", os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


def pools():
    say("imported", "multiprocessing" in sys.modules)
    import concurrent.futures
    import multiprocessing

    say(multiprocessing.get_start_method(allow_none=True), multiprocessing.get_context().get_start_method())
    with concurrent.futures.ProcessPoolExecutor(1) as pool:
        number, shared, executable = pool.submit(needs_another_thread, 2).result()
    say(number, shared, executable == sys.executable)
    multiprocessing.set_start_method("fork", force=True)
    with multiprocessing.Pool(1) as pool:
        say(pool.apply(abs, (-5,)), failure(lambda: pool.apply(needs_another_thread, (1,)), "'spawn'"))


def plain_pool():
    import multiprocessing

    with multiprocessing.Pool(1) as pool:
        say(multiprocessing.get_start_method(), pool.apply(abs, (-5,)))
