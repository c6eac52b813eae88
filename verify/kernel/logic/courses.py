"""Each kind of claim about paths, from the rules of `paths.py`. docs/theory/inference.md states those added here."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from verify.base.errors import brief
from verify.kernel.logic.flows import Velocity, has_poles, jumps
from verify.kernel.logic.paths import Aim, Stretch, about_these_paths, show_along, sides
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import Open, Term, apply, closure, compare, conjuncts, replaced


def _guesses(statement: Statement) -> Iterator[list[Term]]:
    """Regions that a path may never leave. Nothing rests on their choice, since each is proved before it is used."""
    flow, action = statement.system, statement.claim.tends_to

    def followable(formulas: Sequence[Term]) -> list[Term]:
        moving = (formula for formula in conjuncts(formulas) if formula.symbols & statement.moving)
        return sides([formula for formula in moving if formula.head in (">", ">=", "==")])

    assumed = followable(statement.assumed)
    for state in () if flow.is_bounded else flow.states:
        yield from ([compare(state, sign)] for sign in (">", "<", ">="))
    yield assumed
    yield from ([side] for side in assumed)
    leads = [compare(lead.args[0], ">") for lead in statement.flow.leads(action - 1)] if action else []
    yield followable(leads)
    rising = [statement.flow.shares[action - 1]] if action else [*flow.states, *(-state for state in flow.states)]
    for term in [*rising, *(side.args[0] for side in assumed)]:
        yield [compare(term, ">=", *statement.at_start([term]))]


def _with_lasting(
    reasoner: Reasoner, statement: Statement, used: Sequence[Statement], finish: Callable[[list[Term]], None]
) -> None:
    """Try to finish, and again whenever a further region is found to last."""
    lasting: list[Term] = []
    try:
        return finish(lasting)
    except Open:
        for region in _guesses(statement):
            if set(lasting).issuperset(region) or not reasoner.shows(statement.hypotheses, *statement.at_start(region)):
                continue
            with suppress(Open):
                show_along(reasoner, statement, used, Aim(region, lasting, is_region=True))
                lasting = [*lasting, *region]
                return finish(lasting)
        raise


def _show_relations(reasoner: Reasoner, statement: Statement, used: Sequence[Statement]) -> None:
    is_region = statement.kind == "invariant"
    aim = Aim(sides(statement.goals), (), statement.steps, statement.cofactor, statement.claim.later, is_region)
    about_start = [formula for formula in statement.assumed if formula.symbols & statement.moving]

    def finish(lasting: list[Term]) -> None:
        try:
            show_along(reasoner, statement, used, aim._replace(lasting=lasting))
        except Open:
            if is_region and about_start and not lasting:
                with suppress(Open):  # the region and what is assumed of the start may keep each other true
                    return show_along(
                        reasoner, statement, used, aim._replace(region=[*aim.region, *sides(about_start)])
                    )
            raise

    _with_lasting(reasoner, statement, used, finish)


def _show_rise(stretch: Stretch, used: Sequence[Statement], share: Term) -> None:
    """On a compact set, a continuous velocity that is positive has a least value. So the share passes each level."""
    moving, clocks = stretch.statement.moving, {x.label for own in (stretch.statement, *used) for x in own.clocks}

    def is_closed(fact: Term) -> bool:
        return not (has_poles([fact], moving) or fact.symbols & clocks or jumps([fact], moving))

    compact = [closure(fact) if fact.symbols & moving else fact for fact in stretch.inside if is_closed(fact)]
    for regime in stretch.regimes(stretch.inside):
        known = [*compact, *regime.conditions, compare(share, "<", 1)]
        stretch.reasoner.need(known, [compare(regime.velocity[share], ">")], "without a rate, and in the limit: ")


def _show_rate(stretch: Stretch, goal: Callable[[Velocity, Term], Term]) -> None:
    rate = stretch.statement.rate
    if rate is None:
        raise Open("the claim gives no rate")
    stretch.reasoner.need(stretch.statement.hypotheses, [compare(rate, ">")])
    stretch.in_each_regime(
        stretch.inside, lambda moves: goal(moves, rate), f"the share moves at the rate {brief(rate)}"
    )


def show_reaches(reasoner: Reasoner, statement: Statement, used: Sequence[Statement]) -> None:
    """A share cannot fall at a fixed rate for ever. So `during` ends, at a time when one of its relations is tight."""
    during = sides(statement.during)
    if any(side.head != ">" for side in during):
        raise Open("the relations under during must be strict, to have a first moment at which one fails")
    stretch = Stretch(reasoner, statement, used, Aim(steps=statement.steps))
    earlier = [other for other in used if other.kind == "reaches" and other.during == statement.during]
    known = [*stretch.end, apply("or", *(compare(side.args[0], "==") for side in during))]
    for other in earlier:
        known += about_these_paths(reasoner, statement, other)
    if not earlier:
        reasoner.need(statement.hypotheses, statement.at_start(during), "at the start: ")
        share = statement.flow.shares[statement.claim.falls - 1]
        _show_rate(stretch, lambda moves, rate: compare(moves[share], "<=", -rate))
    for other in stretch.waiting:
        known += reasoner.lemma(known, other)
    reasoner.need(known, statement.goals, "at that moment: ")


def show_tends_to(reasoner: Reasoner, statement: Statement, used: Sequence[Statement]) -> None:
    """If x' >= rate (1 - x), then x tends to 1. So it does if the path reaches a start from which it does."""
    action, flow = statement.claim.tends_to, statement.flow
    sequel = next((other for other in used if other.claim.tends_to == action), None)
    if sequel is None:
        share = flow.shares[action - 1]

        def finish(lasting: list[Term]) -> None:
            stretch = Stretch(reasoner, statement, used, Aim((), lasting, statement.steps))
            if statement.rate is None:
                return _show_rise(stretch, used, share)
            return _show_rate(stretch, lambda moves, rate: compare(moves[share], ">=", rate * (1 - share)))

        return _with_lasting(reasoner, statement, used, finish)
    arrivals = [other for other in used if other.kind == "reaches"]
    if not statement.shares_paths_with(sequel) or len({tuple(other.during) for other in arrivals}) != 1:
        raise Open(f"to use {sequel.claim.id}, the same paths must reach its start, at one moment")
    known = [*statement.hypotheses, *flow.space]
    for other in arrivals:
        known += about_these_paths(reasoner, statement, other)
    restart = replaced(sequel.hypotheses, {sequel.start[state]: state for state in flow.states})
    return reasoner.need(known, restart, f"to use {sequel.claim.id}: ")


RULES: dict[str, Callable[[Reasoner, Statement, Sequence[Statement]], None]] = {
    "invariant": _show_relations,
    "along": _show_relations,
    "reaches": show_reaches,
    "tends_to": show_tends_to,
}
