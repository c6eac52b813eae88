from fractions import Fraction

import pytest

from verify.base.errors import LimitError
from verify.exact import expressions, sums
from verify.exact.asymptotics import eps
from verify.exact.expressions import NotReal, parse
from verify.exact.formulas import terms_of
from verify.exact.monomials import spelled
from verify.exact.rationals import (
    spell,
)
from verify.exact.values import read_value
from verify.exact.written import tidied


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("log(12/5)", "2*log(2) + log(3) - log(5)"),
        ("log(sqrt(12)*exp(3))", "3 + log(2) + log(3)/2"),
        ("log(6*a + 2)", "log(1 + 3*a) + log(2)"),
        ("log(2 - 6*a)", "log(1 - 3*a) + log(2)"),
        ("log(exp(a)*b)", "a + log(b)"),
        ("log(sqrt(2)/2*sqrt(2))", "0"),
        ("sqrt(8)", "2*sqrt(2)"),
        ("sqrt(1/2)", "sqrt(2)/2"),
        ("sqrt(4*a^2)", "2*sqrt(a**2)"),
        ("sqrt(1 + a)^3", "a*sqrt(1 + a) + sqrt(1 + a)"),
        ("sqrt(log(3))^2", "log(3)"),
        ("exp(2*log(a) - log(3) + b)", "a**2*exp(b)/3"),
        ("exp(log(2)^2)", "exp(log(2)**2)"),
        ("exp(20000*log(2))", "exp(20000*log(2))"),
        ("exp(20000*log(a))", "a**20000"),
        ("(a + 1)^2 - 2*a", "1 + a**2"),
        ("(a + 1)^0", "1"),
        ("(2*a + 2)^17/2^17", "(1 + a)**17"),
        ("(a + 1)^17/(a + 1)^17", "1"),
        ("(-2*a)^-3", "-1/(8*a**3)"),
        ("1/(2 - 4*a)", "-1/(2*(2*a - 1))"),
        ("(2*a - 3*b)/(2*a - 3*b)", "1"),
        ("c*sqrt(8)*a/(2*a - b)", "c*sqrt(2) + b*c*sqrt(2)/(2*a - b)"),
        ("a/(a^2 + 1)", "a/(1 + a**2)"),
        ("a/(a + b^2)", "a/(a + b**2)"),
        ("exp(10000*log(2))/2^10000", "1"),
        ("a^2/(a + 1)", "a**2/(1 + a)"),
    ],
)
def test_normal_forms(text, normal):
    _, value = tidied(parse(text))  # `read_value` would keep a/a, for its domain
    assert terms_of(value) == terms_of(read_value(normal))
    assert len(spell(value)) == len(normal)


def test_powers_of_zero():
    assert (sums.power({}, 0), sums.power({}, Fraction(1, 2))) == (sums.UNIT, {})
    with pytest.raises(NotReal, match="zero"):
        sums.power({}, Fraction(-1, 2))
    with pytest.raises(NotReal):
        sums.log({})


def test_a_root_does_not_drop_a_minus_sign():
    with pytest.raises(NotReal, match="negative"):
        (-2 * eps) ** Fraction(1, 2)


@pytest.mark.parametrize("text", ["(((((1 + sqrt(2))^15)^15)^15)^15)^3", "(10^9*a)^9000", "(a/10^9 + 1/10^9)^9000"])
def test_coefficients_cannot_grow_without_limit(text):
    with pytest.raises(LimitError, match="too large"):
        read_value(text)


def test_nor_can_products(monkeypatch):
    monkeypatch.setattr(sums, "MAX_PRODUCTS", 6)
    read_value("(a + b)*(c + d + e)")
    with pytest.raises(LimitError, match="terms"):
        read_value("(a + b)*(c + d + e + f)")


def test_the_limit_on_digits_goes_by_the_largest_coefficient(monkeypatch):
    monkeypatch.setattr(expressions, "MAX_DIGITS", 30)  # 100 bits
    assert sums.power(terms_of(2 * eps), 100) == terms_of(2**100 * eps**100)
    assert len(sums.power(terms_of(1 + 2**50 * eps), 2)) == 3
    for base, exponent in ((2 * eps, 101), (1 + 2**50 * eps, 4)):
        with pytest.raises(LimitError, match="too large"):
            sums.power(terms_of(base), exponent)


def test_numbers_of_96_bits_are_factorised():
    p, q = 2**48 - 59, 2**48 - 65
    assert terms_of(read_value(f"log({p * q})")) == terms_of(read_value(f"log({p}) + log({q})"))


def test_divisions_are_cleared_by_their_highest_powers():
    numerator, divisors = sums.cleared(terms_of(read_value("1/a^2 + 1/(a*sqrt(b)) + exp(-a)")))
    assert numerator == terms_of(read_value("b + a*sqrt(b) + a^2*b*exp(-a)"))
    assert dict(divisors) == {"a": 2, "b": 1}


def test_the_root_of_a_large_number_reads_back_as_it_was_written():
    """Its small primes leave a part that is short enough to be factored."""
    terms = terms_of(read_value("sqrt(10^45 + 1)"))
    assert terms_of(read_value(spelled(terms))) == terms
