"""The share of a basin that a claim for large N gives at values of its symbols."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from verify.exact.balls import precision
from verify.kernel.logic.arguments import limit_goals
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import Open, Term, conjuncts, replaced, with_domain
from verify.kernel.logic.values import Point, Range, Ranges, holds, true_at

BITS = 256


def goals_at(statement: Statement, used: Sequence[Statement], point: Point) -> list[Term]:
    goals = [*statement.hypotheses, *statement.obligations, *limit_goals(statement, used)]
    return conjuncts(replaced(with_domain(goals), point))


def least_share(
    statement: Statement, used: Sequence[Statement], point: Point, floors: Sequence[Fraction]
) -> Fraction | None:
    """The share of the starts whose shares exceed `floors`, if all those meet the conditions for the basin."""
    starts, room = [statement.start[share] for share in statement.flow.shares], 1 - sum(floors)
    if len(floors) != len(starts) or room <= 0 or min(floors) <= 0:
        return None
    inside = statement.at_start(statement.flow.space)
    goals = goals_at(statement, used, {name: value for name, value in point.items() if name not in starts})
    with suppress(Open), precision(BITS):
        box = Ranges(
            {x: Range(Range.exactly(a).low, Range.exactly(a + room).high) for x, a in zip(starts, floors, strict=True)}
        )
        if all(goal in inside or (holds(goal, box.sign) if goal.symbols else true_at([goal], {})) for goal in goals):
            return Fraction(room) ** (len(floors) - 1)
    return None
