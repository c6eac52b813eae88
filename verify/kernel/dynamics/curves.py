"""Taylor models: a function of s in [0, 1] is, at each s, a polynomial in s with some coefficients from given balls.

Unlike a ball, a curve remembers how it moves with the others, so a whole step is evaluated with little loss.
"""

from collections.abc import Callable
from functools import reduce

from flint import arb, arb_poly, arb_series, ctx

from verify.exact.quantities import ball
from verify.kernel.dynamics.polynomials import bernstein
from verify.kernel.dynamics.scalars import Numbers

ZERO, UNIT, UNKNOWN = arb(0), arb(0.5, 0.5), arb("nan")


def _approximate(function: Callable[[arb_series], arb_series], argument: arb_poly, length: int) -> arb_poly:
    """An exact polynomial near the function of the argument. Nothing rests on how near."""
    before, ctx.cap = ctx.cap, length
    try:
        return arb_poly([term.mid() for term in function(arb_series(argument.coeffs())).coeffs()])
    finally:
        ctx.cap = before


class Curve:
    """Terms from the power `length` on are moved into the radius of the first."""

    __slots__ = ("length", "terms")

    def __init__(self, terms: arb_poly, length: int) -> None:
        self.terms, self.length = terms, length

    def __add__(self, other: "Curve | int") -> "Curve":
        return Curve(self.terms + (other if isinstance(other, int) else other.terms), self.length)

    def __mul__(self, other: "Curve | int") -> "Curve":
        terms, length = self.terms * (other if isinstance(other, int) else other.terms), self.length
        if terms.length() > length:
            terms = terms.truncate(length) + terms.right_shift(length)(UNIT) * UNIT
        return Curve(terms, length)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Curve":
        return Curve(-self.terms, self.length)

    def __sub__(self, other: "Curve | int") -> "Curve":
        return self + -other

    def __rsub__(self, other: int) -> "Curve":
        return -self + other

    def __truediv__(self, other: "Curve | int") -> "Curve":
        return self * (self.like(arb(1) / other) if isinstance(other, int) else 1 / other)

    def __rtruediv__(self, other: int) -> "Curve":
        """1/v = q + (1 - v·q)/v."""
        if (span := self.span()).contains(0):
            return self.like(UNKNOWN)
        near = _approximate(arb_series.inv, self._middle(), self.length)
        return self._narrower(near + (1 - self.terms * near)(UNIT) / span, 1 / span) * other

    def like(self, value: arb) -> "Curve":
        return Curve(arb_poly([value]), self.length)

    def _middle(self) -> arb_poly:
        return arb_poly([term.mid() for term in self.terms.coeffs()])

    def _narrower(self, terms: arb_poly, hull: arb) -> "Curve":
        return Curve(terms, self.length) if terms(ZERO).rad() < hull.rad() else self.like(hull)

    def span(self) -> arb:
        """All its values. Where the sign is in doubt, the bound is Bernstein's, which is tighter."""
        if not (quick := self.terms(UNIT)).contains(0) or self.terms.length() < 2:
            return quick
        return reduce(arb.union, bernstein(self.terms.coeffs()))

    def exp(self) -> "Curve":
        """With u the middle, the error E = e^u - q obeys E' = u'·E + (u'·q - q')."""
        middle, span = self._middle(), self.terms(UNIT)
        near, slope = _approximate(arb_series.exp, middle, self.length), middle.derivative()
        error = abs(middle(ZERO).exp() - near(ZERO)) + abs((slope * near - near.derivative())(UNIT))
        error *= slope(UNIT).upper().max(ZERO).exp()
        return self._narrower((near + arb(0, error.upper())) * (self.terms - middle)(UNIT).exp(), span.exp())

    def log(self) -> "Curve":
        """log v = q + log(v·e^-q)."""
        if not (span := self.span()) > 0:
            return self.like(UNKNOWN)
        near = _approximate(arb_series.log, self._middle(), self.length)
        return self._narrower(near + (self * Curve(-near, self.length).exp()).terms(UNIT).log(), span.log())

    def ramp(self) -> "Curve":
        """Max(u, 0) is Max(-u, 0) more than u."""
        span = self.span()
        if span.mid() > 0:
            return self if span > 0 else self + self.like(span.lower().min(ZERO) * -UNIT)
        return self.like(ZERO if span < 0 else span.upper().max(ZERO) * UNIT)

    def step(self) -> "Curve":
        span = self.span()
        return self.like(arb(1) if span > 0 else ZERO if span < 0 else UNIT if span.is_finite() else UNKNOWN)


def curves(length: int) -> Numbers[Curve]:
    return Numbers(
        lambda value: Curve(arb_poly([ball(value)]), length),
        Curve.exp,
        Curve.log,
        lambda u, exponent: (u.log() * u.like(ball(exponent))).exp(),
        Curve.ramp,
        Curve.step,
    )
