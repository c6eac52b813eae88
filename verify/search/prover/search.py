"""The search for solver steps: with names folded and unfolded, then by cases, then with other bounds."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import islice, product

from verify.kernel.logic.arguments import Point
from verify.kernel.logic.steps import branches
from verify.kernel.logic.terms import CHOICES, Open, Term, apply, subterms
from verify.kernel.logic.values import true_at
from verify.search.prover.attempts import Attempt, Holds, Solver, Step
from verify.search.prover.bounds import PLANS
from verify.search.prover.points import Space, may_hold

# Names to leave folded, from the most to none.
_OPAQUE = (("d", "pibar"), ("d",), ())
MAX_SAMPLES = 5000
Answers = dict[tuple[Term, ...], Step | Holds]


class Search(Solver):
    """An oracle for one claim. `steps` records what was found."""

    def __init__(self, seconds: float, answers: Answers) -> None:
        """`answers` is shared with other claims, which often ask the same."""
        super().__init__(seconds)
        self.steps: list[Step | None] = []
        self.gave_up = False  # whether more effort might change an answer
        self._answers = answers

    def __call__(self, formulas: list[Term]) -> bool:
        step = self._settled(formulas)
        self.steps.append(step if isinstance(step, dict) else None)
        return isinstance(step, dict)

    def solution(self, formulas: list[Term]) -> Point | None:
        """Values at which the formulas certainly hold."""
        answer = self._settled(formulas)
        return answer.point if isinstance(answer, Holds) else None

    def _settled(self, formulas: list[Term]) -> Step | Holds | None:
        key = tuple(formulas)
        if key not in self._answers:
            self.check_time()
            try:
                if (step := self._step(formulas)) is None:
                    self.gave_up = True
                    return None
                self._answers[key] = step
            except Holds as holds:
                self._answers[key] = holds.with_traceback(None)
        return self._answers[key]

    def _step(self, formulas: list[Term]) -> Step | None:
        if not formulas:
            raise Holds({})
        space = cache(lambda: Space(formulas, apply("and", *formulas).symbols))

        def confirm(point: Point) -> None:
            if may_hold(formulas, point) and true_at(formulas, point):
                raise Holds(point)
            if may_hold(space().formulas, point) and true_at(formulas, whole := space().completed(point)):
                raise Holds(whole)

        parts = subterms(formulas)
        labels = {term.label for term in parts if term.head == "named"}
        levels = {frozenset(label for label in labels if label.startswith(level)): level for level in _OPAQUE}
        has_cases = any(term.head in CHOICES for term in parts)
        attempts = []
        for opaque in levels.values():
            with suppress(Open):
                attempts.append(Attempt(self, formulas, opaque, confirm))
                if step := attempts[-1].step(PLANS[0], quickly=True):
                    return step
        for point in islice(space().samples(min(200 * self.effort, MAX_SAMPLES)), 5):
            confirm(point)
        if has_cases and (step := self._split(formulas, confirm)):
            return step
        for plan, attempt in product(PLANS, attempts):
            with suppress(Open):
                if attempt.is_worth(plan) and (step := attempt.step(plan, quickly=has_cases)):
                    return step
        return None

    def _split(self, formulas: list[Term], confirm: Callable[[Point], None]) -> Step | None:
        steps = []
        for case in branches(formulas):
            answer = self._settled(case)
            if isinstance(answer, Holds):
                confirm(answer.point or {})
                raise Holds(None)
            if answer is None:
                return None
            steps.append(answer)
        return {"cases": steps}
