"""The reference: paths by Taylor series in mpmath, at any number of digits. They are not enclosed.

A limit counts only if a run with fewer digits, and so with other errors, takes the same way there at the same time.
"""

import math
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import copy
from functools import cache, cmp_to_key, partial
from itertools import chain, combinations, compress, pairwise, repeat
from operator import attrgetter, sub
from typing import NamedTuple, TypeVar

from flint import arb, fmpq
from mpmath import MPContext, mpf
from mpmath.libmp import from_man_exp

from verify.exact.balls import precision
from verify.exact.quantities import Exact, ball
from verify.kernel.dynamics.charts import Anchors, Charts, Expander
from verify.kernel.dynamics.fields import lead
from verify.kernel.dynamics.limits import SET, Limit
from verify.kernel.dynamics.motion import Chart, Mode, Motion, system_of
from verify.kernel.dynamics.polynomials import integrals
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.scalars import Numbers
from verify.kernel.dynamics.series import EXP
from verify.search.basins.budget import Budget, GaveUp, NotUnique, charting_work, field_work, series_work, tie_work
from verify.search.basins.cusps import Cusps
from verify.search.basins.guards import stop_at_gap
from verify.search.basins.kinks import Kinks, formulas, has_kinks, turning
from verify.search.basins.proposals import full_tie, limit_near, may_outlast
from verify.search.basins.stepping import Arithmetic, FieldStepper, Guard, Lead, Stepper, extreme_gaps, past
from verify.search.basins.strides import Strides
from verify.search.basins.ties import MAX_TIED, NO_WAY, SEVERAL_WAYS, way_on
from verify.search.basins.watch import Watch, may_switch

FEWEST_DIGITS, MOST_DIGITS = 8, 300
SPARE_DIGITS = 10
# Below this a weight's logarithm is kept, but the weight counts as 0.
NEGLIGIBLE = -(10**7)
WINDOW = 64  # steps between two tests for a stall
SLOWER_THAN_BALLS = 7
STILL = 1e-8  # a path that moves less in half its time is at rest
CHATTER = 16  # steps that together take next to no time
KICK = 1e-6
BEYOND = 1 + 1e-7  # of a step: further than a push goes
UNCLEAR = "the path meets a tie of best responses from which the way on is not clear"
CHATTERS = "the path slides along a tie of best responses, meets a singular point, or speeds up after a very slow phase"
SINGULAR = "the path meets a point at which the dynamic is singular"

T = TypeVar("T")
StepTest = Callable[[list[mpf], list[mpf]], list[mpf]]  # of the shares at its ends: none may be over 1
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


def _dot(mp: MPContext, left: Sequence[mpf], right: Iterable[mpf]) -> mpf:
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


class _Stalled(GaveUp):
    def __init__(self) -> None:
        super().__init__("the path comes to rest, as far as its digits show, in no region that provably holds it")


class Stretch(NamedTuple):
    time: mpf
    position: list[mpf]
    rates: list[list[mpf]]
    mode: Mode
    anchors: Anchors = ()


