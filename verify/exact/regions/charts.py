"""Axes such as log(a) and exp(-2*b), on which conditions that are not linear in the symbols may be linear.

Each symbol has one axis: itself, or a monotone function of it. So a point of a cone gives each symbol a value. A
constant such as log(2) has an axis too, on which the cone is no wider than an enclosure.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from math import lcm
from typing import NamedTuple, cast

from flint import fmpq, fmpq_mat, fmpz_mat

from verify.base.errors import InputError
from verify.exact import formulas
from verify.exact.balls import to_fraction
from verify.exact.evaluation import Point
from verify.exact.expressions import NotReal
from verify.exact.formulas import Formula, Number, Value, product_of, terms_of
from verify.exact.monomials import ONE, Monomial
from verify.exact.operations import apply
from verify.exact.regions.conditions import Condition
from verify.exact.regions.cones import Cone, Signs, Vector, inner_point, whole_space
from verify.exact.regions.relaxation import INVERSE, ends_of

MAX_CONSTANTS = 3  # each doubles a cone's corners


def _value(monomial: Monomial) -> Value:
    return formulas.from_terms({monomial: fmpq(1)})


def _constant_part(monomial: Monomial) -> Value:
    return product_of({atom: k for atom, k in monomial.factors.items() if not atom.symbols})


def _unit(monomial: Monomial) -> Value:
    """The factors whose sign no symbol changes."""
    return product_of({atom: k for atom, k in monomial.factors.items() if atom.head == "exp" or not atom.symbols})


class Axis(NamedTuple):
    """The monomial is a constant times head(slope * symbol + start). The head "symbol" does nothing."""

    monomial: Monomial
    symbol: str
    head: str
    slope: Fraction
    start: Fraction

    def symbol_at(self, place: Value) -> Value:
        inner = place / _constant_part(self.monomial)
        return ((apply(INVERSE[self.head], [inner]) if self.head in INVERSE else inner) - self.start) / self.slope

    def side_of(self, level: Value) -> Number:
        """What has the sign of the symbol less this number, wherever the axis is defined."""
        direction = 1 if self.slope > 0 else -1
        try:
            there = Point({self.symbol: cast(Fraction, level)}).value(own := _value(self.monomial))
        except NotReal:
            return direction
        return (own - there) * direction * formulas.sign(_constant_part(self.monomial))


def _axis(monomial: Monomial) -> Axis | None:
    (atom, k), *others = ((atom, k) for atom, k in monomial.factors.items() if atom.symbols)
    symbol = min(monomial.symbols)
    inner: dict[str, fmpq] = {symbol: fmpq(1)} if atom.head == "symbol" else {str(m): c for m, c in atom.inner.items()}
    if others or inner.keys() - {ONE} != {symbol} or not formulas.sign(_constant_part(monomial)):
        return None
    slope, start = to_fraction(inner[symbol]), to_fraction(inner.get(ONE, fmpq(0)))
    if atom.head == "exp" or (atom.head in ("symbol", "log") and k == 1):
        return Axis(monomial, str(symbol), atom.head, slope * k, start * k)
    return None


class Axes:
    """Those that these monomials suggest. A vector is for 1, the symbols' axes, and then the constants."""

    def __init__(self, symbols: Sequence[str], monomials: Iterable[Monomial]) -> None:
        plain, monomials = [min(formulas.symbol(own).terms) for own in symbols], sorted(set(monomials) - {*symbols})
        found = filter(None, (_axis(own) for own in (*plain, *monomials) if own.symbols))
        self.varying = list({axis.symbol: axis for axis in found}.values())  # in the order of the symbols
        self.constants = [own for own in monomials if own != ONE and not own.symbols][:MAX_CONSTANTS]
        self.monomials = [ONE, *(axis.monomial for axis in self.varying), *self.constants]
        self.enclosures = [(value, ends_of(value)) for value in map(_value, self.constants)]
        self.form, self.normal = lru_cache(1 << 14)(self._form), lru_cache(1 << 14)(self._normal)

    def __reduce__(self) -> tuple[object, ...]:
        return Axes, ([axis.symbol for axis in self.varying], self.monomials)  # since its caches cannot be pickled

    def _forms(self, polynomial: Formula) -> Iterator[Number]:
        yield polynomial
        varying = [monomial for monomial in polynomial.terms if monomial.symbols]
        for axis in self.varying:
            if varying == [axis.symbol]:
                own = formulas.symbol(axis.symbol)
                times = to_fraction(polynomial.terms[varying[0]])
                yield axis.side_of(own - polynomial / times) * times
        for monomial in self.monomials:  # since a condition may have been multiplied through, as by exp(-b)
            sign = formulas.sign(_constant_part(monomial) * _constant_part(varying[0]))
            if sign:
                yield polynomial * _unit(monomial) / _unit(varying[0]) * sign

    def _form(self, polynomial: Formula) -> Number | None:
        """What has the polynomial's sign, and is linear on the axes but perhaps for a constant."""
        with suppress(InputError):  # a number is out of range, or its sign is undecided
            for form in self._forms(polynomial):
                if all(own in self.monomials for own in terms_of(form) if own.symbols):
                    return form
        return None

    def _normal(self, polynomial: Formula) -> Vector | None:
        """A linear function of the axes that has the polynomial's sign, if there is one."""
        return None if (form := self.form(polynomial)) is None else self.vector(form)

    def vector(self, form: Number) -> Vector | None:
        terms = terms_of(form)
        if not all(map(self.monomials.__contains__, terms)):
            return None
        unit = lcm(*(int(times.q) for times in terms.values()))
        return tuple(int(terms[own] * unit) if own in terms else 0 for own in self.monomials)


