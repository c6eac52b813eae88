"""The plain form of a probability agrees with the normal form, whatever is done to it."""

import operator
import pickle
import random
from fractions import Fraction

import pytest

import verify
from tests.stationary import holds
from verify import Rule, eps
from verify.exact.evaluation import Point
from verify.exact.formulas import Formula, symbol
from verify.kernel.rules.quotients import Quotient, total_of

TINY = Fraction(1, 10**30)


def expression(source, depth, x):
    """In x, which is eps or a number whose sixth root is rational."""
    if not depth:
        k = source.randint(-2, 6)
        return source.choice([x ** Fraction(k, 6) if x is eps else TINY**k, Fraction(source.randint(-2, 3), 2), 1])
    first, second = expression(source, depth - 1, x), expression(source, depth - 1, x)
    operation = source.choice([operator.add, operator.add, operator.sub, operator.mul, operator.truediv])
    return operation(first, Fraction(second) if type(second) is int else second)


@pytest.mark.parametrize("seed", range(150))
def test_arithmetic_and_leading_terms_against_fractions(seed):
    try:
        exact = expression(random.Random(seed), 3, None)
    except ZeroDivisionError:
        return
    found = expression(random.Random(seed), 3, eps)
    assert Point({"eps": TINY**6}).value(found) == exact
    assert Point({"eps": TINY**6}).value(total_of([found, eps, 1 - found])) == 1 + TINY**6
    if type(found) is Quotient and found.leading:
        r, c = found.leading
        assert abs(exact / c / TINY ** int(6 * r) - 1) < 1000 * TINY


def test_what_cancels_is_a_fraction():
    weights = [eps**0, eps ** Fraction(1, 3), 2 * eps]
    values = [1 - eps + eps, eps / eps, 0 * eps, total_of(own / sum(weights) / 3 for own in weights)]
    assert values == [1, 1, 0, Fraction(1, 3)]
    assert set(map(type, values)) == {Fraction}
    assert (
        type(total_of([1 / (1 + eps), 2 * eps / (1 + eps)]))
        is type(total_of([(eps**2 + eps**3) / (1 + eps)]))
        is Quotient
    )


def test_a_leading_term_that_cancels():
    assert (1 - 1 / (1 + eps)).leading == (1, 1)
    assert (1 / eps - eps / (eps**2 + 2 * eps**3) - 2 / (1 + eps)).leading == (1, -2)
    assert (1 - 1 / (1 + eps) - eps / (1 + eps)).leading is None
    assert (1 - 1 / sum(eps**k for k in range(600))).leading is None  # which is left to the series
    assert (1 + 1 / (2 + eps) + eps / (1 + eps)).leading == (0, Fraction(3, 2))


def test_it_meets_other_formulas_as_one_of_them():
    a, plain = symbol("a"), symbol("eps")
    assert str([a - eps, eps - a, a / eps, eps / a, eps**a, (2 * eps) ** 2]) == str(
        [a - plain, plain - a, a / plain, plain / a, plain**a, (2 * plain) ** 2]
    )
    assert type(pickle.loads(pickle.dumps(eps))) is Formula


class Choice(Rule):
    def start(self):
        return 0

    def step(self, state):
        weights = [eps**state, eps ** (2 * (1 - state)) / 2]
        return [(weight / sum(weights), after) for after, weight in enumerate(weights)]


def test_masses_come_from_the_whole_probabilities():
    result = verify.stable(rule=Choice, epsilon="1/2", limit=True)
    assert holds(result.classes[0].mass, Fraction(9, 11))  # the steps are 1/9 and 1/2
    assert verify.check(result.certificate, rule=Choice).valid


@pytest.mark.parametrize("r", [1, 2, 3, Fraction(1, 2)])
def test_a_power_of_a_power(r):
    assert [((eps**r) ** k).leading for k in (5, Fraction(-1, 3))] == [(5 * r, 1), (Fraction(-r, 3), 1)]


def test_the_first_terms_of_long_parts_add_up_without_a_common_divisor():
    first, second = (eps ** Fraction(1, 2) / sum(c * eps**k for k in range(600)) for c in (2, 3))
    assert (first + second).leading == (Fraction(1, 2), Fraction(5, 6))


def test_a_term_that_is_left_of_cancelling_is_divided_by_all_divisors():
    """The two are 1 - eps/2 + ... and 1 - eps/3 + ..."""
    assert (2 / (2 + eps + eps**2) - 3 / (3 + eps + eps**3)).leading == (1, Fraction(-1, 6))


def long(count):
    return sum(eps**k for k in range(count))


@pytest.mark.parametrize(("count", "is_plain"), [(25, True), (26, False)])
def test_a_product_keeps_the_plain_form_up_to_a_thousand_terms(count, is_plain):
    products = long(40) * long(count), (1 + 1 / long(40)) * (1 / long(count))
    assert [type(own) is Quotient for own in products] == [is_plain] * 2
    assert [Point({"eps": Fraction(1)}).value(own) for own in products] == [40 * count, Fraction(41, 40 * count)]


def test_a_sum_with_other_powers_than_its_divisor_is_no_multiple_of_it():
    assert Point({"eps": Fraction(1)}).value(total_of([(1 + 5 * eps**2) / (1 + eps)])) == 3


def test_a_rule_may_compare_quotients_that_are_equal_in_other_forms():
    class Logit(Rule):
        def start(self):
            return 0

        def step(self, state):
            weights = [eps**-u for u in [(0, 1), (0, -1)][state]]
            chances = [own / sum(weights) for own in weights]
            assert sum(chances) == 1
            assert chances[0] == 1 / (1 + weights[1])
            return [(chances[0] / (1 + state), 1 - state), (1 - chances[0] / (1 + state), state)]

    result = verify.stable(rule=Logit, epsilon="1/10")
    assert result.stable == ["0"]
    assert holds(result.stable_mass, Fraction(5, 6))
