"""What every trap offers to the checker, the prover and the sampler."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial, reduce
from operator import mul, sub

from flint import arb, fmpq

from verify.base.errors import require
from verify.exact.balls import precision, rational
from verify.exact.linear import Matrix
from verify.exact.quantities import Exact, ball
from verify.kernel.dynamics.limits import PLACES, POINT, Limit
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.program import BALLS
from verify.kernel.dynamics.scalars import M
from verify.kernel.dynamics.sets import basin_of

BITS = 256
WIDEST = fmpq(1, 10**7)  # the radius of an enclosed limit


def applied(row: Sequence[M], shares: Sequence[M]) -> M:
    return sum(map(mul, row[1:], shares[1:]), row[0] * shares[0])


def greatest(values: Iterable[arb]) -> arb:
    return reduce(arb.max, values)


def least(values: Iterable[arb]) -> arb:
    return reduce(arb.min, values)


def norm(entries: Iterable[arb]) -> arb:
    """At least the Euclidean norm, and so at least a matrix's spectral norm."""
    return arb(sum(entry.abs_upper() ** 2 for entry in entries)).sqrt().upper()


class Trap:
    """This one is a cone, in which each of `rows` is positive at the shares. Other shapes read them otherwise.

    Every path from it tends to `end`, or to some point of that set. Both are on the population's cells.
    """

    witness: object = None

    def __init__(self, population: Population, end: Limit, rows: Matrix) -> None:
        self.population, self.end, self.rows = population, end, rows

    @property
    def limit(self) -> Limit:
        """The basin that it is part of."""
        return basin_of(self.population.model, self.end) if self.population.law.rests_at_ties else self.end

    def measured(self, rows: Sequence[Sequence[M]], shares: Sequence[M]) -> list[M]:
        return [applied(row, shares) for row in rows]

    def margins(self, convert: Callable[[Exact], M]) -> Callable[[Sequence[M]], list[M]]:
        """From shares to numbers that are all positive inside. It compares nothing, so any kind of number will do."""
        return partial(self.measured, [list(map(convert, row)) for row in self.rows])

    @cached_property
    def _in_balls(self) -> Callable[[Sequence[arb]], list[arb]]:
        with precision(BITS):
            return self.margins(ball)

    def holds(self, shares: Sequence[arb]) -> bool:
        return all(margin > 0 for margin in self._in_balls(shares))

    def arrival(self, shares: Sequence[arb]) -> Limit | None:
        """The limit of every path through these balls, if they are certainly inside and it is known closely."""
        return self.end if self.holds(shares) else None

    def drifted(self, shares: Sequence[arb], drift: Sequence[arb]) -> Limit | None:
        """A point of the set, which is within `drift` of `shares`."""
        if not greatest(drift) < WIDEST / 2:
            return None
        require(all(share.rad() < WIDEST / 2 for share in shares), "the enclosure of the path grew too wide")
        near = [share + arb(0, own) for share, own in zip(shares, drift, strict=True)]
        whole = self.limit
        found = enclosed(self.population, near, self.end.support or ())
        return replace(found, kind=whole.kind, support=whole.support)


def enclosed(population: Population, shares: Sequence[arb], used: Sequence[int]) -> Limit:
    """A rest point in these balls that uses these actions. Its bounds are rounded, so that two proofs of it agree."""
    grid, whole = 10**PLACES, population.whole
    lows = [fmpq((rational(share.lower()) * grid).floor(), grid) for share in shares]
    highs = [fmpq((rational(share.upper()) * grid).ceil(), grid) for share in shares]
    ends = [list(map(ball, population.lifted([rational(end(x)) for x in shares]))) for end in (arb.lower, arb.upper)]
    payoffs = whole.payoffs(near := list(map(arb.union, *ends)), BALLS)
    actions = [k for cell in used for k in population.cells[cell]]

    def lag(k: int, j: int) -> arb:
        """Linear payoffs are differenced exactly, so that a tie shows."""
        rows = whole.matrix
        return applied(list(map(ball, map(sub, rows[k], rows[j]))), near) if rows else payoffs[k] - payoffs[j]

    lags = [(j, lag(k, j)) for k in actions for j in whole.blocks[whole.owner[k]] if j != k]
    beaten = {*actions, *(j for j, own in lags if own >= 0)}
    is_best = population.law.rests_at_ties and len(beaten) == whole.size
    nash = False if any(own < 0 for _, own in lags) else is_best or None
    return Limit(POINT, tuple(used), None, tuple(zip(lows, highs, strict=True)), nash)
