"""The sign of a formula as a product of the signs of plain polynomials, and those signs written as relations."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import NamedTuple

import flint

from verify.base.errors import LimitError, brief
from verify.exact import formulas
from verify.exact.balls import to_fraction
from verify.exact.formulas import Formula, Number, product_of
from verify.exact.monomials import ONE, Atom, Monomial, content, is_positive, scaled
from verify.exact.rationals import Rational, spell
from verify.exact.regions.cones import Signs, Vector

MAX_DEGREE = 64

RELATIONS = {(-1,): "<", (-1, 0): "<=", (0,): "==", (-1, 1): "!=", (0, 1): ">=", (1,): ">"}


class Condition(NamedTuple):
    """A polynomial in atoms, with coprime whole coefficients of which the first is positive, and its signs."""

    polynomial: Formula
    signs: Signs

    @property
    def comparison(self) -> str:
        return RELATIONS[tuple(sorted(self.signs))]

    def relation(self, left: Number, right: Number) -> str:
        return f"{spell(left)} {self.comparison} {spell(right)}"

    def __str__(self) -> str:
        terms = {monomial: times for monomial, times in self.polynomial.terms.items() if monomial.symbols}
        if len(terms) > 1:
            left = Formula({monomial: times for monomial, times in terms.items() if times > 0})
            return self.relation(left, left - self.polynomial) if left.terms else self.relation(self.polynomial, 0)
        size = abs(to_fraction(*terms.values()))
        return self.relation(Formula(terms) / size, (Formula(terms) - self.polynomial) / size)


def _is_plain(monomial: Monomial) -> bool:
    return monomial == ONE or monomial in monomial.symbols


@lru_cache(1 << 14)
def normal(polynomial: Formula, symbols: tuple[str, ...]) -> Vector | None:
    """The coefficients of 1 and of each symbol, if the polynomial is linear."""
    if not all(map(_is_plain, polynomial.terms)):
        return None
    by_name: dict[str, flint.fmpq] = dict(polynomial.terms.items())
    return tuple(int(by_name.get(name, 0)) for name in (ONE, *symbols))


def variables(monomial: Monomial) -> list[tuple[tuple[Atom, Rational], int]]:
    """The factors as whole powers of what a polynomial takes as its variables."""
    result: list[tuple[tuple[Atom, Rational], int]] = []
    for atom, exponent in monomial.factors.items():
        is_whole = atom.head != "exp" and exponent.denominator == 1
        if max(exponent, -exponent) > MAX_DEGREE and atom.head != "exp":
            raise LimitError(f"a condition has {brief(monomial)}, and the limit on such a power is {MAX_DEGREE}")
        result.append(((atom, 1), int(exponent)) if is_whole else ((atom, exponent), 1))
    return result


def _irreducible(polynomial: Formula) -> list[tuple[Number, int]]:
    rows = [(dict(variables(monomial)), times) for monomial, times in polynomial.terms.items()]
    if all(list(powers.values()) in ([], [1]) for powers, _ in rows):
        return [(polynomial, 1)]
    names = sorted({name for powers, _ in rows for name in powers})
    ring = flint.fmpq_mpoly_ctx.get([f"t{k}" for k in range(len(names))], "lex")
    unit, factors = ring.from_dict({tuple(own.get(name, 0) for name in names): c for own, c in rows}).factor()
    values = [product_of({atom: exponent}) for atom, exponent in names]

    def formula(factor: flint.fmpq_mpoly) -> Number:
        return formulas.combination(
            (c, prod(formulas.power(value, int(k)) for value, k in zip(values, powers, strict=True) if k))
            for powers, c in factor.terms()
        )

    return [(to_fraction(unit), 1), *((formula(factor), int(times)) for factor, times in factors)]


def _plainer(polynomial: Formula) -> Number | None:
    """A formula of the same sign with an increasing function taken off both sides: x - y for exp(x) - exp(y)."""
    parts = [
        Formula({monomial: times}) if monomial != ONE else to_fraction(times)
        for monomial, times in polynomial.terms.items()
    ]
    if all(is_positive(atom) for monomial in polynomial.terms for atom in monomial.factors):
        by_sign = [[p for p, c in zip(parts, polynomial.terms.values(), strict=True) if c * s > 0] for s in (1, -1)]
        if not all(by_sign):
            return 1 if by_sign[0] else -1
        if len(parts) == 2:
            return formulas.log(by_sign[0][0]) - formulas.log(-by_sign[1][0])
    varying = [(monomial, times) for monomial, times in polynomial.terms.items() if monomial.symbols]
    if len(varying) == 1 and len((monomial := varying[0][0]).factors) == 1:
        ((atom, exponent),) = monomial.factors.items()
        times = to_fraction(varying[0][1])
        level = product_of({atom: exponent}) - polynomial / times
        if atom.head == "log" and exponent == 1:
            return (formulas.argument_of(atom) - formulas.exp(level)) * times
        if atom.head != "exp" and exponent.denominator > 1:
            return (
                times
                if level < 0
                else (product_of({atom: 1}) - (level and formulas.power(level, Fraction(1) / exponent))) * times
            )
    return None


def _exponential_divisor(polynomial: Formula) -> dict[Atom, Rational]:
    """exp(b), for a/exp(b) - 1. It is positive, and without it that condition is the same as a - exp(b)."""
    divisor: dict[Atom, Rational] = {}
    for monomial in polynomial.terms:
        if any(atom.symbols and atom.head != "exp" for atom in monomial.factors):
            for atom, k in monomial.factors.items():
                if atom.head == "exp" and atom.symbols and -k > divisor.get(atom, 0):
                    divisor[atom] = -k
    return divisor


def _parts(value: Formula) -> Sequence[tuple[Number, int]]:
    """Plainer numbers with powers, whose product has the value's sign, or none."""
    numerator, divisors = formulas.cleared(value)
    if divisors:
        return [*divisors, (numerator, 1)]
    if all(map(_is_plain, value.terms)):
        return []
    if (plainer := _plainer(value)) is not None:
        return [(plainer, 1)]
    if divisor := _exponential_divisor(value):
        return [(value * product_of(divisor), 1)]
    parts = _irreducible(value)
    return parts if sum(times for part, times in parts if isinstance(part, Formula)) > 1 else []


@lru_cache(1 << 16)
def _shared(polynomial: Formula) -> Formula:
    """One object for all that are equal, which a dict finds without asking `==`."""
    return polynomial


@lru_cache(1 << 16)
def factorised(value: Number) -> tuple[int, tuple[tuple[Formula, int], ...]]:
    """A sign, and polynomials with powers. Wherever the value is defined, it has the sign of their product."""
    if not isinstance(value, Formula) or not value.symbols:
        return (value > 0) - (value < 0), ()
    if not (parts := _parts(value)):
        size = content(value.terms)
        return (1 if size > 0 else -1), ((_shared(Formula(scaled(value.terms, 1 / size))), 1),)
    found = [(factorised(part), times) for part, times in parts]
    sign = prod(own**times for (own, _), times in found)
    return sign, tuple((polynomial, k * times) for (_, factors), times in found for polynomial, k in factors)
