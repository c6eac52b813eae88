"""Finding a population's traps."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice

from flint import arb, arb_mat, fmpq

from verify.exact.balls import precision
from verify.exact.linear import dot
from verify.exact.reals import Exact, ball
from verify.kernel.dynamics.equilibria import equaliser, is_self_defeating, support_of
from verify.kernel.dynamics.polytopes import total
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.traps import DISTANCE, Trap, trap_at
from verify.search.basins.budget import Budget

MAX_SUPPORTS, SUPPORT_WORK = 5_000, 25


def supports(actions: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """The smallest subsets, which is all of them for up to 12 actions, and the whole."""
    proper = chain.from_iterable(combinations(actions, size) for size in range(1, len(actions)))
    return chain(islice(proper, MAX_SUPPORTS), [tuple(actions)])


def _may_attract(matrix: list[list[arb]], support: Sequence[int]) -> bool:
    """A quick test in balls, to spare most supports the exact work.

    Every trap is round an equilibrium at which the trace of the replicator's derivative is not positive.
    """
    ties = [[*(matrix[i][k] for k in support), arb(-1)] for i in support]
    system = arb_mat([*ties, [arb(1)] * len(support) + [arb(0)]])
    *shares, value = system.solve(arb_mat([[0]] * len(support) + [[1]]), nonstop=True).entries()
    if any(share < 0 for share in shares) or dot([matrix[k][k] for k in support], shares) > value:
        return False
    return not any(sum(row[k] * share for k, share in zip(support, shares, strict=True)) > value for row in matrix)


def _trap_work(population: Population, support: Sequence[int]) -> int:
    """A sink's Lyapunov equation has an unknown for each pair of actions."""
    is_sink = population.law.is_replicator and not is_self_defeating(population.matrix, support)
    return 2 * population.size**2 + 4 * len(support) ** 3 + ((len(support) - 1) ** 6 // 6 if is_sink else 0)


def find_traps(population: Population, budget: Budget | None = None) -> list[Trap]:
    budget, tried = budget or Budget(), list(supports(range(population.size)))
    budget.charge(SUPPORT_WORK * len(tried))
    with precision(128):
        matrix = [list(map(ball, row)) for row in population.matrix[: population.size]]
        likely = [own for own in tried if _may_attract(matrix, own)]
    # Balls cannot rule out a singular system, and in a game of low rank, such as Cournot's, most are singular.
    budget.prepay(sum(3 * len(support) ** 2 for support in likely))
    isolated = [support for support in likely if equaliser(population.matrix, support)]
    budget.prepay(sum(_trap_work(population, support) for support in isolated))
    return [trap for support in isolated if (trap := trap_at(population, support))]


def near(limit: Sequence[Exact], distance: Exact) -> Trap:
    """A neighbourhood in the form of a trap. Nothing says that paths stay in it."""
    return Trap(tuple(support_of(limit)), list(limit), DISTANCE, list(limit), distance)


def full_tie(population: Population, distance: Exact, start: Sequence[Exact] | None = None) -> list[Trap]:
    """The evolutionarily stable point, if any, at which every payoff is the same.

    (4) and (8) do not slow down near it. A path that closes in gets there in finite time and is then at rest, so a
    numerical path counts as there once it is within `distance`, or that part of its distance at `start`: merely
    starting near is not closing in. The field looks alike at all distances well under the least share, and only there,
    so a tiny share shortens the distance too. No proof may use this.
    """
    everyone, law = range(population.size), population.law
    is_whole = len(population.matrix) == population.size and (law.is_normalised or law.is_linear)
    limit = equaliser(population.matrix, everyone) if is_whole else None
    if not limit or not is_self_defeating(population.matrix, everyone):
        return []
    away = total([max(a - b, b - a) for a, b in zip(limit, start, strict=True)]) / 2 if start else fmpq(1)
    return [near(limit, distance * min(away, 10 * min(limit)))]
