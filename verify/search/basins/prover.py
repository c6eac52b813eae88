"""Finding steps along which an enclosure of the path reaches a trap."""

import math
from collections.abc import Sequence

import flint
from flint import arb

from verify.base.errors import Rejected
from verify.exact.balls import precision
from verify.exact.reals import ball
from verify.kernel.dynamics.enclosure import Enclosure
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.traps import Trap
from verify.search.basins.budget import Budget, GaveUp, series_work
from verify.search.basins.stepping import Arithmetic, Plan, Stepper

# Taylor orders, each with the bits of accuracy to ask of a step. Enclosures widen as they go, so if a cheap attempt
# grows too wide, the next starts narrower.
ATTEMPTS = ((8, 24), (14, 52), (24, 110), (44, 230))
SPARE_BITS = 50
MAX_HALVINGS = 14
SERIES_IN_A_STEP = 5  # what a step costs, with its box and its plan


def _log(number: arb) -> float:
    mantissa, exponent = number.mid().man_exp()
    return math.log(abs(int(mantissa))) + math.log(2) * max(int(exponent), -(10**300)) if mantissa else -math.inf


_BALLS = Arithmetic(lambda number: arb(number).mid(), _log, lambda power: arb(power).exp().mid())


class _Attempt:
    def __init__(self, population: Population, order: int, bits: int, budget: Budget) -> None:
        self.path, self.budget = Enclosure(population, order), budget
        self.work = SERIES_IN_A_STEP * series_work(self.path.motion, order)
        self.tolerance = arb(2) ** -bits
        self.stepper = Stepper(self.path.motion, _BALLS, -bits * math.log(2))
        self.steps: list[list[object]] = []
        self.caution = 1.0  # the share of a planned step that has lately been enclosed

    def take(self, name: str, h: arb, *actions: int, bits: int = 8, **options: arb) -> None:
        """A step, with its length cut to so many bits."""
        self.budget.charge(self.work)
        with precision(bits):
            h = (+h).mid()
        getattr(self.path, name)(h, *actions, **options)
        self.steps.append([name, "{}*2^{}".format(*h.man_exp()), *actions])

    def begin(self) -> None:
        motion = self.path.motion
        fastest = arb(1) if motion.has_worst else max(abs(ball(gap)) for gap in self.path.population.gaps)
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
        if any(not w.rad() < (1 + abs(w.mid())) / 16 for w in path.position):
            raise Rejected("the enclosure of the path grew too wide")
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


def prove(population: Population, traps: Sequence[Trap], budget: Budget) -> tuple[Trap, dict[str, object]]:
    """The trap that the path reaches, and the witness. Raises GaveUp."""
    if not traps:
        raise GaveUp("no region is known that provably holds a path near this limit")
    for order, bits in ATTEMPTS:
        with precision(bits + SPARE_BITS):
            attempt, tests = _Attempt(population, order, bits, budget), [trap.test(ball) for trap in traps]
            try:
                while not (
                    reached := [trap for trap, test in zip(traps, tests, strict=True) if test(attempt.path.state)]
                ):
                    budget.spend()
                    attempt.step() if attempt.steps else attempt.begin()
            except Rejected as error:
                reason = str(error)
                continue
        witness = {"order": order, "bits": bits + SPARE_BITS, "steps": attempt.steps, "trap": list(reached[0].support)}
        return reached[0], {"kind": "enclosure", **witness}
    raise GaveUp(reason)
