"""The acceptance functions F and G: exponents of ε, as exact functions of a payoff or of a gain."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import lcm

from verify.base.errors import InputError, brief
from verify.exact.rationals import Rational, divide, match_fraction, spell
from verify.games.normal_form import NormalForm

VARIABLE = {"F": "u", "G": "du"}

Line = tuple[Fraction, Fraction]  # the slope, and the value at 0


@lru_cache(1 << 8)
def match_line(name: str, text: str) -> Line | None:
    """The line that is spelled as the defaults are, "9/40 - 1/20*u". Like a fraction, it needs no parser."""
    found = re.fullmatch(rf"([-0-9/]{{1,999}}) - ([0-9/]{{1,999}})\*{VARIABLE[name]}", text)
    start, fall = map(match_fraction, found.groups()) if found else (None, None)
    return None if start is None or fall is None else (-fall, start)


class Acceptance:
    """One player's F or G, if it is a rational line. Arguments are numerators, as in `NormalForm.scaled`."""

    is_straight, falls_throughout = True, False  # the latter where bounds on a curve's slope show that it never rises

    def __init__(self, name: str, place: str, ends: tuple[Rational, Rational], denominator: int, line: Line) -> None:
        self.name, self.place, self.ends, self.denominator = name, place, ends, denominator
        self.slopes: tuple[Fraction, Fraction] | None = line[0], line[0]
        (top, bottom), (start, under) = (part.as_integer_ratio() for part in line)
        self._common = common = lcm(bottom * denominator, under)
        self._rise, self._start = top * (common // (bottom * denominator)), start * (common // under)

    def value(self, argument: Rational) -> Fraction:
        return divide(self._rise * argument + self._start, self._common)

    def values(self, arguments: Iterable[Rational], unit: int = 1) -> tuple[list[Rational], int]:
        """Many values at once, as numerators and their common denominator. A line's is a multiple of `unit`."""
        rise, start = (part * (lcm(self._common, unit) // self._common) for part in (self._rise, self._start))
        return [rise * argument + start for argument in arguments], lcm(self._common, unit)

    def __call__(self, argument: Rational) -> Fraction:
        exponent = self.value(argument)
        if (exponent.numerator if type(exponent) is Fraction else exponent) < 0:
            note = " (gains also arise when others move at the same time)" if self.name == "G" else ""
            raise InputError(
                f"{self.place} is negative, {brief(spell(exponent))}, at {self.point(argument)}{note},"
                f" so eps^{self.name} is no probability"
            )
        return exponent

    def point(self, argument: Rational) -> str:
        return f"{VARIABLE[self.name]} = {brief(spell(argument, self.denominator))}"


def largest_gain(game: NormalForm, player: int) -> Rational:
    """The most by which a payoff of one of the player's actions exceeds a payoff of another, or 0."""
    own = payoffs_by_action(game, player)
    lowest = sorted((min(payoffs), action) for action, payoffs in enumerate(own))[:2]
    gains = [high - low for action, high in enumerate(map(max, own)) for low, other in lowest if other != action]
    return max([0, *gains])


def payoffs_by_action(game: NormalForm, player: int) -> list[list[Rational]]:
    table, stride, count = game.scaled[0][player], game.strides[player], game.shape[player]
    result: list[list[Rational]] = [[] for _ in range(count)]
    if stride * stride * count < len(table):
        for offset in range(stride * count):
            result[offset // stride] += table[offset :: stride * count]
    else:
        for start in range(0, len(table), stride):
            result[start // stride % count] += table[start : start + stride]
    return result
