"""The rules about paths. docs/trust.md states each.

A path is any Filippov solution from inside the simplex. It never reaches the simplex's boundary, and at almost every
moment its velocity is a mix of those of the regimes that apply. So what is linear in the velocity is shown in each.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from verify.base.errors import brief
from verify.kernel.logic.flows import Regime, Velocity, derivative
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import (
    FALSE,
    ONE,
    ZERO,
    Open,
    Term,
    apply,
    closure,
    compare,
    conjuncts,
    domain,
    is_affine,
    replaced,
)


def sides(formulas: Sequence[Term]) -> list[Term]:
    """The formulas as relations g > 0 and g >= 0."""
    result = []
    for formula in conjuncts(formulas):
        if formula.head not in (">", ">=", "=="):
            raise Open(f"{brief(formula)} is no inequality or equation, so it cannot be followed along a path")
        both = [compare(formula.args[0], sign) for sign in (">=", "<=")]
        result += both if formula.head == "==" else [formula]
    return result


def _about_these_paths(reasoner: Reasoner, statement: Statement, other: Statement) -> list[Term]:
    if not statement.shares_paths_with(other) or other.claim.since != statement.claim.since:
        raise Open(f"{other.claim.id} is about other paths")
    reasoner.need(statement.hypotheses, other.hypotheses, f"to use {other.claim.id}: ")
    return other.conclusions


class Stretch:
    """A path up to a time T > 0, before which `during` and the strict relations of `region` have held.

    `inside` is known at each time between 0 and T, `end` at those times and at T, and `edge` at 0 too.
    """

    def __init__(self, reasoner: Reasoner, statement: Statement, used: Sequence[Statement], region: list[Term]) -> None:
        self.reasoner, self.statement, flow = reasoner, statement, statement.flow
        self.edge = [*statement.hypotheses, *flow.space, compare(statement.time, ">=")]
        followed = [*statement.during, *statement.clocks.values(), *region]
        smooth = conjuncts(domain([*followed, statement.cofactor or ZERO], statement.moving))
        reasoner.need(self.edge, smooth, "inside the simplex: ")
        reasoner.need(statement.hypotheses, flow.distinct, "two actions may be copies: ")
        kept = [side for side in region if side.head == ">" and not statement.claim.later]
        held = [*conjuncts(statement.during), *kept]
        self.edge += [*smooth, *map(closure, held)]
        self.end = [*self.edge, compare(statement.time, ">")]
        self.inside = [*self.end, *held]
        self.waiting: list[Statement] = []  # relations whose assumptions may hold only in one regime, or only at T
        for other in used:
            self._take(other)
        for step in statement.steps:
            reasoner.need(self.end, [step], "along the path: ")
            self.learn([step])

    def learn(self, facts: Sequence[Term]) -> None:
        self.end += facts
        self.inside += facts

    def _take(self, other: Statement) -> None:
        reasoner, statement = self.reasoner, self.statement
        if other.kind in ("along", "invariant"):
            conclusions = _about_these_paths(reasoner, statement, other)
            reasoner.need(self.inside, other.during, f"to use {other.claim.id}: ")
            self.learn(conclusions)
            self.edge += map(closure, other.goals)
        elif other.kind == "show" and not other.claim.for_large:
            if not other.claim.best and reasoner.shows(self.end, *other.hypotheses):
                self.learn(other.conclusions)
            elif not other.claim.best and reasoner.shows(self.inside, *other.hypotheses):
                self.inside += other.conclusions
            else:
                self.waiting.append(other)

    def regimes(self, context: list[Term]) -> list[Regime]:
        """Those that may apply."""
        regimes = self.statement.flow.regimes
        return [
            regime
            for regime in regimes
            if not (regime.conditions and self.reasoner.shows(context + regime.conditions, FALSE))
        ]

    def in_each_regime(self, context: list[Term], goal: Callable[[Velocity], Term], what: str) -> None:
        for regime in self.regimes(context):
            known = [*context, *regime.conditions]
            for other in self.waiting:
                if other.claim.best in (0, regime.action) and self.reasoner.shows(known, *other.hypotheses):
                    known += other.conclusions
            if not self.reasoner.shows(known, goal({**regime.velocity, **self.statement.clocks})):
                where = f" where action {regime.action} is best" if regime.action else ""
                raise Open(f"could not show that {what}{where}")

    def points_inwards(self, context: list[Term], side: Term) -> bool:
        with suppress(Open):
            boundary = [*context, compare(side.args[0], "==")]
            self.in_each_regime(boundary, lambda moves: compare(derivative(side.args[0], moves), ">"), "")
            return True
        return False

    def only_touches(self, region: list[Term]) -> bool:
        """Nagumo: a polytope is not left if, near each face, one regime applies, and does not point outwards."""
        statement = self.statement
        if not all(is_affine(side.args[0], statement.moving) for side in region):
            return False
        inner = self.regimes(self.inside)
        for margin in (side.args[0] for side in region):
            face = [*statement.hypotheses, *statement.flow.space, *map(closure, region), compare(margin, "==")]
            regimes = inner if len(inner) == 1 else self.regimes(face)
            rises = (compare(derivative(margin, regime.velocity), ">=") for regime in regimes)
            if len(regimes) > 1 or not self.reasoner.shows(face, *rises):
                return False
        return True

    def outgrows(self, side: Term, cofactor: Term) -> None:
        """Grönwall: if g' + c g >= 0, then g exp(∫c) never falls, and it rises if the inequality is strict."""
        margin, rises = side.args[0], side.head == ">" and self.statement.claim.later
        context = [*self.inside, *([compare(margin, "<")] if side.head == ">=" else [])]

        def grows(moves: Velocity) -> Term:
            return compare(derivative(margin, moves) + cofactor * margin, ">" if rises else ">=")

        self.in_each_regime(context, grows, f"the motion keeps {brief(side, 100)}")


