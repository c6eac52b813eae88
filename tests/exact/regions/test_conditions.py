from fractions import Fraction
from itertools import product
from math import prod

import pytest

from verify.base.errors import LimitError
from verify.exact.evaluation import Point, read_number
from verify.exact.formulas import judged_by
from verify.exact.regions.conditions import Condition, factorised, normal, variables


def read(text):
    with judged_by(Point({"a": Fraction(7, 2), "b": Fraction(5, 4)}).judge):
        return read_number(text)


def sign(value):
    return (value > 0) - (value < 0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-3", (-1, [])),
        ("0", (0, [])),
        ("4 - 6*a", (-1, [("3*a - 2", 1)])),
        ("a^2*b - b^3", (1, [("a + b", 1), ("a - b", 1), ("b", 1)])),
        ("-(a - 1)^2", (-1, [("a - 1", 2)])),
        ("(1 - a)^3", (-1, [("a - 1", 3)])),
        ("a/b^2 - 1", (1, [("a - b**2", 1), ("b", 2)])),
        ("exp(a) - exp(b)", (1, [("a - b", 1)])),
        ("exp(a) + 2", (1, [])),
        ("(a + 1)/exp(b) - 1", (1, [("1 + a - exp(b)", 1)])),
        ("exp(a) + exp(-b) - 3", (1, [("exp(-b) + exp(a) - 3", 1)])),
        ("exp(a) + log(2)*exp(-b) - 3", (1, [("exp(-b)*log(2) + exp(a) - 3", 1)])),
        ("-exp(a) - exp(b)", (-1, [])),
        ("exp(a) + exp(b) - 3", (1, [("exp(a) + exp(b) - 3", 1)])),
        ("2 - 2*log(a)", (-1, [("a - exp(1)", 1)])),
        ("log(a)^2 - 2", (1, [("log(a)**2 - 2", 1)])),
        ("6 - 2*sqrt(a)", (-1, [("a - 9", 1)])),
        ("-sqrt(a) - 1", (-1, [])),
        ("sqrt(a)", (1, [("a", 1)])),
        ("a^(2/3) - 4", (1, [("a - 8", 1)])),
        ("a*sqrt(b) - 2", (1, [("a*sqrt(b) - 2", 1)])),
    ],
)
def test_factors(text, expected):
    own, factors = factorised(value := read(text))
    assert (own, sorted((str(polynomial), times) for polynomial, times in factors)) == expected
    for a, b in product(map(Fraction, ("1/2", 1, 3, 9)), repeat=2):
        point = Point({"a": a, "b": b})
        assert sign(point.value(value)) == own * prod(sign(point.value(part)) ** times for part, times in factors)


@pytest.mark.parametrize(
    ("text", "signs", "spelled"),
    [
        ("3*a - 2", [-1], "a < 2/3"),
        ("3*a - 2*b + 1", [0, 1], "3*a >= 2*b - 1"),
        ("a + b - 1", [0], "a + b == 1"),
        ("-a - b", [-1, 1], "-a - b != 0"),
        ("a", [-1, 0], "a <= 0"),
        ("1 - 2*a", [1], "-a > -1/2"),
    ],
)
def test_spelling(text, signs, spelled):
    assert str(Condition(read(text), frozenset(signs))) == spelled


def test_only_a_linear_polynomial_has_a_normal():
    assert normal(read("2*b - 3"), ("a", "b")) == (-3, 0, 2)
    assert [normal(read(text), ("a", "b")) for text in ("a*b", "a^2", "a - log(2)")] == [None] * 3


def test_variables_and_the_limit_on_their_powers():
    (monomial,) = read("a^64*exp(99*b)*sqrt(b)").terms
    assert variables(monomial) == [(("a", 1), 64), (("b", Fraction(1, 2)), 1), (("exp(b)", 99), 1)]
    for text in ("a^65", "a^-65"):
        with pytest.raises(LimitError, match="64"):
            variables(*read(text).terms)
