"""The search for lemmas: with names folded and unfolded, then by cases, by a person's moves, and with other bounds."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice, product
from math import inf

from verify.kernel.logic.abstraction import Advice
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.splits import cases
from verify.kernel.logic.terms import CHOICES, Open, Term, apply, subterms
from verify.kernel.logic.values import Point, true_at
from verify.search.prover.attempts import Attempt
from verify.search.prover.bounds import PLANS
from verify.search.prover.budget import Budget, Exhausted
from verify.search.prover.library import Holds, Lemma, Library
from verify.search.prover.moves import Move, Moves, Step
from verify.search.prover.points import Space, may_hold
from verify.search.prover.shapes import expanded_length, high_powers, is_raised

# Names to leave folded, from the most to none.
_OPAQUE = (("d", "pibar"), ("d",), ())
MAX_SAMPLES = 5000
FIRST_TRY = 100_000  # the work for polynomials alone, before the moves
SHORT_EXPANSION = 2000  # terms
MAX_DEPTH, MOVES = 6, 24  # moves within moves, and moves for one question and one unit of effort


class Search(Budget):
    """An oracle for one claim."""

    def __init__(self, seconds: float, library: Library) -> None:
        super().__init__(seconds)
        self.gave_up = False  # whether more effort might change an answer
        self._library = library
        self._tried: dict[tuple[Term, ...], int] = {}  # the greatest effort that was spent in vain
        self.depth = self.moves_left = 0
        self.moves_from = 1  # the least effort at which moves are tried
        self.narrowed: dict[frozenset[Term], list[Term]] = {}  # from formulas to their case that stayed open
        self.asked: dict[int, list[Term]] = {}  # a rule's last question, at each depth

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

    def lemmas_for(
        self, argument: Callable[[Reasoner], object], aside: Collection[Term] = (), advice: Advice = lambda _: ()
    ) -> list[Lemma]:
        """Those that the argument draws on, and with which it takes the same course for the checker."""
        answers: list[tuple[list[Term], object]] = []

        def oracle(formulas: list[Term]) -> bool:
            self.asked[self.depth] = formulas
            answers.append((formulas, self.answer([own for own in formulas if own not in aside])))
            return isinstance(answers[-1][1], Lemma)

        argument(Reasoner(oracle, advice))
        lemmas = list(dict.fromkeys(answer for _, answer in answers if isinstance(answer, Lemma)))
        missed = [set(formulas) for formulas, answer in answers if not isinstance(answer, Lemma)]
        is_changed = any(known.issuperset(lemma.formulas) for known in missed for lemma in lemmas)
        return self.lemmas_for(argument, aside, advice) if is_changed else lemmas

    def _taken(self, step: Step) -> Lemma:
        rule = step.rule.__name__.removeprefix("by_")
        try:
            lemmas = self.lemmas_for(lambda reasoner: step.rule(reasoner, step.formulas, **step.hints), step.aside)
        except (Open, Exhausted):
            if rule == "split" and set(case := self.asked.get(self.depth, [])) >= set(step.formulas):
                self.narrowed[frozenset(step.formulas)] = case if case[-1] in step.formulas else []
            raise
        self._library.add(lemma := Lemma(step.formulas, rule, {**step.hints, "lemmas": lemmas}))
        return lemma

    def first_to_work(self, moves: Iterator[Move]) -> Lemma | None:
        self.depth += 1
        try:
            while self.depth <= MAX_DEPTH and self.moves_left > 0 and (move := next(moves, None)):
                self.moves_left -= 1
                with suppress(Open):
                    return list(map(self._taken, move))[-1]
            return None
        finally:
            self.depth -= 1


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

    @cached_property
    def _moves(self) -> Moves:
        return Moves(self._formulas, Reasoner(self._search), self._search.effort)

    def _sample(self) -> None:
        for point in islice(self._space.samples(min(200 * self._search.effort, MAX_SAMPLES)), 5):
            self._confirm(point)

    def _with_high_powers(self) -> Iterator[Lemma | None]:
        light = [formula for formula in self._formulas if not high_powers([formula])]
        if self._formulas[-1] in light and isinstance(answer := self._search.answer(light), Lemma):
            yield answer
        self._sample()
        with suppress(Open):
            if expanded_length(high_powers(self._formulas)) <= SHORT_EXPANSION:
                yield Attempt(self._search, self._formulas, (), self._confirm).at_sight()
        yield self._search.first_to_work(self._moves.before_expanding())

    def tries(self) -> Iterator[Lemma | None]:
        """Each way to find a lemma, the cheapest first. A new rule of inference takes its place here."""
        if not self._formulas:
            raise Holds({})
        parts = subterms(self._formulas)
        labels = {term.label for term in parts if term.head == "named"}
        levels = {frozenset(label for label in labels if label.startswith(level)): level for level in _OPAQUE}
        choice = next((term for term in parts if term.head in CHOICES), None)
        search, attempts = self._search, []
        search.moves_left = search.moves_left if search.depth else MOVES * search.effort
        may_move = search.effort >= max(search.moves_from, 4 if labels else 1)  # a game's terms are long for moves
        is_movable = may_move and any(map(is_raised, parts))
        if may_move and high_powers(parts):
            yield from self._with_high_powers()
        for opaque in levels.values():
            with suppress(Open):
                attempts.append(Attempt(self._search, self._formulas, opaque, self._confirm))
                yield attempts[-1].lemma(PLANS[0], quickly=True, work=FIRST_TRY * search.effort if is_movable else inf)
        self._sample()
        if choice:
            yield self._by_cases(choice)
        if is_movable:
            for point in self._space.climbs(search.effort):
                self._confirm(point)
            yield search.first_to_work(self._moves.promising())
        for plan, attempt in product(PLANS[: 2 * search.effort if search.depth else None], attempts):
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
