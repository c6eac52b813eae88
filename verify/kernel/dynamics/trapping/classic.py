"""Traps round a mixed or tied equilibrium, for Golman's dynamics in one population with linear payoffs."""

from collections.abc import Mapping, Sequence

from flint import arb, arb_mat

from verify.exact.balls import precision, rational
from verify.exact.linear import Vector, dot
from verify.exact.quantities import Exact, ball
from verify.kernel.dynamics.equilibria import curvature, equaliser, is_self_defeating
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.scalars import M, magnitude, total
from verify.kernel.dynamics.trapping.trap import Trap, greatest, least, norm

BITS = 1024


class Near(Trap):
    """`rows` are a point, and a bound on the distance from it."""

    def measured(self, rows: Sequence[Sequence[M]], shares: Sequence[M]) -> list[M]:
        return [rows[1][0] - total([magnitude(a - b) for a, b in zip(shares, rows[0], strict=True)]) / 2]


class Divergence(Trap):
    """`rows` are the limit x*, and a bound on Σ x*_i² / x_i - 1."""

    def measured(self, rows: Sequence[Sequence[M]], shares: Sequence[M]) -> list[M]:
        used, (point, (bound,)) = self.end.support or (), rows
        return [bound - total([point[k] * (point[k] / shares[k] - 1) for k in used])]


def _range(values: Sequence[arb]) -> arb:
    return greatest(values) - least(values)


class _Bounds:
    """Bounds for the regions round a rest point, in balls. `best` tie there, and the others earn `gaps` less."""

    def __init__(
        self, population: Population, support: Sequence[int], limit: Vector, gaps: Mapping[int, Exact]
    ) -> None:
        self.population, self.law = population, population.law
        self.support, self.present = support, range(population.size)
        self.outside = [k for k in self.present if k not in support]
        self.limit, self.gaps = list(map(ball, limit)), {j: ball(gap) for j, gap in gaps.items() if gap > 0}
        self.best = [j for j in population.rivals if j not in self.gaps]
        self.weight, self.least = ball(self.law.weight), least(self.limit[k] for k in support)
        # Payoffs are measured from the first action of the support.
        first = population.matrix[support[0]]
        self.matrix = [[ball(a - b) for a, b in zip(row, first, strict=True)] for row in population.matrix]

    def _differences(self, rows: Sequence[int], j: int) -> list[arb]:
        return [self.matrix[i][k] - self.matrix[j][k] for i in rows for k in self.present]

    def divergence(self) -> arb | None:
        """The replicator lowers Σ x*_i log(x*_i / x_i) while that is under this bound; None for no bound."""
        against = [dot(row, self.limit) for row in self.matrix]
        facing = [dot([row[k] for row in self.matrix], self.limit) for k in self.present]

        def form(i: int, k: int) -> arb:
            return self.matrix[i][k] - against[i] - facing[k]

        bounds = []
        for j, gap in self.gaps.items():
            linear = [form(j, k) + (form(k, j) if k in self.best else 0) for k in self.present]
            rise = [entry - gap for entry in linear]
            if not greatest(rise) < 0:
                # Any positive ν above every rise gives a bound. This one is near the best.
                nu = 2 * greatest([*rise, arb(0)]) + gap + dot(self.limit, [entry * entry for entry in linear]) / gap
                bounds.append(
                    dot([self.limit[k] for k in self.support], [(-rise[k] / nu).log1p() for k in self.support])
                )
        return least(bounds) if bounds else None

    def _calm(self) -> arb:
        """Within this distance every rival outside earns less than the mean, and no share is under half its limit."""
        ranges = {j: _range(self._differences(self.present, j)).max(gap) for j, gap in self.gaps.items()}
        return least([self.least / 2, *(gap / (3 * ranges[j]) for j, gap in self.gaps.items())])

    def edge(self) -> arb:
        """Two actions, each the better reply to the other: the best response's share grows under every dynamic."""
        a, b = self.support
        gap = self._differences([a], b)
        sway = greatest([arb(0), *(abs(gap[k] - gap[i]) for k in self.outside for i in (a, b))]) / (gap[b] - gap[a])
        rebound = arb(1).max(2 * self.weight / self.least) if self.law.is_split else 1
        return self._calm() / (2 * (1 + sway) * rebound)

    def face(self) -> arb:
        """Three or more: near the limit imitation outweighs replicating, and lowers π_max - x*·π."""
        others, count, calm = self.support[1:], len(self.support), self._calm()
        swing = greatest(_range(self._differences([i], j)) for i in self.support for j in self.support)
        widest = greatest(abs(entry) for j in self.present for entry in self._differences(self.present, j))
        bending = arb_mat(
            [[ball(entry / 2) for entry in row] for row in curvature(self.population.matrix, self.support)]
        )
        braking = self.least**2 / (count * norm(bending.inv().entries()))
        imitating, spread = ball(1 - self.law.weight) * self.least / 2, arb(1)
        if self.law.is_normalised:  # only an action outside the support keeps π_max - π_min away from 0
            spread = least(self.gaps.values()) / 3 if self.outside else arb(0)
        reach = calm if self.law.is_linear else imitating * braking * spread / (self.weight * swing * 4 * widest)
        ties = arb_mat([[self.matrix[i][k] for k in self.support] for i in others] + [[1] * count])
        return calm.min(reach) / (1 + count * norm(ties.inv().entries()) * (swing / self.least + widest + 1))

    def distance(self) -> arb:
        """Not positive if no argument applies."""
        population = self.population
        if not (1 < len(self.support) == len(self.best) and is_self_defeating(population.matrix, self.support)):
            return arb(0)
        if len(self.support) == 2:
            return self.edge()
        return self.face() if len(population.matrix) == population.size and not self.law.is_split else arb(0)


def trap_at(population: Population, support: Sequence[int]) -> Trap | None:
    """The region round the rest point with this support, if one of the arguments applies."""
    matrix, limit = population.matrix, equaliser(population.matrix, support)
    if limit is None:
        return None
    value, end, is_replicator = dot(matrix[support[0]], limit), Limit.at(limit), population.law.is_replicator
    gaps = {j: value - dot(matrix[j], limit) for j in population.rivals if j not in support}
    if any(gap < 0 for gap in gaps.values()):
        return None
    if is_replicator and is_self_defeating(matrix, range(population.size)):
        return Trap(population, end, [])
    with precision(BITS):
        bounds = _Bounds(population, support, limit, gaps)
        if is_replicator and not is_self_defeating(matrix, bounds.best):
            return None
        if (bound := bounds.divergence() if is_replicator else bounds.distance()) is None:
            return Trap(population, end, [])
        shape = Divergence if is_replicator else Near
        return shape(population, end, [limit, [rational(bound.lower())]]) if bound > 0 else None
