"""The leading term c·ε^r of a formula in ε, from series whose exponents may be fractions, irrationals or symbols."""

from fractions import Fraction

from verify.base.errors import InputError
from verify.exact import formulas, identities
from verify.exact.balls import to_fraction
from verify.exact.expressions import ARITHMETIC
from verify.exact.formulas import Formula, Number, Value, argument_of, symbols_of, terms_of
from verify.exact.monomials import EPS, Atom
from verify.exact.rationals import Rational
from verify.exact.series import Expansion, Series, TooShort

Leading = tuple[Number, Number]  # r and c

# The first try keeps one term, so that it compares no more exponents than it must.
LENGTHS = (1, 2, 4, 8, 16, 32)
# log(ε) is o(ε^r) for every r < 0, and exp(-1/ε) for every r.
_LOGARITHMIC, _FLAT = Fraction(-1, 10**9), 10**9


class _Name(formulas.Infinitesimal):
    def at_least_zero(self, formula: Formula) -> bool:
        """For all small ε."""
        return (term := leading_term(formula)) is None or term[1] > 0

    def factors(self, formula: Formula) -> list[tuple[Number, Number]]:
        if (term := leading_term(formula)) and (r := term[0]):
            return [(eps, r), (formula * formulas.power(eps, -r), 1)]
        return [(formula, 1)]


eps = formulas.unknown(EPS, "eps", [_Name(EPS)])
_LOG_EPS = formulas.log(eps)


class _Powers(Expansion[Number, Number]):
    """The order ε^r is held as r."""

    level = 0

    def outweighs(self, a: Number, b: Number) -> bool:
        return a < b

    def shifted(self, a: Number, b: Number, power: Number | None = None) -> Number:
        return a + (b if power is None else b * power)

    def total(self, coefficients: list[Number]) -> Number | None:
        return sum(coefficients[1:], coefficients[0]) or None

    def number(self, value: Rational) -> Number:
        return value

    def apply(self, head: str, *coefficients: Number) -> Number:
        first, last = coefficients[0], coefficients[-1]
        if head in ARITHMETIC:
            return ARITHMETIC[head](first, last)
        if head == "/":
            return first / (Fraction(last) if isinstance(last, int) else last)
        if head == "^":
            return formulas.power(first, last)
        return formulas.log(first) if head == "log" else formulas.exp(first)

    def _exp_of(self, argument: Value) -> Series[Number, Number]:
        if EPS not in symbols_of(rate := argument / _LOG_EPS):
            return Series([(rate, 1)])
        series = self.series(argument)
        if series.order is not None and series.order < 0:
            if series.terms and series.terms[0][1] < 0:
                return Series([], _FLAT)
            raise TooShort
        return self.exp(series)[1]

    def _factor(self, atom: Atom, exponent: Rational) -> Series[Number, Number]:
        if atom == EPS:
            return Series([(exponent, 1)])
        if atom.head == "exp":
            return self._exp_of(argument_of(atom) * exponent)
        inner = self.series(argument_of(atom))
        if atom.head == "log":
            r, c, small = self.split(inner)
            if r != 0:
                return Series([], _LOGARITHMIC if exponent > 0 else 0)
            inner = self.log(c, small)
        return inner if exponent == 1 else self.power(inner, exponent)

    def series(self, value: Number) -> Series[Number, Number]:
        parts = []
        for monomial, times in terms_of(value).items():
            fixed = {atom: exponent for atom, exponent in monomial.factors.items() if EPS not in atom.symbols}
            part = self.constant(formulas.product_of(fixed) * to_fraction(times))
            for atom, exponent in monomial.factors.items():
                if atom not in fixed:
                    part = self.multiply(part, self._factor(atom, exponent))
            parts.append(part)
        return self.add(*parts)

    def leading(self, value: Number) -> Leading | None:
        place = self.lead(series := self.series(value))
        return None if place is None else series.terms[place]


def leading_term(value: Number) -> Leading | None:
    """r and c such that value / ε^r tends to c, which is not 0. None if the value is 0 for all small ε."""
    numerator = value
    divisors: list[tuple[Value, int]] = []
    for expansion in map(_Powers, LENGTHS):
        try:
            term = expansion.leading(numerator)
            for divisor, times in divisors:
                if term and (below := expansion.leading(divisor)):
                    term = term[0] - below[0] * times, term[1] * formulas.power(below[1], -times)
            return term
        except TooShort:
            if expansion.length == LENGTHS[0]:
                # The numerator of a rational function is a finite sum, in which any depth of cancellation shows.
                numerator, divisors = formulas.cleared(value)
            elif expansion.length == LENGTHS[2]:
                numerator = formulas.from_terms(identities.expanded(terms_of(numerator)))
    raise InputError(
        "no resistance was found: a regular perturbation is c*eps^r to leading order, and this is no such power,"
        f" or cancels to more than {LENGTHS[-1]} terms"
    )