class Reference(ABC):
    def __init__(self, population: Population, digits: int) -> None:
        self.population, self.digits, self.mp = population, digits, _context(digits + SPARE_DIGITS)
        self.number, self.dot = partial(_number, self.mp), partial(_dot, self.mp)
        self.arithmetic = Arithmetic(lambda number: number, _log, self.mp.exp)
        self.time, self.order = self.mp.zero, max(8, digits * 9 // 10)
        self.stretches: list[Stretch] = []

    def _exp(self, power: mpf) -> mpf:
        return self.mp.exp(power) if power > NEGLIGIBLE else self.mp.zero

    def _log(self, number: mpf) -> mpf:
        return self.mp.log(abs(number))

    def _pushed(self, w: mpf, k: int) -> mpf:
        """Two runs could both round a path onto a tie of the game, and agree. So each step is pushed off it, by more
        than rounding, in a direction that no tie shares.
        """
        return w + self.mp.ldexp(math.sin((k + 1) ** 2), 10 - self.mp.prec) * (1 + abs(w))

    def _stretch_at(self, time: mpf) -> Stretch:
        return self.stretches[bisect_right(self.stretches, time, key=lambda own: own.time) - 1]

    def position_at(self, time: mpf) -> list[mpf]:
        start, position, rates, *_ = self._stretch_at(time)
        powers = integrals(-start + time, len(rates[0]))  # the left operand sets the precision
        return [w + self.dot(rate, powers) for w, rate in zip(position, rates, strict=True)]

    @abstractmethod
    def shares_at(self, time: mpf) -> list[mpf]: ...

    @abstractmethod
    def logarithms_at(self, time: mpf) -> list[mpf]: ...

    @abstractmethod
    def advance(self, budget: Budget) -> None:
        """One step. Raises GaveUp."""

    def is_still(self) -> bool:
        """Whether it has slowed down so much that it has hardly moved in half its time, and no small share grows."""
        if len(self.stretches) % 4 or not self.stretches:
            return False
        places = (self.shares_at(self.time * part) for part in (1, 0.5, 0.25, 0))
        moves = (max(abs(a - b) for a, b in zip(*pair, strict=True)) for pair in pairwise(places))
        if not (last := next(moves)) < (noise := max(STILL, 100 / 10**self.digits)):
            return False
        rises = map(sub, self.logarithms_at(self.time), self.logarithms_at(self.time / 2))
        if not (last < max(moves) / 1000 and max(rises) < 1e-3):
            return False
        then, now = (list(map(_ball, self.shares_at(self.time * part))) for part in (0.5, 1))
        return not may_switch(self.population, then, now, noise)

    def stays(self, budget: Budget) -> bool:
        """Whether a path that is still would stay so."""
        return True

    def follow(self, is_there: Callable[[list[mpf]], T | None], budget: Budget) -> T:
        """Go on until that function of the shares gives something. Raises GaveUp."""
        while not (found := is_there(self.shares_at(self.time))):
            self.advance(budget)
        return found


class FieldPath(Reference):
    """Of a recorded field. It crosses switches, but cannot slide along one."""

    def __init__(self, population: Population, digits: int) -> None:
        super().__init__(population, digits)
        self.numbers = Numbers[mpf](
            self.number,
            self._exp,
            lambda u: self.mp.log(u) if u > 0 else u / 0,
            lambda u, exponent: u ** self.number(exponent) if u >= 0 else u / 0,
            partial(max, self.mp.zero),
            lambda u: self.mp.mpf(u > 0),
        )
        self.charts = Charts(population)
        self.expander = Expander(self.charts, self.numbers, self.dot)
        self.stepper = FieldStepper(self.arithmetic, -digits * math.log(10))
        self.position, self.anchors = self.charts.origin(self.numbers), self.charts.first
        self.leads: list[Lead] = []
        # A series sees divisors coming, but not an exponential that is still far below its last digit. It stops at a
        # kink, but not at two that its digits cannot tell apart.
        strides = (Strides(population.model, own, [EXP]) for own in formulas(population))
        self.tests: list[StepTest] = [partial(own.excesses, numbers=self.numbers) for own in strides if own]
        if has_kinks(population):
            pairs = (pair for block in population.model.blocks for pair in combinations(block, 2))
            self.tests.append(Kinks(population.model, turning(population, pairs), self.numbers).excesses)

    def shares_at(self, time: mpf) -> list[mpf]:
        if time == self.time:
            return self.charts.shares(self.position, self.anchors, self.numbers)
        return self.charts.shares(self.position_at(time), self._stretch_at(time).anchors, self.numbers)

    def logarithms_at(self, time: mpf) -> list[mpf]:
        """Where shares are followed as they are, the small ones have no digits to compare."""
        floor = self.mp.exp(NEGLIGIBLE) if self.charts.is_logarithmic else 1e-3
        return [self.mp.log(abs(share) + floor) for share in self.shares_at(time)]

    def _refuse_ties(self, leads: list[list[mpf]]) -> None:
        """Rounding must not choose the way on from a start on a tie, from two ties at once, or from one that lasts."""
        small = 10.0 ** -(self.digits // 2)
        scale = small * max((abs(term) for lead in leads for term in lead[:2]), default=0)
        tied = [lead for lead in leads if abs(lead[0]) <= scale]
        if len(tied) > bool(self.stretches) or any(max(map(abs, lead)) <= scale for lead in tied):
            raise GaveUp(UNCLEAR)

    def _shortened(self, h: mpf) -> mpf:
        """So that the stretch under way leaps over no peak, and does not end so near one that a push would."""
        before = self.shares_at(self.time) if self.tests else []
        while before:
            after = self.shares_at(self.time + h * BEYOND)
            if not any(own > 1 for test in self.tests for own in test(before, after)):
                break
            h /= 2
        return h

    def _chatters(self) -> bool:
        since = self.stretches[-CHATTER].time if len(self.stretches) >= CHATTER else 0
        return bool(self.time - since < self.time / 10 ** (self.digits // 2))

    def is_still(self) -> bool:
        return self._chatters() or super().is_still()

    def stays(self, budget: Budget) -> bool:
        """A path may close in on a saddle for longer than its errors take to show. So a copy is kicked off its line."""
        if self._chatters():
            return True
        twin, here, is_plain = copy(self), self.shares_at(self.time), not self.charts.is_logarithmic
        twin.stretches, twin.time = [], self.mp.zero
        twin.position = [w - KICK * abs(math.sin((k + 1) ** 2)) * w**is_plain for k, w in enumerate(self.position)]
        with suppress(_Stalled):
            while twin.time < 2 * self.time and len(twin.stretches) < len(self.stretches):
                twin.advance(budget)
        return all(abs(a - b) < 30 * KICK for a, b in zip(here, twin.shares_at(twin.time), strict=True))

    def advance(self, budget: Budget) -> None:
        budget.need(charting_work(self.charts))
        work = SLOWER_THAN_BALLS * field_work(self.charts, self.order) // 3
        if not self.stretches:  # the first step records the series, and cannot be stopped
            budget.need(work)
        budget.spend(work)
        if self._chatters():
            raise GaveUp(CHATTERS)
        if len(self.stretches) % WINDOW == 0 and self.is_still():
            raise _Stalled
        try:
            sides = tuple(u > 0 for u in self.expander.switches(self.anchors)(self.position))
            taylor = self.expander.expand(self.position, self.anchors, sides, self.order)
        except ZeroDivisionError:
            raise GaveUp(SINGULAR) from None
        self._refuse_ties(leads := list(compress(taylor.switches, self.charts.jumps(self.anchors))))
        h = self.stepper.plan(taylor, sides, [past] * len(sides)).h
        rates = [[k * term for k, term in enumerate(own)][1:] for own in taylor.position]
        self.stretches.append(Stretch(self.time, self.position, rates, Mode(), self.anchors))
        try:
            h = self._shortened(h)
        except ZeroDivisionError:
            raise GaveUp(SINGULAR) from None
        if not self.population.matrix:  # a formula's lead may only touch 0
            error, olds = max(1e-13, 10.0 ** (1 - self.digits)), chain(self.leads, repeat(Lead()))
            self.leads = [old.after(own, h, error) for own, old in zip(leads, olds, strict=False)]
        self.time += h
        powers = integrals(h, self.order)
        position = [self._pushed(w + self.dot(rates[k], powers), k) for k, w in enumerate(self.position)]
        old, self.anchors = self.anchors, self.charts.anchored(position, self.anchors)
        self.position = position if old == self.anchors else self.charts.moved(position, old, self.anchors)


class Path(Reference):
    """Of one of Golman's fields."""

    def __init__(self, population: Population, digits: int) -> None:
        super().__init__(population, digits)
        self.motion = motion = Motion(system_of(population, self.number), self.dot, self._exp, self._log)
        gaps = map(self.number, extreme_gaps(population.matrix))
        self.stepper = Stepper(motion, gaps, self.arithmetic, -digits * math.log(10))
        self.position, self.chart = motion.start(list(map(self.number, population.start)))
        self.mode: Mode | None = None
        self.guard: Guard | None = None  # what ended the last step

    def _rechart(self, plain: Sequence[int]) -> list[mpf]:
        """Anchors the position at the commonest action, and returns the state."""
        chart = Chart(max(range(self.motion.size), key=self.position.__getitem__), tuple(plain))
        self.position, self.chart = self.motion.recharted(self.position, self.chart, chart), chart
        return self.motion.state(self.position, chart)

    def logarithms_at(self, time: mpf) -> list[mpf]:
        """Of the weights, if the largest is 1."""
        logarithms = (self.position if time == self.time else self.position_at(time))[: self.motion.size]
        top = max(logarithms)
        return [w - top for w in logarithms]

    def shares_at(self, time: mpf) -> list[mpf]:
        total = sum(weights := list(map(self._exp, self.logarithms_at(time))))
        return [weight / total for weight in weights]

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
            raise GaveUp(UNCLEAR)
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
        _, position, rates, *_ = self.stretches[-1]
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

    def advance(self, budget: Budget) -> None:
        order, state = self.order, self._rechart(self.chart.plain)
        if self._has_stalled():
            raise _Stalled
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
            raise GaveUp(SINGULAR) from None
        h, self.guard, _ = self.stepper.plan(self.position, mode, expansion, past)
        self.stretches.append(Stretch(self.time, self.position, expansion.rates, mode))
        self.time += h
        powers = integrals(h, len(expansion.rates[0]))
        self.position = [w + self.dot(rate, powers) for w, rate in zip(self.position, expansion.rates, strict=True)]
        for k in range(self.motion.size):
            if k != self.chart.anchor:
                self.position[k] = self._pushed(self.position[k], k)


def agree(coarse: Reference, fine: Reference, time: mpf) -> bool:
    """Whether the two runs are at one place at that time, so that their errors have had no say."""
    pairs = zip(coarse.logarithms_at(time), fine.logarithms_at(time), strict=True)
    return all(abs(a - b) < (1 + abs(b)) / 100 for a, b in pairs)


def reference(population: Population, digits: int) -> Reference:
    return (Path if population.is_classic else FieldPath)(population, digits)


def _ball(number: mpf) -> arb:
    sign, mantissa, exponent, _ = _parts(number)
    return arb((int(-mantissa if sign else mantissa), int(exponent)))


def _is_clear(watch: Watch, coarse: Reference, fine: Reference, time: mpf) -> bool:
    """Whether a trap that holds one run holds all that is as near as the other. One may reach right up to a saddle."""
    with precision(fine.mp.prec):
        first, second = (list(map(_ball, run.shares_at(time))) for run in (coarse, fine))
        around = [b + arb(0, 2 * abs(a - b)) for a, b in zip(first, second, strict=True)]
        entered = [trap for trap in watch.traps if trap.holds(first) or trap.holds(second)]
        return not entered or any(trap.holds(around) for trap in entered)


def _run(watch: Watch, digits: int, budget: Budget) -> tuple[Reference, Limit]:
    population, path, cusps = watch.population, reference(watch.population, digits), Cusps(watch.population)
    ties = full_tie(population, fmpq(1, 10 ** (digits // 3 + 1)), population.start) if population.is_classic else []

    def is_there(shares: list[mpf]) -> Limit | None:
        balls = list(map(_ball, shares))
        reached = watch(balls)
        if path.stretches and not population.is_classic:
            stop_at_gap(population, before := list(map(_ball, path.shares_at(path.stretches[-1].time))), balls)
            cusps.stop_between(before, balls)
        if reached:
            return reached[1]
        if not path.is_still():
            return next(filter(None, (tie.arrival(balls) for tie in ties)), None)
        limit = limit_near(population, x := list(map(float, shares)))
        if limit and (may_outlast(population, limit, x) or not path.stays(budget)):
            raise _Stalled
        if limit is None or limit.kind != SET:
            return limit
        return Limit.within([share + arb(0, 10 * STILL) for share in balls], limit.support or (), SET, limit.nash)

    watch.restart()
    with precision(path.mp.prec):
        return path, path.follow(is_there, budget)


def settle(watch: Watch, digits: int, budget: Budget) -> tuple[Limit, int]:
    """The path's limit, and the digits used: more than asked, if a run with fewer goes another way."""
    coarse, guess = _run(watch, max(FEWEST_DIGITS, digits // 3), budget)
    while True:
        fine, limit = _run(watch, digits, budget)
        time = min(coarse.time, fine.time)
        if limit.support == guess.support and agree(coarse, fine, time) and _is_clear(watch, coarse, fine, time):
            return limit, digits
        if 2 * digits > MOST_DIGITS:
            raise GaveUp(f"the path still depends on rounding at {digits} digits")
        coarse, guess, digits = fine, limit, 2 * digits
