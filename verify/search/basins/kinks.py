"""How far a step may go past kinks. A peak between them may be of any width, so it is told by its height.

From each end of the step, the argument of each kink is carried on straight to the other end. What it has beyond 0 was
not felt at that end, and passes through the rest of the formula as the radius of a ball would.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import mul, sub
from random import Random
from typing import Generic

from flint import arb

from verify.exact.quantities import to_float
from verify.kernel.dynamics.catalogue import PROTOCOL
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.program import BALLS, RECORDING, Op, Program, Recorded, record
from verify.kernel.dynamics.scalars import Numbers
from verify.kernel.dynamics.series import EXP, LOG, POWER, PRODUCT, QUOTIENT, RAMP
from verify.search.basins.floating import TINY
from verify.search.basins.strides import R, magnitudes, summed

# An output near 0 may change unseen by this part of its least size at so many states. That is more than a push does.
UNSEEN, STATES = 1e-5, 8
Bound = Callable[[Sequence[R]], list[R]]


def formulas(population: Population) -> list[Program]:
    """The user's own, unless they are linear: the payoffs, and a protocol's rates."""
    payoffs, law = [] if population.matrix else [population.model.payoffs], population.law
    return [*payoffs, population.field.rates] if law.form == PROTOCOL and not law.is_smith else payoffs


def has_kinks(population: Population) -> bool:
    return any(op.kind == RAMP for own in formulas(population) for op in own.ops)


def turning(population: Population, pairs: Iterable[tuple[int, int]]) -> Program:
    """What turns a path by its sign: under Golman's dynamics the gaps between these payoffs, or else the field."""
    law, model = population.law, population.model
    if not law.is_golman:
        return population.field.drift if law.imitates else population.field.velocity
    return record(model.size, lambda x: [pi[a] - pi[b] for pi in [model.payoffs(x, RECORDING)] for a, b in pairs])


def _radius(op: Op, value: R, inputs: Sequence[R], radii: Sequence[R], numbers: Numbers[R]) -> R:
    """Of anything but a sum or a kink."""
    (a, b), r, s = (inputs[0], inputs[-1]), radii[0], radii[-1]
    if op.kind in (PRODUCT, QUOTIENT):
        a, b, value = magnitudes([a, b, value])
        return a * s + r * (b + s) if op.kind == PRODUCT else (r + value * s) / (numbers.ramp(b - s) + TINY)
    if op.kind == EXP:
        return numbers.exp(a + r) - value
    low, high = numbers.ramp(a - r) + TINY, numbers.ramp(a + r) + TINY
    if op.kind == LOG:
        return r / low
    return magnitudes([numbers.power(high, op.constant) - numbers.power(low, op.constant)])[0]


def _unseen(program: Program) -> float:
    """A root of a kink magnifies what a push does, and a path must still get across."""
    kinked, least = set[int](), 1.0
    for k, op in enumerate(program.ops, program.size):
        if op.kind == RAMP or not kinked.isdisjoint(op.inputs):
            kinked.add(k)
            least = min(least, to_float(op.constant)) if op.kind == POWER and op.constant > 0 else least
    return float(UNSEEN**least)


class Kinks(Generic[R]):
    """Those of a program that steers paths."""

    def __init__(self, model: Model, program: Program, numbers: Numbers[R]) -> None:
        size, source, self.program = model.size, Random(0), program
        self.numbers: Numbers[R] = numbers

        def along(given: list[Recorded]) -> list[Recorded]:
            time, x, moves = given[0], given[1 : size + 1], given[size + 1 :]
            return program.switches([own + time * move for own, move in zip(x, moves, strict=True)], RECORDING)

        self.values: Bound[R] = Program(size, program.ops, range(size + len(program.ops))).bound(numbers)
        self.turns: Bound[R] = record(1 + 2 * size, along).derivatives(1).bound(numbers)
        self.factors: list[list[R]] = [magnitudes(map(numbers.constant, op.factors)) for op in program.ops]
        weights = (model.split([arb(source.expovariate(1)) for _ in range(size)]) for _ in range(STATES))
        found = (program([weight / sum(mix) for mix in own for weight in mix], BALLS) for own in weights)
        sizes = ([float(value.abs_lower()) for value in own] for own in zip(*found, strict=True))
        unseen = _unseen(program)
        self.floors = [unseen * min((value for value in own if value > 0), default=0) + TINY for own in sizes]

    def _from(self, x: Sequence[R], other: Sequence[R]) -> Iterator[R]:
        numbers, values, zero = self.numbers, self.values(x), x[0] * 0
        turns, radii = iter(self.turns([zero, *x, *map(sub, other, x)])), dict[int, R]()
        for k, (op, factors) in enumerate(zip(self.program.ops, self.factors, strict=True), len(x)):
            inputs, own = [values[j] for j in op.inputs], [radii.get(j, zero) for j in op.inputs]
            if op.kind == RAMP:
                far, is_on = inputs[0] + next(turns), numbers.step(inputs[0])
                radius = numbers.ramp(far * (is_on * -2 + 1) + own[0]) + is_on * own[0]
            elif radii.keys().isdisjoint(op.inputs):
                continue
            else:
                radius = summed(map(mul, own, factors)) if factors else _radius(op, values[k], inputs, own, numbers)
            if radius:  # which a lane always is
                radii[k] = radius
        for k, floor in zip(self.program.outputs, self.floors, strict=True):
            if k in radii:
                yield radii[k] / (magnitudes([values[k]])[0] * 0.5 + floor)

    def excesses(self, before: Sequence[R], x: Sequence[R]) -> list[R]:
        """What the kinks within a step may hide, over what could not change the sign of an output."""
        return [*self._from(before, x), *self._from(x, before)]
