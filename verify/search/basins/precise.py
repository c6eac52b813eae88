"""The reference: paths by Taylor series in mpmath, at any number of digits. They are not enclosed.

A limit counts only if a run with fewer digits, and so with other errors, takes the same way there at the same time.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache, cmp_to_key, partial
from operator import attrgetter
from typing import NamedTuple

from flint import fmpq
from mpmath import MPContext, mpf
from mpmath.libmp import from_man_exp

from verify.exact.balls import precision
from verify.exact.reals import Exact, ball
from verify.kernel.dynamics.fields import lead
from verify.kernel.dynamics.motion import Chart, Mode, Motion, integrals
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.traps import Trap
from verify.search.basins.budget import Budget, GaveUp, NotUnique, series_work, tie_work
from verify.search.basins.regions import full_tie
from verify.search.basins.stepping import Arithmetic, Guard, Stepper
from verify.search.basins.ties import MAX_TIED, NO_WAY, SEVERAL_WAYS, way_on

FEWEST_DIGITS, MOST_DIGITS = 8, 300
SPARE_DIGITS = 10
# Below this a weight's logarithm is kept, but the weight counts as 0.
NEGLIGIBLE = -(10**7)
WINDOW = 64  # steps between two tests for a stall
SLOWER_THAN_BALLS = 7

_parts = attrgetter("_mpf_")  # sign, mantissa, exponent and length


@cache
def _context(digits: int) -> MPContext:
    """Its numbers keep this precision, whatever mpmath's own is in any thread."""
    context = MPContext()
    context.dps = digits
    return context


def _number(mp: MPContext, value: Exact) -> mpf:
    with precision(mp.prec + 10):
        return mp.mpf(tuple(map(int, ball(value).mid().man_exp())))


def _dot(mp: MPContext, left: Sequence[mpf], right: Sequence[mpf]) -> mpf:
    """mp.fdot for finite reals, in a third of the time. Most of a path's time is spent here."""
    products = [
        (m * n if s == t else -m * n, e + f)
        for (s, m, e, _), (t, n, f, _) in zip(map(_parts, left), map(_parts, right), strict=True)
        if m and n
    ]
    if not products:
        return mp.zero
    bits = mp.prec
    unit = max([exponent + mantissa.bit_length() for mantissa, exponent in products]) - 2 * bits
    total = sum([m << e - unit if e >= unit else m >> unit - e for m, e in products])
    return mp.make_mpf(from_man_exp(total, unit, bits, "n"))


def _log(number: mpf) -> float:
    _, mantissa, exponent, _ = _parts(number)
    return math.log(mantissa) + exponent * math.log(2) if mantissa else -math.inf


class Stretch(NamedTuple):
    time: mpf
    position: list[mpf]
    rates: list[list[mpf]]
    mode: Mode


