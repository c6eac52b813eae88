"""A set of the symbols' values, and the signs that a polynomial takes on it."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from math import ceil, floor
from typing import TYPE_CHECKING

from verify.exact.evaluation import Point
from verify.exact.formulas import Formula, Number
from verify.exact.monomials import ONE
from verify.exact.regions.conditions import Condition, normal
from verify.exact.regions.cones import ANY_SIGN, Cone, Signs, Vector, inner_point, whole_space

if TYPE_CHECKING:
    from verify.exact.regions.charts import Axes, Chart


class Region:
    """Where all its conditions hold. `cone` is where the linear ones do, and `is_linear` says if that is all."""

    def __init__(self, symbols: Sequence[str], cone: Cone | None = None) -> None:
        self.symbols = tuple(symbols)
        self.cone = cone or whole_space(len(symbols))
        self.conditions: tuple[Condition, ...] = ()
        self.is_linear = True
        self._at_most: dict[Formula, Signs] = {}
        self._exactly: dict[Formula, Signs] = {}
        self._axes: Axes | None = None
        self._chart: Chart | None = None

    @classmethod
    def charted(cls, symbols: Sequence[str], values: Iterable[Number]) -> "Region":
        """All values of the symbols, for conditions that are likely to be linear in these values."""
        region = cls(symbols)
        monomials = {own for value in values if isinstance(value, Formula) for own in value.terms}
        if monomials - {ONE, *symbols}:
            from verify.exact.regions.charts import axes_for

            region._axes = axes_for(symbols, monomials)
            region._draw_chart()
        return region

    def where(self, condition: Condition) -> "Region":
        """The condition must be able to hold, and not be `!=`."""
        vector = normal(condition.polynomial, self.symbols)
        part = Region(self.symbols, self.cone if vector is None else self.cone.where(vector, condition.signs))
        part.conditions, part.is_linear = (*self.conditions, condition), self.is_linear and vector is not None
        part._at_most = self._at_most | self._exactly
        part._at_most[condition.polynomial] = condition.signs & self.signs_at_most(condition.polynomial)
        part._axes, part._chart = self._axes, self._chart and self._chart.where(condition)
        if not part._chart:
            part._draw_chart()
        return part

    def _draw_chart(self) -> None:
        if self._axes:
            from verify.exact.regions.charts import chart_of

            self._chart = chart_of(self._axes, self.cone, self.conditions)

    def signs_at_most(self, polynomial: Formula) -> Signs:
        """What is known without z3."""
        if (signs := self._exactly.get(polynomial)) is None:
            signs = self._at_most.get(polynomial, ANY_SIGN)
            if len(signs) > 1:
                is_exact = False
                if (vector := normal(polynomial, self.symbols)) is not None:
                    signs, is_exact = signs & self.cone.signs(vector), self.is_linear
                if not is_exact and (chart := self._chart) and (vector := chart.axes.normal(polynomial)):
                    signs, is_exact = signs & chart.cone.signs(vector), chart.is_full
                (self._exactly if is_exact else self._at_most)[polynomial] = signs
        return signs

    def takes(self, polynomial: Formula, signs: Signs) -> bool:
        """Whether it has one of these signs somewhere. With logarithms, exponentials or roots only False is certain."""
        possible = self.signs_at_most(polynomial)
        if not possible & signs or polynomial in self._exactly or self._search(Condition(polynomial, signs))[0]:
            return bool(possible & signs)
        self._at_most[polynomial] = possible - signs
        return False

    def signs(self, polynomial: Formula) -> Signs:
        """Those that it `takes`."""
        if len(possible := self.signs_at_most(polynomial)) == 1:
            return possible
        return frozenset(sign for sign in possible if self.takes(polynomial, frozenset([sign])))

    def _search(self, *more: Condition) -> tuple[bool, Point | None]:
        from verify.exact.regions.nonlinear import search

        return search([*self.conditions, *more], self.symbols)

    def meets(self, conditions: Sequence[Condition]) -> bool:
        """False only if they hold together nowhere in the region."""
        verdict = _meets(self.cone, self.is_linear, lambda own: normal(own, self.symbols), conditions)
        if verdict is None and (chart := self._chart):
            verdict = _meets(chart.cone, chart.is_full, chart.axes.normal, conditions)
        return self._holds_at_sample(conditions) or self._search(*conditions)[0] if verdict is None else verdict

    def _holds_at_sample(self, conditions: Sequence[Condition]) -> bool:
        from verify.exact.regions.nonlinear import meets

        return self.sample is not None and meets(self.sample, conditions)

    def _charted_point(self) -> Point | None:
        from verify.exact.regions.nonlinear import meets

        if not (self._chart and self._chart.is_full):
            return None
        if (point := next((own for own in self._chart.points() if meets(own, self.conditions)), None)) is None:
            # The region may lie wholly within the enclosure of a constant, so z3 gets its say.
            self._chart = self._chart._replace(is_full=False)
            self._at_most, self._exactly = self._at_most | self._exactly, {}
        return point

    @cached_property
    def sample(self) -> Point | None:
        """A point inside. In a linear region it is rational, and unlikely to lie on a tie that is not forced."""
        if not self.is_linear:
            return self._charted_point() or self._search()[1]
        return Point(zip(self.symbols, inner_point(self.cone), strict=True))

    @property
    def is_found_empty(self) -> bool:
        """Whether it is found empty, though the enclosures of its constants leave room for it on the chart."""
        is_loose = self._chart and self._chart.is_full and self._chart.axes.constants
        return bool(is_loose) and self.sample is None and not self._search()[0]

    def thinness(self) -> int:
        """0 if no condition holds with equality throughout, and more for a tie."""
        return sum(self.signs_at_most(polynomial) == {0} for polynomial, _ in self.conditions)

    def example(self) -> Point | None:
        """A rational point inside, with plain values."""
        if not self.is_linear:
            from verify.exact.regions.nonlinear import rational_near

            return self.sample and rational_near(self.sample, self.conditions)
        cone, point = self.cone, Point()
        for axis, name in enumerate(self.symbols, 1):
            value = point[name] = _roundest(*extent(cone, axis))
            vector = (-value.numerator, *(value.denominator * (k == axis) for k in range(1, len(self.symbols) + 1)))
            cone = cone.where(vector, frozenset([0]))
        return point


def _meets(
    cone: Cone, is_exact: bool, normal_of: Callable[[Formula], Vector | None], conditions: Sequence[Condition]
) -> bool | None:
    """None where the cone leaves it open."""
    # No convex set is emptied by several `!=` unless by one, so they come last and cut nothing.
    for polynomial, signs in sorted(conditions, key=lambda condition: condition.signs == {-1, 1}):
        if (vector := normal_of(polynomial)) is None:
            is_exact = False
        elif not (taken := cone.signs(vector)) & signs:
            return False
        elif not taken <= signs:
            cone = cone.where(vector, signs)
    return is_exact or None


def extent(cone: Cone, axis: int) -> tuple[Fraction | None, Fraction | None]:
    """The least and greatest value of a coordinate, numbered from 1, on the closure. None where there is none."""
    corners = [Fraction(ray[axis], ray[0]) for ray in cone.rays if ray[0]]
    ways = [ray[axis] for ray in cone.rays if not ray[0]] + [s * line[axis] for line in cone.lines for s in (1, -1)]
    return None if min(ways, default=0) < 0 else min(corners), None if max(ways, default=0) > 0 else max(corners)


def _roundest(low: Fraction | None, high: Fraction | None) -> Fraction:
    """A decimal of few digits strictly between the two, or their value if they are equal."""
    if (low is None or low < 0) and (high is None or high > 0):
        return Fraction(0)
    if low is None or high is None:
        return Fraction(floor(low) + 1 if low is not None else ceil(high or 0) - 1)
    middle, places = (low + high) / 2, 0
    while low < high and not low < round(middle, places) < high:
        places += 1
    return round(middle, places) if low < high else low
