"""Where a random value's choices come from. The builders are the same for Hypothesis and for `verify falsify`."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar

Item = TypeVar("Item")


class Choices:
    """`below(n)` is a whole number from 0 to n - 1. Builders make their plainest value when every answer is 0."""

    def __init__(self, below: Callable[[int], int]) -> None:
        self.below = below

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in items]


def seeded(seed: str) -> Choices:
    # Of a generator's methods, Python promises the same sequence in later versions for `random` alone.
    uniform = Random(seed).random
    return Choices(lambda count: int(uniform() * count))
