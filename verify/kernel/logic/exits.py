"""States from which a path breaks a claim, as far as that can be told without following it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from operator import sub

from verify.exact.balls import tick
from verify.kernel.logic.flows import Flow, derivative, jumps
from verify.kernel.logic.paths import sides
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import FALSE, Open, Term, apply, closure, compare, conjuncts, domain, negated


def _nearby(formulas: Sequence[Term], moving: set[str]) -> list[Term]:
    """Conditions under which the formulas hold at a state and all around it."""
    if jumps(formulas, moving):
        return [FALSE]
    strict = (negated(closure(negated(own))) if own.symbols & moving else own for own in conjuncts(formulas))
    return [*domain(formulas, moving), *strict]


def _entering(statement: Statement, formula: Term) -> Term:
    """A condition on a start under which the formula holds for a while: all around it, or on an edge that is left."""
    flow, around = statement.system, apply("and", *_nearby([formula], statement.moving))
    if formula.head == ">=" and formula.symbols & statement.moving and around is not FALSE:
        with suppress(Open):
            rises = (compare(derivative(formula.args[0], own.velocity | statement.clocks), ">") for own in flow.regimes)
            ways = [apply("or", *map(negated, own.conditions), up) for own, up in zip(flow.regimes, rises, strict=True)]
            return apply(
                "or", around, apply("and", formula, *domain([formula], statement.moving), *flow.distinct, *ways)
            )
    return around


def _false_starts(statement: Statement) -> Iterator[list[Term]]:
    """Conditions on a start under which an `along` fails there, or with `later` just after it."""
    goals, during = [goal for goal in statement.conclusions if goal not in domain(statement.goals)], statement.during
    if statement.claim.later:
        goals = [closure(goal) for goal in conjuncts(statement.goals) if not jumps([goal], statement.moving)]
        if jumps(statement.clocks.values(), statement.moving):
            return iter(())
        during = [_entering(statement, formula) for formula in conjuncts(during)]
        during += domain(statement.clocks.values(), statement.moving)
    return ([*statement.hypotheses, *during, negated(goal)] for goal in goals)


def _exits(statement: Statement) -> Iterator[list[Term]]:
    """Conditions on a state under which a path through it breaks the claim."""
    flow, region, during = statement.system, sides(statement.goals), _nearby(statement.during, statement.moving)
    smooth = list(domain([*region, *statement.clocks.values()], statement.moving))
    if jumps(statement.clocks.values(), statement.moving):
        return
    has_past = statement.is_about_states and not any(statement.time.label in own.symbols for own in flow.entries)
    for side in region:
        margin, is_open = side.args[0], side.head == ">" and not statement.claim.later
        if is_open and not has_past:
            continue
        known = statement.hypotheses
        if is_open:  # the state is not in the region, but the states just before it are
            others = [other for other in conjuncts([*statement.assumed, *region]) if other is not side]
            known = [*statement.setting, *_nearby(others, statement.moving)]
        known = [*known, *smooth, *flow.distinct, *during, compare(margin, "==")]
        falls = [compare(derivative(margin, {**regime.velocity, **statement.clocks}), "<") for regime in flow.regimes]
        if flow.is_smooth:
            yield [*known, *falls]
            continue
        for regime, outwards in zip(flow.regimes, falls, strict=True):
            # The regime applies alone just before, or just after. An imitative dynamic may rest at a tie instead.
            leads = [lead.args[0] for lead in regime.conditions]
            turns = [compare(derivative(lead, regime.velocity), "<" if is_open else ">") for lead in leads]
            ties = turns if is_open or not statement.flow.dynamic.imitates else [FALSE] * len(leads)
            alone = [apply("or", compare(lead, ">"), turn) for lead, turn in zip(leads, ties, strict=True)]
            yield [*known, *regime.conditions, *alone, outwards]
        pairs = zip(flow.regimes, falls, strict=True)
        yield [*known, *(apply("or", *map(negated, regime.conditions), outwards) for regime, outwards in pairs)]


def _detours(flow: Flow, action: int) -> Iterator[list[Term]]:
    """Conditions on a state under which a path from it does not tend to the action."""
    if not flow.is_golman:  # only a state at rest is known
        still = [compare(move, "==") for move in flow.field.velocity.values()]
        yield from [[*still, compare(flow.shares[action], "<", 1)]] * flow.is_smooth
        return
    rows = list(enumerate(flow.matrix))
    if not flow.is_split:  # the best replies to the action gain on it near its corner
        yield [apply("or", *(compare(row[action], ">", flow.matrix[action][action]) for _, row in rows))]
    for k, own in rows:  # another is the only best response wherever its share is at least as great, so it never falls
        tick()
        share, gaps = flow.shares[k], [list(map(sub, own, row)) for j, row in rows if j != k]
        if k != action:
            yield [compare(share * gap[k] + (1 - share) * entry, ">") for gap in gaps for entry in gap]
    if flow.is_smooth:
        yield [compare(payoff, "==", flow.payoffs[0]) for payoff in flow.payoffs]


def breaches(statement: Statement) -> list[list[Term]]:
    """Lists of formulas. A start that meets all of one refutes an `along`, an `invariant` or a `tends_to`."""
    if action := statement.claim.tends_to:
        return [[*statement.hypotheses, *detour] for detour in _detours(statement.flow, action - 1)]
    found = list(_false_starts(statement)) if statement.kind == "along" else []
    with suppress(Open):
        found.extend(_exits(statement))
    return [[*formulas, *statement.system.regular] for formulas in found]  # so that there is a path (Peano)
