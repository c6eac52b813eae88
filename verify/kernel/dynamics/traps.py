"""Regions from which every path provably converges to one limit. docs/basin-proofs.md proves each, in these names."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from flint import arb, arb_mat, fmpq

from verify.exact.balls import precision, rational
from verify.exact.linear import Matrix, Vector, dot, is_positive
from verify.exact.reals import Exact, ball
from verify.kernel.dynamics.equilibria import curvature, equaliser, is_self_defeating
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.scalars import N, Row

# Every row of `numbers` is positive at the weights; or, with the limit in `numbers`, a distance from it is in bounds.
CONE, DIVERGENCE, DISTANCE = 0, 1, 2
BITS = 1024


class Trap(NamedTuple):
    support: tuple[int, ...]
    limit: list[Exact]
    shape: int
    numbers: list[Exact]
    bound: Exact = fmpq(0)

    def test(self, convert: Callable[[Exact], N]) -> Callable[[Row[N]], bool]:
        """Whether weights are inside, in the kind of number that `convert` makes."""
        numbers, bound = list(map(convert, self.numbers)), convert(self.bound)
        return lambda weights: is_inside(self.shape, numbers, 0, len(numbers), bound, weights, len(self.limit))


def is_inside(shape: int, numbers: Row[N], first: int, last: int, bound: N, weights: Row[N], size: int) -> bool:
    """Whether the weights are in the trap that numbers[first:last] describe. For balls, whether they certainly are."""
    if shape == CONE:
        for row in range(first, last, size):
            total = numbers[row] * weights[0]
            for k in range(1, size):
                total += numbers[row + k] * weights[k]
            if not total > 0:
                return False
        return True
    mass = weights[0]
    for k in range(1, size):
        mass = mass + weights[k]
    total = 0 * mass
    for k in range(size):
        if shape == DISTANCE:
            off = weights[k] / mass - numbers[first + k]
            total += abs(off) / 2  # type: ignore[operator]
        elif numbers[first + k] != 0:  # type: ignore[comparison-overlap]
            if not weights[k] > 0:
                return False
            total += numbers[first + k] * (numbers[first + k] * mass / weights[k] - 1)
    return bool(total < bound)


def _vertex(population: Population, b: int) -> list[Exact] | None:
    """Rows that keep b the best response: as every x_k / x_b falls, each only grows beside x_b."""
    matrix, size, rows = population.matrix, population.size, []
    for j in population.rivals:
        gap = [matrix[b][k] - matrix[j][k] for k in range(size)]
        if j == b or (min(gap) >= 0 and j < size and gap[j] > 0):  # j is worse wherever it is played
            continue
        if not gap[b] > 0:
            return None
        rows += [entry if k == b else min(entry, fmpq(0)) for k, entry in enumerate(gap)]
    if population.law.is_split:
        rows += [int(k == b) - population.law.weight for k in range(size)]
    return rows


def _greatest(values: Iterable[arb]) -> arb:
    return reduce(arb.max, values)


def _least(values: Iterable[arb]) -> arb:
    return reduce(arb.min, values)


def _range(values: Sequence[arb]) -> arb:
    return _greatest(values) - _least(values)


def _norm(matrix: arb_mat) -> arb:
    """At least the spectral norm."""
    return arb(sum(entry.abs_upper() ** 2 for entry in matrix.entries())).sqrt().upper()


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
        self.weight, self.least = ball(self.law.weight), _least(self.limit[k] for k in support)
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
            if not _greatest(rise) < 0:
                # Any positive ν above every rise gives a bound. This one is near the best.
                nu = 2 * _greatest([*rise, arb(0)]) + gap + dot(self.limit, [entry * entry for entry in linear]) / gap
                bounds.append(
                    dot([self.limit[k] for k in self.support], [(-rise[k] / nu).log1p() for k in self.support])
                )
        return _least(bounds) if bounds else None

    def _calm(self) -> arb:
        """Within this distance every rival outside earns less than the mean, and no share is under half its limit."""
        ranges = {j: _range(self._differences(self.present, j)).max(gap) for j, gap in self.gaps.items()}
        return _least([self.least / 2, *(gap / (3 * ranges[j]) for j, gap in self.gaps.items())])

    def edge(self) -> arb:
        """Two actions, each the better reply to the other: the best response's share grows under every dynamic."""
        a, b = self.support
        gap = self._differences([a], b)
        sway = _greatest([arb(0), *(abs(gap[k] - gap[i]) for k in self.outside for i in (a, b))]) / (gap[b] - gap[a])
        rebound = arb(1).max(2 * self.weight / self.least) if self.law.is_split else 1
        return self._calm() / (2 * (1 + sway) * rebound)

    def face(self) -> arb:
        """Three or more: near the limit imitation outweighs replicating, and lowers π_max - x*·π."""
        others, count, calm = self.support[1:], len(self.support), self._calm()
        swing = _greatest(_range(self._differences([i], j)) for i in self.support for j in self.support)
        widest = _greatest(abs(entry) for j in self.present for entry in self._differences(self.present, j))
        bending = arb_mat(
            [[ball(entry / 2) for entry in row] for row in curvature(self.population.matrix, self.support)]
        )
        braking = self.least**2 / (count * _norm(bending.inv()))
        imitating, spread = ball(1 - self.law.weight) * self.least / 2, arb(1)
        if self.law.is_normalised:  # only an action outside the support keeps π_max - π_min away from 0
            spread = _least(self.gaps.values()) / 3 if self.outside else arb(0)
        reach = calm if self.law.is_linear else imitating * braking * spread / (self.weight * swing * 4 * widest)
        ties = arb_mat([[self.matrix[i][k] for k in self.support] for i in others] + [[1] * count])
        return calm.min(reach) / (1 + count * _norm(ties.inv()) * (swing / self.least + widest + 1))

    def sink(self) -> arb:
        """Any hyperbolic sink of the replicator, from the quadratic Lyapunov function of its linear part."""
        r, *others = self.support
        size, gaps = len(others), [self.matrix[i] for i in others]
        slope = arb_mat([[row[k] * self.limit[k] / self.limit[r] for k in others] for row in gaps])
        pairs = [(a, b) for a in range(size) for b in range(size)]
        equations = [[slope[d, b] * (c == a) + slope[c, a] * (d == b) for c, d in pairs] for a, b in pairs]
        solution = arb_mat(equations).solve(arb_mat([[-int(a == b)] for a, b in pairs]))
        form = arb_mat(size, size, solution.entries())
        if not is_positive(form.tolist()):
            return arb(0)
        stray = self._calm() / 4
        outer = _least([1 / (2 * _norm(form * slope)), stray, arb(1) / 4])
        inner = outer / (_norm(form) * _norm(form.inv())).sqrt()
        if self.outside:
            drag = _norm(form * arb_mat([[row[k] for k in self.outside] for row in gaps]))
            stray = stray.min(inner / (8 * drag + 1))
        return self.least * (inner / (4 * size)).min(stray / 2)

    def region(self) -> tuple[int, arb | None]:
        """A shape and its bound: None if there need be none, and not positive if no argument applies."""
        population = self.population
        if population.law.is_replicator and is_self_defeating(population.matrix, self.best):
            return DIVERGENCE, self.divergence()
        if not 1 < len(self.support) == len(self.best):
            return DISTANCE, arb(0)
        if population.law.is_replicator:
            return DISTANCE, self.sink()
        is_stable = is_self_defeating(population.matrix, self.support)
        if is_stable and len(self.support) == 2:
            return DISTANCE, self.edge()
        applies = is_stable and len(population.matrix) == population.size and not self.law.is_split
        return DISTANCE, self.face() if applies else arb(0)


