from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from verify import InputError
from verify.exact.expressions import evaluate, parse
from verify.exact.rationals import read_fraction, spell
from verify.exact.relations import is_false
from verify.exact.slopes import slope_bounds
from verify.exact.values import as_text, for_users, read_value, sign


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1", "1/10"),
        ("-0.5", "-1/2"),
        ("0.1 + 0.2", "3/10"),
        (" −1.5E2 ", "-150"),
        (".5", "1/2"),
        ("5.", "5"),
        ("-2^2", "-4"),
        ("2**-2", "1/4"),
        ("2^3^2", "512"),
        ("1 - 2 - 3", "-4"),
        ("2/5/2", "1/5"),
        ("Min(3, 1, 2) + max(1, 2)", "3"),
        ("sqrt(9/4) + log(1) + exp(0)", "5/2"),
        ("Max(sqrt(2), 3/2)", "3/2"),
    ],
)
def test_rational_values(text, value):
    assert read_value(text) == Fraction(value)
    assert type(read_value(text)) is Fraction


@pytest.mark.parametrize("name", ["N", "E", "I", "S", "beta", "gamma", "lambda", "pi", "ε"])
def test_no_name_is_built_in(name):
    assert for_users(f"2*{name}") == 2 * sympy.Symbol(name)


@pytest.mark.parametrize("text", ["exp(1) + E", "ln(N) - N", "Max(a, 1/3)^2", "sqrt(2)/3", "exp(-x)", "2^(1/3)"])
def test_values_read_back(text):
    assert read_value(as_text(read_value(text))) == read_value(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("1/0", "zero"),
        ("1/(log(6) - log(2) - log(3))", "zero"),
        ("x/0", "zero"),
        ("0^-1", "zero"),
        ("sqrt(-1)", "not real"),
        ("(-8)^(1/3)", "not real"),
        ("log(1 - sqrt(2))", "not real"),
        ("NaN", "finite"),
        ("9^9^9^9", "too large"),
        ("1e999999999999999999999999999999", "too large"),
        ("sqrt(2)^(10^9)", "too large"),
        ("exp(exp(exp(100)))", "too large"),
        ("exp(10^9*log(2) + x)", "too large"),
        ("(2*x)^(10^9)", "too large"),
        ("__import__('os')", "unknown function"),
        ("a.b", "operator"),
        ("2x", "operator such as"),
        ("(1", r"expected \)"),
        ("(" * 100 + "1" + ")" * 100, "nested"),
        ("1+" * 1000 + "1", "longer"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        read_value(text)


def test_signs_are_decided_beyond_floats():
    assert sign(read_value("sqrt(10^100 + 1) - 10^50")) == 1
    assert sign(read_value("log(100) - 2*log(2) - 2*log(5)")) == 0
    assert is_false("0 < log(3) <= 1")
    assert not is_false("0 < x <= 1")


def test_fractions_beyond_pythons_cap_on_digits():
    for value in (Fraction(-(10**5000) - 1, 3), Fraction(10**5000), Fraction(1, 10**5000)):
        assert read_fraction(spell(value)) == value


FUNCTIONS = ["x^2 - x", "1/(4 + x)", "Max(x, 1 - x, 0)*x", "(x - 1)^3/(x^2 + 1)", "Min(2, x)^-2", "3 - x/2"]


@given(
    st.sampled_from(FUNCTIONS), st.lists(st.fractions(-3, 3, max_denominator=9), min_size=4, max_size=4, unique=True)
)
def test_slope_bounds_hold_every_chord(text, points):
    low, a, b, high = sorted(points)
    if bounds := slope_bounds(tree := parse(text), (low, high)):
        assert bounds[0] <= (evaluate(tree, {"x": b}) - evaluate(tree, {"x": a})) / (b - a) <= bounds[1]
    else:
        assert text == "Min(2, x)^-2"
