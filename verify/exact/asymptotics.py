"""The leading term c·ε^r of a formula in ε, from series whose exponents may be fractions, irrationals or symbols."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import factorial, prod
from typing import NamedTuple

from verify.base.errors import InputError
from verify.exact import formulas
from verify.exact.formulas import EPS, Atom, Number, cleared, product_of, symbols_of, terms_of, to_fraction
from verify.exact.rationals import Rational

Term = tuple[Number, Number]  # r and c

# The first try keeps one term, so that it compares no more exponents than it must.
LENGTHS = (1, 2, 4, 8, 16, 32)
# log(ε) is o(ε^r) for every r < 0, and exp(-1/ε) for every r.
_LOGARITHMIC, _FLAT = Fraction(-1, 10**9), 10**9
_LOG_EPS = next(iter(formulas.log(product_of({EPS: 1})).terms))


class _Series(NamedTuple):
    """Terms with rising r and no c zero, and a remainder that is o(ε^bound). None says that there is no remainder."""

    terms: list[Term]
    bound: Number = None

    @property
    def order(self) -> Number:
        return self.terms[0][0] if self.terms else self.bound


class _Unknown(Exception):
    """A series at this length does not show what is needed of it."""


def _least(bounds: Iterable[Number]) -> Number:
    return min((bound for bound in bounds if bound is not None), default=None)


class _Expansion:
    def __init__(self, length: int) -> None:
        self.length = length

    def _collect(self, terms: Iterable[Term], bound: Number) -> _Series:
        pending: dict[Number, Number] = {}
        for exponent, coefficient in terms:
            pending[exponent] = pending.get(exponent, 0) + coefficient
        kept: list[Term] = []
        while pending and len(kept) < self.length:
            least = min(pending)
            if bound is not None and least > bound:
                return _Series(kept, bound)
            if total := sum([pending.pop(exponent) for exponent in list(pending) if exponent <= least]):
                kept.append((least, total))
        return _Series(kept, kept[-1][0] if pending else bound)

    def _add(self, parts: list[_Series]) -> _Series:
        return self._collect((term for part in parts for term in part.terms), _least(part.bound for part in parts))

    def _multiply(self, a: _Series, b: _Series) -> _Series:
        if a.order is None or b.order is None:
            return _Series([])
        bound = _least(one.order + other.bound for one, other in ((a, b), (b, a)) if other.bound is not None)
        return self._collect(((r + s, c * d) for r, c in a.terms for s, d in b.terms), bound)

    def _taylor(self, coefficient: Callable[[int], Number], small: _Series) -> _Series:
        """A function that is analytic at 0, of a series that tends to 0."""
        parts, powered = [_Series([(0, coefficient(0))])], _Series([(0, 1)])
        for k in range(1, self.length + 1):
            powered = self._multiply(powered, small)
            parts.append(_Series([(r, c * coefficient(k)) for r, c in powered.terms], powered.bound))
        return self._add([*parts, _Series([], powered.order)])

    def _split(self, series: _Series) -> tuple[Number, Number, _Series]:
        """r, c and x of c·ε^r·(1 + x)."""
        if not series.terms:
            raise _Unknown
        (r, c), *rest = series.terms
        small = [(s - r, d * formulas.power(c, -1)) for s, d in rest]
        return r, c, _Series(small, None if series.bound is None else series.bound - r)

    def _power(self, series: _Series, exponent: Rational) -> _Series:
        r, c, small = self._split(series)
        binomial = self._taylor(lambda k: Fraction(prod(exponent - j for j in range(k)), factorial(k)), small)
        return self._multiply(_Series([(r * exponent, formulas.power(c, exponent))]), binomial)

    def _exp(self, series: _Series) -> _Series:
        if series.order is not None and series.order < 0:
            if series.terms and series.terms[0][1] < 0:
                return _Series([], _FLAT)
            raise _Unknown
        constant = series.terms[:1] if series.terms and series.order == 0 else []
        factor = formulas.exp(sum(c for _, c in constant))
        return self._taylor(lambda k: factor / factorial(k), _Series(series.terms[len(constant) :], series.bound))

    def _factor(self, atom: Atom, exponent: Rational) -> _Series:
        if atom == EPS:
            return _Series([(exponent, 1)])
        if atom.head == "exp":
            rate = atom.argument / formulas.Formula({_LOG_EPS: formulas.to_fmpq(1)})
            if EPS not in symbols_of(rate):
                return _Series([(rate * exponent, 1)])
            return self._exp(self.series(atom.argument * exponent))
        inner = self.series(atom.argument)
        if atom.head == "log":
            r, c, small = self._split(inner)
            if r != 0:
                return _Series([], _LOGARITHMIC if exponent > 0 else 0)
            inner = self._taylor(lambda k: Fraction(-((-1) ** k), k) if k else formulas.log(c), small)
        return inner if exponent == 1 else self._power(inner, exponent)

    def series(self, value: Number) -> _Series:
        parts = []
        for monomial, times in terms_of(value).items():
            constant = {atom: exponent for atom, exponent in monomial.factors.items() if EPS not in atom.symbols}
            part = self._collect([(0, product_of(constant) * to_fraction(times))], None)
            for atom, exponent in monomial.factors.items():
                if atom not in constant:
                    part = self._multiply(part, self._factor(atom, exponent))
            parts.append(part)
        return self._add(parts)


def _leading(value: Number, length: int) -> Term | None:
    series = _Expansion(length).series(value)
    if not series.terms and series.bound is not None:
        raise _Unknown
    return series.terms[0] if series.terms else None


def leading_term(value: Number) -> Term | None:
    """r and c such that value / ε^r tends to c, which is not 0. None if the value is 0 for all small ε."""
    numerator = value
    divisors: list[tuple[Number, int]] = []
    for length in LENGTHS:
        try:
            term = _leading(numerator, length)
            for divisor, times in divisors:
                if term and (below := _leading(divisor, length)):
                    term = term[0] - below[0] * times, term[1] * formulas.power(below[1], -times)
            return term
        except _Unknown:
            if length == LENGTHS[0]:
                # The numerator of a rational function is a finite sum, in which any depth of cancellation shows.
                numerator, divisors = cleared(value)
            elif length == LENGTHS[2]:
                numerator = formulas.expanded(numerator)
    raise InputError(
        "no resistance was found: a regular perturbation is c*eps^r to leading order, and this is no such power,"
        f" or cancels to more than {LENGTHS[-1]} terms"
    )
