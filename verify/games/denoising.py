"""The game that long decimals may stand for, with the ties that floating-point arithmetic broke."""

from collections.abc import Collection, Iterable
from fractions import Fraction
from math import isqrt
from typing import cast

from verify.exact.values import Value
from verify.games.game import Game
from verify.games.group import Group
from verify.games.noise import MAX_PLAIN_DENOMINATOR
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
        return {}
    width, result = high - low, Snapped()
    blur = noise * max(-low, high) / width
    finest = min(MAX_PLAIN_DENOMINATOR, isqrt(int(1 / blur) // 100) or 1)  # which few values would meet by chance
    for value in values:
        near = (share := (value - low) / width).limit_denominator(finest)
        if abs(near - share) > blur:
            return None
        result[value] = low + near * width
    return result if len(set(result.values())) == len(result) else None


def _snapped(game: NormalForm) -> Snapped:
    """One map for all players, since ties between them matter too."""
    values = _rationals(game.values())
    found = Snapped({value: near for value in values if (near := plain(value, game.noise)) is not None})

    def whole(own: set[Fraction]) -> Snapped | None:
        return {value: found[value] for value in own} if own <= found.keys() else _evened(own, game.noise)

    if (joint := whole(values)) is not None or isinstance(game, Group):
        return joint or found
    merged = Snapped()
    for own in (whole(_rationals(table)) for table in game.tables):  # each player may have a scale of its own
        if own is None or any(merged.setdefault(value, near) != near for value, near in own.items()):
            return found
    return found | {value: near for value, near in merged.items() if near != value}


def without_noise(game: NormalForm) -> NormalForm | None:
    """None if that changes nothing."""
    snapped = _snapped(game) if game.noise else {}
    if all(value == near for value, near in snapped.items()):
        return None
    cleaned = game.mapped(lambda value: snapped.get(value, value))
    cleaned.noise = Fraction(0)
    return cleaned


def as_meant(game: Game) -> Game | None:
    """Without noise, and with fractions for the decimals that round them. None if that changes nothing."""
    return cast(Game | None, without_noise(game.unrounded or game)) or game.unrounded
