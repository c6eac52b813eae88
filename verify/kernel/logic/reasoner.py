"""The link between the rules and the lemmas: the prover searches for a lemma, and the checker looks it up."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from verify.base.errors import brief
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import FALSE, Open, Term, apply, conjuncts, domain, negated, replaced, with_domain
from verify.kernel.logic.values import true_at

if TYPE_CHECKING:
    from verify.kernel.logic.abstraction import Advice

# Whether formulas are shown to contradict each other.
Oracle = Callable[[list[Term]], bool]


class Reasoner:
    """A context is a list of formulas that hold, which a relation does only where its terms are defined."""

    def __init__(self, oracle: Oracle, advice: "Advice" = lambda _: ()) -> None:
        self._oracle, self._advice = oracle, advice

    def _follows(self, context: list[Term], goal: Term) -> bool:
        if goal in context or FALSE in context or (not goal.symbols and true_at([goal], {})):
            return True
        if goal.is_plain and all(formula.is_plain for formula in context):
            return self._oracle(conjuncts([*context, negated(goal)]))
        from verify.kernel.logic import abstraction, sums

        return sums.Sums(partial(abstraction.contradict, self._oracle, self._advice)).follows(context, goal)

    def need(self, context: Sequence[Term], goals: Iterable[Term], where: str = "") -> None:
        """Show that the goals are defined and true, or raise Open."""
        known, stated = conjuncts(context), conjuncts(goals)
        for goal in with_domain(stated):
            if not self._follows(known, goal):
                why = ", without which a term is undefined" if goal in domain(stated) else ""
                what = f"{brief(goal, 100)}{why}" if goal is not FALSE else "a relation that is false or undefined"
                raise Open(f"{where}could not show {what}", [*known, negated(goal)])

    def shows(self, context: Sequence[Term], *goals: Term) -> bool:
        with suppress(Open):
            self.need(context, goals)
            return True
        return False

    def lemma(self, context: Sequence[Term], used: Statement, values: Mapping[Term, Term] | None = None) -> list[Term]:
        """What a proved relation adds to a context: its conclusions, or else that its assumptions imply them."""
        unmet, values = list[Term](), values or {}
        for hypothesis in [*domain(values.values()), *replaced(used.hypotheses, values)]:
            if not self.shows([*context, *unmet], hypothesis):
                unmet.append(hypothesis)
        return conjuncts([apply("or", *map(negated, unmet), apply("and", *replaced(used.conclusions, values)))])
