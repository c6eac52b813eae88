"""A question about floors, sums, whole powers and unknown functions, put as one about real symbols.

Each such term becomes a symbol, and true facts about it join the question. Where a term is undefined, its symbol is 0,
except that a sum adds up those of its terms that are defined.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations

from verify.kernel.logic import functions
from verify.kernel.logic.algebra import Algebra
from verify.kernel.logic.notation import is_whole
from verify.kernel.logic.terms import (
    FALSE,
    OPAQUE,
    TRUE,
    ZERO,
    Term,
    apply,
    compare,
    conjuncts,
    domain,
    negated,
    rebuilt,
    subterms,
    summand,
    symbol,
    whole,
    with_domain,
)

MAX_WRITTEN_OUT = 64  # terms of a sum
Fact = tuple[Iterable[Term], Term]  # conditions, and what holds wherever they do
Advice = Callable[["Abstraction"], Iterable[Term]]  # terms to cut at, which need not be whole or of any use


def cut(term: Term) -> Term:
    return apply("or", compare(term, "<="), compare(term, ">=", 1))


class Abstraction:
    """`formulas` have a real solution if the question has one. `wholes` are terms of theirs that are whole there."""

    def __init__(self, question: Sequence[Term], oracle: Callable[[list[Term]], bool]) -> None:
        """The last formula of the question denies a goal. The oracle may settle the conditions of a fact."""
        self._oracle, self._question = oracle, set(question)
        floors = [term for term in subterms(question) if term.head == "floor"]
        self._stated = [term.args[0] for term in floors if whole(term.args[0]) in self._question]
        self.symbols: dict[Term, Term] = {}
        self._plain: dict[Term, Term] = {}
        self._known = [formula for formula in question[:-1] if formula.is_plain]
        self._facts: list[Term] = []
        self._known = conjuncts(map(self.plain, question[:-1]))
        denial = list(map(self.plain, question[-1:]))
        for head, facts in (("Sum", self._of_sums), ("power", self._of_powers), ("call", self._of_calls)):
            self._add(facts(self._met(head)))
        self._add((domain(term.args), _between(term)) for term in self._met("floor"))
        self.formulas = conjuncts([*self._known, *self._facts, *denial])
        self.wholes = list(map(self.plain, [*self._stated, *self._met("floor")]))

    def _met(self, head: str) -> list[Term]:
        return [term for term in self.symbols if term.head == head]

    def plain(self, root: Term) -> Term:
        for term in subterms([root], lambda term: term.is_plain or term in self._plain):
            if term not in self._plain:
                self._plain[term] = term if term.is_plain else self._made_plain(term)
        return self._plain[root]

    def _made_plain(self, term: Term) -> Term:
        args = tuple(self._plain[arg] for arg in term.args)
        if term.head in ("==", "!=") and args[0].head == "-" and args[0].args[0] is args[0].args[1]:
            return TRUE if term.head == "==" else FALSE
        if term.head == "floor" and is_whole(term.args[0], self._stated):
            return args[0]
        if term.head == "power" and all(map(self._holds, with_domain(domain([real := apply("^", *args)])))):
            return real
        if term.head not in OPAQUE:
            return rebuilt(term, args, None)
        label = f"[{term}]"
        while symbol(label) in self.symbols.values():  # different terms may be spelled alike
            label += "'"
        return self.symbols.setdefault(term, symbol(label))

    def _holds(self, formula: Term) -> bool:
        if formula is TRUE or formula in self._known:
            return True
        return formula is not FALSE and self._oracle(conjuncts([*self._known, negated(formula)]))

    def _add(self, facts: Iterable[Fact]) -> None:
        for conditions, fact in facts:
            unmet = [own for own in map(self.plain, with_domain(conditions)) if not self._holds(own)]
            self._facts.append(apply("or", *map(negated, unmet), self.plain(fact)))

    def _offset(self, a: Term, b: Term) -> int | None:
        """b - a, if that is one small whole number wherever both are defined."""
        gap = self.plain(b - a)
        value = Algebra([gap]).form(gap).constant()
        return None if value is None or value.denominator > 1 or abs(value) > MAX_WRITTEN_OUT else int(value)

    def _of_sums(self, sums: list[Term]) -> Iterator[Fact]:
        """A short sum is written out, and so is the difference of two that share all but a few terms."""

        def run(own: Term, before: Term, count: int) -> tuple[list[Term], Term]:
            """The sum over the next `count` indices, which counts backwards if that is negative."""
            parts = [summand(own, before + k) for k in range(min(count, 0) + 1, max(count, 0) + 1)]
            total = sum((term for _, term in parts), ZERO)
            return [formula for defined, _ in parts for formula in defined], total if count >= 0 else -total

        def bounds(*own: Term) -> list[Term]:
            ends = [(total.args[0], total.args[1]) for total in own]
            ordered = [formula for a, b in ends for formula in (whole(a), whole(b), compare(b + 1, ">=", a))]
            return [*domain(arg for total in own for arg in total.args), *ordered]

        for own in sums:
            if (count := self._offset(own.args[0] - 1, own.args[1])) is not None:
                defined, total = run(own, own.args[0] - 1, count)
                yield [*bounds(own), *defined], compare(own, "==", total)
        for a, b in combinations(sums, 2):
            if a.body is b.body:
                low, high, *others = map(self._offset, a.args, b.args)
                if low is not None and high is not None and all(other == 0 for other in others):
                    (before, lost), (after, gained) = run(a, a.args[0] - 1, low), run(a, a.args[1], high)
                    yield [*bounds(a, b), *before, *after], compare(b, "==", a + gained - lost)

    def _of_powers(self, powers: list[Term]) -> Iterator[Fact]:
        for a, b in combinations(powers, 2):
            if self._offset(a.args[0], b.args[0]) == 0 and (step := self._offset(a.args[1], b.args[1])) is not None:
                low, high = (a, b) if step >= 0 else (b, a)
                yield domain([a, b]), compare(high, "==", low * apply("^", a.args[0], abs(step)))
        for power in powers:
            base, exponent = power.args
            odd = exponent - 2 * apply("floor", exponent / 2)
            cases = [
                [compare(base, ">"), compare(power, "==", apply("^", base, exponent))],
                [compare(base, "<"), compare(power, "==", (1 - 2 * odd) * apply("^", -base, exponent))],
                [compare(base, "=="), compare(exponent, "=="), compare(power, "==", 1)],
                [compare(base, "=="), compare(exponent, ">"), compare(power, "==")],
            ]
            yield domain([power]), apply("or", *(apply("and", *case) for case in cases))

    def _of_calls(self, calls: list[Term]) -> Iterator[Fact]:
        for name in dict.fromkeys(call.label for call in calls):
            for own, fact in functions.facts([call for call in calls if call.label == name], self._question):
                yield domain(own), fact

    def with_cuts(self, terms: Iterable[Term]) -> list[Term]:
        """The formulas, and for each of the terms that is whole, that it is not between 0 and 1."""
        cuts = [cut(term) for term in terms if is_whole(term, self.wholes)]
        return conjuncts([*self.formulas[:-1], *cuts, *self.formulas[-1:]])


def contradict(oracle: Callable[[list[Term]], bool], advice: Advice, question: list[Term]) -> bool:
    abstraction = Abstraction(question, oracle)
    return FALSE in abstraction.formulas or oracle(abstraction.with_cuts(advice(abstraction)))


def _between(floor: Term) -> Term:
    return apply("and", compare(floor, "<=", floor.args[0]), compare(floor.args[0], "<", floor + 1))
