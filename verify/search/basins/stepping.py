"""Choosing Taylor steps, for mpmath and for balls alike: as long as accuracy allows, but never past a switch.

There is no fixed unit of time. A step follows the rates that still matter, so it can grow from 1/N² to N in a few goes.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from operator import mul
from typing import Generic, NamedTuple

from verify.exact.linear import Matrix
from verify.exact.quantities import Exact
from verify.kernel.dynamics.charts import Sides, Taylor
from verify.kernel.dynamics.motion import Expansion, Mode, Motion
from verify.kernel.dynamics.polynomials import bernstein, integrals, scaled
from verify.kernel.dynamics.scalars import N
from verify.search.basins.budget import GaveUp

Guard = tuple[int, int] | int  # a pair whose lead must stay positive, or a sliding action whose share must
Level = Callable[[Sequence[N], N], N]
RECOVERED = 1e-3  # of the size that a lead had before a tie
AT_REST = "the path is at a rest point to within rounding, and it may not stay there"


class Arithmetic(NamedTuple, Generic[N]):
    point: Callable[[N], N]  # a number without its radius
    log: Callable[[N], float]  # of its size; -inf at 0
    exp: Callable[[float], N]


class Plan(NamedTuple, Generic[N]):
    h: N
    guard: Guard | None = None  # what ends the step, if not accuracy
    series: Sequence[N] = ()


def _float(number: N) -> float:
    value = float(number)
    return -1e300 if value < -1e300 else value if value < 1e300 else 1e300


def _log_sum(logs: Sequence[float]) -> float:
    top = max(logs, default=-math.inf)
    return top if math.isinf(top) else top + math.log(sum(math.exp(term - top) for term in logs))


def _polynomial(coefficients: Sequence[N], t: N) -> N:
    total = coefficients[-1]
    for coefficient in coefficients[-2::-1]:
        total = total * t + coefficient
    return total


def _first_root(control: list[float], start: float = 0.0, width: float = 1.0) -> float | None:
    """By halving Bernstein coefficients, which bound the polynomial: so no brief dip is missed."""
    if min(control) > 0:
        return None
    if width < 1e-12 * start or width < 1e-200:
        return start
    left, right = [control[0]], [control[-1]]
    while len(control) > 1:
        control = [(a + b) / 2 for a, b in pairwise(control)]
        left.append(control[0])
        right.append(control[-1])
    found = _first_root(left, start, width / 2)
    return _first_root(right[::-1], start + width / 2, width / 2) if found is None else found


class Lead(NamedTuple):
    """What one payoff's lead over another has done since it last changed sign."""

    side: bool = False
    high: float = 0.0
    has_tied: bool = False

    def after(self, series: Sequence[N], h: N, error: float) -> "Lead":
        """Raises GaveUp if it came to 0, within this part of its size, and grows again. The path may stop there."""
        side = bool(series[0] > 0)
        first, *terms = (_float(term if side else -term) for term in scaled(series, h))
        old = self if side == self.side else Lead(side)
        high = max(old.high, first)
        has_tied = old.has_tied or _first_root(bernstein([first - error * high, *terms])) is not None
        if has_tied and first + sum(terms) > RECOVERED * high > 0:
            raise GaveUp("the path meets a tie of best responses at which it may stop or go on")
        return Lead(side, high, has_tied)


def past(series: Sequence[N], error: N) -> N:
    """The level at which a step goes just past a switch."""
    return (series[0] if series[0] > 0 else series[0] * 0) + error


class _Pace(Generic[N]):
    """`level(series, error)` gives how far a guard is from ending a step, given the error allowed in it."""

    def __init__(self, arithmetic: Arithmetic[N], log_tolerance: float) -> None:
        self.arithmetic, self.log_tolerance = arithmetic, log_tolerance

    def _accurate(self, series: Sequence[N], log_allowed: float, shift: int = 0) -> float:
        """The logarithm of the longest step over which the last terms stay within the allowance."""
        orders = (len(series) - 1, len(series) - 2)
        return min((log_allowed - self.arithmetic.log(series[k])) / (k + shift) for k in orders)

    def _landed(self, plan: Plan[N], guards: Iterable[tuple[Guard, Sequence[N], float]], level: Level[N]) -> Plan[N]:
        """Cut short at the first of the guards. Each comes with the logarithm of its scale."""
        point, _, exp = self.arithmetic
        for guard, series, size in guards:
            start = level(series, exp(size + self.log_tolerance))
            if not start > 0:
                return Plan(plan.h * 0, guard, series)
            shifted = [start, *map(point, series[1:])]
            unit = exp(-size)
            terms = [_float(term * unit) for term in scaled(shifted, plan.h)]
            root = None if 2 * terms[0] > sum(map(abs, terms)) else _first_root(bernstein(terms))
            if root is not None:
                top, bottom = root.as_integer_ratio()
                plan = Plan(self._polished(shifted, plan.h * top / bottom, plan.h), guard, series)
        return plan

    def _polished(self, series: Sequence[N], t: N, longest: N) -> N:
        """Newton's method from a root in floats, unless it strays, as it may at a graze."""
        slopes = [k * term for k, term in enumerate(series)][1:]
        for _ in range(2 + int(math.log2(1 - self.log_tolerance / 16))):
            slope = _polynomial(slopes, t)
            if not slope < 0 or not abs(change := _polynomial(series, t) / slope) < longest / 10**6:
                break
            t = self.arithmetic.point(t - change)
        return t


