"""The game that long decimals may stand for, with the ties that floating-point arithmetic broke."""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from itertools import chain
from math import isqrt
from typing import cast

from verify.exact.values import Value
from verify.games.game import Game
from verify.games.group import Group
from verify.games.noise import MAX_PLAIN_DENOMINATOR, SAMPLE
from verify.games.normal_form import NormalForm

Snapped = dict[Value, Value]


def plain(value: Fraction, noise: Fraction) -> Fraction | None:
    """A fraction of small denominator or a short decimal that is within noise of the value."""
    near, margin = value.limit_denominator(MAX_PLAIN_DENOMINATOR), noise * abs(value)
    if abs(near - value) > margin:  # and so the value is not too large for a float
        near = Fraction(f"{float(value):.7g}")
    return near if abs(near - value) <= margin else None


def _rationals(values: Iterable[Value]) -> set[Fraction]:
    return {value for value in values if type(value) is Fraction}


def _evened(values: Collection[Fraction], noise: Fraction) -> Snapped | None:
    """Each at a simple fraction of the way from the least to the greatest, if all are within noise of one.

    Plain numbers keep that when they are scaled or shifted, as by a standard deviation and a mean.
    """
    low, high = min(values, default=Fraction(0)), max(values, default=Fraction(0))
    if low == high:
        return None
    width, result = high - low, Snapped()
    blur = noise * max(-low, high) / width
    finest = min(MAX_PLAIN_DENOMINATOR, isqrt(int(1 / blur) // 100) or 1)  # which few values would meet by chance
    start, end = (plain(value, noise) or value for value in (low, high))  # so that plain numbers come out as such
    step, zero = end - start, (-low / width).limit_denominator(finest)
    if abs(zero + low / width) <= blur:  # scaling keeps 0 and ratios, on which a claim about payoffs may turn
        start = -zero * step
    for value in values:
        near = (share := (value - low) / width).limit_denominator(finest)
        if abs(near - share) > blur:
            return None
        result[value] = start + near * step
    return result if len(set(result.values())) == len(result) else None


def _snapped(values: Collection[Fraction], noise: Fraction) -> Snapped:
    """Evened if possible, since a float is often near some plain number by chance, and that would keep no tie."""
    return _evened(values, noise) or {value: plain(value, noise) or value for value in values}


def _are_measurements(values: Sequence[Value], noise: Fraction) -> bool:
    """Whether a sample shows many values and no pattern, so that any match would be chance."""
    sample = _rationals(values[:: len(values) // SAMPLE]) if len(values) > SAMPLE else set()
    if len(sample) < SAMPLE // 2 or _evened(sample, noise):
        return False
    return sum(plain(value, noise) is not None for value in sample) < len(sample) // 20


def without_noise(game: NormalForm) -> NormalForm | None:
    """None if that changes nothing."""
    if not (noise := game.noise):
        return None
    tables = [tuple(game.values())] if isinstance(game, Group) else game.tables
    sets = [set() if _are_measurements(table, noise) else _rationals(table) for table in tables]
    # One scale for all players keeps the ties between them too. Failing that, each may have a scale of its own.
    joint = _evened(set(chain(*sets)), noise)
    maps = [joint or _snapped(own, noise) for own in sets]
    if all(value == near for own in maps for value, near in own.items()):
        return None
    if isinstance(game, Group):
        cleaned = game.mapped(lambda value: maps[0].get(value, value))
    else:
        cleaned = game.with_tables(map(own.get, table, table) for own, table in zip(maps, tables, strict=True))
    cleaned.noise = Fraction(0)
    return cleaned


def as_meant(game: Game) -> Game | None:
    """Without noise, and with fractions for the decimals that round them. None if that changes nothing."""
    return cast(Game | None, without_noise(game.unrounded or game)) or game.unrounded
