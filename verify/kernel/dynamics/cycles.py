"""Games in which one argument tells what imitation does from every start. See docs/theory/share-proofs.md."""

from collections.abc import Sequence
from itertools import combinations, product

from flint import fmpq

from verify.exact.linear import Matrix, solve
from verify.kernel.dynamics.limits import BOUNDARY, CYCLE, Limit
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.uniqueness import Actions, balance, growth_among, reactions, stakes

MAX_SINGULAR = 10  # actions, where the rest points inside are a continuum


def _rests_inside(matrix: Matrix, parts: Sequence[Actions]) -> bool:
    """Whether there is an interior rest point. In a continuum of them, the mean of its corners is one."""
    if (is_found := bool(balance(matrix, parts))) or len(matrix) > MAX_SINGULAR:
        return is_found
    ties = [[a - b for a, b in zip(matrix[i], matrix[part[0]], strict=True)] for part in parts for i in part[1:]]
    rows: Matrix = [*ties, *([fmpq(k in part) for k in range(len(matrix))] for part in parts)]
    used: set[int] = set()
    for support in (own for size in range(1, len(matrix)) for own in combinations(range(len(matrix)), size)):
        shares = solve([[row[k] for k in support] for row in rows], [0] * len(ties) + [1] * len(parts))
        used.update(support if shares and min(shares) > 0 else ())
    return len(used) == len(matrix)


def _is_planar(form: Matrix) -> bool:
    """Whether a nonzero matrix that is antisymmetric, but for a factor in each row, has rank 2."""
    pairs = list(product(range(len(form)), repeat=2))
    a, b = next((a, b) for a, b in pairs if form[a][b] != 0)
    return all(
        form[c][d] == form[c][a] * form[b][d] / form[b][a] + form[c][b] * form[a][d] / form[a][b] for c, d in pairs
    )


def _linear(matrix: Matrix, parts: Sequence[Actions], used: Actions) -> Limit | None:
    opposite, form = [[-entry for entry in row] for row in matrix], reactions(matrix, parts)
    if len(parts) == 1 and (growth := growth_among(matrix, parts[0])) is not None:
        return None if growth < 1 else Limit(CYCLE if growth == 1 else BOUNDARY, used)
    if any(entry != 0 for row in form for entry in row) and stakes(matrix, parts) and stakes(opposite, parts):
        return Limit(CYCLE if _is_planar(form) else None, used) if _rests_inside(matrix, parts) else None
    return None


def shared_end(population: Population) -> Limit | None:
    """How every path inside the population's face ends unless it starts at rest, in the whole game's actions.

    Without a `point` there is no limit. Without a `kind` either, paths wander in more than two dimensions.
    """
    model, used = population.model, tuple(sorted(k for cell in population.cells for k in cell))
    law, is_square = population.law, model.sizes == (2, 2) and min(population.start) > 0
    if not (law.is_replicator or (law.is_golman and law.imitates and is_square)):
        return None
    if model.matrix:
        return _linear(model.matrix, list(map(tuple, model.blocks)), used)
    if model.sizes != (3,):
        return None
    from verify.kernel.dynamics.separable import circles, separated, wins

    for last, rates in separated(model):
        if circles(rates):
            return Limit(CYCLE, used)
        if wins(rates):
            return Limit.at(population.lifted(model.vertex([last])))
    return None
