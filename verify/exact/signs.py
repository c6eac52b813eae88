"""The one sign decider. A ball that leaves 0 out gives a sign, an identity gives 0, and nothing else counts."""

from contextlib import suppress
from functools import lru_cache

from flint import arb, ctx

from verify.base.errors import LimitError, brief
from verify.exact import sums
from verify.exact.balls import PRECISIONS, Undecided, precision, to_fmpq
from verify.exact.monomials import Monomial, Terms


@lru_cache(1 << 16)
def _monomial_ball(monomial: Monomial, _bits: int) -> arb:
    total = arb(1)
    for atom, exponent in monomial.factors.items():
        inner = arb("nan") if atom.symbols else enclose(atom.inner)
        if atom.head == "exp":
            total *= (inner * to_fmpq(exponent)).exp()
        else:
            total *= (inner.log() if atom.head == "log" else inner) ** arb(to_fmpq(exponent))
    return total


def enclose(terms: Terms) -> arb:
    """A ball at the current precision, which cancellation may have made wide."""
    return sum((_monomial_ball(monomial, ctx.prec) * times for monomial, times in terms.items()), arb(0))


def _is_zero_surd(surd: Terms, least: int) -> bool:
    """It is either 0 or at least 2^-least in size."""
    for bits in PRECISIONS:
        with precision(bits):
            size = abs(enclose(surd))
            if size > 0 or size * arb(2) ** least < 1:
                return not size > 0
    return False


def vanishes(terms: Terms) -> bool:
    """Whether an identity shows the sum to be 0 wherever it is defined."""
    from verify.exact import identities  # most problems have no zero that the normal form hides

    with suppress(LimitError):
        numerator, _ = sums.cleared(terms)
        numerator = identities.with_coprime_logs(identities.expanded(numerator))
        return all(_is_zero_surd(own, identities.separation(own)) for own in identities.surd_coefficients(numerator))
    return False


class Signed:
    """The sign and the size of a sum without symbols."""

    terms: Terms
    denominator = 1

    def enclosure(self) -> arb:
        return enclose(self.terms)

    def sign(self) -> int:
        for bits in PRECISIONS:
            with precision(bits):
                ball = self.enclosure()
            if ball > 0 or ball < 0:
                return 1 if ball > 0 else -1
            with suppress(LimitError):  # a quotient may be too long to be written as terms
                if bits == PRECISIONS[1] and vanishes(self.terms):
                    return 0
        raise Undecided(
            f"it is undecided whether {brief(self, 200)} is zero: no identity shows it, and nor do {bits:,} bits"
            " refute it"
        )

    def accurate(self, bits: int) -> arb:
        """A ball whose radius is so many bits below its value."""
        if self.sign() == 0:
            return arb(0)
        working = bits
        while True:
            with precision(working := 2 * working):
                if (ball := self.enclosure()).rel_accuracy_bits() >= bits:
                    return ball
