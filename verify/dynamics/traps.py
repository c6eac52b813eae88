"""Regions from which every path provably converges to one limit. docs/basin-proofs.md derives each bound."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from flint import arb, arb_mat, fmpq

from verify.dynamics.equilibria import curvature, equaliser, is_self_defeating
from verify.dynamics.fields import COMBINATION, TWO_SUBPOPULATIONS
from verify.dynamics.population import Population
from verify.exact.balls import Ball, precision, rational
from verify.exact.linear import Matrix, Vector, dot, is_positive
from verify.exact.reals import Exact, ball

# Every row of `numbers` is positive at the weights; or, with the limit in `numbers`, a distance from it is in bounds.
CONE, DIVERGENCE, DISTANCE = 0, 1, 2
BITS = 1024


class Trap(NamedTuple):
    support: tuple[int, ...]
    limit: list[Exact]
    shape: int
    numbers: list[Exact]
    bound: Exact = fmpq(0)

    def test(self, convert: Callable[[Exact], Any]) -> Callable[[Any], bool]:
        """Whether weights are inside, in the kind of number that `convert` makes."""
        numbers, bound = list(map(convert, self.numbers)), convert(self.bound)
        return lambda weights: is_inside(self.shape, numbers, 0, len(numbers), bound, weights, len(self.limit))


def is_inside(shape: int, numbers: Any, first: int, last: int, bound: Any, weights: Any, size: int) -> bool:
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
            total += abs(weights[k] / mass - numbers[first + k]) / 2
        elif numbers[first + k] != 0:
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
    if population.form == TWO_SUBPOPULATIONS:
        rows += [int(k == b) - population.weight for k in range(size)]
    return rows


def _range(values: Sequence[Exact]) -> Exact:
    return max(values) - min(values)


def _norm(matrix: Any) -> Ball:
    """At least the spectral norm."""
    return sum((entry.abs_upper() ** 2 for entry in matrix.entries()), arb(0)).sqrt().upper()


class _Mixed:
    """The regions round a mixed rest point. `gaps` holds what each rival outside its support earns less there."""

    def __init__(self, population: Population, support: Sequence[int], limit: Vector) -> None:
        self.population, self.matrix, self.support, self.limit = population, population.matrix, support, limit
        self.present = range(population.size)
        self.outside = [k for k in self.present if k not in support]
        value = dot(self.matrix[support[0]], limit)
        self.gaps = {j: value - dot(self.matrix[j], limit) for j in population.rivals if j not in support}
        self.least = min(limit[k] for k in support)

    def _differences(self, rows: Sequence[int], j: int) -> list[Exact]:
        return [self.matrix[i][k] - self.matrix[j][k] for i in rows for k in self.present]

    def divergence(self) -> Exact | None:
        """The replicator lowers Σ x*_i log(x*_i / x_i) while that is under this bound; None for no bound."""
        against = [dot(row, self.limit) for row in self.matrix]
        facing = [dot([row[k] for row in self.matrix], self.limit) for k in self.present]
        mean = dot(against, self.limit)

        def form(i: int, k: int) -> Exact:
            return self.matrix[i][k] - against[i] - facing[k] + mean

        bounds = []
        for j, gap in self.gaps.items():
            linear = [form(j, k) + (form(k, j) if k in self.support else 0) for k in self.present]
            rise = [entry - gap for entry in linear]
            if max(rise) >= 0:
                # Any ν above every rise gives a bound. This one is near the best.
                nu = ball(
                    2 * max(rise)
                    + gap
                    + sum(x * entry * entry for x, entry in zip(self.limit, linear, strict=True)) / gap
                )
                bound: Ball = sum(ball(self.limit[k]) * (-ball(rise[k]) / nu).log1p() for k in self.support)
                bounds.append(rational(bound.lower()))
        return min(bounds, default=None)

    def _calm(self) -> Exact:
        """Within this distance every rival outside earns less than the mean, and no share is under half its limit."""
        ranges = {j: _range(self._differences(self.present, j)) for j in self.gaps}
        return min([self.least / 2, *(gap / (3 * ranges[j]) for j, gap in self.gaps.items() if ranges[j] > 0)])

    def edge(self) -> Exact:
        """Two actions, each the better reply to the other: the best response's share grows under every dynamic."""
        a, b = self.support
        gap = self._differences([a], b)
        sway = max((abs(gap[k] - gap[i]) for k in self.outside for i in (a, b)), default=0) / (gap[b] - gap[a])
        rebound = 2 * self.population.weight / self.least if self.population.form == TWO_SUBPOPULATIONS else 1
        return self._calm() / (2 * (1 + sway) * max(rebound, 1))

    def face(self) -> Ball | None:
        """Three or more: near the limit imitation outweighs replicating, and lowers π_max - x*·π."""
        population, (r, *others) = self.population, self.support
        rows = [[ball(entry) for entry in row] for row in self.matrix]
        swing = ball(max(_range(self._differences([i], j)) for i in self.support for j in self.support))
        widest = ball(max(abs(entry) for j in self.present for entry in self._differences(self.present, j)))
        inverse = arb_mat([[ball(entry) / 2 for entry in row] for row in curvature(self.matrix, self.support)]).inv()
        least, count, calm = ball(self.least), len(self.support), ball(self._calm())
        braking = least * least / (count * _norm(inverse))
        replicating = ball(population.weight)
        if population.form == COMBINATION:
            if not self.outside:
                return None
            replicating /= ball(min(self.gaps.values())) / 3
        imitating = ball(1 - population.weight) * least / 2
        reach = imitating * braking / (replicating * swing * 4 * widest) if population.weight > 0 else calm
        ties = arb_mat([[rows[i][k] - rows[r][k] for k in self.support] for i in others] + [[1] * count])
        return calm.min(reach) / (1 + count * _norm(ties.inv()) * (swing / least + widest + 1))

    def sink(self) -> Ball | None:
        """Any hyperbolic sink of the replicator, from the quadratic Lyapunov function of its linear part."""
        r, *others = self.support
        size = len(others)
        gaps = [[ball(self.matrix[i][k] - self.matrix[r][k]) for k in self.present] for i in others]
        slope = arb_mat([[row[k] * ball(self.limit[k] / self.limit[r]) for k in others] for row in gaps])
        pairs = [(a, b) for a in range(size) for b in range(size)]
        equations = [[slope[d, b] * (c == a) + slope[c, a] * (d == b) for c, d in pairs] for a, b in pairs]
        solution = arb_mat(equations).solve(arb_mat([[-int(a == b)] for a, b in pairs]))
        form = arb_mat(size, size, solution.entries())
        if not is_positive(form.tolist()):
            return None
        outer = (1 / (2 * _norm(form * slope))).min(ball(self._calm()) / 4).min(arb(1) / 4)
        inner = outer / (_norm(form) * _norm(form.inv())).sqrt()
        stray = ball(self._calm()) / 4
        if self.outside:
            stray = stray.min(inner / (8 * _norm(form * arb_mat([[row[k] for k in self.outside] for row in gaps])) + 1))
        return ball(self.least) * (inner / (4 * size)).min(stray / 2)


