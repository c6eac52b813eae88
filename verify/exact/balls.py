"""python-flint's balls: enclosures that cover every rounding error. A comparison of two is true only if certain."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from typing import cast

from flint import acb, arb, ctx, fmpq, fmpq_poly

from verify.base.errors import InputError
from verify.base.threads import turn

# The precisions, in bits, at which a sign is sought before it is called undecided.
PRECISIONS = (128, 1024, 8192, 131072)
FLOAT_BITS = 64  # a few more than a float holds
watch: ContextVar[Callable[[], None]] = ContextVar("watch", default=lambda: None)


class Undecided(InputError):
    """Neither an enclosure nor an identity settles a comparison."""


@contextmanager
def precision(bits: int) -> Iterator[None]:
    with turn:
        before, ctx.prec = ctx.prec, bits
        try:
            yield
        finally:
            ctx.prec = before


def rational(point: arb) -> fmpq:
    """The midpoint, exactly."""
    mantissa, exponent = point.mid().man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def tick() -> None:
    """Call this before each costly step. The search sets a `watch` that may stop it, and the checker sets none."""
    watch.get()()


def to_fmpq(value: int | Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)  # no int(): a Fraction of numpy's integers may have overflowed


def to_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def complex_roots(polynomial: fmpq_poly) -> list[acb]:
    """Each once. python-flint's stub leaves out the multiplicities that come with them."""
    return [root for root, _ in cast(list[tuple[acb, int]], polynomial.complex_roots())]
