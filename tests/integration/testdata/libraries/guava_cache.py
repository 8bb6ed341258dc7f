"""Caches, orders and iterates with Guava, by extending its classes."""

from datetime import timedelta

import pytest

import jpy

from com.google.common.base import Splitter, Ticker
from com.google.common.cache import CacheBuilder, CacheLoader, RemovalListener
from com.google.common.collect import AbstractIterator, HashMultimap, ImmutableList, ImmutableMap, Ordering
from com.google.common.util.concurrent import AbstractIdleService, Service
from java.io import IOException
from java.util.concurrent import ExecutionException


class Letters(CacheLoader, RemovalListener):
    def __init__(self):
        self.loaded, self.removed = [], []

    def load(self, word):
        if not word:
            raise IOException("no word")
        self.loaded.append(word)
        return sorted(word)

    def onRemoval(self, notification):
        self.removed.append((notification.getKey(), notification.getCause().name()))


class Clock(Ticker):
    now = 0

    def read(self):
        return self.now


class Countdown(AbstractIterator):
    def __init__(self, start):
        super().__init__()
        self.left = start

    def computeNext(self):
        self.left -= 1
        return self.left if self.left >= 0 else self.endOfData()


class ByLength(Ordering):
    def compare(self, left, right):
        return len(left) - len(right)


class Server(AbstractIdleService):
    steps = ()

    def startUp(self):
        self.steps += ("up",)

    def shutDown(self):
        self.steps += ("down",)


letters, clock = Letters(), Clock()
builder = CacheBuilder.newBuilder().maximumSize(2).expireAfterWrite(timedelta(minutes=1)).ticker(clock)
cache = builder.removalListener(letters).recordStats().build(letters)
assert [list(cache.get(word)) for word in ("ba", "ba", "c", "d")] == [["a", "b"], ["a", "b"], ["c"], ["d"]]
assert (letters.loaded, letters.removed, cache.stats().hitCount()) == (["ba", "c", "d"], [("ba", "SIZE")], 1)
assert jpy.to_python(cache.getAll(["c", "e"])) == {"c": ["c"], "e": ["e"]}
clock.now += 61 * 10**9
cache.cleanUp()
assert cache.getIfPresent("e") is None and ("e", "EXPIRED") in letters.removed
with pytest.raises(ExecutionException) as caught:
    cache.get("")
assert isinstance(caught.value.getCause(), IOException)

assert list(Countdown(3)) == list(ImmutableList.copyOf(Countdown(3))) == [2, 1, 0]
words = Splitter.on(",").trimResults().splitToList("three, a ,to")
assert list(ByLength().reverse().sortedCopy(words)) == ["three", "to", "a"]
assert list(ImmutableList.copyOf(words).reverse()) == ["to", "a", "three"]
assert dict(ImmutableMap.builder().put("a", 1).putAll({"b": 2}).build()) == {"a": 1, "b": 2}
groups = HashMultimap.create()
groups.putAll("odd", {1, 3})
assert jpy.to_python(groups.asMap()) == {"odd": {1, 3}}

server = Server()
server.startAsync().awaitRunning()
server.stopAsync().awaitTerminated(timedelta(seconds=30))
assert (server.steps, server.state()) == (("up", "down"), Service.State.TERMINATED)
print("done")
