import math
from fractions import Fraction

import pytest
from flint import fmpq

from verify import InputError
from verify.exact import formulas, reals, sums, written
from verify.exact.expressions import NotReal
from verify.exact.values import read_value


def values(*texts):
    return list(map(reals.Field(texts).read, texts))


@pytest.mark.parametrize(
    ("texts", "variables"),
    [
        (["log(100) - 100", "log(10000)/3"], ["log(100)"]),
        (["log(6)", "log(2/9)"], ["log(2)", "log(3)"]),
        (["log(2)^64", "log(2)^65"], ["log(2)", "log(2)**65"]),
        (["4^(63/64)", "2^(1/64)"], ["2**(1/64)"]),
        (["2^(3/65)"], ["2**(3/65)"]),
        (["sqrt(12)", "3^(3/2)", "log(1)"], ["sqrt(3)"]),
        (["log(1 + log(6))", "log(1 + log(2) + log(3))"], ["log(1 + log(6))"]),
        (["log(a)", "Max(sqrt(2), 1)", "Min(sqrt(3), 1)"], ["a", "log(a)", "sqrt(2)"]),
    ],
)
def test_a_field_has_few_variables(texts, variables):
    assert list(map(written.spell_tree, reals.Field(texts).atoms)) == variables


@pytest.mark.parametrize(
    "text",
    [
        "log(8/9) + log(6)",
        "(8/9)^(2/3)*12^(-1/2)",
        "(1 + log(2))^-3/exp(1)",
        "(log(3) - 1)^65",
        "2^(1/65) + 3^sqrt(2)",
        "-Max(1, sqrt(2))",
    ],
)
def test_a_quotient_is_the_formula_that_it_was_read_from(text):
    field = reals.Field([text])
    assert field.read(text) == read_value(text) == read_value(str(field.read(text)))
    assert field.read(str(field.read(text))) == field.read(text)


def test_common_factors_cancel_to_rationals():
    x, y, root = values("log(2)", "log(3)", "2^(1/3)")
    for value, expected in [
        ((x * x - y * y) / (x + y) - x + y, 0),
        (root * root * root, 2),
        (x / (2 * y) * (y / x), fmpq(1, 2)),
        (x * 0, 0),
    ]:
        assert type(value) is fmpq
        assert value == expected
    assert str(1 / (x + 1) + 1 / (x * x + x)) == "1/(log(2))"
    assert str((3 - x * x / 2) / (y - 1)) == "(-log(2)**2 + 6)/(2*log(3) - 2)"
    assert (str(-x / 2), str(x + 1), abs(x - y), abs(x)) == ("-log(2)/2", "log(2) + 1", y - x, x)


def test_it_mixes_with_formulas_from_elsewhere():
    (x,), (_, same) = values("log(2)"), values("log(3)", "log(2)")
    assert x - same == 0
    assert x * same == x * read_value("log(2)") == read_value("log(2)^2")
    assert x + Fraction(1, 2) == read_value("log(2) + 1/2")


def test_hidden_zeros():
    for zero in ("sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)", "exp(a)^2 - exp(2*a)"):
        with pytest.raises(NotReal):
            values(f"1/({zero})")


def test_symbols():
    assert [formulas.symbols_of(own) for own in values("a", "1/b", "log(2)")] == [{"a"}, {"b"}, set()]
    assert reals.Field(["a + b"]).read("a - b").symbols == {"a", "b"}
    with pytest.raises(InputError, match="lacks"):
        reals.Field(["log(2)"]).read("log(6)")


def test_costly_operations_tick():
    field, ticks = reals.Field(["log(2)"]), []
    x, field.tick = field.read("log(2)"), lambda terms, *_: ticks.append(terms)
    for operation, terms in ((lambda: (x + 1) * (x + 1), 3 + 1), ((x + 1).enclosure, 2 + 1), (lambda: x.terms, 1 + 1)):
        ticks.clear()
        operation()
        assert sum(ticks) == terms


def test_a_polynomial_as_a_ball_and_as_a_formula():
    field = reals.Field(["log(2)"])
    polynomial = field.read("3*log(2)^2 - 1").top
    assert float(field.enclose(polynomial)) == pytest.approx(3 * math.log(2) ** 2 - 1)
    assert field.formula(polynomial) == read_value("3*log(2)^2 - 1")


def test_a_hidden_zero_to_the_power_zero():
    assert values("(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2))^0") == [1]


def test_a_polynomial_is_spelled_with_its_fractions():
    field = reals.Field(["a"])
    assert field.spell(field.read("a^2/2 - a/3 + 1/4").top) == "1/2*a**2 - 1/3*a + 1/4"


def test_a_field_multiplies_out_what_is_too_long_for_a_formula(monkeypatch):
    monkeypatch.setattr(sums, "MAX_PRODUCTS", 3)
    assert values("2*(u + v)^2 - 2*u^2 - 4*u*v - 2*v^2") == [0]


def test_only_an_answer_may_be_longer_than_the_limit():
    field, text = reals.Field([]), "+".join("1" * 300)
    assert field.read(text, any_length=True) == 300
    with pytest.raises(InputError, match="longer"):
        field.read(text)


def test_a_sign_is_found_over_a_bottom_of_more_digits_than_a_formula_may_have():
    root = reals.Field(["sqrt(2)"]).read("sqrt(2)")
    small = root - 1
    for _ in range(10):
        small = small * small
    assert (small / (root + fmpq(10) ** 25_000)).sign() == 1
