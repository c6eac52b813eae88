"""The search for lemmas: with names folded and unfolded, then by cases, then with other bounds."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice, product

from verify.kernel.logic.arguments import Point
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.splits import cases
from verify.kernel.logic.terms import CHOICES, Open, Term, apply, subterms
from verify.kernel.logic.values import true_at
from verify.search.prover.attempts import Attempt
from verify.search.prover.bounds import PLANS
from verify.search.prover.budget import Budget
from verify.search.prover.library import Holds, Lemma, Library
from verify.search.prover.points import Space, may_hold

# Names to leave folded, from the most to none.
_OPAQUE = (("d", "pibar"), ("d",), ())
MAX_SAMPLES = 5000


class Search(Budget):
    """An oracle for one claim."""

    def __init__(self, seconds: float, library: Library) -> None:
        super().__init__(seconds)
        self.gave_up = False  # whether more effort might change an answer
        self._library = library
        self._tried: dict[tuple[Term, ...], int] = {}  # the greatest effort that was spent in vain

    def __call__(self, formulas: list[Term]) -> bool:
        return isinstance(self.answer(formulas), Lemma)

    def solution(self, formulas: list[Term]) -> Point | None:
        """Values at which the formulas certainly hold."""
        answer = self.answer(formulas)
        return answer.point if isinstance(answer, Holds) else None

    def answer(self, formulas: list[Term]) -> Lemma | Holds | None:
        self.check()
        if known := self._library.answer(formulas):
            return known
        if self._tried.get(key := tuple(formulas), 0) < self.effort:
            try:
                if lemma := next(filter(None, _Question(self, formulas).tries()), None):
                    self._library.add(lemma)
                    return lemma
            except Holds as holds:
                return self._library.solved.setdefault(key, holds.with_traceback(None))
            self._tried[key] = self.effort
        self.gave_up = True
        return None

    def lemmas_for(self, argument: Callable[[Reasoner], object]) -> list[Lemma]:
        """Those that the argument draws on, and with which it takes the same course for the checker."""
        answers: list[tuple[list[Term], object]] = []

        def oracle(formulas: list[Term]) -> bool:
            answers.append((formulas, self.answer(formulas)))
            return isinstance(answers[-1][1], Lemma)

        argument(Reasoner(oracle))
        lemmas = list(dict.fromkeys(answer for _, answer in answers if isinstance(answer, Lemma)))
        missed = [set(formulas) for formulas, answer in answers if not isinstance(answer, Lemma)]
        is_changed = any(known.issuperset(lemma.formulas) for known in missed for lemma in lemmas)
        return self.lemmas_for(argument) if is_changed else lemmas


class _Question:
    """Whether formulas contradict each other. A solution that turns up is raised as Holds."""

    def __init__(self, search: Search, formulas: list[Term]) -> None:
        self._search, self._formulas = search, formulas

    @cached_property
    def _space(self) -> Space:
        return Space(self._formulas, apply("and", *self._formulas).symbols)

    def _confirm(self, point: Point) -> None:
        if may_hold(self._formulas, point) and true_at(self._formulas, point):
            raise Holds(point)
        if may_hold(self._space.formulas, point) and true_at(self._formulas, whole := self._space.completed(point)):
            raise Holds(whole)

    def tries(self) -> Iterator[Lemma | None]:
        """Each way to find a lemma, the cheapest first. A new rule of inference takes its place here."""
        if not self._formulas:
            raise Holds({})
        parts = subterms(self._formulas)
        labels = {term.label for term in parts if term.head == "named"}
        levels = {frozenset(label for label in labels if label.startswith(level)): level for level in _OPAQUE}
        choice = next((term for term in parts if term.head in CHOICES), None)
        attempts = []
        for opaque in levels.values():
            with suppress(Open):
                attempts.append(Attempt(self._search, self._formulas, opaque, self._confirm))
                yield attempts[-1].lemma(PLANS[0], quickly=True)
        for point in islice(self._space.samples(min(200 * self._search.effort, MAX_SAMPLES)), 5):
            self._confirm(point)
        if choice:
            yield self._by_cases(choice)
        for plan, attempt in product(PLANS, attempts):
            with suppress(Open):
                if attempt.is_worth(plan):
                    yield attempt.lemma(plan, quickly=bool(choice))

    def _by_cases(self, choice: Term) -> Lemma | None:
        lemmas = []
        for case in cases(self._formulas, choice):
            answer = self._search.answer(case)
            if isinstance(answer, Holds):
                self._confirm(answer.point or {})
                raise Holds(None)
            if answer is None:
                return None
            lemmas.append(answer)
        needed = {formula for lemma in lemmas for formula in lemma.formulas}
        formulas = [formula for formula in self._formulas if formula in needed or choice in subterms([formula])]
        return Lemma(formulas, "cases", {"choice": choice, "lemmas": list(dict.fromkeys(lemmas))})
