from fractions import Fraction

import pytest

from verify.exact import formulas, identities
from verify.exact.formulas import terms_of
from verify.exact.rationals import (
    spell,
)
from verify.exact.values import read_value


def terms(text):
    return terms_of(read_value(text))


def test_divisions_are_cleared_by_their_highest_powers():
    numerator, divisors = identities.cleared(terms("1/a^2 + 1/(a*sqrt(b)) + exp(-a)"))
    assert numerator == terms("b + a*sqrt(b) + a^2*b*exp(-a)")
    assert dict(divisors) == {"a": 2, "b": 1}


def test_high_powers_are_multiplied_out():
    assert identities.expanded(terms("2*b*(1 + a)^19 + 1/(1 + b)")) == terms("2*b*(1 + a)^9*(1 + a)^10 + 1/(1 + b)")


def test_a_coprime_base():
    assert identities.coprime_base([100, 1, 21, 9]) == [3, 7, 100]
    assert identities.coprime_base([12, 18]) == [2, 3]
    assert identities.over_base(360, [2, 3, 7]) == [(2, 3), (3, 2), (5, 1)]
    assert identities.over_base(8, [2]) == [(2, 3)]


def test_logarithms_of_numbers_too_large_to_factorise():
    p, q = 2**107 - 1, 2**127 - 1
    assert identities.with_coprime_logs(terms(f"3*a*log({p * q * q})^2 - 3*a*(log({p}) + 2*log({q}))^2")) == {}
    assert identities.with_coprime_logs(terms("log(1 + sqrt(2)) + log(6)")) == terms("log(1 + sqrt(2)) + log(6)")


def test_surds_are_told_from_the_rest():
    parts = identities.surd_coefficients(terms("(sqrt(1 + sqrt(2)) - 3)*log(2) + 5*sqrt(1 + log(2)) + log(2)^2"))
    assert sorted(map(spell, map(formulas.from_terms, parts))) == ["1", "5", "sqrt(1 + sqrt(2)) - 3"]


@pytest.mark.parametrize(
    "text",
    [
        "1/10^30",
        "sqrt(2) - 1393/985",
        "(sqrt(2) - 1)^16",
        "(sqrt(2) - 1)^60",
        "(sqrt(2) + 1)^-60",
        "(2^(1/5) - 1)^40",
        "(sqrt(3) - sqrt(2))^16/10^9",
        "sqrt(1/10^40 + sqrt(2)/10^41)",
        "sqrt(10^20 + sqrt(3)) - sqrt(10^20 + sqrt(2))",
        "1/(10^20 + sqrt(2)) - 1/(10^20 + sqrt(3))",
    ],
)
def test_no_surd_but_zero_is_below_its_separation(text):
    assert abs(read_value(text)) >= Fraction(1, 2 ** identities.separation(terms(text)))


def test_the_separation_as_worked_out_by_hand():
    # The number 3 has sizes (3, 1) and its root (3, 1). As the one term of a sum, with the coefficient 5/2: (7, 3).
    assert identities.separation(terms("5*sqrt(3)/2")) == 7 * (2 - 1) + 3
