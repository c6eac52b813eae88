"""The search for cuts: whole terms, which cannot lie between 0 and 1."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations

from verify.exact.balls import to_fraction
from verify.kernel.logic.abstraction import Abstraction, cut
from verify.kernel.logic.algebra import Algebra
from verify.kernel.logic.notation import is_whole
from verify.kernel.logic.terms import ONE, RELATIONS, ZERO, Open, Term, apply, replaced, subterms
from verify.kernel.logic.values import Point
from verify.search.prover.library import Holds, Lemma
from verify.search.prover.points import as_float
from verify.search.prover.search import Search

CUTS_AT_FIRST = 12


def _rounded(gap: Term, wholes: list[Term]) -> Iterator[Term]:
    """If the gap is c (w - r) with w whole, the cuts of w on both sides of r."""
    algebra = Algebra([gap])
    form, atoms = algebra.form(gap), [atom.term for atom in algebra.atoms]
    terms = {powers: to_fraction(value) for powers, value in form.top.terms()}
    level = terms.pop((0,) * algebra.ring.nvars(), Fraction(0))
    if terms and form.bottom.is_one():
        unit = Fraction(
            math.gcd(*(c.numerator for c in terms.values())), math.lcm(*(c.denominator for c in terms.values()))
        )
        total = ZERO
        for powers, value in terms.items():
            factors = [apply("^", atom, int(power)) for atom, power in zip(atoms, powers, strict=False) if power]
            total += math.prod(factors, start=ONE * (value / unit))
        if is_whole(total, wholes):
            yield from (total - k for k in {math.ceil(-level / unit) - 1, math.floor(-level / unit)})


def _near(value: Term) -> Fraction:
    with suppress(ArithmeticError, ValueError):
        return value.value if value.head == "number" or value.symbols else Fraction(as_float(value, {}))
    return Fraction(0)


def _broken(terms: list[Term], point: Point) -> Iterator[Term]:
    return (term for term, value in zip(terms, replaced(terms, point), strict=True) if 0 < value.value < 1)


class Cuts:
    """Advice for one claim. `used` are the cuts that its lemmas have drawn on."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self.used: dict[Term, None] = {}

    def __call__(self, abstraction: Abstraction) -> list[Term]:
        if abstraction.wholes:
            self.answer(abstraction)
        return list(self.used)

    def answer(self, abstraction: Abstraction) -> Lemma | Holds | None:
        """Each solution that is not whole is cut off, by rounding a relation if that will do, and else by branching."""
        wholes, cuts, rounded = abstraction.wholes, list(self.used), list[Term]()
        for relation in subterms(abstraction.formulas):
            with suppress(Open):
                rounded += _rounded(relation.args[0], wholes) if relation.head in RELATIONS else ()
        rounded = sorted(set(rounded), key=lambda term: (len(term.symbols), term.abridged))
        branches = [*(a - b for a, b in combinations(wholes, 2)), *wholes]
        for _ in range(CUTS_AT_FIRST * self._search.effort):
            answer = self._search.answer(abstraction.with_cuts(cuts))
            if isinstance(answer, Lemma):
                self.used |= {term: None for term in cuts if cut(term) in answer.formulas}
                return answer
            point = answer.point or {} if answer else {}
            values = zip(branches, map(_near, replaced(branches, point)), strict=True)
            fresh = [*_broken(rounded, point)] or [term - v // 1 for term, v in values if v.denominator > 1]
            if not point or any(value.head != "number" for value in replaced(wholes, point)):
                fresh = fresh or [term for term in rounded if term not in cuts]
            if not fresh:
                return answer
            cuts += fresh
        self._search.gave_up = True
        return None