def axes_for(symbols: Sequence[str], monomials: Iterable[Monomial]) -> Axes | None:
    """None if they would be the symbols themselves."""
    with suppress(InputError):  # a constant is out of range, or its sign is undecided
        if (axes := Axes(symbols, monomials)).monomials != [ONE, *symbols]:
            return axes
    return None


def _balanced(cone: Cone) -> Cone:
    """With vectors of like size. An enclosure makes some so long that they would draw an inner point to the edge."""
    top = max(own[0] or max(map(abs, own)) for own in (*cone.rays, *cone.lines))
    rays, lines = (
        [tuple(x * (top // (own[0] or max(map(abs, own)))) for x in own) for own in part]
        for part in (cone.rays, cone.lines)
    )
    return cone._replace(rays=rays, lines=lines)


class Chart(NamedTuple):
    """The cone holds every point of a region. If it `is_full`, it also heeds every condition."""

    axes: Axes
    cone: Cone
    is_full: bool

    def _cut(self, vector: Vector | None, signs: Signs) -> "Chart":
        if vector is None or not (taken := self.cone.signs(vector)) & signs:
            return self._replace(is_full=False)
        return self if taken <= signs else self._replace(cone=self.cone.where(vector, signs))

    def _widened(self, varying: Number, constant: Number, signs: Signs) -> "Chart":
        """With an enclosure of the constant in their sum."""
        chart, (low, high) = self, ends_of(constant)
        for end, side in ((high, 1), (low, -1)):
            if -side not in signs:
                chart = chart._cut(self.axes.vector(varying + end), frozenset((0, side)))
        return chart

    def where(self, condition: Condition) -> "Chart":
        polynomial, signs = condition
        if (vector := self.axes.normal(polynomial)) is None and (form := self.axes.form(polynomial)) is not None:
            rest = formulas.from_terms({m: c for m, c in terms_of(form).items() if m not in self.axes.monomials})
            with suppress(InputError):
                return self._widened(form - rest, rest, signs)
        return self._cut(vector, signs)

    def points(self) -> Iterator[Point]:
        """To be tried. Logarithms of long fractions are slow to work with, so short ones come first."""
        axes, inner = self.axes, inner_point(_balanced(self.cone))
        # The equations that hold on the whole cone, with 1 last, each solved for its first axis.
        kernel, count = fmpz_mat([[*own[1:], own[0]] for own in (*self.cone.rays, *self.cone.lines)]).nullspace()
        equations = fmpq_mat(kernel.transpose().tolist()[:count]).rref()[0].tolist() if count else []
        for most in (10**3, 10**6, 10**30):
            free = [x.limit_denominator(most) for x in inner[: len(axes.varying)]]
            place: list[Value] = [*free, *map(_value, axes.constants), Fraction(1)]
            for row in equations:
                (first, _), *others = ((k, times) for k, times in enumerate(row) if times)
                place[first] = formulas.combination((-times, place[k]) for k, times in others)
            with suppress(InputError):  # rounded to where a logarithm has no value
                yield Point({own.symbol: cast(Fraction, own.symbol_at(place[k])) for k, own in enumerate(axes.varying)})


def chart_of(axes: Axes, cone: Cone, conditions: Iterable[Condition]) -> Chart | None:
    """None unless the cone of the symbols' own values shows that every axis is defined."""
    for axis in axes.varying:
        unit = lcm(axis.slope.denominator, axis.start.denominator)
        argument = (int(axis.start * unit), *(int(axis.slope * unit) * (own is axis) for own in axes.varying))
        if axis.head == "log" and cone.signs(argument) != {1}:
            return None
    chart = Chart(axes, whole_space(len(axes.monomials) - 1), True)
    for own in (axis.monomial for axis in axes.varying if axis.head == "exp"):
        chart = chart._cut(axes.vector(_value(own)), frozenset([formulas.sign(_constant_part(own))]))
    for constant, ends in axes.enclosures:
        for end, side in zip(ends, (1, -1), strict=True):
            chart = chart._cut(axes.vector(constant - end), frozenset((0, side)))
    return reduce(Chart.where, conditions, chart)
