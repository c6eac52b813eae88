import mpmath
import pytest
from flint import arb, fmpq

from verify.exact.linear import dot
from verify.kernel.dynamics.series import EXP, LOG, POWER, QUOTIENT, SUM, Node, Tape, Traced


def coefficients(function, terms, zero=fmpq(0)):  # noqa: B008
    x = Traced.of(Node("input"), zero)
    output = function(x).node
    tape = Tape([output], dot, zero)
    for _ in range(2):  # a tape can be replayed
        x.node.terms = []
        for order, term in enumerate(terms):
            x.node.terms.append(term)
            tape.extend(order)
    return output.terms


def test_arithmetic_on_the_series_of_two_plus_t():
    x = [fmpq(2), fmpq(1), fmpq(0), fmpq(0)]
    assert coefficients(lambda x: x * x * x, x) == [8, 12, 6, 1]
    assert coefficients(lambda x: 3 / (3 - x), x) == [3, 3, 3, 3]
    assert coefficients(lambda x: (x * x - 1) / (x + 1), x) == [1, 1, 0, 0]
    assert coefficients(lambda x: -x + 3 * x, x) == [4, 2, 0, 0]
    assert coefficients(lambda x: (x - x + 5) * x + x * (0 * x + 2), x) == [14, 7, 0, 0]
    assert coefficients(lambda x: (x + 1) + (x * x + 2), x) == [9, 5, 1, 0]
    assert coefficients(lambda x: x * 1, x) == x
    assert coefficients(lambda x: x - x + 5, x) == [5, 0, 0, 0]


def test_a_factor_that_may_be_zero_or_one_is_kept():
    for function in (lambda x: x * arb(0, 1) + x, lambda x: x * arb(1, 1) - x + 1, lambda x: x + arb(0, 1)):
        assert coefficients(function, [arb(1)], arb(0))[0].contains(arb(1, 0.99))


def test_division_by_each_kind_of_constant():
    x, halved = [fmpq(2), fmpq(1)], [1, fmpq(1, 2)]
    assert coefficients(lambda x: x / 2, x) == coefficients(lambda x: x / (x - x + 2), x) == halved
    assert coefficients(lambda x: x * (3 / (x - x + 6)), x) == halved


@pytest.mark.parametrize(
    ("kind", "exponent", "function"), [(EXP, 0, mpmath.exp), (LOG, 0, mpmath.log), (POWER, 1.5, lambda u: u**1.5)]
)
def test_functions_against_mpmath(kind, exponent, function):
    x, terms = Traced.of(Node("input"), 0.0), [3.0, 0.5, -2.0, 5.0, 0.25]
    output = x.through(kind, exponent).node
    tape = Tape([output], mpmath.fdot, 0.0, {EXP: mpmath.exp, LOG: mpmath.log})
    for _ in range(2):
        x.node.terms = []
        for order, term in enumerate(terms):
            x.node.terms.append(term)
            tape.extend(order)
    expected = mpmath.taylor(lambda t: function(sum(own * t**k for k, own in enumerate(terms))), 0, 4)
    assert list(map(float, output.terms)) == pytest.approx(list(map(float, expected)))


def test_a_constant_factor_or_divisor_needs_no_recurrence_unless_it_divides_by_zero():
    x = Traced.of(Node("input"), fmpq(0))
    three, zero = x - x + 3, x - x
    assert [own.node.kind for own in (x * three, three * x, x / three, x / zero)] == [SUM, SUM, SUM, QUOTIENT]
    assert coefficients(lambda x: (x + 4) / 2, [fmpq(2), fmpq(1)]) == [3, fmpq(1, 2)]
