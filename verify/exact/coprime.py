"""Whole numbers as products of a few that have no common factor."""

from collections.abc import Iterable, Sequence
from math import gcd


def coprime_base(numbers: Iterable[int]) -> list[int]:
    """Numbers without common factors whose powers make up each of these. It needs no factorising."""
    waiting, base = list(numbers), list[int]()
    while waiting:
        number = waiting.pop()
        if shared := next((own for own in base if gcd(own, number) > 1), None):
            base.remove(shared)
            common = gcd(shared, number)
            waiting += [common, shared // common, number // common]
        elif number > 1:
            base.append(number)
    return sorted(base)


def over_base(number: int, base: Sequence[int]) -> list[tuple[int, int]]:
    """Factors from the base with their powers, and last what is left, if anything."""
    powers = []
    for factor in base:
        times = 0
        while number % factor == 0:
            number, times = number // factor, times + 1
        if times:
            powers.append((factor, times))
    return powers if number == 1 else [*powers, (number, 1)]