def trap_at(population: Population, support: Sequence[int]) -> Trap | None:
    """The region round the rest point with this support, if one of the arguments applies."""
    limit, support = equaliser(population.matrix, support), tuple(support)
    if limit is None:
        return None
    if len(support) == 1 and (rows := _vertex(population, support[0])) is not None:
        return Trap(support, limit, CONE, rows)
    mixed = _Mixed(population, support, limit)
    if min(mixed.gaps.values(), default=0) < 0:
        return None
    if population.is_replicator and is_self_defeating(population.matrix, mixed.present):
        return Trap(support, limit, CONE, [])
    if len(support) == 1 or not all(mixed.gaps.values()):
        return None
    is_stable = is_self_defeating(population.matrix, support)
    if is_stable and population.is_replicator:
        with precision(BITS):
            bound = mixed.divergence()
        return Trap(support, limit, CONE, []) if bound is None else Trap(support, limit, DIVERGENCE, limit, bound)
    if is_stable and len(support) == 2:
        return Trap(support, limit, DISTANCE, limit, mixed.edge())
    with precision(BITS):
        try:
            if population.is_replicator:
                radius = mixed.sink()
            else:
                is_whole = len(population.matrix) == population.size
                applies = is_stable and is_whole and population.form != TWO_SUBPOPULATIONS
                radius = mixed.face() if applies else None
        except ZeroDivisionError:  # a matrix is singular, or too nearly so
            return None
        if radius is None or not radius > 0:
            return None
        return Trap(support, limit, DISTANCE, limit, rational(radius.lower()))


def has_closed_orbits(matrix: Matrix) -> bool:
    """Whether the replicator conserves the divergence from a lone interior rest point, so that nothing tends to it."""
    actions = range(len(matrix))
    return all(entry == 0 for row in curvature(matrix, actions) for entry in row) and bool(equaliser(matrix, actions))