def _keep(stretch: Stretch, side: Term) -> None:
    reasoner, statement = stretch.reasoner, stretch.statement
    if statement.cofactor is not None:
        return stretch.outgrows(side, statement.cofactor)
    if reasoner.shows(stretch.end, side):
        return None
    try:
        return stretch.outgrows(side, ZERO)
    except Open:
        if not statement.claim.later and stretch.points_inwards(stretch.edge, side):
            return None
        # Where the field only touches the boundary, its Lipschitz constant is a cofactor.
        steep = 100 * sum((entry * entry for entry in dict.fromkeys(statement.flow.entries)), ZERO)
        for cofactor in (ONE, steep):
            with suppress(Open):
                return stretch.outgrows(side, cofactor if side.head == ">" else -cofactor)
        raise


def show_along(reasoner: Reasoner, statement: Statement, used: Sequence[Statement], goals: Sequence[Term]) -> None:
    """The goals hold at every time before which `during` has held. Look at the first time that a strict one fails."""
    later, region = statement.claim.later, sides(goals)
    stretch = Stretch(reasoner, statement, used, region)
    reasoner.need(statement.hypotheses, statement.at_start(map(closure, region) if later else region), "at the start: ")
    if statement.kind == "invariant" and statement.cofactor is None:
        closed = [*stretch.edge, *map(closure, region)]
        if stretch.only_touches(region) or all(stretch.points_inwards(closed, side) for side in region):
            return
    for side in region:
        _keep(stretch, side)
        stretch.learn([side])
        stretch.edge.append(closure(side))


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
    stretch = Stretch(reasoner, statement, used, [])
    earlier = [other for other in used if other.kind == "reaches" and other.during == statement.during]
    known = [*stretch.end, apply("or", *(compare(side.args[0], "==") for side in during))]
    for other in earlier:
        known += _about_these_paths(reasoner, statement, other)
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
        share, stretch = flow.shares[action - 1], Stretch(reasoner, statement, used, [])
        return _show_rate(stretch, lambda moves, rate: compare(moves[share], ">=", rate * (1 - share)))
    arrivals = [other for other in used if other.kind == "reaches"]
    if not statement.shares_paths_with(sequel) or len({tuple(other.during) for other in arrivals}) != 1:
        raise Open(f"to use {sequel.claim.id}, the same paths must reach its start, at one moment")
    known = [*statement.hypotheses, *flow.space]
    for other in arrivals:
        known += _about_these_paths(reasoner, statement, other)
    restart = replaced(sequel.hypotheses, {sequel.start[state]: state for state in flow.states})
    return reasoner.need(known, restart, f"to use {sequel.claim.id}: ")


def _show_invariant(reasoner: Reasoner, statement: Statement, used: Sequence[Statement]) -> None:
    about_start = [formula for formula in statement.assumed if formula.symbols & statement.moving]
    try:
        show_along(reasoner, statement, used, statement.goals)
    except Open:
        if not about_start:
            raise
        with suppress(Open):  # what is assumed of the start may last too
            return show_along(reasoner, statement, used, [*statement.goals, *about_start])
        raise


RULES: dict[str, Callable[[Reasoner, Statement, Sequence[Statement]], None]] = {
    "invariant": _show_invariant,
    "along": lambda reasoner, statement, used: show_along(reasoner, statement, used, statement.goals),
    "reaches": show_reaches,
    "tends_to": show_tends_to,
}
