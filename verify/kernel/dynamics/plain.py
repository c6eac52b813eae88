"""The cases in which no path need be followed: starts at rest, two actions, and closed orbits."""

from flint import fmpq

from verify.exact.linear import Matrix, Vector
from verify.exact.reals import Exact
from verify.kernel.dynamics.assumptions import Signs
from verify.kernel.dynamics.best_replies import End
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.traps import has_closed_orbits

_PURE: list[list[Exact]] = [[fmpq(1), fmpq(0)], [fmpq(0), fmpq(1)]]


def _edges(matrix: Matrix) -> list[Exact]:
    """How much better each action does against itself than the other does against it."""
    return [matrix[0][0] - matrix[1][0], matrix[1][1] - matrix[0][1]]


def _tie(matrix: Matrix) -> list[Exact]:
    first, second = _edges(matrix)
    return [second / (first + second), first / (first + second)]


def limit_of_two(matrix: Matrix, start: Vector, sign: Signs) -> list[Exact] | None:
    """The better action's share grows until the payoffs tie or it is alone. None if they tie at the start."""
    edges = _edges(matrix)
    ahead = sign(edges[0] * start[0] - edges[1] * start[1])
    if not ahead:
        return None
    better = 0 if ahead > 0 else 1
    return _PURE[better] if sign(edges[better], weakly=True) >= 0 else _tie(matrix)


def shares_of_two(matrix: Matrix, sign: Signs) -> list[tuple[list[Exact], Exact]]:
    """Each limit that attracts, with its share. There is none if the two actions always earn the same."""
    if len(matrix) == 1:
        return [([fmpq(1)], fmpq(1))]
    first, second = map(sign, _edges(matrix))
    if first == second:
        if first > 0:
            return list(zip(_PURE, _tie(matrix)[::-1], strict=True))
        return [(_tie(matrix), fmpq(1))] if first else []
    return [(_PURE[first < second], fmpq(1))]


def plain_end(question: Question, start: Vector, sign: Signs) -> End | None:
    """None unless the limit, or the lack of one, follows at once from the start."""
    imitates, at_rest = question.law.imitates, End(list(start))
    if question.size == 1 or (imitates and 1 in start):
        return at_rest
    if question.size == 2:
        if limit := limit_of_two(question.matrix, start, sign):
            return End(limit)
        return at_rest if imitates else None
    if not imitates:
        return None
    population = question.population(start)
    if population.is_at_rest():
        return at_rest
    if len(population.rivals) == population.size == 2:
        limit = limit_of_two(population.matrix, population.start, sign)
        return End(population.lifted(limit)) if limit else at_rest
    return End(None) if population.law.is_replicator and has_closed_orbits(population.matrix) else None
