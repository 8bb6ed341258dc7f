import time

from common import java, say, wait_until

Interrupts, Thread = java("Interrupts"), java("java.lang.Thread")


def count():
    return sum(1 for _ in range(1000))


def spin():
    Interrupts.arrive()
    while True:
        pass


def nap():
    try:
        Interrupts.arrive()
        while True:
            time.sleep(0.01)
    finally:
        say("finally")


def outlast_interrupt():
    Interrupts.arrive()
    wait_until(Thread.currentThread().isInterrupted)
    for _ in range(20):  # many times as long as an interrupt takes to arrive
        time.sleep(0.01)


class Slow:
    def __del__(self):
        outlast_interrupt()
        say("the destructor ends")
