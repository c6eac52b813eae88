from fractions import Fraction

import pytest

import verify
from verify.exact.values import read_exact
from verify.kernel.rules.costs import CostlyOdds


@pytest.mark.parametrize(("cost", "ninth"), [("w", "1/9"), ("w^2", "1/81"), ("sqrt(w)", "1/3")])
def test_a_cost_is_of_the_loss_in_units_of_payoff(cost, ninth):
    odds = CostlyOdds(cost)
    assert [odds.cost(gap, 9) for gap in (0, 1, 9, 1)] == [0, Fraction(ninth), 1, Fraction(ninth)]


@pytest.mark.parametrize(("cost", "why"), [("w + 1", "0 at w = 0"), ("w*(w - 1)", "positive"), ("-w", "positive")])
def test_refusals(cost, why):
    with pytest.raises(verify.InputError, match=why):
        CostlyOdds(cost).cost(1, 1)


def test_a_loss_may_be_irrational():
    assert CostlyOdds("w^2 + w").cost(read_exact("sqrt(2)"), 1) == read_exact("2 + sqrt(2)")
