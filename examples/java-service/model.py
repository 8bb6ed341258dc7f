"""The model behind ScoringService.java. It knows nothing of Java."""

import random
from dataclasses import dataclass
from typing import Any

LARGE = 100


@dataclass
class Score:
    """The share of a basket's value that may be lost, and the items to look at."""

    risk: float
    large_items: list[str]


def score(orders: list[Any]) -> Score:
    """Simulate the delivery of each unit, so a huge order takes long."""
    chance = random.Random(1)
    lost = sum(order.price for order in orders for _ in range(order.count) if chance.random() < 0.1)
    total = sum(order.price * order.count for order in orders)
    return Score(float(lost / total) if total else 0, [order.item for order in orders if order.price > LARGE])
