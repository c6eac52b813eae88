from fractions import Fraction

import pytest

from verify.base.errors import LimitError
from verify.exact import formulas, written
from verify.exact.evaluation import evaluate
from verify.exact.expressions import NotReal, parse
from verify.exact.rationals import (
    spell,
)
from verify.exact.values import as_text, read_value


@pytest.mark.parametrize(
    ("text", "kept", "normal"),
    [
        ("ln((100)) - (50*2)", "log(100) - 100", "2*log(2) + 2*log(5) - 100"),
        ("a - (b - c)", "a - (b - c)", "a + c - b"),
        ("-(a + b)*0.5", "(-(a + b))*(1/2)", "-a/2 - b/2"),
        ("a/(b*c) + sqrt(4)", "a/(b*c) + 2", "2 + a/(b*c)"),
        ("(a^2)^3*(-1)", "(a**2)**3*(-1)", "-a**6"),
        ("a^2/a", "a**2/a", "a"),
        ("a + b - b", "a", "a"),
        ("Max(b, 1, a, sqrt(2), b)", "Max(b, 1, a, sqrt(2), b)", "Max(a, b, sqrt(2))"),
        ("Min(a, a)", "Min(a, a)", "a"),
        ("2^a + (a + 1)^sqrt(2)", "2**a + (a + 1)**sqrt(2)", "((1 + a)**(sqrt(2))) + (2**a)"),
        ("sqrt(a^2) + log(2*a) + exp(a)", "sqrt(a**2) + log(2*a) + exp(a)", "exp(a) + log(2) + log(a) + sqrt(a**2)"),
        ("sqrt((1 - log(3))^2)", "-(1 - log(3))", "log(3) - 1"),
        ("((log(3) - 1)^2)^(1/4)", "(log(3) - 1)**(1/2)", "sqrt(log(3) - 1)"),
        ("sqrt(log(3)^0) + a", "1 + a", "1 + a"),
        ("a^(1/3)", "a**(1/3)", "a**(1/3)"),
        ("Max(a, b)", "Max(a, b)", "Max(a, b)"),
        ("sqrt(log(2)^2)", "log(2)", "log(2)"),
        ("sqrt(log(2)^4)", "log(2)**2", "log(2)**2"),
        ("b^0 + c", "1 + c", "1 + c"),
        ("0 + a - (-1)", "0 + a - (-1)", "1 + a"),
        ("a + 0", "a + 0", "a"),
        ("a + 1/2", "a + 1/2", "1/2 + a"),
    ],
)
def test_a_value_keeps_its_spelling_beside_its_normal_form(text, kept, normal):
    value = written.read(parse(text))
    assert (as_text(value), spell(value)) == (kept, normal)
    assert as_text(formulas.symbol("a")) == "a"


@pytest.mark.parametrize("text", ["a/0", "a/(1/(1 + sqrt(2)) - sqrt(2) + 1)", "1/(a - a)", "a + log(-1)"])
def test_what_is_defined_nowhere(text):
    with pytest.raises(NotReal):
        written.read(parse(text))


@pytest.mark.parametrize("text", ["exp(exp(exp(100)))", "a^40000", "exp(-40000)", "10^19999*10^19999*sqrt(2)"])
def test_what_is_too_large(text):
    with pytest.raises(LimitError):
        written.read(parse(text))


def test_the_greatest():
    assert written.greatest(map(read_value, ["1", "sqrt(2)"])) == read_value("sqrt(2)")
    assert written.greatest(map(read_value, ["1", "a", "b"])).symbols == {"a", "b"}


@pytest.mark.parametrize(
    "text", ["a/a", "a/a + a", "0*log(a)", "0/a + b", "sqrt(a - 1) - sqrt(a - 1)", "0*a**(-1)", "b - b + a**2/a"]
)
def test_what_cancels_keeps_its_domain(text):
    value = read_value(text)
    assert "a" in value.symbols
    with pytest.raises(NotReal):
        evaluate(parse(as_text(value)), {"a": Fraction(0), "b": Fraction(1)})


@pytest.mark.parametrize("text", ["a - a", "0*a**2", "a/2 - a/2", "0*a*sqrt(2)", "exp(a) - exp(a)", "0*a*2**(1/3)"])
def test_what_has_a_value_everywhere_cancels(text):
    assert read_value(text) == Fraction(0)


@pytest.mark.parametrize("text", ["sqrt((1 - log(3))^3)", "((1 - log(3))^(1/2))^2", "sqrt(log(1)^-2)"])
def test_only_a_positive_even_power_is_taken_out_of_a_root(text):
    with pytest.raises(NotReal):
        written.read(parse(text))


def test_the_power_zero_under_a_root_asks_for_no_sign():
    assert written.read(parse("sqrt((log(3 + 2*sqrt(2)) - 2*log(1 + sqrt(2)))^0)")) == 1


def test_the_root_of_a_hidden_zero_squared_gets_no_minus_sign():
    zero = "sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)"
    assert as_text(written.read(parse(f"sqrt(({zero})^2)"))) == zero
