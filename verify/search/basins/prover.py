"""Finding steps along which an enclosure of the path reaches a trap."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import chain

import flint
from flint import arb

from verify.base.errors import Rejected, require
from verify.exact.balls import precision
from verify.exact.quantities import ball
from verify.kernel.dynamics.charts import Charts
from verify.kernel.dynamics.enclosure import Enclosure
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.tube import Tube
from verify.search.basins.budget import (
    Budget,
    GaveUp,
    charting_work,
    field_work,
    jump_work,
    recording_work,
    series_work,
)
from verify.search.basins.stepping import Arithmetic, FieldStepper, Level, Plan, Stepper, extreme_gaps, past
from verify.search.basins.watch import Watch

# Taylor orders, each with the bits of accuracy to ask of a step. Enclosures widen as they go, so if a cheap attempt
# grows too wide, the next starts narrower.
ATTEMPTS = ((8, 24), (14, 52), (24, 110), (44, 230))
FIELD_ATTEMPTS = ((8, 20), (12, 38), (20, 76), (36, 160))
SPARE_BITS = 50
MAX_HALVINGS = 14
TOO_WIDE = "the enclosure of the path grew too wide"
SERIES_IN_A_STEP = 5  # what a step costs, with its box and its plan
STEPS_IN_A_RECORDING = 6


def _log(number: arb) -> float:
    if 1e-300 < (size := abs(float(number))) < 1e300:
        return math.log(size)
    mantissa, exponent = number.mid().man_exp()
    return math.log(abs(int(mantissa))) + math.log(2) * max(int(exponent), -(10**300)) if mantissa else -math.inf


_BALLS = Arithmetic(lambda number: arb(number).mid(), _log, lambda power: arb(power).exp().mid())


class _Attempt(ABC):
    path: Enclosure | Tube
    work: int

    def __init__(self, order: int, bits: int, budget: Budget) -> None:
        self.order, self.budget, self.tolerance = order, budget, arb(2) ** -bits
        self.steps: list[list[object]] = []

    def take(self, name: str, h: arb, *actions: int, bits: int = 8, **options: arb) -> None:
        """A step, with its length cut to so many bits."""
        self.budget.charge(self.work)
        with precision(bits):
            h = (+h).mid()
        getattr(self.path, name)(h, *actions, **options)
        self.steps.append([name, "{}*2^{}".format(*h.man_exp()), *actions])

    @abstractmethod
    def step(self) -> None: ...

    def advance(self) -> None:
        if any(not w.rad() < (1 + abs(w.mid())) / 16 for w in self.path.position):
            raise Rejected(TOO_WIDE)
        self.step()


class _OnField(_Attempt):
    path: Tube

    def __init__(self, population: Population, order: int, bits: int, budget: Budget) -> None:
        super().__init__(order, bits, budget)
        budget.need(charting_work(Charts(population)))
        self.path, self.stepper = Tube(population, order), FieldStepper(_BALLS, -bits * math.log(2))
        gradients = jump_work(sum(self.path.jumps), len(self.path.centre))
        self.recording = recording_work(self.path.charts) + STEPS_IN_A_RECORDING * gradients
        self.work = field_work(self.path.charts, order) + gradients
        self.longest = arb("inf")

    def step(self) -> None:
        path = self.path
        if not self.steps:  # the first records the derivatives, and cannot be stopped
            self.budget.need(self.recording + self.work)
        terms = chain(*path.expansion.position, *path.expansion.switches)
        require(all(term.is_finite() for term in terms), "the path meets a point at which the dynamic is singular")
        reach = arb(0, 16 * (max(path.radii) + path.loss + 8 * self.tolerance))
        spans = path.expander.switches(path.anchors)([w + reach for w in path.centre]) if any(path.jumps) else []
        margins = [span.rad() for span in spans]

        def short_of(k: int) -> Level[arb]:
            def level(series: Sequence[arb], _: arb) -> arb:
                room = (series[0].mid() - margins[k]).mid()
                is_leaving = series[1].mid() > 0 and not path.leads[k].contains(0)
                return room if room > margins[k] else margins[k].mid() if is_leaving else arb(0)

            return level

        levels = [short_of(k) if jumps else lambda *own: past(*own).mid() for k, jumps in enumerate(path.jumps)]
        h, guard, series = self.stepper.plan(path.expansion, path.sides, levels)
        if h == 0 and isinstance(guard, int):
            if not (time := (abs(series[0]) + margins[guard] / 4) / abs(series[1])).is_finite():
                raise Rejected("the way on from a tie is not certain")
            self.take("flow", time.upper())
            return require(not path.leads[guard].contains(0), "the way on from a tie is not certain")
        lands = guard is not None and h < self.longest
        h = h if lands else h.min(self.longest)
        for halvings in range(MAX_HALVINGS):
            try:
                self.take("flow", h, bits=flint.ctx.prec if lands else 8, tolerance=8 * self.tolerance)
            except Rejected:
                if halvings == MAX_HALVINGS - 1:
                    raise
                h, lands = h / 2, False
                self.longest = h
            else:
                room = (math.log(2) + _log(self.tolerance) - _log(path.loss)) / (self.order + 1)
                if not lands:
                    self.longest = (h * math.exp(min(room, 0.1 if halvings else 0.7))).mid()
                return None


class _OnGolman(_Attempt):
    path: Enclosure

    def __init__(self, population: Population, order: int, bits: int, budget: Budget) -> None:
        super().__init__(order, bits, budget)
        self.path = Enclosure(population, order)
        self.work = SERIES_IN_A_STEP * series_work(self.path.motion, order)
        self.gaps = list(map(ball, extreme_gaps(population.matrix)))
        self.stepper = Stepper(self.path.motion, self.gaps, _BALLS, -bits * math.log(2))
        self.caution = 1.0  # the share of a planned step that has lately been enclosed

    def begin(self) -> None:
        motion = self.path.motion
        fastest = arb(1) if motion.has_worst else max(self.gaps)
        self.take("begin", self.tolerance / (1 + fastest))

    @staticmethod
    def _level(series: Sequence[arb], error: arb) -> arb:
        """Stop short of a switch by more than the enclosure's width. Just after one, the guard is rising."""
        margin = 4 * (series[0].rad() + error)
        room = (series[0].mid() - margin).mid()
        return room if room > margin else arb(0) if series[1].mid() < 0 else margin.mid()

    def _switch(self, plan: Plan[arb]) -> None:
        time = abs(plan.series[0]).upper() / abs(plan.series[1].mid())
        if not isinstance(plan.guard, tuple):
            self.take("drop", 8 * time, plan.guard or 0)
        elif plan.guard[0] in self.path.current.best:
            self.take("rise", 2 * time, plan.guard[1])
        else:
            self.take("sink", 2 * time, plan.guard[0])

    def step(self) -> None:
        path = self.path
        if not self.steps:
            return self.begin()
        plan = self.stepper.plan(path.position, path.current, path.expansion, self._level)
        if plan.h == 0:
            return self._switch(plan)
        h, lands = plan.h, plan.guard is not None
        if not lands:
            h *= self.caution
        for halvings in range(MAX_HALVINGS):
            try:
                self.take("flow", h, bits=flint.ctx.prec if lands else 8, tolerance=64 * self.tolerance)
            except Rejected:
                if halvings == MAX_HALVINGS - 1:
                    raise
                h, lands = h / 2, False
            else:
                if plan.guard is None:
                    self.caution = min(1.0, max(0.1, self.caution * (0.6 if halvings else 1.1)))
                return None


def prove(watch: Watch, budget: Budget) -> tuple[Limit, dict[str, object]]:
    """The limit of the path of the watch's population, on its cells, and the witness. Raises GaveUp."""
    population = watch.population
    for order, bits in ATTEMPTS if population.is_classic else FIELD_ATTEMPTS:
        watch.restart()
        with precision(bits + SPARE_BITS):
            try:
                attempt = (_OnGolman if population.is_classic else _OnField)(population, order, bits, budget)
                while not (reached := watch(attempt.path.shares)):
                    if watch.has_stalled():
                        raise GaveUp("the path comes to rest in no region that provably holds it")
                    budget.spend()
                    attempt.advance()
            except Rejected as error:
                reason = str(error)
                continue
        witness = {"order": order, "bits": bits + SPARE_BITS, "steps": attempt.steps, "trap": reached[0].witness}
        return reached[1], {"kind": "enclosure", **witness}
    raise GaveUp(reason)
