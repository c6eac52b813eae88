from fractions import Fraction

import pytest

import verify
from verify.exact.values import read_exact
from verify.kernel.rules.chances import chances_of
from verify.kernel.rules.meetings.roles import Roles
from verify.kernel.rules.odds import Odds


def test_a_gap_is_what_an_action_gives_up():
    meeting = Roles(verify.Game([[[1, 5], [4, 0], [4, 2]], [[0, 3], [0, 0], [0, 0]]]))
    assert list(Odds("w").gaps(meeting, [0, 0])) == [(3, 0, 0), (3, 0)]


@pytest.mark.parametrize(("cost", "ninth"), [("w", "1/9"), ("w^2", "1/81"), ("sqrt(w)", "1/3")])
def test_a_cost_is_of_the_loss_in_units_of_payoff(cost, ninth):
    odds = Odds(cost)
    assert [odds.cost(gap, 9) for gap in (0, 1, 9, 1)] == [0, Fraction(ninth), 1, Fraction(ninth)]


@pytest.mark.parametrize(("cost", "why"), [("w + 1", "0 at w = 0"), ("w*(w - 1)", "positive"), ("-w", "positive")])
def test_refusals(cost, why):
    with pytest.raises(verify.InputError, match=why):
        Odds(cost).cost(1, 1)


def test_odds_are_shared_out_without_mistakes():
    assert [own.leading for own in chances_of((0, 2, 0), Odds.makes_mistakes)] == [(0, 0.5), (2, 0.5), (0, 0.5)]


def test_a_loss_may_be_irrational():
    assert Odds("w^2 + w").cost(read_exact("sqrt(2)"), 1) == read_exact("2 + sqrt(2)")
