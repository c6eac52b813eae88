"""The rules for sums: term by term, and induction on a whole symbol."""

from collections.abc import Callable, Iterable, Sequence
from math import ceil, floor

from verify.kernel.logic.terms import (
    FALSE,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    apply,
    compare,
    conjuncts,
    domain,
    is_affine,
    negated,
    number,
    replaced,
    subterms,
    summand,
    symbol,
    whole,
    with_domain,
)
from verify.kernel.logic.values import true_at

MAX_BASES = 4  # the values at which an induction is checked before its step takes over


def _fresh(name: str, formulas: Iterable[Term]) -> Term:
    taken = frozenset().union(*(formula.symbols for formula in formulas))
    while name in taken:
        name += "'"
    return symbol(name)


def _headed(head: str, *roots: Term) -> list[Term]:
    return [term for term in subterms(roots) if term.head == head]


def _starts(formulas: Sequence[Term], n: Term) -> list[Term]:
    """What may be the least value of n, from the greatest down. These are only guesses."""
    numbers, others = {0}, []
    for formula in formulas:
        if formula.head in (">", ">=") and n.label in formula.symbols and is_affine(formula.args[0], [n.label]):
            gap, is_strict = formula.args[0], formula.head == ">"
            at_0, at_1 = (replaced([gap], {n: value})[0] for value in (ZERO, ONE))
            if at_0.head != "number":
                others.append(int(is_strict) - at_0)
            elif at_1.value > at_0.value:
                root = at_0.value / (at_0.value - at_1.value)
                numbers.add(floor(root) + 1 if is_strict else ceil(root))
    return [*dict.fromkeys(others), *map(number, sorted(numbers, reverse=True))]


class Sums:
    def __init__(self, contradict: Callable[[list[Term]], bool]) -> None:
        self._contradict = contradict

    def _shows(self, known: Sequence[Term], *goals: Term, by_induction: bool = False) -> bool:
        return all(self.follows(conjuncts(known), goal, by_induction) for goal in with_domain(goals))

    def follows(self, known: list[Term], goal: Term, by_induction: bool = True) -> bool:
        """The goal is one of `with_domain`'s, and those before it follow from the same formulas."""
        if goal in known or FALSE in known or (not goal.symbols and true_at([goal], {})):
            return True
        if goal.head == "==" and (gaps := goal.args[0]).head == "gaps":
            index, inside = self._index(known, gaps)
            return self._shows(inside, *summand(gaps, index)[0], by_induction=by_induction)
        given = conjuncts([*known, *domain([goal])]) if goal.head in RELATIONS else known
        if self._contradict(conjuncts([*given, negated(goal)])):
            return True
        if by_induction and any(self._by_induction(known, goal, symbol(name)) for name in sorted(goal.symbols)):
            return True
        if self._by_terms(given, goal, by_induction):
            return True
        signs = [] if goal.args[:1] == tuple(_headed("Sum", goal)) and goal.head != "!=" else self._signs(given, goal)
        return bool(signs) and self._contradict(conjuncts([*given, *signs, negated(goal)]))

    def _index(self, known: Sequence[Term], own: Term, *others: Term) -> tuple[Term, list[Term]]:
        """A new symbol, and what is known if it is an index of the sum."""
        index = _fresh("k'", [*known, own, *others])
        return index, [*known, whole(index), compare(own.args[0], "<=", index), compare(index, "<=", own.args[1])]

    def _by_terms(self, known: list[Term], goal: Term, by_induction: bool = False) -> bool:
        """A term that is affine in sums over the same m indices is the mean of its values with m f(k) for each sum."""
        if goal.head not in (">", ">=", "==") or not (sums := _headed("Sum", goal)):
            return False
        sums = [own for own in sums if own.args[:2] == sums[-1].args[:2]]
        name = _fresh("s'", [goal])
        if not is_affine(replaced(goal.args, dict.fromkeys(sums, name))[0], [name.label]):
            return False
        count, (index, inside) = sums[0].args[1] - sums[0].args[0] + 1, self._index(known, sums[0], goal)
        parts = {own: summand(own, index) for own in sums}
        inside += [formula for defined, _ in parts.values() for formula in defined]
        each = replaced([goal], {own: count * term for own, (_, term) in parts.items()})
        none = replaced([goal], dict.fromkeys(sums, ZERO))
        return self._shows([*known, compare(count, "==")], *none) and self._shows(
            inside, *each, by_induction=by_induction
        )

    def _signs(self, known: list[Term], goal: Term) -> list[Term]:
        """What the terms of the goal's sums show: that each sum is defined, and its sign."""
        found = []
        for own in _headed("Sum", goal):
            if self._shows(known, *(defined := list(domain([own])))):
                signs = (compare(own, sign) for sign in (">", ">=", "<", "<="))
                found += [*defined, next((s for s in signs if self._by_terms([*known, *defined], s)), apply("and"))]
        return conjuncts(found)

    def _by_induction(self, known: list[Term], goal: Term, n: Term) -> bool:
        """At the least n for which the known formulas hold and the goal fails, either n is a base or the step fails."""
        places = [*(own.args[1] for own in _headed("Sum", goal)), *(own.args[1] for own in _headed("power", goal))]
        if whole(n) not in known or not any(n.label in place.symbols for place in places):
            return False
        guesses = _starts([*known, *domain([goal])], n)
        start = next((own for own in guesses if self._shows(known, whole(own), compare(n, ">=", own))), None)
        assumed = with_domain(replaced([formula for formula in known if n.label in formula.symbols], {n: n - 1}))
        before = apply("and", *with_domain(replaced([goal], {n: n - 1})))
        for base in () if start is None else (start + k for k in range(MAX_BASES)):
            if not self._shows(replaced(known, {n: base}), *replaced([goal], {n: base})):
                return False
            later = [*known, compare(n, ">=", base + 1)]
            unmet = [formula for formula in assumed if not self._shows(later, formula)]
            if self.follows(conjuncts([*later, apply("or", *map(negated, unmet), before)]), goal, by_induction=False):
                return True
        return False
