"""What proves each kind of claim.

The rules about paths, and those about large N, are loaded only for such claims, so that no other rests on them.
"""

from collections.abc import Sequence

from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import Open, Term, compare, with_domain


def limit_goals(statement: Statement, used: Sequence[Statement]) -> list[Term]:
    """What must hold for large N: for a basin, that the start is one whose path tends to the action."""
    if statement.kind == "show":
        return statement.goals
    from verify.kernel.logic.paths import basin_conditions

    return basin_conditions(statement, used)


def _show_apart(reasoner: Reasoner, statement: Statement, used: Sequence[Statement]) -> None:
    """Shares that tend to 1 leave no room for another basin of the same dynamic."""
    games = {own.flow.matrix for own in [statement, *used] if own.claim.matrix}
    actions, sizes = {other.claim.basin_of for other in used} - {0}, {other.large for other in used}
    if len(used) < 2 or len(actions) < len(used) or len(games) > 1 or len(sizes) > 1:
        raise Open("the claims used must give the basins of different actions in one game, which is this claim's")
    if statement.claim.dynamic and not all(map(statement.shares_paths_with, used)):
        raise Open("the claims used are about other dynamics than this one")
    for other in used:
        reasoner.need(statement.hypotheses, other.assumed, f"to use {other.claim.id}: ")


def _show_relations(reasoner: Reasoner, statement: Statement, used: Sequence[Statement]) -> None:
    known = list(statement.hypotheses)
    for other in used:
        if other.kind == "show" and not other.claim.for_large:
            known += reasoner.lemma(known, other, statement.values_for(other))
    for goal in [*statement.steps, *statement.goals]:
        reasoner.need(known, [goal])
        known += with_domain([goal])


def argue(reasoner: Reasoner, statement: Statement, used: Sequence[Statement]) -> None:
    """Derive the statement from the statements used, or raise Open."""
    if statement.kind == "basin_of" and statement.flow.is_split:  # or there is no start, and no share to speak of
        weight, assumed = statement.flow.weight, statement.premises["assume"]
        reasoner.need(assumed, [compare(weight, ">"), compare(weight, "<", 1)], "with two subpopulations: ")
    if statement.is_limit:
        from verify.kernel.logic.eventually import show_eventually

        goals = [*statement.obligations, *statement.steps, *limit_goals(statement, used)]
        show_eventually(reasoner, statement, used, goals)
        return
    reasoner.need(statement.hypotheses, statement.obligations, "the scale must be positive: ")
    if statement.is_path:
        from verify.kernel.logic.courses import RULES

        RULES[statement.kind](reasoner, statement, used)
    else:
        {"show": _show_relations, "apart": _show_apart}[statement.kind](reasoner, statement, used)
