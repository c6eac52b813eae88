"""The reference: paths by Taylor series in mpmath, at any number of digits. They are not enclosed."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import cmp_to_key
from operator import attrgetter
from typing import Any, NamedTuple

from flint import fmpq
from mpmath import mp
from mpmath.libmp import from_man_exp

from verify.exact.balls import precision
from verify.exact.reals import Exact, ball
from verify.kernel.dynamics.fields import lead
from verify.kernel.dynamics.motion import Chart, Mode, Motion, integrals
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.traps import Trap
from verify.search.basins.budget import Budget, GaveUp, NotUnique
from verify.search.basins.regions import full_tie
from verify.search.basins.stepping import Arithmetic, Guard, Stepper
from verify.search.basins.ties import MAX_TIED, NO_WAY, SEVERAL_WAYS, way_on

FEWEST_DIGITS, MOST_DIGITS = 8, 300
SPARE_DIGITS = 10
# Below this a weight's logarithm is kept, but the weight counts as 0.
NEGLIGIBLE = -(10**7)

_parts = attrgetter("_mpf_")  # sign, mantissa, exponent and length


def to_mpf(value: Exact) -> Any:
    with precision(mp.prec + 10):
        return mp.mpf(tuple(map(int, ball(value).mid().man_exp())))


def _dot(left: Sequence[Any], right: Sequence[Any]) -> Any:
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


def _exp(power: Any) -> Any:
    return mp.exp(power) if power > NEGLIGIBLE else mp.zero


def _log(number: Any) -> float:
    _, mantissa, exponent, _ = _parts(number)
    return math.log(mantissa) + exponent * math.log(2) if mantissa else -math.inf


class Stretch(NamedTuple):
    time: Any
    position: list[Any]
    rates: list[list[Any]]
    mode: Mode


class Path:
    """Call its methods under `mp.workdps(path.working_digits)`."""

    def __init__(self, population: Population, digits: int) -> None:
        self.digits, self.working_digits = digits, digits + SPARE_DIGITS
        self.stretches: list[Stretch] = []
        with mp.workdps(self.working_digits):
            self.motion = motion = Motion(population.system(to_mpf), _dot, _exp, lambda x: mp.log(abs(x)))
            self.stepper = Stepper(motion, Arithmetic(lambda number: number, _log, mp.exp), -digits * math.log(10))
            self.position, self.chart = motion.start(list(map(to_mpf, population.start)))
            self.time = mp.zero
        self.mode: Mode | None = None
        self.guard: Guard | None = None  # what ended the last step

    def _rechart(self, plain: Sequence[int]) -> list[Any]:
        """Anchors the position at the commonest action, and returns the state."""
        chart = Chart(max(range(self.motion.size), key=self.position.__getitem__), tuple(plain))
        self.position, self.chart = self.motion.recharted(self.position, self.chart, chart), chart
        return self.motion.state(self.position, chart)

    def shares_at(self, time: Any) -> list[Any]:
        logarithms = self.position_at(time)[: self.motion.size]
        weights = [_exp(w - max(logarithms)) for w in logarithms]
        return [weight / sum(weights) for weight in weights]

    def position_at(self, time: Any) -> list[Any]:
        if not self.stretches:
            return self.position
        start, position, rates, _ = self.stretches[bisect_right(self.stretches, time, key=lambda own: own.time) - 1]
        powers = integrals(time - start, len(rates[0]))
        return [w + _dot(rate, powers) for w, rate in zip(position, rates, strict=True)]

    def _from_tie(self, state: Sequence[Any], known: Sequence[int]) -> tuple[int, ...]:
        """The best responses from here on. `known` are tied for best, and so is whatever is very near them."""
        motion = self.motion

        def is_near(j: int) -> bool:
            size = mp.fdot(map(abs, motion.gap(known[0], j)), state[: motion.size])
            return bool(lead(motion.system, known[0], j, state) <= size * mp.mpf(10) ** -(self.digits // 2))

        tied = [j for j in range(motion.system.rows) if j in known or is_near(j)]
        best = [0] * len(tied)
        try:
            out = [0] * motion.dimension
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

    def _first_mode(self, state: Sequence[Any]) -> Mode:
        system = self.motion.system

        def compare(a: int, b: int) -> int:
            return int(mp.sign(lead(system, a, b, state)))

        order = sorted(range(system.rows), key=cmp_to_key(compare))
        return Mode(
            self._from_tie(state, order[-1:]) if self.motion.has_best else (),
            order[0] if self.motion.has_worst else None,
        )

    def _switched(self, mode: Mode, guard: Guard, state: Sequence[Any]) -> Mode:
        if not isinstance(guard, tuple):
            return mode._replace(best=tuple(b for b in mode.best if b != guard))
        if guard[0] not in mode.best:
            return mode._replace(worst=guard[0])
        return mode._replace(best=self._from_tie(state, [*mode.best, guard[1]]))

    def follow(self, traps: Sequence[Trap], budget: Budget) -> Trap:
        """Go on until the path is in a trap. Raises GaveUp."""
        motion = self.motion
        with mp.workdps(self.working_digits):
            tests = [trap.test(to_mpf) for trap in traps]
            while True:
                state = self._rechart(self.chart.plain)
                for trap, test in zip(traps, tests, strict=True):
                    if test(state):
                        return trap
                budget.spend()
                mode = self.mode or self._first_mode(state)
                self.mode = mode = mode if self.guard is None else self._switched(mode, self.guard, state)
                if self.chart.plain != mode.best:
                    state = self._rechart(mode.best)
                try:
                    expansion = motion.expand(state, mode, self.chart, max(8, self.digits * 9 // 10))
                except ZeroDivisionError:
                    raise GaveUp("the path meets a point at which the dynamic is singular") from None
                h, self.guard, _ = self.stepper.plan(
                    self.position, mode, expansion, lambda own, error: max(own[0], 0) + error
                )
                self.stretches.append(Stretch(self.time, self.position, expansion.rates, mode))
                powers = integrals(h, len(expansion.rates[0]))
                self.position = [w + _dot(rate, powers) for w, rate in zip(self.position, expansion.rates, strict=True)]
                self.time += h


def _agree(coarse: Path, fine: Path) -> bool:
    """Whether rounding has had no say: the two paths are at one place when the first of them arrives."""
    with mp.workdps(fine.working_digits):
        time, size = min(coarse.time, fine.time), fine.motion.size
        first, second = (
            [w - max(own[:size]) for w in own[:size]] for own in (coarse.position_at(time), fine.position_at(time))
        )
        return all(abs(a - b) < (1 + abs(b)) / 100 for a, b in zip(first, second, strict=True))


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
        if trap.support == guess.support and _agree(coarse, fine):
            return trap, digits
        if 2 * digits > MOST_DIGITS:
            raise GaveUp(f"the path still depends on rounding at {digits} digits")
        coarse, guess, digits = fine, trap, 2 * digits
