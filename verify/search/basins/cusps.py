"""Where a root's argument is 0, a field has no bounded slope. A path may arrive in finite time, stop, and go on."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from operator import mul

import numpy as np
from flint import arb
from numpy.typing import NDArray

from verify.kernel.dynamics.poles import poles
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.program import BALLS, Program
from verify.search.basins.budget import GaveUp
from verify.search.basins.floating import FLOATS
from verify.search.basins.kinks import formulas
from verify.search.basins.states import the_state, with_absent

EDGE = 1e-9  # no path reaches the boundary in finite time, so a root that is 0 only there does no harm
HALVINGS, MOST_SPANS = 30, 400
AWAY, STRIDES = 8, 3  # so many times the reach of a rest point, and the steps that a probe takes for each
Floats = NDArray[np.float64]


class Cusps:
    def __init__(self, population: Population) -> None:
        self.population = population
        found = (poles(population.model, own, least_power=1) for own in formulas(population) if not own.is_total)
        self.factors = [Program(own.size, own.ops, [k]) for own in found for k in own.outputs]

    def _may_vanish(self, factor: Program, box: Sequence[arb]) -> bool:
        inside = [own.max(arb(EDGE)).min(arb(1 - EDGE)) for own in box]
        return bool(factor(inside, BALLS)[0].contains(0))

    def _met(self, factor: Program, before: Sequence[arb], after: Sequence[arb]) -> Iterator[list[arb]]:
        spans = [(arb(0), arb(1), 0)]
        for _ in range(MOST_SPANS):
            if not spans:
                return
            low, high, depth = spans.pop()
            box = [a + (b - a) * low.union(high) for a, b in zip(before, after, strict=True)]
            if self._may_vanish(factor, box):
                if depth == HALVINGS:
                    yield box
                else:
                    spans += [((low + high) / 2, high, depth + 1), (low, (low + high) / 2, depth + 1)]

    def stop_between(self, before: Sequence[arb], after: Sequence[arb]) -> None:
        """Raises GaveUp if this step meets one, unless the field there carries every solution across."""
        for factor in self.factors:
            if all(factor(end, BALLS)[0].is_zero() for end in (before, after)):  # a Max holds it at 0
                continue
            for box in self._met(factor, before, after):
                speeds = self.population.field.velocity(box, BALLS)
                if sum(map(mul, factor.jacobian(before, BALLS), speeds), arb(0)).contains(0):
                    state = the_state(self.population.whole, with_absent(self.population, box, arb(0)))
                    raise GaveUp(f"the path meets {state}, at which a root is 0, so that it may stop or go on")

    def may_leave(self, x: Sequence[float], reach: float) -> bool:
        """Whether a path that seems to rest here is beside one, and some path from beside it goes away."""
        if not any(self._may_vanish(own, [arb(share, reach) for share in x]) for own in self.factors):
            return False
        model, velocity, unit = self.population.model, self.population.field.velocity.bound(FLOATS), np.eye(len(x))

        def inside(at: Floats) -> Floats:
            return np.concatenate([np.divide(mix, sum(mix)) for mix in model.split(at.clip(EDGE).tolist())])

        def stride(at: Floats) -> Floats:  # of a fixed length, since speeds here say nothing of the time to arrive
            speeds = np.array(velocity(at.tolist()))
            return np.asarray(speeds * (reach / STRIDES / (abs(speeds).max() or 1)))

        for i, j in (pair for block in model.blocks for pair in permutations(block, 2)):
            at = inside(x + 2 * reach * (unit[i] - unit[j]))
            for _ in range(4 * AWAY * STRIDES if x[j] > 2 * reach else 0):
                at = inside(at + stride(inside(at + stride(at) / 2)))
                if not abs(at - x).max() < AWAY * reach:
                    return True
        return False
