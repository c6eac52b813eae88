from fractions import Fraction

from verify.kernel.rules.epsilon import Epsilon
from verify.kernel.rules.probability import always, eps

HALF = Fraction(1, 2)


def test_arithmetic():
    assert (1 - eps**2 / 3).terms == ((0, 1), (2, Fraction(-1, 3)))
    assert (1 - always * HALF).terms == ((0, HALF),)
    assert (1 - (1 - eps)).terms == ((1, 1),)
    assert (1 - eps**2).at(Epsilon("1/2")) == 0.75


def test_the_leading_term():
    assert ((eps**HALF * HALF).leading, (eps**HALF).resistance, (1 - eps).resistance) == ((HALF, HALF), HALF, 0)
    assert (1 - eps**0).resistance is None
