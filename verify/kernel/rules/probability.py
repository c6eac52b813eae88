"""Probabilities that depend on a small ε, written as a theorist would: `1 - eps ** F(u)`."""

from fractions import Fraction
from typing import TYPE_CHECKING

from verify.exact.rationals import Rational

if TYPE_CHECKING:
    from flint import arb

    from verify.kernel.rules.epsilon import Epsilon


class Probability:
    """A finite sum of terms c·ε^r, held as (r, c) with r rising and no c zero."""

    __slots__ = ("terms",)

    def __init__(self, *terms: tuple[Rational, Rational]) -> None:
        self.terms = terms

    @property
    def resistance(self) -> Rational | None:
        """The least exponent, or None for an event that never happens."""
        return self.terms[0][0] if self.terms else None

    @property
    def leading(self) -> tuple[Rational, Rational]:
        return self.terms[0]

    def at(self, epsilon: "Epsilon") -> "arb":
        return epsilon.sum(self.terms)

    def __mul__(self, share: Fraction) -> "Probability":
        return Probability(*[(exponent, weight * share) for exponent, weight in self.terms])

    def __truediv__(self, count: int) -> "Probability":
        return Probability(*[(exponent, Fraction(weight, count)) for exponent, weight in self.terms])

    def __rsub__(self, constant: int) -> "Probability":
        rest: Rational = constant
        terms = []
        for exponent, weight in self.terms:
            if exponent:
                terms.append((exponent, -weight))
            else:
                rest -= weight
        return Probability((0, rest), *terms) if rest else Probability(*terms)


class _Epsilon(Probability):
    def __pow__(self, exponent: Rational) -> Probability:
        return Probability((exponent, 1))


eps = _Epsilon((1, 1))
always = Probability((0, 1))
