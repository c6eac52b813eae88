"""Where a start goes, if no path need be followed to tell; and otherwise the best-response flow that it is in."""

from collections.abc import Callable

from verify.exact.linear import Vector
from verify.kernel.dynamics import two_actions
from verify.kernel.dynamics.best_replies import End, Flow
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.traps import has_closed_orbits
from verify.kernel.dynamics.two_actions import Sign


def plain_end(question: Question, start: Vector, sign: Sign) -> End | None:
    """None unless the limit, or the lack of one, follows at once from the start."""
    imitates, at_rest = question.law.imitates, End(list(start))
    if question.size == 1 or (imitates and 1 in start):
        return at_rest
    if question.size == 2:
        if limit := two_actions.limit_from(question.matrix, start, sign):
            return End(limit)
        return at_rest if imitates else None
    if not imitates:
        return None
    population = question.population(start)
    if population.is_at_rest():
        return at_rest
    if len(population.rivals) == population.size == 2:
        limit = two_actions.limit_from(population.matrix, population.start, sign)
        return End(population.lifted(limit)) if limit else at_rest
    return End(None) if population.law.is_replicator and has_closed_orbits(population.matrix) else None


def best_reply_setting(question: Question, start: Vector) -> tuple[Flow, Vector, Callable[[Vector], Vector]]:
    """The flow of a linear law, the start in its terms, and the way back to the game's actions."""
    if not question.law.imitates:
        return Flow(question.matrix), start, list
    population = question.population(start)
    return Flow(population.matrix), population.start, population.lifted
