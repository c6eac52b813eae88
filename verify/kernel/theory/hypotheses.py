"""The hypotheses of Theorem 1 and of its section 6 form, each with a witness where it fails."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any

from verify.base.errors import InputError
from verify.exact.rationals import Rational, divide, spell
from verify.exact.slopes import has_corners
from verify.games import incentives
from verify.games.interdependence import isolated_group
from verify.kernel.rules.acceptance import Acceptance, payoffs_by_action
from verify.kernel.rules.trial_and_error import TrialAndError

# A player with more (action, payoff) pairs than this has too many gains to list. Part of the certificate format.
MAX_LISTED = 500
# Section 6 does without these.
OPTIONAL = ("F-linear", "G-linear")

Verdict = tuple[bool | None, dict[str, Any] | None]


class _Sample:
    """One player's F or G at rising points. `complete` says that they are the whole domain, or a line's two ends."""

    def __init__(self, player: int, function: Acceptance, points: Iterable[Rational], complete: bool) -> None:
        self.player, self.function, self.complete = player, function, complete
        self.points = [point for point, _ in groupby(sorted(dict.fromkeys(points)))]
        self.values, self.denominator = function.values(self.points)

    def witness(self, *indices: int) -> dict[str, Any]:
        return {
            "player": self.player + 1,
            "at": [spell(self.points[k], self.function.denominator) for k in indices],
            "values": [spell(self.values[k], self.denominator) for k in indices],
        }

    def outside(self, bound: Fraction) -> dict[str, Any] | None:
        least, greatest = min(self.values, default=1), max(self.values, default=0)
        if least <= 0:
            return self.witness(self.values.index(least))
        return self.witness(self.values.index(greatest)) if greatest >= bound * self.denominator else None

    def not_falling(self) -> dict[str, Any] | None:
        return next((self.witness(k, k + 1) for k, (a, b) in enumerate(pairwise(self.values)) if b >= a), None)

    def exact(self) -> Iterable[tuple[Rational, Fraction]]:
        return ((x, divide(y, self.denominator)) for x, y in zip(self.points, self.values, strict=True))


def _falls_throughout(function: Acceptance) -> bool:
    """Whether bounds on the slope show it to be strictly decreasing, or else constant."""
    # A rational function that never rises cannot be flat on only a part of an interval.
    slopes = function.slopes
    return slopes is not None and (slopes[1] < 0 or (slopes[1] == 0 and not has_corners(function.tree)))


class Hypotheses:
    """`rows` holds each hypothesis as in the JSON. `holds` is None where it is undecided."""

    def __init__(self, rule: TrialAndError) -> None:
        self.rule, game = rule, rule.game
        tables = game.scaled[0]
        self.gains = incentives.gains(tables, game.shape, game.strides)
        self.welfare, self.instability = incentives.welfare(tables), incentives.instability(self.gains)
        isolated = isolated_group(game, tables)
        verdicts: dict[str, Verdict] = {
            "two-players": (True, None) if game.players > 1 else (False, {"players": [1]}),
            "interdependence": (isolated is None, isolated),
        }
        self.slopes: dict[str, Fraction | None] = {}
        for name, bound in (("F", Fraction(1, 2 * game.players)), ("G", Fraction(1, 2))):
            samples = [(self._sample_f if name == "F" else self._sample_g)(player) for player in range(game.players)]
            complete = all(sample.complete or _falls_throughout(sample.function) for sample in samples)
            verdicts[f"{name}-bounds"] = _verdict((sample.outside(bound) for sample in samples), complete)
            verdicts[f"{name}-decreasing"] = _verdict((sample.not_falling() for sample in samples), complete)
            verdicts[f"{name}-linear"], self.slopes[name] = _one_line(samples)
        self.rows = [{"name": name, "holds": holds, "witness": witness} for name, (holds, witness) in verdicts.items()]

    @cached_property
    def unmet(self) -> list[dict[str, Any]]:
        """The rows that keep the closed form from applying."""
        return [row for row in self.rows if not row["holds"] and row["name"] not in OPTIONAL]

    def _sample_f(self, player: int) -> _Sample:
        function = self.rule.F[player]
        points = [function.low, function.high] if function.is_straight else self.rule.game.scaled[0][player]
        sample = _Sample(player, function, points, True)
        _refuse_negative(sample, sample.points)
        return sample

    def _sample_g(self, player: int) -> _Sample:
        """G's domain is 0 and every gain from one of the player's actions to another, whatever the others do."""
        function, complete = self.rule.G[player], True
        points: list[Rational] = [0, function.high]
        if not function.is_straight:
            own = payoffs_by_action(self.rule.game, player)
            seen = [(action, u) for action, payoffs in enumerate(own) for u in payoffs]
            if len(seen) <= MAX_LISTED:
                points += [u - b for action, u in seen for benchmark, b in seen if u > b and action != benchmark]
            else:
                points += self.gains[player]
                complete = False
        try:
            function.value(0)
        except InputError:  # the rule never asks for G(0), so a G such as 1/(4*du) may lack it
            points = [point for point in points if point]
        sample = _Sample(player, function, points, complete)
        _refuse_negative(sample, {point for point in points if point})
        return sample


def _refuse_negative(sample: _Sample, used: Iterable[Rational]) -> None:
    if min(sample.values, default=0) < 0:
        for point in sorted(used):
            sample.function(point)


def _verdict(witnesses: Iterable[dict[str, Any] | None], complete: bool) -> Verdict:
    witness = next(filter(None, witnesses), None)
    return (False, witness) if witness else (complete or None, None)


def _one_line(samples: Sequence[_Sample]) -> tuple[Verdict, Fraction | None]:
    """Whether one straight line serves every player, and its slope per unit of payoff."""
    first: tuple[Rational, Fraction] | None = None
    slope = None
    for sample in samples:
        for index, (x, y) in enumerate(sample.exact()):
            first = first or (x, y)
            if slope is None and x != first[0]:
                slope = (y - first[1]) / (x - first[0])
            if y != first[1] + (slope or 0) * (x - first[0]):
                return (False, sample.witness(index)), None
    if not all(sample.complete for sample in samples):
        return (None, None), None
    return (True, None), slope and slope * samples[0].function.denominator
