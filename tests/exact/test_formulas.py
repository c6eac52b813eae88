"""Formulas, and their leading terms in ε."""

from fractions import Fraction

import mpmath
import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

import verify
from verify.exact.asymptotics import eps, leading_term
from verify.exact.balls import Undecided
from verify.exact.evaluation import evaluate, read_number
from verify.exact.expressions import parse


def leading(text):
    return leading_term(evaluate(parse(text), {"eps": eps}))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("log(6)", "log(2) + log(3)"),
        ("sqrt(8)*sqrt(2/9)", "4/3"),
        ("exp(-log(2))", "1/2"),
        ("exp(1/9)^2", "exp(2/9)"),
        ("1/(1 + sqrt(2))", "sqrt(2) - 1"),
        ("(log(10) - 1)/(log(100) - 2)", "1/2"),
        ("log(sqrt(12)*exp(3))", "3 + log(2) + log(3)/2"),
        ("sqrt(log(1/2)^2)", "log(2)"),
        ("log(1/2 + sqrt(2))", "-log(1/(1/2 + sqrt(2)))"),
        ("4^sqrt(2)", "2^sqrt(8)"),
    ],
)
def test_identities(left, right):
    assert read_number(left) == read_number(right)
    assert read_number(left) < read_number(f"{right} + 1e-300")


def test_what_no_identity_shows_is_undecided():
    with pytest.raises(Undecided, match="undecided"):
        bool(read_number("log(3 + 2*sqrt(2)) - 2*log(1 + sqrt(2))"))


def test_formulas_that_differ_in_minus_one_and_minus_two_are_different_keys():
    assert hash(read_number("a - b")) != hash(read_number("a - 2*b"))


EXPRESSIONS = st.recursive(
    st.sampled_from(["2", "3", "1/2", "10", "7/3"]),
    lambda inner: (
        st.builds("({}){}({})".format, inner, st.sampled_from("+-*/"), inner)
        | st.builds("{}({})".format, st.sampled_from(["log", "sqrt"]), inner)
        | st.builds("exp(1/(1 + ({})^2))".format, inner)
        | st.builds("({})^({})".format, inner, st.sampled_from(["-1", "2", "-1/2", "2/3", "sqrt(2)"]))
    ),
    max_leaves=6,
)


@given(EXPRESSIONS)
def test_the_normal_form_and_its_spelling_keep_the_value(text):
    try:
        value = read_number(text)
    except verify.InputError:
        assume(False)
    expected = sympy.sympify(text, rational=True).evalf(40)
    for own in (value, read_number(str(value))):
        assert mpmath.almosteq(float(own), float(expected), 1e-12, 1e-25)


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
        ("eps + eps^2*log(eps)", 1, 1),
        ("eps^(1 + eps)", 1, 1),
        ("(1 - (1 - eps)^2)^sqrt(2)", "sqrt(2)", "2^sqrt(2)"),
        ("exp(3*log(eps))", 3, 1),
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


@given(st.lists(st.integers(-2, 2), min_size=1, max_size=4), st.sampled_from(["exp", "log", "sqrt"]), st.integers(1, 4))
def test_what_is_left_of_a_function_after_its_first_terms(weights, name, count):
    eps = sympy.Symbol("eps", positive=True)
    inner = sum(weight * eps**k for k, weight in enumerate(weights, 1)) + int(name != "exp")
    function = getattr(sympy, name)(inner)
    terms = sorted(sympy.Poly(function.series(eps, 0, 7).removeO(), eps).terms())
    assume(len(terms) > count)
    rest = function - sum(c * eps**k for (k,), c in terms[:count])
    assert leading(str(rest)) == (terms[count][0][0], Fraction(str(terms[count][1])))
