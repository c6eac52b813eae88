"""The hypotheses of Theorem 1 of Pradelski and Young, and of its section 6 form."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from verify.base.errors import InputError
from verify.exact.rationals import Rational, divide, spell
from verify.games.normal_form import NormalForm
from verify.kernel.rules.acceptance import Acceptance, payoffs_by_action
from verify.kernel.rules.hypotheses import Hypotheses

NAMES = ["two-players", "interdependence", *(f"{f}-{own}" for f in "FG" for own in ("bounds", "decreasing", "linear"))]
REQUIRED = [name for name in NAMES if not name.endswith("linear")]  # section 6 does without the others
MAX_LISTED = 500  # a player with more (action, payoff) pairs has too many gains to list


class Sample(NamedTuple):
    """One player's F or G at rising points, as numerators over `denominator`."""

    player: int
    points: list[Rational]
    values: list[Rational]
    denominator: int
    is_complete: bool  # whether the points are the whole domain, or a line's two ends


Point = tuple[int, Rational, Fraction]  # a player, a numerator, and the function's value there


class AcceptanceHypotheses(Hypotheses):
    def __init__(self, game: NormalForm, F: Sequence[Acceptance], G: Sequence[Acceptance]) -> None:
        super().__init__(game, {"two-players": None if game.players > 1 else {"players": [1]}})
        self.names, self.required, self.functions = NAMES, REQUIRED, {"F": F, "G": G}
        self.samples, self._verdicts = cache(self._samples), cache(self._verdict)

    def sample(self, name: str, player: int, points: Iterable[Rational], is_complete: bool = False) -> Sample:
        rising = [point for point, _ in groupby(sorted(dict.fromkeys(points)))]
        return Sample(player, rising, *self.functions[name][player].values(rising), is_complete)

    def _domain(self, name: str, player: int) -> tuple[Sequence[Rational], bool]:
        """F's is the player's payoffs. G's is 0 and every gain from one action to another, whatever the others do."""
        function = self.functions[name][player]
        if name == "F":
            return function.ends if function.is_straight else self.game.scaled[0][player], True
        points, is_complete = list(function.ends), True
        if not function.is_straight:
            seen = [(action, u) for action, own in enumerate(payoffs_by_action(self.game, player)) for u in set(own)]
            is_complete = len(seen) <= MAX_LISTED
            points += (
                (u - b for a, u in seen for c, b in seen if u > b and a != c) if is_complete else self.gains[player]
            )
        try:
            function.value(0)
        except InputError:  # the rule never asks for G(0), so a G such as 1/(4*du) may lack it
            return list(filter(None, points)), is_complete
        return points, is_complete

    def _samples(self, name: str) -> list[Sample]:
        return [self.sample(name, player, *self._domain(name, player)) for player in range(self.game.players)]

    def fault(self, name: str, samples: Sequence[Sample]) -> list[Point]:
        """Points among the samples that break a hypothesis on F or G, or none."""
        if name.endswith("linear"):
            return _line(samples)[1]
        for own in samples:
            if name.endswith("decreasing"):
                found = next(([k, k + 1] for k, (a, b) in enumerate(pairwise(own.values)) if b >= a), [])
            else:
                bound = Fraction(own.denominator, 2 * self.game.players if name == "F-bounds" else 2)
                ends = (min(own.values), max(own.values)) if own.values else ()
                found = next(([own.values.index(end)] for end in ends if not 0 < end < bound), [])
            if found:
                return [(own.player, own.points[k], divide(own.values[k], own.denominator)) for k in found]
        return []

    def holds(self, name: str) -> bool | None:
        return self._verdicts(name) if name[0] in self.functions else super().holds(name)

    def _verdict(self, name: str) -> bool | None:
        if self.fault(name, samples := self.samples(name[0])):
            return False
        open_ones = [self.functions[name[0]][own.player] for own in samples if not own.is_complete]
        return all(own.falls_throughout and name in REQUIRED for own in open_ones) or None

    def _ratio(self, stable: Sequence[int]) -> dict[str, str | None] | None:
        """f1/g1, and the ends of the range in which the same profiles maximise (7)."""
        f, g = (_line(self.samples(name))[0] for name in "FG") if all(self.instability) else (None, None)
        if not f or not g:
            return None
        best_w, best_s = self.welfare[stable[0]], self.instability[stable[0]]
        points = {(w, s) for w, s in zip(self.welfare, self.instability, strict=True) if w > best_w or s < best_s}
        low = max((divide(s - best_s, w - best_w) for w, s in points if w < best_w and s < best_s), default=0)
        high = min((divide(s - best_s, w - best_w) for w, s in points if w > best_w), default=None)
        if any(self.welfare[position] != best_w for position in stable):
            low = high = f / g
        return {"value": spell(f / g), "low": spell(low), "high": None if high is None else spell(high)}

    def to_json(self, rows: object, holds: Mapping[str, object], stable: Iterable[Sequence[int]]) -> dict[str, object]:
        positions = [self.game.position([action - 1 for action in profile]) for profile in stable]
        return super().to_json(rows, holds, ()) | {"ratio": self._ratio(positions) if all(holds.values()) else None}


def _line(samples: Sequence[Sample]) -> tuple[Fraction | None, list[Point]]:
    """The slope of the line through the first points. Then a point that is off it, if any, and those that fix it."""
    fixed: list[Point] = []
    slope = None
    for own in samples:
        for x, value in zip(own.points, own.values, strict=True):
            point = own.player, x, (y := divide(value, own.denominator))
            _, x0, y0 = (fixed := fixed or [point])[0]
            if slope is None and x != x0:
                slope, fixed = (y - y0) / (x - x0), [*fixed, point]
            if y != y0 + (slope or 0) * (x - x0):
                return None, [point, *fixed]
    return slope, []
