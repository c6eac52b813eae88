"""python-flint's balls: enclosures that cover every rounding error. A comparison of two is true only if certain."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import flint

from verify.base.errors import InputError
from verify.base.threads import turn

Ball = Any
# The precisions, in bits, at which a sign is sought before it is called undecided.
PRECISIONS = (128, 1024, 8192, 131072)


class Undecided(InputError):
    """Neither an enclosure nor an identity settles a comparison."""


@contextmanager
def precision(bits: int) -> Iterator[None]:
    with turn:
        before, flint.ctx.prec = flint.ctx.prec, bits
        try:
            yield
        finally:
            flint.ctx.prec = before


def rational(point: Ball) -> Any:
    """The midpoint as an exact fmpq."""
    mantissa, exponent = point.mid().man_exp()
    return flint.fmpq(mantissa) * flint.fmpq(2) ** int(exponent)
