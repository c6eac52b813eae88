"""The cases in which no path need be followed: starts at rest, two actions, and games whose paths all end alike."""

from flint import fmpq

from verify.exact.expressions import NotRational
from verify.exact.linear import Matrix, Vector
from verify.exact.quantities import Exact
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.program import EXACT
from verify.kernel.dynamics.question import Question, Sign
from verify.kernel.dynamics.series import PRODUCT, SUM

_PURE: list[list[Exact]] = [[fmpq(1), fmpq(0)], [fmpq(0), fmpq(1)]]


def _edges(matrix: Matrix) -> list[Exact]:
    """How much better each action does against itself than the other does against it."""
    return [matrix[0][0] - matrix[1][0], matrix[1][1] - matrix[0][1]]


def _tie(matrix: Matrix) -> list[Exact]:
    first, second = _edges(matrix)
    return [second / (first + second), first / (first + second)]


def limit_of_two(matrix: Matrix, start: Vector, sign: Sign) -> list[Exact] | None:
    """The better action's share grows until the payoffs tie or it is alone. None if they tie at the start."""
    edges = _edges(matrix)
    ahead = sign(edges[0] * start[0] - edges[1] * start[1])
    if not ahead:
        return None
    better = 0 if ahead > 0 else 1
    return _PURE[better] if sign(edges[better], weakly=True) >= 0 else _tie(matrix)


def shares_of_two(matrix: Matrix, sign: Sign) -> list[tuple[list[Exact], Exact]]:
    """Each limit that attracts, with its share. There is none if the two actions always earn the same."""
    if len(matrix) == 1:
        return [([fmpq(1)], fmpq(1))]
    first, second = map(sign, _edges(matrix))
    if first == second:
        if first > 0:
            return list(zip(_PURE, _tie(matrix)[::-1], strict=True))
        return [(_tie(matrix), fmpq(1))] if first else []
    return [(_PURE[first < second], fmpq(1))]


def _is_at_rest(population: Population) -> bool:
    """Raises NotRational or ZeroDivisionError where exact arithmetic cannot tell."""
    law, model, start = population.law, population.model, population.start
    if population.is_classic:
        return population.is_at_rest()
    if law.jumps or (law.rests_at_ties and all(op.kind in (SUM, PRODUCT) for op in model.payoffs.ops)):
        used = [(model.owner[k], pi) for k, pi in enumerate(model.payoffs(start, EXACT)) if start[k] > 0]
        if not all(pi == dict(used)[owner] for owner, pi in used):  # far cheaper than recording the field
            return False
    return law.imitates if law.jumps else all(rate == 0 for rate in population.field.velocity(start, EXACT))


def _shared_end(population: Population) -> Limit | None:
    if not (population.law.is_golman and population.law.imitates):
        return None
    from verify.kernel.dynamics.cycles import shared_end  # which no other law need load

    return shared_end(population)


def plain_end(question: Question, start: Vector, sign: Sign, shared: bool = True) -> Limit | None:
    """None unless the limit, or the lack of one, follows at once from the start or, if `shared`, from the game."""
    imitates, at_rest = question.law.imitates, Limit.at(start)
    if not question.is_classic:
        from verify.kernel.dynamics.soundness import is_sound_at

        if not is_sound_at(question.law, question.model, start):
            return None
    if question.size == question.populations or (imitates and list(start).count(fmpq(1)) == question.populations):
        return at_rest
    if question.is_classic and question.size == 2:
        if limit := limit_of_two(question.matrix, start, sign):
            return Limit.at(limit)
        return at_rest if imitates else None
    if question.is_classic and not imitates:
        return None
    population = question.population(start)
    try:
        if _is_at_rest(population):
            return at_rest
    except (NotRational, ZeroDivisionError):
        return None
    if question.is_classic and len(population.rivals) == population.size == 2:
        limit = limit_of_two(population.matrix, population.start, sign)
        return Limit.at(population.lifted(limit)) if limit else at_rest
    return _shared_end(population) if shared else None


def plain_shares(question: Question, sign: Sign) -> list[tuple[Limit, Exact]] | None:
    """Each end that attracts, with its share. None unless they follow at once from the game."""
    law, model = question.law, question.model
    if model.populations == 1 and model.size <= 2 and model.matrix and law.rests_at_ties:
        return [(Limit.at(limit), share) for limit, share in shares_of_two(question.matrix, sign)]
    end = _shared_end(question.population(model.centre, merge=False))
    return None if end is None else [(end, fmpq(1))]
