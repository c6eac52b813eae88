import math
from fractions import Fraction

import pytest

from verify import InputError
from verify.exact import expressions
from verify.exact.expressions import NotRational, is_readable, is_symbol, parse, split_at_commas, symbols_in
from verify.exact.expressions import evaluate as rational_value
from verify.exact.values import read_value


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
        ("abs(2 - 5) + Abs(x)", "5"),
        ("0^0 + +x", "3"),
        ("floor(7/2) + 10*floor(-1/2) + 100*ceil(x/3)", "93"),
    ],
)
def test_rational_values(text, value):
    assert rational_value(parse(text), {"x": Fraction(2)}) == Fraction(value)


@pytest.mark.parametrize("text", ["y", "sqrt(4)", "4^(1/2)", "ln(1)"])
def test_what_need_not_be_rational(text):
    with pytest.raises(NotRational):
        rational_value(parse(text), {})


@pytest.mark.parametrize("name", ["sinh", "cosh", "tanh"])
def test_defined_functions(name):
    assert float(read_value(f"{name}(x - 1)".replace("x", "1/3"))) == pytest.approx(getattr(math, name)(-2 / 3))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("1/0", "zero"),
        ("0^-1", "zero"),
        ("Inf", "finite"),
        ("f(1)", "unknown function"),
        ("log(1, 2)", r"expected \)"),
        ("1 +", "the end"),
        ("2x", "operator"),
        ("1e20000", "too large"),
        ("2^70000", "too large"),
        ("(1/2)^-70000", "too large"),
        ("1e-19000/1e19000", "too large"),
        ("(" * 40 + "1" + ")" * 40, "nested"),
        ("abs(" * 7 + "1" + ")" * 7, "nested"),
        ("1+" * 250 + "1", "longer"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        rational_value(parse(text), {})


@pytest.mark.parametrize(
    "text", ["1e19999", "2^60000", "1^(10^30)", "(" * 39 + "1" + ")" * 39, "-1" + "+1" * 249, "+".join(["abs(1)"] * 50)]
)
def test_just_within_the_limits(text):
    assert rational_value(parse(text), {}) > 0


def test_a_long_sum_stays_shallow():
    text = "1" + "-x" * 3000
    assert not is_readable(text)
    assert is_readable("x")
    assert rational_value(parse(text, any_length=True), {"x": Fraction(1)}) == -2999


def test_symbols():
    assert symbols_in(parse("a*log(b_1) + 2")) == {"a", "b_1"}
    assert [is_symbol(text) for text in ("ε", "x_1", "1x", "x²", "a b")] == [True, True, False, False, False]


def test_the_limit_on_digits_counts_those_that_are_written():
    assert parse("1" + "0" * 19_999) == 10**19_999
    with pytest.raises(InputError, match="too large"):
        parse("1" + "0" * 20_000)


def test_nesting_is_counted_alike_late_in_an_expression():
    with pytest.raises(InputError, match="nested"):
        parse("1 + " * 9 + "(" * 40 + "1" + ")" * 40)


def test_no_sum_within_the_limit_on_length_is_regrouped():
    tree, depth = parse("x" + "-x" * 249), 0
    while tree != "x":
        assert (tree.head, tree.args[1]) == ("-", "x")
        tree, depth = tree.args[0], depth + 1
    assert depth == 249


def test_three_digits_are_allowed_ten_bits(monkeypatch):
    monkeypatch.setattr(expressions, "MAX_DIGITS", 3)
    assert rational_value(parse("31*33"), {}) == 1023
    with pytest.raises(InputError, match="too large"):
        rational_value(parse("32*32"), {})


def test_a_parser_of_other_notation_has_the_limit_on_length_too():
    with pytest.raises(InputError, match="longer"):
        expressions.Parser("1+" * 250 + "1")


def test_lists():
    assert split_at_commas(" [1/2,Min(a, b);c] ") == ["1/2", "Min(a, b)", "c"]
