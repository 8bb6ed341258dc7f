"""The Python half of Dashboard.java."""

from typing import Protocol


class Dashboard(Protocol):
    def translate(self, word: str) -> str: ...


class Listener:
    def __init__(self, peers: object) -> None:
        self.peers = peers
        self.history = b"." * 1000


class Frame:
    def __init__(self, number: int) -> None:
        self.brightness = number % 256
        self.pixels = bytes([self.brightness]) * (1 << 20)


def greet(dashboard: Dashboard) -> None:
    print(dashboard.translate("welcome"))


def look_up(word: str) -> str:
    return {"welcome": "bienvenue"}[word]
