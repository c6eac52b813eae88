"""A value from which a claim for large N holds."""

from collections.abc import Sequence
from contextlib import suppress

from verify.exact.balls import precision
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.shares import BITS, goals_at
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.tails import Tails
from verify.kernel.logic.terms import Open, Term, compare, domain, whole
from verify.kernel.logic.values import Point, Ranges, holds, true_at


def holds_from(reasoner: Reasoner, statement: Statement, used: Sequence[Statement], point: Point, least: Term) -> bool:
    """Whether a claim for large N holds, at these values of the other symbols, for every N from `least` on."""
    large = statement.large
    goals = goals_at(statement, used, {name: value for name, value in point.items() if name is not large})
    if least.symbols or any(goal.symbols - {large.label} for goal in goals) or not true_at(domain([least]), {}):
        return False
    for goal in (goal for goal in goals if goal is not whole(large)):
        with suppress(Open), precision(BITS):
            if goal.is_plain and holds(goal, Tails(Ranges({}).range(least)).sign) and goal.symbols:
                continue
        if not reasoner.shows([compare(large, ">=", least)], goal):
            return False
    return True
