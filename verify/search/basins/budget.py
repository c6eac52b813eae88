"""How long a search may go on.

What ends a search is a count of its work, which is the same on every machine, however busy. Work is reckoned in
microseconds of a typical processor. The thread's processor time is a second limit, for a machine that is much slower.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from operator import or_

from flint import fmpq_mpoly

from verify.exact.balls import Undecided
from verify.exact.linear import Matrix
from verify.exact.reals import Field
from verify.kernel.dynamics.charts import Charts
from verify.kernel.dynamics.motion import Motion
from verify.kernel.dynamics.program import Program
from verify.kernel.dynamics.scalars import N

# A second of `--seconds` buys this much, which leaves room for a slower processor.
WORK_PER_SECOND = 600_000


class GaveUp(Exception):
    """A method cannot settle the question. The message says why, as a clause."""


class NotUnique(GaveUp):
    def __init__(self) -> None:
        super().__init__("the path meets a tie of best responses that it can leave in more than one way")


class Spent(GaveUp):
    """The budget is used up."""


def series_work(motion: Motion[N], order: int, sliding: int = 1) -> int:
    """For one Taylor series of the field, in balls. A slide along a tie mixes that many fields."""
    leads = motion.system.rows * (motion.size + 20) // 4
    nodes = leads * (3 if motion.has_best else 2) + 20 * (motion.dimension - motion.size)
    nodes += sliding**2 * (motion.dimension + sliding) if sliding > 2 else 0
    return nodes * (order + 3) * (order + 60) // 170


def terms_in(program: Program) -> int:
    """A measure of the time that a replay takes."""
    return sum(len(op.inputs) + 3 for op in program.ops)


def field_work(charts: Charts, order: int) -> int:
    """For one enclosed step of a recorded field: two series, and its derivatives."""
    rates = charts.rates(charts.first)
    return 300 + terms_in(rates) * ((order + 3) * (order + 60) // 150 + rates.size) + rates.size * order**2


def charting_work(charts: Charts) -> int:
    """For recording a field in free coordinates, unless that is done. A step is charged more."""
    field = charts.field
    return 0 if charts.recorded else 10 * terms_in(field.drift if charts.is_logarithmic else field.velocity)


def recording_work(charts: Charts) -> int:
    """For recording a field's derivatives: a term for each argument and each coordinate that it depends on."""
    rates, terms = charts.rates(charts.first), 0
    coordinates = [1 << k for k in range(rates.size)]
    for op in rates.ops:
        arguments = [coordinates[k] for k in op.inputs]
        terms += sum(map(int.bit_count, arguments))
        coordinates.append(reduce(or_, arguments, 0))
    return 15 * terms


def jump_work(jumps: int, size: int) -> int:
    """For the gradients of a field's jumps in one enclosed step."""
    return 15 * jumps * size


def tie_work(motion: Motion[N], tied: int) -> int:
    """For trying every way on from a tie, in mpmath."""
    return (1 << tied) * (motion.system.rows + tied**2) * motion.dimension * 4


def move_work(corners: Matrix) -> int:
    """For choosing and making one exact move. Long numbers cost more."""
    return (len(corners) + 5) * len(corners[0]) ** 2 * (300 + len(str(corners[0][-1]))) // 1200


def cone_work(cone: Matrix, passes: int) -> int:
    """For so many passes over a cone's corners."""
    return passes * len(cone) * len(cone[0]) * (300 + len(str(cone[0][-1]))) // 300


def coefficient_work(operand: fmpq_mpoly) -> int:
    """With roots, the terms stay few and their coefficients grow instead."""
    return operand.leading_coefficient().height_bits() // 1024 * 160 * len(operand)


def volume_work(size: int, simplices: int) -> int:
    return simplices * size**3 // 16


class Budget:
    """So many seconds' worth of work, or so many steps."""

    def __init__(self, seconds: float = math.inf, steps: float = math.inf) -> None:
        self.work, self.steps = seconds * WORK_PER_SECOND, steps
        self._deadline, self._reserve = time.thread_time() + seconds, 0.0

    def is_spent(self) -> bool:
        return self.steps <= 0 or self.work <= self._reserve or time.thread_time() > self._deadline

    def charge(self, work: float) -> None:
        self.need(0)
        if self._deadline < math.inf and time.thread_time() > self._deadline:
            raise Spent("the time ran out sooner than it would on a faster machine; try more --seconds")
        self.work -= work

    def need(self, work: float) -> None:
        """Give up, and leave the work to another method, unless there is so much."""
        if self.work - work <= self._reserve:
            raise Spent("the time ran out; try more --seconds")

    def prepay(self, work: float) -> None:
        """For a task that cannot be stopped halfway. It is not begun unless the work is there."""
        self.work -= work
        self.charge(0)

    def spend(self, work: float = 0) -> None:
        """One step along a path."""
        if self.steps <= 0:
            raise Spent("the path reached no region that it provably never leaves")
        self.charge(work)
        self.steps -= 1

    @contextmanager
    def limited_to(self, share: float) -> Iterator[None]:
        """Within the block, only this share of the remaining work may be done."""
        self._reserve = self.work * (1 - share) if self.work < math.inf else 0.0
        try:
            yield
        finally:
            self._reserve = 0.0

    @contextmanager
    def watching(self, field: Field) -> Iterator[None]:
        """Arithmetic with many logarithms can be slow within a single step, or meet a tie that it cannot decide."""
        per_term = min(len(field.atoms), 16) / 2

        def tick(terms: int, *operands: fmpq_mpoly) -> None:
            self.need(work := (terms and 10 + per_term * terms) + sum(map(coefficient_work, operands)))
            self.charge(work)

        before, field.tick = field.tick, tick
        try:
            yield
        except Undecided as error:
            raise GaveUp(str(error)) from None
        finally:
            field.tick = before
