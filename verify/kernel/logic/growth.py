"""The sign of a term for all large N, from its expansion in orders of growth.

A monomial is exp(e1 s1 + e2 s2 + ...), kept as ((s1, e1), (s2, e2), ...). The exponents are free of N. The scales tend
to infinity, each faster than the next: a scale is a monomial, or k for the k-fold logarithm of N. So N is ((1, 1),).
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, cmp_to_key, reduce

from verify.exact.series import Expansion, Series, TooShort
from verify.kernel.logic.algebra import Algebra
from verify.kernel.logic.terms import ONE, ZERO, Open, Term, apply, number, whole_number
from verify.kernel.logic.values import holds

Monomial = tuple[tuple["int | Monomial", Term], ...]
Orders = Series[Monomial, Term]
LENGTHS = (2, 4, 7, 12)  # how many terms a series keeps, in turn
SPARE_ATOMS = 60  # for the logarithms and powers of coefficients
MAX_MULTIPLIED_POWER = 16


def _monomial(scale: int | Monomial) -> Monomial:
    return ((scale + 1, ONE),) if isinstance(scale, int) else scale


class Growth(Expansion[Monomial, Term]):
    level: Monomial = ()

    def __init__(self, large: str, formulas: Sequence[Term], sign: Callable[[Term], int]) -> None:
        """`sign` is asked about terms that are free of the symbol `large`."""
        super().__init__(LENGTHS[0])
        self._large, self._algebra, self._given_sign = large, Algebra(formulas, spare=SPARE_ATOMS), sign
        self._tidied: dict[str, Term] = {}
        self._series: dict[tuple[Term, int], Orders] = {}
        self._compare = cache(self._comparison)

    def sign(self, term: Term) -> int:
        """The lasting sign of a term that is defined for large N."""
        if self._large not in term.symbols:
            return self._sign(term)
        with suppress(Open):  # N^1000000 has no normal form here, yet its order is plain
            if self._algebra.form(term).top.is_zero():
                return 0
        for length in LENGTHS:
            self.length = length
            with suppress(TooShort):
                return self._lasting_sign(term)
        raise Open(f"the first {LENGTHS[-1]} orders of growth cancel")

    def _lasting_sign(self, term: Term) -> int:
        place = self.lead(series := self._expand(term))
        return 0 if place is None else self._sign(series.terms[place][1])

    def _tidy(self, term: Term) -> Term:
        form = self._algebra.form(term)
        value = form.constant()
        return self._tidied.setdefault(repr(form), term) if value is None else number(value)

    def _sign(self, term: Term) -> int:
        term = self._tidy(term)
        return (term.value > 0) - (term.value < 0) if term.head == "number" else self._given_sign(term)

    def _compare_scales(self, a: int | Monomial, b: int | Monomial) -> int:
        return b - a if isinstance(a, int) and isinstance(b, int) else self._compare(_monomial(a), _monomial(b))

    def _comparison(self, a: Monomial, b: Monomial) -> int:
        return next(filter(None, (self._sign(exponent) for _, exponent in self.shifted(a, b, -ONE))), 0)

    def outweighs(self, a: Monomial, b: Monomial) -> bool:
        return self._compare(a, b) > 0

    def shifted(self, a: Monomial, b: Monomial, power: Term | None = None) -> Monomial:
        merged: list[tuple[int | Monomial, list[Term]]] = []
        pairs = [*a, *((scale, exponent if power is None else exponent * power) for scale, exponent in b)]
        for scale, exponent in sorted(pairs, key=lambda pair: cmp_to_key(self._compare_scales)(pair[0]), reverse=True):
            if not merged or self._compare_scales(merged[-1][0], scale):
                merged.append((scale, []))
            merged[-1][1].append(exponent)
        return tuple((scale, total) for scale, parts in merged if (total := self.total(parts)) is not None)

    def total(self, coefficients: list[Term]) -> Term | None:
        return None if (tidy := self._tidy(sum(coefficients[1:], coefficients[0]))) is ZERO else tidy

    def apply(self, head: str, *coefficients: Term | Fraction) -> Term:
        return ONE if head == "^" and coefficients[0] is ONE else apply(head, *coefficients)

    def number(self, value: Fraction | int) -> Term:
        return number(value)

    def is_zero(self, coefficient: Term) -> bool:
        return self._sign(coefficient) == 0

    def _power(self, base: Orders, exponent: Term) -> Orders:
        if (whole := whole_number(exponent)) is not None and 0 <= whole <= MAX_MULTIPLIED_POWER:
            return reduce(self.multiply, [base] * whole, self.constant(ONE))
        return Series([]) if self.lead(base) is None else self.power(base, exponent)

    def _log(self, series: Orders) -> Orders:
        monomial, size, small = self.split(series)
        return self.add(Series([(_monomial(scale), exponent) for scale, exponent in monomial]), self.log(size, small))

    def _exp(self, series: Orders) -> Orders:
        large, rest = self.exp(series)
        return self.multiply(Series([(tuple(large), ONE)]), rest)

    def _expand(self, term: Term) -> Orders:
        if (term, self.length) not in self._series:
            self._series[term, self.length] = self._expansion(term)
        return self._series[term, self.length]

    def _expansion(self, term: Term) -> Orders:
        head, args = term.head, term.args
        if self._large not in term.symbols:
            return self.constant(term)
        if head == "symbol":
            return Series([(((1, ONE),), ONE)])
        if head == "if":
            return self._expand(args[1 if holds(args[0], self._lasting_sign) else 2])
        if head in ("Min", "Max"):
            return self._expand((min if head == "Min" else max)(args, key=cmp_to_key(self._difference)))
        first, last = self._expand(args[0]), self._expand(args[-1])
        if head in ("+", "-"):
            return self.add(first, last if head == "+" else self.multiply(last, self.constant(-ONE)))
        if head in ("*", "/"):
            return self.multiply(first, last if head == "*" else self._power(last, -ONE))
        if head == "^":
            if self._large not in args[1].symbols:
                return self._power(first, self._tidy(args[1]))
            return first if self.lead(first) is None else self._exp(self.multiply(self._log(first), last))
        return first if head == "named" else self._log(first) if head == "log" else self._exp(first)

    def _difference(self, a: Term, b: Term) -> int:
        return 0 if a is b else self._lasting_sign(a - b)
