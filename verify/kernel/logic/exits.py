"""States from which a path breaks a claim at once."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from verify.kernel.logic.flows import derivative
from verify.kernel.logic.paths import sides
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import FALSE, Open, Term, apply, compare, conjuncts, domain, negated


def _exits(statement: Statement) -> Iterator[list[Term]]:
    """Conditions on a state under which a path through it breaks the claim."""
    flow, region = statement.flow, sides(statement.goals)

    def strictly(formulas: Sequence[Term]) -> list[Term]:
        fixed = [formula for formula in conjuncts(formulas) if not formula.symbols & statement.moving]
        moving = [formula for formula in conjuncts(formulas) if formula not in fixed]
        return fixed + [compare(side.args[0], ">") for side in sides(moving)]

    during = strictly(statement.during)
    smooth = list(domain([*region, *during, *statement.clocks.values()], statement.moving))
    for side in region:
        margin, is_open = side.args[0], side.head == ">" and not statement.claim.later
        if is_open and not statement.is_about_states:
            continue
        known = statement.hypotheses
        if is_open:  # the state is not in the region, but the states just before it are
            others = [other for other in conjuncts([*statement.assumed, *region]) if other is not side]
            known = [*statement.setting, *domain(others, statement.moving), *strictly(others)]
        known = [*known, *smooth, *flow.distinct, *during, compare(margin, "==")]
        falls = [compare(derivative(margin, {**regime.velocity, **statement.clocks}), "<") for regime in flow.regimes]
        if flow.is_smooth:
            yield [*known, *falls]
            continue
        for regime, outwards in zip(flow.regimes, falls, strict=True):
            # The regime applies alone just before, or just after. An imitative dynamic may rest at a tie instead.
            leads = [lead.args[0] for lead in regime.conditions]
            turns = [compare(derivative(lead, regime.velocity), "<" if is_open else ">") for lead in leads]
            ties = turns if is_open or not flow.dynamic.imitates else [FALSE] * len(leads)
            alone = [apply("or", compare(lead, ">"), turn) for lead, turn in zip(leads, ties, strict=True)]
            yield [*known, *regime.conditions, *alone, outwards]
        pairs = zip(flow.regimes, falls, strict=True)
        yield [*known, *(apply("or", *map(negated, regime.conditions), outwards) for regime, outwards in pairs)]


def breaches(statement: Statement) -> list[list[Term]]:
    """Lists of formulas. A start that meets all of one refutes an `along` or an `invariant`."""
    at_once = statement.conclusions if statement.kind == "along" else []
    known = [*statement.hypotheses, *statement.during]
    found = [[*known, negated(goal)] for goal in at_once if goal not in domain(statement.goals)]
    with suppress(Open):
        found.extend(_exits(statement))
    return found