class FieldStepper(_Pace[N]):
    """For a recorded field. A guard is the number of a switch, and `levels` has one for each."""

    def plan(self, taylor: Taylor[N], sides: Sides, levels: Sequence[Level[N]]) -> Plan[N]:
        point, log, exp = self.arithmetic
        limits = [self._accurate(own, self.log_tolerance + max(0, log(own[0]))) for own in taylor.switches]
        for series in taylor.position:
            size = abs(_float(point(series[0])))
            # A series cannot see a tiny weight coming that will matter by the end of the step.
            reach = max(2, size / 2) if point(series[1]) > 0 else 7 * (1 + size)
            limits += [self._accurate(series, self.log_tolerance + math.log1p(size)), math.log(reach) - log(series[1])]
        if (log_h := min(limits)) == math.inf:
            raise GaveUp(AT_REST)
        plan = Plan(exp(log_h))
        for k, (series, side, level) in enumerate(zip(taylor.switches, sides, levels, strict=True)):
            plan = self._landed(plan, [(k, [term if side else -term for term in series], min(0, -log_h))], level)
            if not plan.h > 0:
                break
        return plan


def extreme_gaps(matrix: Matrix) -> list[Exact]:
    """Some gaps between two entries of a column, among them the greatest and the least that is not 0."""
    columns = map(sorted, zip(*matrix, strict=True))
    return [high - low for own in columns for low, high in [*pairwise(own), (own[0], own[-1])]]


class Stepper(_Pace[N]):
    """For Golman's fields. `gaps` are the game's `extreme_gaps`."""

    def __init__(self, motion: Motion[N], gaps: Iterable[N], arithmetic: Arithmetic[N], log_tolerance: float) -> None:
        super().__init__(arithmetic, log_tolerance)
        self.motion = motion
        sizes = [size for size in map(arithmetic.log, gaps) if size > -math.inf]
        # A weight further than this below the largest cannot matter.
        self.depth = max(sizes) - min(sizes) - log_tolerance
        self._terms: dict[tuple[int, int], list[list[tuple[int, float]]]] = {}

    def _sides(self, pair: tuple[int, int]) -> list[list[tuple[int, float]]]:
        """The actions against which the pair's first is better, and worse, with the logarithm of the gap."""
        if pair not in self._terms:
            gap = list(enumerate(self.motion.gap(*pair)))
            self._terms[pair] = [[(k, self.arithmetic.log(d)) for k, d in gap if side * d > 0] for side in (1, -1)]
        return self._terms[pair]

    def _longest(self, expansion: Expansion[N], w: list[float]) -> float:
        log, sizes = self.arithmetic.log, [math.log(1 + abs(own)) for own in w]
        limits = [
            self._accurate(rate, self.log_tolerance + size, 1)
            for rate, size in zip(expansion.rates, sizes, strict=True)
        ]
        limits += [self._accurate(share, self.log_tolerance) for share in expansion.mix]
        speeds = [(log(rate[0]), size) for rate, size in zip(expansion.rates[: self.motion.size], sizes, strict=False)]
        # With nothing else to bound it, a step may multiply the slowest weight's logarithm a few times.
        slowest = max((2 + size - speed for speed, size in speeds if speed > -math.inf), default=None)
        if slowest is None:
            raise GaveUp(AT_REST)
        return min(slowest, *limits)

    def plan(self, position: Sequence[N], mode: Mode, expansion: Expansion[N], level: Level[N]) -> Plan[N]:
        point, _, exp = self.arithmetic
        w = [_float(point(own)) for own in position]
        log_h, leads = self._longest(expansion, w), {}
        while True:
            h = exp(log_h)
            powers = integrals(h, len(expansion.rates[0]))
            changes = [[_float(term) for term in map(mul, rate, powers)] for rate in expansion.rates]
            high = [own + sum(term for term in change if term > 0) for own, change in zip(w, changes, strict=False)]
            low = [own + sum(term for term in change if term < 0) for own, change in zip(w, changes, strict=False)]
            # A series cannot see a tiny weight coming that will matter by the end of the step.
            excess = max(
                (top - own) / max(2, (-own - self.depth) / 2, -own / 16) for own, top in zip(w, high, strict=False)
            )
            if excess > 1:
                log_h -= max(0.2, math.log(excess) / len(changes[0]), min(math.log(excess), 4))
                continue
            near, limit = [], log_h
            for pair in self.motion.guards(mode):
                better, worse = self._sides(pair)
                if _log_sum([d + low[k] for k, d in better]) - 0.1 < _log_sum([d + high[k] for k, d in worse]):
                    if pair not in leads:
                        leads[pair] = self.motion.lead_series(pair, expansion)
                    size = _log_sum([d + w[k] for k, d in better + worse])
                    limit = min(limit, self._accurate(leads[pair], self.log_tolerance + size))
                    near.append((pair, leads[pair], size))
            if limit >= log_h:
                break
            log_h = max(limit, log_h - 1)
        guards: list[tuple[Guard, Sequence[N], float]] = [
            *near,
            *zip(mode.best, expansion.mix, [0.0] * len(mode.best), strict=False),
        ]
        return self._landed(Plan(h), guards, level)
