"""Arithmetic on sums of monomials, in a normal form in which such identities as log(6) = log(2) + log(3) hold.

Nothing here asks for a sign or checks a domain: every rewriting is right wherever its operand is defined.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache, reduce
from math import ceil, floor

from flint import fmpq, fmpz

from verify.base.errors import LimitError
from verify.exact.balls import tick, to_fmpq, to_fraction
from verify.exact.expressions import NotReal, check_digits
from verify.exact.monomials import (
    EPS,
    ONE,
    Atom,
    Monomial,
    Terms,
    atom_of,
    content,
    is_positive,
    monomial_of,
    scaled,
    spelled,
)
from verify.exact.rationals import Rational

MAX_EXPANDED_POWER = 16
MAX_POWER_OF_NUMBER = 10_000
MAX_PRODUCTS = 1_000_000
MAX_FACTORED_BITS = 96

UNIT: Terms = {ONE: fmpq(1)}


def add_into(total: Terms, terms: Terms, times: fmpq | int | None = None) -> Terms:
    for monomial, coefficient in terms.items():
        if times is not None:
            coefficient = coefficient * times
        if monomial not in total:
            total[monomial] = coefficient
        elif combined := total[monomial] + coefficient:
            total[monomial] = combined
        else:
            del total[monomial]
    return total


def combination(parts: Iterable[tuple[fmpq, Terms]]) -> Terms:
    """The sum of these multiples, none of them by 0."""
    total: Terms = {}
    for times, terms in parts:
        add_into(total, terms, times)
    return total


def product(first: Terms, second: Terms) -> Terms:
    if len(first) * len(second) > MAX_PRODUCTS:
        raise LimitError(f"a formula has more than the limit of {MAX_PRODUCTS:,} terms when it is multiplied out")
    return combination((a * b, _times(m, n)) for m, a in first.items() for n, b in second.items())


@lru_cache(1 << 16)
def _times(first: Monomial, second: Monomial) -> Terms:
    tick()
    return shifted(first, second.factors)


def shifted(monomial: Monomial, by: Mapping[Atom, Rational]) -> Terms:
    return product_of({**monomial.factors, **{atom: monomial.factors.get(atom, 0) + k for atom, k in by.items()}})


def product_of(factors: Mapping[Atom, Rational]) -> Terms:
    """These powers multiplied."""
    kept: dict[Atom, Rational] = {}
    outside = []
    for atom, exponent in factors.items():
        whole = floor(exponent)
        if whole and (atom.head == "prime" or (atom.head == "base" and 0 < whole <= MAX_EXPANDED_POWER)):
            outside.append(power(atom.inner, whole))
            exponent -= whole
        if exponent:
            kept[atom] = int(exponent) if exponent.denominator == 1 else exponent
    for atom, exponent in kept.items():
        # a/(a - b) is 1 + b/(a - b), so that (a - b)/(a - b) is 1.
        if exponent == -1 and atom.head == "base" and (pivot := _pivot(atom)) and kept.get(pivot) == 1:
            rest = {other: own for other, own in kept.items() if other not in (atom, pivot)}
            remainder = dict(atom.inner)
            unit = 1 / remainder.pop(monomial_of({pivot: 1}))
            parts = [(unit, product_of(rest)), (-unit, product(remainder, product_of({**rest, atom: -1})))]
            return reduce(product, outside, combination(parts))
    return reduce(product, outside, {monomial_of(kept): fmpq(1)})


@lru_cache(1 << 12)
def _pivot(bracket: Atom) -> Atom | None:
    """Its first atom, if it is linear in its atoms and free of ε."""
    monomials = sorted(bracket.inner.keys() - {ONE})
    if EPS in bracket.symbols or any(list(monomial.factors.values()) != [1] for monomial in monomials):
        return None
    return next(iter(monomials[0].factors))


def _factors(whole: fmpz) -> list[tuple[fmpz, int]]:
    """A large part may stay unfactored. None splits further by itself, so that a result reads back as it was."""
    found = whole.factor() if whole.bit_length() <= MAX_FACTORED_BITS else whole.factor_smooth()
    return [(own, int(k) * j) for part, k in found for own, j in ([(part, 1)] if part == whole else _factors(part))]


def _positive_part(terms: Terms) -> tuple[dict[Atom, Rational], Terms]:
    """Powers of positive atoms, and what they multiply to give the sum, which is not 0."""
    size = abs(content(terms))
    factors: dict[Atom, Rational] = {}
    for whole, direction in ((size.p, 1), (size.q, -1)):
        for prime, times in _factors(whole):
            atom = atom_of(str(prime), "prime", {ONE: fmpq(prime)})
            factors[atom] = factors.get(atom, 0) + direction * times
    rest = scaled(terms, 1 / size)
    if len(rest) == 1:
        positive = {atom: exponent for atom, exponent in next(iter(rest)).factors.items() if is_positive(atom)}
        factors |= {atom: factors.get(atom, 0) + exponent for atom, exponent in positive.items()}
        rest = product(rest, product_of({atom: -exponent for atom, exponent in positive.items()}))
    if rest == {ONE: -1}:
        raise NotReal("a root or logarithm of a negative number is not real")
    return factors, rest


def _as_atom(terms: Terms) -> Atom:
    (monomial, times), *others = terms.items()
    is_atom = not others and times == 1 and list(monomial.factors.values()) == [1]
    return next(iter(monomial.factors)) if is_atom else atom_of(f"({spelled(terms)})", "base", terms)


def _check_power(coefficients: Iterable[fmpq], whole: int) -> None:
    check_digits(max((max(abs(c.p), c.q) - 1).bit_length() for c in coefficients) * abs(whole))


def power(base: Terms, exponent: Rational) -> Terms:
    if not base:
        if exponent < 0:
            raise NotReal("division by zero")
        return {} if exponent else UNIT
    if exponent.denominator != 1:
        factors, rest = _positive_part(base)
        outside = product_of({atom: own * exponent for atom, own in factors.items()})
        return outside if rest == UNIT else product(outside, product_of({_as_atom(rest): exponent}))
    whole = int(exponent)
    if len(base) == 1:
        monomial, size = next(iter(base.items()))
        factors = monomial.factors
    elif 0 <= whole <= MAX_EXPANDED_POWER:
        _check_power(base.values(), whole - 1)
        return reduce(product, [base] * whole, UNIT)
    else:
        size = content(base)
        factors = {_as_atom(scaled(base, 1 / size)): 1}
    _check_power([size], whole)
    times = to_fmpq(to_fraction(size) ** whole)  # flint takes no exponent beyond a word, even of 1
    return scaled(product_of({atom: own * whole for atom, own in factors.items()}), times)


def exp(terms: Terms) -> Terms:
    result = UNIT
    for monomial, times in terms.items():
        atom = _as_atom({monomial: fmpq(1)})
        # exp(10^15*log(3) - 10^15*log(2) - x) may well be small, but not its factors.
        if atom.head == "log" and (atom.symbols or abs(times) <= MAX_POWER_OF_NUMBER):
            factor = power(atom.inner, to_fraction(times))
        else:
            factor = product_of({atom_of(f"exp({monomial})", "exp", {monomial: fmpq(1)}): to_fraction(times)})
        result = product(result, factor)
    return result


def log(terms: Terms) -> Terms:
    def opaque(inner: Terms) -> Terms:
        return product_of({atom_of(f"log({spelled(inner)})", "log", inner): 1})

    if not terms:
        raise NotReal("the logarithm of 0 is not real")
    factors, rest = _positive_part(terms)
    powers = [(to_fmpq(k), own) for own, k in factors.items() if k]
    parts = [(k, own.inner if own.head == "exp" else opaque(product_of({own: 1}))) for k, own in powers]
    return combination(parts if rest == UNIT else [*parts, (fmpq(1), opaque(rest))])


def cleared(terms: Terms) -> tuple[Terms, list[tuple[Atom, int]]]:
    """A numerator without divisions, and the powers that it is to be divided by."""
    divisors: list[tuple[Atom, int]] = []
    while True:
        shift: dict[Atom, int] = {}
        for monomial in terms:
            for atom, exponent in monomial.factors.items():
                if exponent < 0 and not is_positive(atom):
                    shift[atom] = max(shift.get(atom, 0), ceil(-exponent))
        if not shift:
            return terms, divisors
        divisors += shift.items()
        terms = product(terms, {monomial_of(shift): fmpq(1)})
