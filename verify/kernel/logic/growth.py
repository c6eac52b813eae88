"""The sign of a term for all large N, from its expansion in orders of growth.

A monomial is exp(e1 s1 + e2 s2 + ...), kept as ((s1, e1), (s2, e2), ...). The exponents are free of N. The scales tend
to infinity, each faster than the next: a scale is a monomial, or k for the k-fold logarithm of N. So N is ((1, 1),).
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, cmp_to_key, reduce
from math import factorial
from typing import Any, NamedTuple

from verify.kernel.logic.algebra import Algebra
from verify.kernel.logic.terms import ONE, ZERO, Open, Term, apply, number, whole_number
from verify.kernel.logic.values import holds

Monomial = tuple[tuple[Any, Term], ...]
LENGTHS = (2, 4, 7, 12)  # how many terms a series keeps, in turn
SPARE_ATOMS = 60  # for the logarithms and powers of coefficients


class Series(NamedTuple):
    """A sum of (monomial, coefficient), the largest first, plus O(error)."""

    terms: tuple[tuple[Monomial, Term], ...]
    error: Monomial | None = None

    @property
    def top(self) -> list[Monomial]:
        return [self.terms[0][0]] if self.terms else [] if self.error is None else [self.error]


class _TooShort(Exception):
    """The terms kept have cancelled."""


def _constant(value: Term) -> Series:
    return Series(() if value is ZERO else (((), value),))


def _monomial(scale: Any) -> Monomial:
    return ((scale + 1, ONE),) if isinstance(scale, int) else scale


class Growth:
    def __init__(self, large: str, formulas: Sequence[Term], sign: Callable[[Term], int]) -> None:
        """`sign` is asked about terms that are free of the symbol `large`."""
        self._large, self._algebra, self._given_sign = large, Algebra(formulas, spare=SPARE_ATOMS), sign
        self._tidied: dict[str, Term] = {}
        self._series: dict[tuple[Term, int], Series] = {}
        self._compare = cache(self._comparison)
        self._length = LENGTHS[0]

    def sign(self, term: Term) -> int:
        """The lasting sign of a term that is defined for large N."""
        if self._large not in term.symbols:
            return self._sign(term)
        with suppress(Open):  # N^1000000 has no normal form here, yet its order is plain
            if self._algebra.form(term).top.is_zero():
                return 0
        for self._length in LENGTHS:
            try:
                return self._lasting_sign(term)
            except _TooShort:
                continue
        raise Open(f"the first {LENGTHS[-1]} orders of growth cancel")

    def _lasting_sign(self, term: Term) -> int:
        return self._sign(self._lead(self._expand(term))[0])

    def _tidy(self, term: Term) -> Term:
        form = self._algebra.form(term)
        value = form.constant()
        return self._tidied.setdefault(repr(form), term) if value is None else number(value)

    def _sign(self, term: Term) -> int:
        term = self._tidy(term)
        return int(term.label > 0) - int(term.label < 0) if term.head == "number" else self._given_sign(term)

    def _merged(self, pairs: Iterable[tuple[Any, Term]], order: Callable[[Any, Any], int]) -> list[tuple[Any, Term]]:
        """The pairs with their first parts falling, and the second parts of equals added."""
        merged: list[tuple[Any, Term]] = []
        for key, value in sorted(pairs, key=lambda pair: cmp_to_key(order)(pair[0]), reverse=True):
            if merged and order(merged[-1][0], key) == 0:
                merged[-1] = (merged[-1][0], merged[-1][1] + value)
            else:
                merged.append((key, value))
        return [(key, tidy) for key, value in merged if (tidy := self._tidy(value)) is not ZERO]

    def _compare_scales(self, a: Any, b: Any) -> int:
        return b - a if isinstance(a, int) and isinstance(b, int) else self._compare(_monomial(a), _monomial(b))

    def _shifted(self, a: Monomial, b: Monomial, power: Term = ONE) -> Monomial:
        """a times b to the power."""
        return tuple(self._merged([*a, *((scale, exponent * power) for scale, exponent in b)], self._compare_scales))

    def _comparison(self, a: Monomial, b: Monomial) -> int:
        return next(filter(None, (self._sign(exponent) for _, exponent in self._shifted(a, b, -ONE))), 0)

    def _sum(self, terms: Iterable[tuple[Monomial, Term]], errors: Iterable[Monomial | None]) -> Series:
        merged = self._merged(terms, self._compare)
        bounds = [*(error for error in errors if error is not None), *(m for m, _ in merged[self._length :][:1])]
        error = max(bounds, key=cmp_to_key(self._compare), default=None)
        return Series(tuple(term for term in merged if error is None or self._compare(term[0], error) > 0), error)

    def _plus(self, a: Series, b: Series) -> Series:
        return self._sum([*a.terms, *b.terms], [a.error, b.error])

    def _times(self, a: Series, b: Series) -> Series:
        errors = [self._shifted(x.error, top) for x, y in ((a, b), (b, a)) if x.error is not None for top in y.top]
        return self._sum([(self._shifted(m, n), c * d) for m, c in a.terms for n, d in b.terms], errors)

    def _lead(self, series: Series) -> tuple[Term, Monomial, Series]:
        """c, m and a series e that tends to 0, with series = c m (1 + e). c is 0 only if the series is."""
        for k, (monomial, coefficient) in enumerate(series.terms):
            if self._sign(coefficient):
                unit = Series(((self._shifted((), monomial, -ONE), 1 / coefficient),))
                return coefficient, monomial, self._times(Series(series.terms[k + 1 :], series.error), unit)
        if series.error is not None:
            raise _TooShort
        return ZERO, (), series

    def _taylor(self, small: Series, coefficient: Callable[[int], Term]) -> Series:
        total, power = _constant(ZERO), _constant(ONE)
        for k in range(self._length):
            total = self._plus(total, self._times(power, _constant(coefficient(k))))
            power = self._times(power, small)
        return self._sum(total.terms, [total.error, *power.top])

    def _power(self, base: Series, exponent: Term) -> Series:
        if (whole := whole_number(exponent)) is not None and 0 <= whole <= 16:
            return reduce(self._times, [base] * whole, _constant(ONE))
        coefficient, monomial, small = self._lead(base)
        if coefficient is ZERO:
            return _constant(ZERO)
        size = ONE if coefficient is ONE else apply("^", coefficient, exponent)
        rest = self._taylor(small, lambda k: reduce(lambda c, j: c * (exponent - j) / (j + 1), range(k), ONE))
        return self._times(Series(((self._shifted((), monomial, exponent), size),)), rest)

    def _log(self, series: Series) -> Series:
        coefficient, monomial, small = self._lead(series)
        terms = [*((_monomial(scale), exponent) for scale, exponent in monomial), ((), apply("log", coefficient))]
        rest = self._taylor(small, lambda k: number(Fraction(-((-1) ** k), k) if k else 0))
        return self._sum([*terms, *rest.terms], [rest.error])

    def _exp(self, series: Series) -> Series:
        if series.error is not None and self._compare(series.error, ()) >= 0:
            raise _TooShort
        large, level, small = ([term for term in series.terms if self._compare(term[0], ()) == k] for k in (1, 0, -1))
        size = apply("exp", level[0][1] if level else ZERO)
        rest = self._taylor(Series(tuple(small), series.error), lambda k: number(Fraction(1, factorial(k))))
        return self._times(Series(((tuple(large), size),)), rest)

    def _expand(self, term: Term) -> Series:
        if (term, self._length) not in self._series:
            self._series[term, self._length] = self._expansion(term)
        return self._series[term, self._length]

    def _expansion(self, term: Term) -> Series:
        head, args = term.head, term.args
        if self._large not in term.symbols:
            return _constant(self._tidy(term))
        if head == "symbol":
            return Series(((((1, ONE),), ONE),))
        if head == "if":
            return self._expand(args[1 if holds(args[0], self._lasting_sign) else 2])
        if head in ("Min", "Max"):
            return self._expand((min if head == "Min" else max)(args, key=cmp_to_key(self._difference)))
        first, last = self._expand(args[0]), self._expand(args[-1])
        if head in ("+", "-"):
            return self._plus(first, last if head == "+" else self._times(last, _constant(-ONE)))
        if head in ("*", "/"):
            return self._times(first, last if head == "*" else self._power(last, -ONE))
        if head == "^":
            if self._large not in args[1].symbols:
                return self._power(first, self._tidy(args[1]))
            return self._exp(self._times(self._log(first), last)) if self._lead(first)[0] is not ZERO else first
        return first if head == "named" else self._log(first) if head == "log" else self._exp(first)

    def _difference(self, a: Term, b: Term) -> int:
        return 0 if a is b else self._lasting_sign(a - b)
