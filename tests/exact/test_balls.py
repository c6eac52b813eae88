from fractions import Fraction

import flint
import pytest
from flint import arb, fmpq

from verify.exact.balls import Undecided, precision, rational, to_fmpq, to_fraction


def test_precision_is_put_back_even_after_an_error():
    before, inside = flint.ctx.prec, []

    def fail():
        with precision(77):
            inside.append(flint.ctx.prec)
            raise Undecided

    with pytest.raises(Undecided):
        fail()
    assert (inside, flint.ctx.prec) == ([77], before)


def test_conversions():
    assert to_fraction(to_fmpq(Fraction(-2, 3))) == Fraction(-2, 3)
    assert (rational(arb(0.375, 1)), rational(arb(48))) == (fmpq(3, 8), 48)
