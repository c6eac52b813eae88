"""Looking out, along one path, for a trap that holds it."""

from collections.abc import Sequence
from operator import mul

from flint import arb

from verify.base.errors import InputError
from verify.exact.quantities import ball
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.program import BALLS
from verify.kernel.dynamics.trapping.trap import Trap
from verify.search.basins.budget import Budget
from verify.search.basins.guards import Rates
from verify.search.basins.proposals import find_traps, traps_near
from verify.search.basins.states import the_state, with_absent

FIRST_LOOK, WINDOW, STILL, CREEPING = 4, 128, 1e-12, 1e-3
INSIDE = 1e-6  # nearer to a face, rounding alone could make the argument of a root negative


def may_switch(population: Population, then: Sequence[arb], now: Sequence[arb], noise: float) -> bool:
    """Whether a share gains on those that keep a lead. However fast all of them die out, it may overturn that."""
    if not (population.law.jumps and (matrix := population.matrix)):
        return False
    for block in population.model.blocks:
        commonest = matrix[max(block, key=lambda k: now[k].mid())]
        for rival in range(len(matrix)) if population.is_classic else block:
            gaps = [ball(a - b) for a, b in zip(commonest, matrix[rival], strict=True)]
            if sum(map(mul, gaps, now), arb(0)) < 0:
                gaps = [-gap for gap in gaps]
            before, after = (
                sum((gap * x for gap, x in zip(gaps, own, strict=True) if gap > 0), arb(0)) for own in (then, now)
            )
            if any(gap < 0 and now[k] * before > then[k] * after * (1 + noise) for k, gap in enumerate(gaps)):
                return True
    return False


class Watch:
    """It starts with the traps that are cheap to find, and asks ever more seldom for others near the path."""

    def __init__(self, population: Population, budget: Budget, rates: Rates | None = None) -> None:
        self.rates = rates
        self.population, self.budget, self.traps = population, budget, find_traps(population, budget)
        self.restart()

    def restart(self) -> None:
        self._seen, self._due = list[Sequence[arb]](), FIRST_LOOK

    def has_stalled(self) -> bool:
        """Whether the second half of the steps has gone nowhere, or after many not far, and raised no small share."""
        if len(self._seen) % WINDOW:
            return False
        ends = self._seen[len(self._seen) // 2], self._seen[-1]
        still, rise = (STILL, 1.001) if len(self._seen) < 4 * WINDOW else (CREEPING, 1.1)
        has_moved = any(abs(now - then) > still or now > rise * then > 0 for then, now in zip(*ends, strict=True))
        return not (has_moved or may_switch(self.population, *ends, rise - 1))

    def __call__(self, shares: Sequence[arb]) -> tuple[Trap, Limit] | None:
        self._seen.append(shares)
        if self.rates:
            self.rates(with_absent(self.population, shares, arb(0)))
        model, middle = self.population.model, [share.mid() for share in shares]
        may_end = not model.payoffs.is_total and min(middle) > INSIDE
        if may_end and not all(own.is_finite() for own in model.payoffs(middle, BALLS)):
            state = the_state(self.population.whole, with_absent(self.population, middle, arb(0)))
            raise InputError(f"fitness: a formula has no real value where the path meets {state}")
        if len(self._seen) >= self._due and not any(trap.holds(shares) for trap in self.traps):
            self._due = 3 * len(self._seen) // 2
            self.budget.charge(100 * len(shares) ** 2)
            known = [trap.witness for trap in self.traps]
            self.traps += [
                own for own in traps_near(self.population, list(map(float, shares))) if own.witness not in known
            ]
        return next(((trap, limit) for trap in self.traps if (limit := trap.arrival(shares))), None)
