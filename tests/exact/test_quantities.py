import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from itertools import product

import pytest
from flint import fmpq

from verify import InputError
from verify.exact.balls import precision
from verify.exact.expressions import parse
from verify.exact.quantities import Reader, ball, floor, is_zero, sign, to_float
from verify.kernel.dynamics.shares import rounded


def values(*texts):
    return list(map(Reader(map(parse, texts)).read, texts))


def test_a_rational_problem_needs_no_field():
    reader = Reader([parse("1/2 + 2^3")])
    assert (reader.read("Max(1/3, 1/4)"), "field" in vars(reader)) == (fmpq(1, 3), False)
    assert reader.read("sqrt(4)") == 2
    with pytest.raises(InputError, match="that the problem lacks"):
        reader.read("sqrt(2)")
    assert Reader([parse("a + b")]).read("a - b").symbols == {"a", "b"}


@pytest.mark.parametrize("text", ["1/(1 - 1)", "log(-1)"])
def test_a_number_without_a_value_is_refused_at_once(text):
    with pytest.raises(InputError):
        Reader([parse("1"), parse(text)])


def test_signs_and_zeros():
    numbers = values("-1/2", "0", "1/2", "1 - sqrt(2)", "sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)", "log(2)")
    assert list(map(sign, numbers)) == [-1, 0, 1] * 2
    assert list(map(is_zero, numbers)) == [False, True, False] * 2
    assert list(map(is_zero, values("exp(2*a) - exp(a)^2", "exp(a) - 1"))) == [True, False]


def test_a_ball_is_tight_even_where_terms_cancel():
    with precision(64):
        assert all(60 < ball(own).rel_accuracy_bits() < 70 for own in values("1/3", "exp(1/10^40) - 1"))


def test_rounding():
    root, tiny, large = values("sqrt(2)", "exp(1/10^40) - 1", "sqrt(2)*10^100")
    assert [rounded(root, 3), rounded(root, 3, up=True), rounded(tiny, 2, up=True)] == [
        "1.41",
        "1.42",
        "1.1e-40",
    ]
    assert [rounded(fmpq(k, 10**30), 3) for k in (10**30, 10**30 - 1, 5 * 10**29, 10**33)] == [
        "1",
        "0.999",
        "0.5",
        "1.00e+3",
    ]
    assert [floor(-root), floor(fmpq(-1, 2)), floor(large)] == [-2, -1, math.isqrt(2 * 10**200)]
    assert to_float(tiny) == pytest.approx(1e-40, abs=0)


@pytest.mark.parametrize("exponent", [-400, -41, -7, -1, 0, 1, 2, 3, 23, 400])
def test_rounding_at_and_beside_powers_of_ten(exponent):
    for shift, up in product((-1, 0, 1), (False, True)):
        value = Decimal(f"{10**25 + shift}e{exponent - 25}")
        expected = Context(3, ROUND_CEILING if up else ROUND_FLOOR).plus(value)
        assert Decimal(rounded(fmpq(*value.as_integer_ratio()), 3, up)) == expected


def test_rounding_keeps_the_zeros_of_a_whole_number():
    assert [rounded(fmpq(k), 3) for k in (10, 100, 120)] == ["10", "100", "120"]


def test_a_power_of_ten_is_rounded_to_no_more_digits_than_asked():
    assert [rounded(fmpq(10**k), 3) for k in range(3, 99)] == [f"1.00e+{k}" for k in range(3, 99)]