def trap_at(population: Population, support: Sequence[int]) -> Trap | None:
    """The region round the rest point with this support, if one of the arguments applies."""
    matrix, limit, support = population.matrix, equaliser(population.matrix, support), tuple(support)
    if limit is None:
        return None
    if len(support) == 1 and (rows := _vertex(population, support[0])) is not None:
        return Trap(support, limit, CONE, rows)
    value = dot(matrix[support[0]], limit)
    gaps = {j: value - dot(matrix[j], limit) for j in population.rivals if j not in support}
    if any(gap < 0 for gap in gaps.values()):
        return None
    if population.law.is_replicator and is_self_defeating(matrix, range(population.size)):
        return Trap(support, limit, CONE, [])
    with precision(BITS):
        try:
            shape, bound = _Bounds(population, support, limit, gaps).region()
        except ZeroDivisionError:  # a matrix is singular, or too nearly so
            return None
        if bound is None:
            return Trap(support, limit, CONE, [])
        return Trap(support, limit, shape, limit, rational(bound.lower())) if bound > 0 else None


def has_closed_orbits(matrix: Matrix) -> bool:
    """Whether the replicator conserves the divergence from a lone interior rest point, so that nothing tends to it."""
    actions = range(len(matrix))
    is_flat = all(entry == 0 for row in curvature(matrix, actions) for entry in row)
    return len(matrix) > 1 and is_flat and bool(equaliser(matrix, actions))
