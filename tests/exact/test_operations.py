from fractions import Fraction

import pytest

from verify import InputError
from verify.exact import formulas
from verify.exact.asymptotics import eps
from verify.exact.evaluation import Point, evaluate, read_number
from verify.exact.expressions import NotReal, parse
from verify.exact.formulas import judged_by
from verify.exact.rationals import (
    spell,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sqrt(log(1/2)^2)", "log(2)"),
        ("sqrt(4*log(log(2))^2*log(3)^2)", "-2*log(log(2))*log(3)"),
        ("log(-3*log(log(2))*log(3))", "log(3) + log(-log(log(2))) + log(log(3))"),
        ("Min(sqrt(2), 3/2) + 2*Max(sqrt(2), 3/2)", "sqrt(2) + 3"),
        ("0^sqrt(2) + 0^0 + sqrt(0)", "1"),
        ("sqrt(1/(1 + sqrt(2)) - sqrt(2) + 1)", "0"),
        ("exp(1/(1 + sqrt(2)) - sqrt(2) + 1)", "1"),
        ("log(sqrt(3 + 2*sqrt(2)) - sqrt(2))", "0"),
        ("(-2)^(sqrt(3 + 2*sqrt(2)) - sqrt(2))", "-2"),
        ("4^sqrt(2)", "exp(2*sqrt(2)*log(2))"),
        ("(-sqrt(2))^-3", "-sqrt(2)/4"),
        ("0^(1/2) + 0^(sqrt(3 + 2*sqrt(2)) - sqrt(2) - 1)", "1"),
        ("0^(sqrt(2) - 1) + 0^(1/3)", "0"),
        ("sqrt(log(2)*log(3))", "sqrt(log(2))*sqrt(log(3))"),
    ],
)
def test_values(text, expected):
    assert read_number(text) == read_number(expected)


@pytest.mark.parametrize(
    "text",
    [
        "log(0)",
        "log(1/(1 + sqrt(2)) - sqrt(2) + 1)",
        "log(1 - sqrt(2))",
        "sqrt(1 - sqrt(2))",
        "(-2)^sqrt(2)",
        "0^-sqrt(2)",
        "1/(1/(1 + sqrt(2)) - sqrt(2) + 1)",
    ],
)
def test_what_is_not_real(text):
    with pytest.raises(NotReal):
        read_number(text)


def test_an_undecided_argument_is_no_obstacle():
    value = read_number("exp(log(3 + 2*sqrt(2))^2 - 4*log(1 + sqrt(2))^2)")
    assert Fraction(1, 2) < value < 2
    assert isinstance(value, formulas.Formula)  # it is 1, but nothing here shows that


def test_a_logarithm_takes_the_power_of_eps_out():
    assert spell(evaluate(parse("log(x^2 + x^3)"), {"x": eps})) == "log((eps) + 1) + 2*log((eps))"


def test_it_does_so_beside_other_symbols():
    token = formulas.judge.set(Point({"a": Fraction(1)}).judge)
    try:
        assert evaluate(parse("log(a*x + x^2) - log(x) - log(a + x)"), {"x": eps}) == 0
    finally:
        formulas.judge.reset(token)


@pytest.mark.parametrize(
    ("text", "asks"), [("a^0", False), ("a^2", False), ("a^(1/2)", False), ("a^-1", True), ("a^(-1/2)", True)]
)
def test_only_a_negative_power_asks_whether_its_base_is_zero(text, asks):
    asked = []
    with judged_by(lambda formula: asked.append(str(formula)) or formula.terms == formulas.symbol("a").terms):
        read_number(text)
    assert ("-a" in asked) == asks
    assert bool(asked) == (asks or "/" in text)


def test_zero_to_the_power_of_a_symbol():
    for a in (0, 1, 2):
        with judged_by(Point({"a": Fraction(a)}).judge):
            assert read_number("0^a") == 0**a


def test_the_power_zero_asks_nothing_of_its_base():
    assert read_number("(log(3 + 2*sqrt(2)) - 2*log(1 + sqrt(2)))^0") == 1


def test_only_a_negative_base_asks_whether_its_power_is_whole():
    one = "(1 + log(3 + 2*sqrt(2)) - 2*log(1 + sqrt(2)))"  # which no identity shows
    assert read_number(f"0^{one}") == 0
    assert Fraction(49, 100) < read_number(f"(1/2)^{one}") < Fraction(51, 100)
    with pytest.raises(InputError, match="undecided"):
        read_number(f"(-2)^{one}")


def test_the_root_of_a_sum_leaves_its_leading_term_unasked():
    value = evaluate(parse("sqrt(x^2 + exp(-1/x))"), {"x": eps})
    assert (value * value).terms == (eps**2 + formulas.exp(-1 / eps)).terms
    assert evaluate(parse("sqrt(1/(1 + x)^2 - 1/(1 + 2*x + x^2))"), {"x": eps}) ** 2 == 0