class Path:
    def __init__(self, population: Population, digits: int) -> None:
        self.digits, self.mp = digits, _context(digits + SPARE_DIGITS)
        self.number, self.dot = partial(_number, self.mp), partial(_dot, self.mp)
        self.motion = motion = Motion(population.system(self.number), self.dot, self._exp, self._log)
        self.stepper = Stepper(motion, Arithmetic(lambda number: number, _log, self.mp.exp), -digits * math.log(10))
        self.position, self.chart = motion.start(list(map(self.number, population.start)))
        self.time = self.mp.zero
        self.stretches: list[Stretch] = []
        # Two runs could both round a path onto a tie of the game, and agree. So each step is pushed off it, by more
        # than rounding, in a direction that no tie shares.
        self.pushes = [self.mp.mpf(10) ** (2 - self.mp.dps) * math.sin((k + 1) ** 2) for k in range(motion.size)]
        self.mode: Mode | None = None
        self.guard: Guard | None = None  # what ended the last step

    def _exp(self, power: mpf) -> mpf:
        return self.mp.exp(power) if power > NEGLIGIBLE else self.mp.zero

    def _log(self, number: mpf) -> mpf:
        return self.mp.log(abs(number))

    def _rechart(self, plain: Sequence[int]) -> list[mpf]:
        """Anchors the position at the commonest action, and returns the state."""
        chart = Chart(max(range(self.motion.size), key=self.position.__getitem__), tuple(plain))
        self.position, self.chart = self.motion.recharted(self.position, self.chart, chart), chart
        return self.motion.state(self.position, chart)

    def logarithms_at(self, time: mpf) -> list[mpf]:
        """Of the weights, if the largest is 1."""
        logarithms = self.position_at(time)[: self.motion.size]
        top = max(logarithms)
        return [w - top for w in logarithms]

    def shares_at(self, time: mpf) -> list[mpf]:
        weights = list(map(self._exp, self.logarithms_at(time)))
        return [weight / sum(weights) for weight in weights]

    def position_at(self, time: mpf) -> list[mpf]:
        if not self.stretches:
            return self.position
        start, position, rates, _ = self.stretches[bisect_right(self.stretches, time, key=lambda own: own.time) - 1]
        powers = integrals(-start + time, len(rates[0]))  # the left operand sets the precision
        return [w + self.dot(rate, powers) for w, rate in zip(position, rates, strict=True)]

    def _from_tie(self, state: list[mpf], known: Sequence[int], budget: Budget) -> tuple[int, ...]:
        """The best responses from here on. `known` are tied for best, and so is whatever is very near them."""
        motion, mp = self.motion, self.mp

        def is_near(j: int) -> bool:
            size = mp.fdot(map(abs, motion.gap(known[0], j)), state[: motion.size])
            return bool(lead(motion.system, known[0], j, state) <= size * mp.mpf(10) ** -(self.digits // 2))

        tied = [j for j in range(motion.system.rows) if j in known or is_near(j)]
        best = [0] * len(tied)
        budget.charge(tie_work(motion, len(tied)) if len(tied) <= MAX_TIED else 0)
        try:
            out = [motion.zero] * motion.dimension
            count = (
                way_on(motion.system, state, tied, len(tied), motion.work(len(tied)), out, best)
                if len(tied) <= MAX_TIED
                else NO_WAY
            )
        except ZeroDivisionError:
            count = NO_WAY
        if count == SEVERAL_WAYS:
            raise NotUnique()
        if count == NO_WAY:
            raise GaveUp("the path meets a tie of best responses from which the way on is not clear")
        return tuple(best[:count])

    def _first_mode(self, state: list[mpf], budget: Budget) -> Mode:
        system = self.motion.system

        def compare(a: int, b: int) -> int:
            return int(self.mp.sign(lead(system, a, b, state)))

        order = sorted(range(system.rows), key=cmp_to_key(compare))
        return Mode(
            self._from_tie(state, order[-1:], budget) if self.motion.has_best else (),
            order[0] if self.motion.has_worst else None,
        )

    def _switched(self, mode: Mode, guard: Guard, state: list[mpf], budget: Budget) -> Mode:
        if not isinstance(guard, tuple):
            return mode._replace(best=tuple(b for b in mode.best if b != guard))
        if guard[0] not in mode.best:
            return mode._replace(worst=guard[0])
        return mode._replace(best=self._from_tie(state, [*mode.best, guard[1]], budget))

    def _has_stalled(self) -> bool:
        """Whether nothing can move but weights that count as 0, or all that moves is the steps' error."""
        if not self.stretches:
            return False
        _, position, rates, _ = self.stretches[-1]
        if all(rate[0] <= 0 if w <= NEGLIGIBLE else not any(rate) for w, rate in zip(position, rates, strict=True)):
            return True
        if len(self.stretches) % WINDOW or self.time > 3 * (since := self.stretches[-WINDOW].time):
            return False  # while the steps still grow, a slow phase may yet come to light
        noise = 10.0 ** (2 - self.digits)
        pairs = zip(self.logarithms_at(since), self.logarithms_at(self.time), strict=True)
        return all(now < min(then, -self.stepper.depth) or abs(now - then) < noise for then, now in pairs)

    def _sees_leads(self, state: Sequence[mpf], mode: Mode) -> bool:
        """False if the best response could change without a sign of it, among weights that count as 0."""
        gaps = (self.motion.gap(a, b) for a, b in self.motion.guards(mode) if a in mode.best)
        return all(state[: self.motion.size]) or all(
            min(gap) >= 0 or any(d and weight for d, weight in zip(gap, state, strict=False)) for gap in gaps
        )

    def _step(self, state: list[mpf], budget: Budget) -> None:
        order = max(8, self.digits * 9 // 10)
        budget.spend(SLOWER_THAN_BALLS * series_work(self.motion, order, len(self.mode.best) if self.mode else 1))
        mode = self.mode or self._first_mode(state, budget)
        self.mode = mode = mode if self.guard is None else self._switched(mode, self.guard, state, budget)
        if self.chart.plain != mode.best:
            state = self._rechart(mode.best)
        if not self._sees_leads(state, mode):
            raise GaveUp("the best response turns on shares that are too small to compare")
        try:
            expansion = self.motion.expand(state, mode, self.chart, order)
        except ZeroDivisionError:
            raise GaveUp("the path meets a point at which the dynamic is singular") from None
        h, self.guard, _ = self.stepper.plan(self.position, mode, expansion, lambda own, error: max(own[0], 0) + error)
        self.stretches.append(Stretch(self.time, self.position, expansion.rates, mode))
        self.time += h
        powers = integrals(h, len(expansion.rates[0]))
        self.position = [w + self.dot(rate, powers) for w, rate in zip(self.position, expansion.rates, strict=True)]
        for k, push in enumerate(self.pushes):
            if k != self.chart.anchor:
                self.position[k] += push * (1 + abs(self.position[k]))

    def follow(self, traps: Sequence[Trap], budget: Budget) -> Trap:
        """Go on until the path is in a trap. Raises GaveUp."""
        tests = [trap.test(self.number) for trap in traps]
        while True:
            state = self._rechart(self.chart.plain)
            for trap, test in zip(traps, tests, strict=True):
                if test(state):
                    return trap
            if self._has_stalled():
                raise GaveUp("the path comes to rest, as far as its digits show, in no region that provably holds it")
            self._step(state, budget)


def agree(coarse: Path, fine: Path, time: mpf) -> bool:
    """Whether the two runs are at one place at that time, so that their errors have had no say."""
    pairs = zip(coarse.logarithms_at(time), fine.logarithms_at(time), strict=True)
    return all(abs(a - b) < (1 + abs(b)) / 100 for a, b in pairs)


def settle(population: Population, traps: Sequence[Trap], digits: int, budget: Budget) -> tuple[Trap, int]:
    """The trap that the path reaches, and the digits used: more than asked, if a run with fewer goes another way."""

    def follow(digits: int) -> tuple[Path, Trap]:
        path = Path(population, digits)
        return path, path.follow(
            [*traps, *full_tie(population, fmpq(1, 10 ** (digits // 3 + 1)), population.start)], budget
        )

    coarse, guess = follow(max(FEWEST_DIGITS, digits // 3))
    while True:
        fine, trap = follow(digits)
        if trap.support == guess.support and agree(coarse, fine, min(coarse.time, fine.time)):
            return trap, digits
        if 2 * digits > MOST_DIGITS:
            raise GaveUp(f"the path still depends on rounding at {digits} digits")
        coarse, guess, digits = fine, trap, 2 * digits
