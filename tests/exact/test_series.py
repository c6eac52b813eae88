from fractions import Fraction

import pytest

from verify.exact.asymptotics import _Powers, eps, leading_term
from verify.exact.evaluation import evaluate, read_number
from verify.exact.expressions import parse
from verify.exact.series import Series
from verify.exact.settings import substitute
from verify.kernel.logic.growth import Growth
from verify.kernel.logic.terms import read_term
from verify.kernel.logic.values import exact_sign


def leading(text):
    return leading_term(evaluate(parse(text), {"eps": eps}))


def lasting(text):
    term = read_term(text)
    return Growth("N", [term], exact_sign).sign(term)


# Each function less its first terms, and the next term.
REMAINDERS = [
    ("exp(x) - 1 - x - x^2/2", 3, "1/6"),
    ("exp(2 + x) - exp(2)*(1 + x)", 2, "exp(2)/2"),
    ("exp(x + x^2) - 1 - x - 3*x^2/2", 3, "7/6"),
    ("log(1 + x) - x + x^2/2", 3, "1/3"),
    ("log(3 + x) - log(3) - x/3", 2, "-1/18"),
    ("sqrt(4 + x) - 2 - x/4", 2, "-1/64"),
    ("(8*x^3 + x^4)^(1/3) - 2*x - x^2/12", 3, "-1/288"),
    ("1/sqrt(1 - x) - 1 - x/2 - 3*x^2/8", 3, "5/16"),
    ("exp(x)*log(1 + x) - x - x^2/2", 3, "1/3"),
    ("exp(x)*sqrt(1 + x^3) - exp(x)", 3, "1/2"),
    ("log(1 + x)/(exp(x) - 1) - 1 + x", 2, "2/3"),
]


@pytest.mark.parametrize(("text", "order", "size"), REMAINDERS)
def test_what_is_left_after_the_first_terms(text, order, size):
    assert leading(substitute(text, {"x": "eps"})) == (order, read_number(size))
    scaled = f"({substitute(text, {'x': '1/N'})})*N^{order} - ({size})"
    assert (lasting(f"{scaled} + 1/10^6"), lasting(f"{scaled} - 1/10^6")) == (1, -1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("exp(N + 1/N) - exp(N)*(1 + 1/N)", 1),
        ("exp(N^2*log(1 + 1/N)) - exp(N)*3/5", 1),
        ("exp(N^2*log(1 + 1/N)) - exp(N)*5/8", -1),
        ("exp((exp(1/N) - 1 - 1/N - 1/(2*N^2))*N^3) - exp(1/6)*(1 + 1/(25*N))", 1),
        ("1/((sqrt(4) - 2)*N + 1) - 1/2", 1),
        ("(sqrt(4) - 2)*N - 1", -1),
        ("0*log(N)*sqrt(N + 1) - 1/N", -1),
    ],
)
def test_growing_terms_and_hidden_zeros(text, expected):
    assert lasting(text) == expected


def test_a_series_keeps_as_many_terms_as_its_length():
    assert _Powers(2).collect([(3, 1), (1, 5), (2, 7)]) == ([(1, 5), (2, 7)], 2)
    assert _Powers(3).exp(Series([(1, 1)]))[1] == ([(0, 1), (1, 1), (2, Fraction(1, 2))], 2)
    assert _Powers(2).log(1, Series([(1, 1)])) == ([(1, 1), (2, Fraction(-1, 2))], 2)


def test_orders_that_are_equal_only_by_an_identity_are_collected():
    first, second = read_number("sqrt(3 + 2*sqrt(2))"), read_number("1 + sqrt(2)")
    assert _Powers(2).collect([(first, 1), (second, 2)]) == ([(first, 3)], None)
