"""Truncated series: the one expansion behind leading terms in ε and orders of growth in N."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from math import factorial
from typing import Generic, NamedTuple, TypeVar

Order = TypeVar("Order", bound=Hashable)
C = TypeVar("C")


class Series(NamedTuple, Generic[Order, C]):
    """Orders with their coefficients, the largest first, and a remainder that is o(bound), or None for none."""

    terms: Sequence[tuple[Order, C]]
    bound: Order | None = None

    @property
    def order(self) -> Order | None:
        return self.terms[0][0] if self.terms else self.bound


class TooShort(Exception):
    """A series of this length does not show what is needed of it."""


class Expansion(ABC, Generic[Order, C]):
    """Arithmetic on series of at most `length` terms. A subclass says what orders and coefficients are."""

    level: Order  # the order of a constant

    def __init__(self, length: int) -> None:
        self.length = length

    @abstractmethod
    def outweighs(self, a: Order, b: Order) -> bool:
        """Whether b is o(a)."""

    @abstractmethod
    def shifted(self, a: Order, b: Order, power: C | None = None) -> Order:
        """The order of a times b, or times that power of b."""

    @abstractmethod
    def total(self, coefficients: list[C]) -> C | None:
        """Their sum, or None if that is seen to be 0."""

    @abstractmethod
    def apply(self, head: str, *coefficients: C | Fraction) -> C:
        """An operator or function of the reader, where it is known to be defined."""

    @abstractmethod
    def number(self, value: Fraction | int) -> C: ...

    def is_zero(self, coefficient: C) -> bool:
        """For what `total` did not see."""
        return False

    def _largest(self, orders: Iterable[Order | None]) -> Order | None:
        given = [order for order in orders if order is not None]
        return reduce(lambda a, b: b if self.outweighs(b, a) else a, given) if given else None

    def collect(self, terms: Iterable[tuple[Order, C]], bound: Order | None = None) -> Series[Order, C]:
        """It compares no more orders than it must, since a comparison may split the symbols' values into cases."""
        pending: dict[Order, list[C]] = {}
        for order, coefficient in terms:
            pending.setdefault(order, []).append(coefficient)
        kept: list[tuple[Order, C]] = []
        while len(kept) < self.length and (top := self._largest(pending)) is not None:
            if bound is not None and self.outweighs(bound, top):
                return Series(kept, bound)
            equal = [order for order in pending if order is top or not self.outweighs(top, order)]
            if (total := self.total([own for order in equal for own in pending.pop(order)])) is not None:
                kept.append((top, total))
        return Series(kept, kept[-1][0] if pending else bound)

    def constant(self, value: C) -> Series[Order, C]:
        return self.collect([(self.level, value)])

    def add(self, *parts: Series[Order, C]) -> Series[Order, C]:
        return self.collect((term for part in parts for term in part.terms), self._largest(p.bound for p in parts))

    def multiply(self, a: Series[Order, C], b: Series[Order, C]) -> Series[Order, C]:
        if a.order is None or b.order is None:
            return Series([])
        bounds = [self.shifted(top, own) for top, own in ((a.order, b.bound), (b.order, a.bound)) if own is not None]
        terms = ((self.shifted(r, s), self.apply("*", c, d)) for r, c in a.terms for s, d in b.terms)
        return self.collect(terms, self._largest(bounds))

    def lead(self, series: Series[Order, C]) -> int | None:
        """The place of the first term that is not 0. None if the series is 0."""
        place = next((k for k, (_, coefficient) in enumerate(series.terms) if not self.is_zero(coefficient)), None)
        if place is None and series.bound is not None:
            raise TooShort
        return place

    def split(self, series: Series[Order, C]) -> tuple[Order, C, Series[Order, C]]:
        """m, c and x of c·m·(1 + x), where x tends to 0."""
        if (place := self.lead(series)) is None:
            raise TooShort
        (order, size), *rest = series.terms[place:]
        inverse = self.number(-1)
        small = [(self.shifted(own, order, inverse), self.apply("/", c, size)) for own, c in rest]
        return order, size, Series(small, None if series.bound is None else self.shifted(series.bound, order, inverse))

    def _taylor(self, coefficient: Callable[[int], C], small: Series[Order, C]) -> Series[Order, C]:
        """A function that is analytic at 0, of a series that tends to 0."""
        parts, powered = [Series([(self.level, coefficient(0))])], Series([(self.level, self.number(1))])
        for k in range(1, self.length + 1):
            powered, times = self.multiply(powered, small), coefficient(k)
            parts.append(Series([(order, self.apply("*", c, times)) for order, c in powered.terms], powered.bound))
        return self.add(*parts, Series([], powered.order))

    def power(self, series: Series[Order, C], exponent: C) -> Series[Order, C]:
        order, size, small = self.split(series)
        binomials = [self.number(1)]
        for k in map(Fraction, range(self.length)):
            binomials.append(self.apply("*", binomials[-1], self.apply("/", self.apply("-", exponent, k), k + 1)))
        first = self.shifted(self.level, order, exponent), self.apply("^", size, exponent)
        return self.multiply(Series([first]), self._taylor(binomials.__getitem__, small))

    def log(self, size: C, small: Series[Order, C]) -> Series[Order, C]:
        """Of c·(1 + x)."""
        return self._taylor(lambda k: self.number(Fraction(-((-1) ** k), k)) if k else self.apply("log", size), small)

    def exp(self, series: Series[Order, C]) -> tuple[list[tuple[Order, C]], Series[Order, C]]:
        """The terms that grow, and the exponential of the rest."""
        if series.bound is not None and self.outweighs(series.bound, self.level):
            raise TooShort
        large = [term for term in series.terms if self.outweighs(term[0], self.level)]
        rest, size = series.terms[len(large) :], self.number(1)
        if rest and not self.outweighs(self.level, rest[0][0]):
            rest, size = rest[1:], self.apply("exp", rest[0][1])
        return large, self._taylor(lambda k: self.apply("/", size, Fraction(factorial(k))), Series(rest, series.bound))
