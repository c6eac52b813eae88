"""Conditions that are linear in log(a) or exp(b), settled on a cone that has an axis for each of their monomials.

The cone holds every point that meets the conditions. So if it is empty, none does. A point of it is only a guess.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import lcm
from typing import cast

from verify.base.errors import InputError, brief
from verify.exact import formulas
from verify.exact.balls import Undecided, precision, rational, to_fraction
from verify.exact.evaluation import Point
from verify.exact.formulas import Formula, Number, product_of, terms_of
from verify.exact.monomials import ONE, Monomial
from verify.exact.operations import apply
from verify.exact.regions.conditions import Condition
from verify.exact.regions.cones import Cone, Signs, inner_point, whole_space

Row = tuple[Mapping[Monomial, Fraction], Signs]
Scale = tuple[str, str, Monomial]  # a symbol, "log" or "exp", and that function of it

MAX_AXES, MAX_CONDITIONS = 7, 200
_BITS = 96
_FUNCTIONS = {"log": formulas.log, "exp": formulas.exp}
INVERSE = {"log": "exp", "exp": "log"}


def ends_of(value: Number) -> list[Fraction]:
    with precision(_BITS):
        ball = formulas.enclose(value)
        if not (ball == 0 or 2.0**-1000 <= ball.abs_upper() <= 2**4096):  # cancellation may have made it wide
            raise Undecided(f"a condition has {brief(value)}, which is too large or too small to place a symbol by")
        return [to_fraction(rational(end)) for end in (ball.lower(), ball.upper())]


@lru_cache(1 << 12)
def _split(polynomial: Formula) -> tuple[dict[Monomial, Fraction], Number]:
    """The terms with symbols, and the sum of the others, after multiplying away any exp(-b), which is positive."""
    powers = {(atom, k) for own in polynomial.terms for atom, k in own.factors.items() if atom.symbols and k < 0}
    lowest = {atom: -k for atom, k in sorted(powers, key=lambda power: -power[1]) if atom.head == "exp"}
    terms = terms_of(cleared := polynomial * product_of(lowest))
    varying = {monomial: to_fraction(times) for monomial, times in terms.items() if monomial.symbols}
    return varying, cleared - Formula({monomial: terms[monomial] for monomial in varying})


@lru_cache(1 << 12)
def _scales(polynomial: Formula) -> set[Scale]:
    """Those that stand in it, and those on which it is linear, as a - exp(2) is on log(a)."""
    varying, constant = _split(polynomial)
    found = set()
    for symbol, head in product(polynomial.symbols, INVERSE):
        (monomial,) = terms_of(_FUNCTIONS[head](formulas.symbol(symbol)))
        is_inverse = (atom.head == INVERSE[head] for own in terms_of(constant) for atom in own.factors)
        if monomial in varying or (varying.keys() == {symbol} and any(is_inverse)):
            found.add((str(symbol), head, monomial))
    return found


def _widened(varying: Mapping[Monomial, Fraction], constant: Number, signs: Signs) -> list[Row]:
    """With a rational in place of the constant, so that the condition asks no more than it did."""
    if not isinstance(constant, Formula):
        return [({**varying, ONE: Fraction(constant)}, signs)]
    low, high = ends_of(constant)
    sides = [({**varying, ONE: high}, frozenset((0, 1))), ({**varying, ONE: low}, frozenset((-1, 0)))]
    return [row for row, other in zip(sides, (-1, 1), strict=True) if other not in signs]


@lru_cache(1 << 12)
def _rows(condition: Condition, scales: tuple[Scale, ...]) -> list[Row]:
    polynomial, signs = condition
    varying, constant = _split(polynomial)
    rows = _widened(varying, constant, signs)
    for symbol, head, monomial in scales:
        # An increasing function keeps the side on which a symbol lies of a number. Where the symbol has no logarithm,
        # the axis takes any value below all these levels.
        if varying.keys() == {symbol}:
            (times,) = varying.values()
            with suppress(InputError):  # exp(5000) is out of range, and the cone may do without a row
                if (level := -constant / times) > 0 or head == "exp":
                    rows += _widened({monomial: times}, -times * apply(head, [level]), signs)
    return rows


@lru_cache(1 << 12)
def _cone(conditions: tuple[Condition, ...], axes: tuple[Monomial, ...], scales: tuple[Scale, ...]) -> Cone | None:
    """None if it is empty. Questions about one region share all conditions but the last, and so most of the work."""
    if not conditions:
        cone: Cone | None = whole_space(len(axes) - 1)
        rows: list[Row] = [({own: Fraction(1)}, frozenset([1])) for _, head, own in scales if head == "exp"]
    else:
        cone, rows = _cone(conditions[:-1], axes, scales), _rows(conditions[-1], scales)
    for terms, signs in rows:
        unit = lcm(*(times.denominator for times in terms.values()))
        vector = tuple(int(terms.get(axis, 0) * unit) for axis in axes)
        if cone is None or not (taken := cone.signs(vector)) & signs:
            return None
        if not taken <= signs:
            cone = cone.where(vector, signs)
    return cone


def guesses(conditions: Sequence[Condition], symbols: Sequence[str]) -> Iterator[Point] | None:
    """None if the conditions cannot hold together. Otherwise points to try."""
    scales = tuple(sorted({scale for polynomial, _ in conditions for scale in _scales(polynomial)}))
    axes = sorted({own for polynomial, _ in conditions for own in _split(polynomial)[0]} | {own for *_, own in scales})
    if len(axes) > MAX_AXES or len(conditions) > MAX_CONDITIONS:
        return iter(())
    if (cone := _cone(tuple(conditions), (ONE, *axes), scales)) is None:
        return None
    # Logarithms of long fractions are slow to work with, so a short point is tried first.
    exact = inner_point(cone)
    places = (tuple(zip(map(str, axes), own, strict=True)) for own in ([x.limit_denominator(40) for x in exact], exact))
    return filter(None, (_lifted(place, scales, tuple(symbols)) for place in places))


@lru_cache(1 << 10)
def _lifted(axes: tuple[tuple[str, Fraction], ...], scales: tuple[Scale, ...], symbols: Sequence[str]) -> Point | None:
    place = dict(axes)
    values = {name: place.get(name, Fraction(1)) for name in symbols}
    if all(abs(place[str(own)]) < 200 if head == "log" else place[str(own)] > 0 for _, head, own in scales):
        # A judge needs no rational point, and on a tie such as log(a) = 2 there is none.
        exact = {symbol: apply(INVERSE[head], [place[str(own)]]) for symbol, head, own in scales}
        return Point(values | cast(dict[str, Fraction], exact))
    return None
