"""Exact binomial bounds (Clopper and Pearson), rounded outwards. Floats find them, and balls confirm them."""

import math
from typing import TypeVar

from flint import arb, fmpq

from verify.exact.balls import precision

Chance = TypeVar("Chance", float, arb)


def _tail(hits: int, trials: int, chance: Chance, first: Chance) -> Chance:
    """At least the probability of `hits` or more, given that of exactly `hits`, for a chance below hits / trials."""
    odds, term, total = chance / (1 - chance), first, 0 * first
    for count in range(hits, trials + 1):
        ratio = odds * (trials - count) / (count + 1)
        if term < total / 10**4:  # the ratios only fall from here, so a geometric series bounds the rest
            return total + term / (1 - ratio)
        total, term = total + term, term * ratio
    return total


def lower_bound(hits: int, trials: int, risk: fmpq) -> fmpq:
    """A chance so low that `hits` or more would have a probability of at most `risk`, which is under a half."""
    grid = 10 ** (len(str(trials)) + 1)
    ways = math.lgamma(trials + 1) - math.lgamma(hits + 1) - math.lgamma(trials - hits + 1)
    low, high = 0, -(-hits * grid // trials)
    while high - low > 1:
        middle = (low + high) // 2
        chance = middle / grid
        first = math.exp(ways + hits * math.log(chance) + (trials - hits) * math.log1p(-chance))
        low, high = (middle, high) if not first or _tail(hits, trials, chance, first) < float(risk) else (low, middle)
    with precision(128):
        exact_ways = arb(trials + 1).lgamma() - arb(hits + 1).lgamma() - arb(trials - hits + 1).lgamma()
        while low:
            point = arb(fmpq(low, grid))
            if _tail(hits, trials, point, exact_ways.exp() * point**hits * (1 - point) ** (trials - hits)) < risk:
                break
            low -= 1
    return fmpq(low, grid)


def upper_bound(hits: int, trials: int, risk: fmpq) -> fmpq:
    return 1 - lower_bound(trials - hits, trials, risk)
