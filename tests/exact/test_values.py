from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy

from verify import InputError
from verify.exact import formulas
from verify.exact.evaluation import Point
from verify.exact.outward import for_users
from verify.exact.rationals import (
    spell,
)
from verify.exact.values import (
    are_equal,
    as_text,
    free_symbols,
    in_case,
    read_exact,
    read_stated,
    read_value,
    sign,
    symbols_named,
)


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


def test_texts():
    given = [0.1, np.float32(0.5), np.int64(3), Decimal("1.50"), Fraction(1, 3), 10**5000, read_value("log(4)") / 2]
    assert list(map(as_text, given)) == ["0.1", "0.5", "3", "1.50", "1/3", "1" + "0" * 5000, "log(2)"]
    for entry, message in [(None, "missing"), (True, "real number"), (1j, "real number")]:
        with pytest.raises(InputError, match=message):
            as_text(entry)


def test_a_spelling_stays_readable():
    value = read_value("+".join(["0.5*a"] * 100))
    assert spell(read_value(as_text(value))) == "50*a"


def test_a_choice_is_made_in_each_case():
    value = read_value("Max(a, 2)")
    token = formulas.judge.set(Point({"a": Fraction(1)}).judge)
    try:
        assert (in_case(value), in_case(Fraction(1)), read_exact("Min(a, 2)")) == (2, 1, formulas.symbol("a"))
    finally:
        formulas.judge.reset(token)
    assert free_symbols([value, Fraction(1), read_value("sqrt(2)")]) == {"a"}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("1", "2", False),
        ("1/(1 + sqrt(2))", "sqrt(2) - 1", True),
        ("(a^2 - 1)/(a - 1)", "a + 1", True),
        ("a", "b", False),
    ],
)
def test_equality_asks_no_judge(first, second, expected):
    assert are_equal(read_value(first), read_value(second)) is expected


def test_a_long_decimal_is_a_fraction():
    assert (for_users("1e-30000"), sign(Fraction(-1)), sign(Fraction(0))) == (Fraction(1, 10**30000), -1, 0)


def test_a_symbol_that_cancels_still_counts_in_a_certificate():
    value = read_stated("(a + 1)^2 - a^2 - 2*a")
    assert (value.symbols, in_case(value)) == ({"a"}, 1)
    assert [spell(read_stated(text)) for text in ("1/2", "0.5", "a + a")] == ["1/2", "1/2", "2*a"]


def test_answers_and_certificates_may_be_longer_than_inputs():
    text = "+".join(["a"] * 300)
    for read in (read_value, symbols_named):
        with pytest.raises(InputError, match="longer"):
            read(text)
    assert (spell(read_stated(text)), for_users(text)) == ("300*a", 300 * sympy.Symbol("a"))


def test_a_spelling_is_tidied_where_it_stays_readable():
    assert as_text(read_value("ln((2*3))")) == "log(6)"


def test_the_sign_of_a_small_fraction():
    assert [sign(Fraction(k, 2)) for k in (-1, 0, 1)] == [-1, 0, 1]


def test_an_exception_is_no_expression_though_it_has_args():
    with pytest.raises(InputError, match="real number"):
        as_text(ValueError(1))
