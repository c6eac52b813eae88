"""Coordinates such as log(a) and exp(b), in which conditions that are not linear in the symbols may be linear.

Each symbol has one axis: itself, or an increasing function of it. So every point of a cone is a value of the symbols.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import NamedTuple, cast

from verify.base.errors import InputError
from verify.exact.evaluation import Point
from verify.exact.formulas import Formula, Number
from verify.exact.monomials import ONE
from verify.exact.operations import apply
from verify.exact.regions.conditions import Condition
from verify.exact.regions.cones import Cone, Vector, inner_point, whole_space
from verify.exact.regions.relaxation import INVERSE, Scale, split

Scales = tuple[Scale, ...]  # at most one for a symbol, and "log" only for one that is positive


@lru_cache(1 << 14)
def _normal(polynomial: Formula, symbols: tuple[str, ...], scales: Scales) -> Vector | None:
    varying, constant = split(polynomial)
    terms: dict[str, Number] = {**{str(own): times for own, times in varying.items()}, ONE: constant}
    axes = {ONE: ONE} | {symbol: symbol for symbol in symbols}
    for symbol, head, monomial in scales:
        axes[symbol] = monomial
        if varying.keys() == {symbol}:
            (times,) = varying.values()
            level = -constant / times
            with suppress(InputError):  # out of range, or too close to call
                is_below = head == "log" and level <= 0
                terms = {ONE: times} if is_below else {monomial: times, ONE: -times * apply(head, [level])}
    if not terms.keys() <= set(axes.values()) or any(isinstance(times, Formula) for times in terms.values()):
        return None
    row = [cast(Fraction, terms.get(axis, 0)) for axis in axes.values()]
    unit = lcm(*(times.denominator for times in row))
    return tuple(int(times * unit) for times in row)


class Chart(NamedTuple):
    """The cone holds every point of a region. If it `is_exact`, it holds no other."""

    symbols: tuple[str, ...]
    scales: Scales
    cone: Cone
    is_exact: bool

    def normal(self, polynomial: Formula) -> Vector | None:
        """A linear function of the axes that has the polynomial's sign, if there is one."""
        return _normal(polynomial, self.symbols, self.scales)

    def where(self, condition: Condition) -> "Chart":
        vector, signs = self.normal(condition.polynomial), condition.signs
        if vector is None or not (taken := self.cone.signs(vector)) & signs:
            return self._replace(is_exact=False)
        return self if taken <= signs else self._replace(cone=self.cone.where(vector, signs))

    def points(self) -> Iterator[Point]:
        """The last is inside the cone. Logarithms of long fractions are slow, so short ones near it come first."""
        exact = inner_point(self.cone)
        for values in (*([x.limit_denominator(most) for x in exact] for most in (10**3, 10**6)), exact):
            place = dict(zip(self.symbols, values, strict=True))
            with suppress(InputError):  # rounded to 0
                lifted = {symbol: apply(INVERSE[head], [place[symbol]]) for symbol, head, _ in self.scales}
                yield Point(place | cast(dict[str, Fraction], lifted))


def chart_of(conditions: Iterable[Condition], symbols: tuple[str, ...], scales: Scales) -> Chart:
    cone = whole_space(len(symbols))
    for symbol, head, _ in scales:
        if head == "exp":
            cone = cone.where((0, *(int(own == symbol) for own in symbols)), frozenset([1]))
    chart = Chart(symbols, scales, cone, True)
    for condition in conditions:
        chart = chart.where(condition)
    return chart
