from fractions import Fraction

import pytest

import verify
from verify import InputError
from verify.exact import asymptotics, formulas, identities
from verify.exact.asymptotics import eps, leading_term
from verify.exact.evaluation import evaluate, read_number
from verify.exact.expressions import parse


def leading(text):
    return leading_term(evaluate(parse(text), {"eps": eps}))


@pytest.mark.parametrize(
    ("text", "r", "c"),
    [
        ("1 - (1-eps)^3 - 3*eps*(1-eps)^2", 2, 3),
        ("1 - exp(-eps) - eps", 2, "-1/2"),
        ("sqrt(eps + eps^2) - sqrt(eps)", "3/2", "1/2"),
        ("eps - log(1 + eps)", 2, "1/2"),
        ("1 - (1 - eps)^1000", 1, 1000),
        ("1/(1 - eps) - (1 - eps^60)/(1 - eps)", 60, 1),
        ("eps + exp(-1/eps)", 1, 1),
        ("log(2*eps + eps^2) - log(2*eps)", 1, "1/2"),
        ("exp(eps^2) + exp(-1/(2*eps))", 0, 1),
        ("eps + eps^2*log(eps)", 1, 1),
        ("eps^(1 + eps)", 1, 1),
        ("log(2 + eps) - log(2)", 1, "1/2"),
        ("exp(1 + eps) - exp(1)", 1, "exp(1)"),
        ("3/(eps*(eps + 2*eps^2)^2) - 3/eps^3", -2, -12),
        ("(1 + eps)^20 - (1 + 2*eps + eps^2)^10 + eps^40", 40, 1),
        ("(1/(2 + eps) - 1/2)/log(1 + eps)^2", -1, "-1/4"),
        ("(1 - (1 - eps)^2)^sqrt(2)", "sqrt(2)", "2^sqrt(2)"),
        ("exp(3*log(eps))", 3, 1),
        ("log(1 + 3*eps)^2", 2, 9),
        ("Min(1/2, sqrt(2*eps^sqrt(2)))", "sqrt(2)/2", "sqrt(2)"),
        ("eps^(1/2)/(eps^(1/2) + 2*eps^(1/3))", "1/6", "1/2"),
    ],
)
def test_leading_terms(text, r, c):
    assert leading(text) == (read_number(str(r)), read_number(str(c)))


def test_a_probability_that_cancels_to_nothing_has_no_term():
    assert leading("1/(1 + eps) + eps/(1 + eps) - 1") is None


@pytest.mark.parametrize("text", ["exp(-1/eps)", "eps*log(1/eps)", "-1/log(eps)", "1/(1 + exp(1/eps))"])
def test_no_resistance(text):
    with pytest.raises(verify.InputError, match="no resistance"):
        leading(text)


def test_a_comparison_is_for_all_small_eps():
    assert 0 < eps * eps < eps < Fraction(1, 10**50)
    assert 1 / (1 + eps) + eps / (1 + eps) >= 1


@pytest.mark.parametrize(
    "text",
    [
        "exp(1/eps)",
        "1 + log(eps)",
        "(1 + 1/log(eps)) - 1 + eps",
        "1 + exp(1/(2*eps))",
        "eps^(1/2) - 1/log(eps)",
    ],
)
def test_nor_has_what_outgrows_its_powers(text):
    with pytest.raises(InputError, match="no resistance"):
        leading(text)


def test_a_power_of_the_logarithm_is_small_or_large_but_no_power_of_eps():
    logarithm = formulas.log(eps)
    assert leading_term(1 + 1 / logarithm) == (0, 1)
    for value in (eps + 1 / logarithm, 1 + logarithm):
        with pytest.raises(InputError, match="no resistance"):
            leading_term(value)


def test_the_power_of_eps_is_factored_out():
    (name,) = eps.symbols
    assert (name.factors(eps**2 + eps**3), name.factors(1 + eps)) == ([(eps, 2), (1 + eps, 1)], [(1 + eps, 1)])


def test_a_shallow_cancellation_multiplies_no_high_power_out(monkeypatch):
    monkeypatch.setattr(identities, "expanded", None)
    assert leading("(1 - eps)^400 - 1 + 400*eps") == (2, 400 * 399 // 2)


def test_two_terms_of_a_rational_function_are_enough(monkeypatch):
    monkeypatch.setattr(asymptotics, "LENGTHS", (1, 2))
    assert leading("1/(1 - eps) - 1 - eps - eps^2") == (3, 1)
