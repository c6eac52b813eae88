from fractions import Fraction

import verify
from verify.kernel.rules.chances import chances_of
from verify.kernel.rules.meetings.roles import Roles
from verify.kernel.rules.odds import Odds


def test_a_gap_is_what_an_action_gives_up():
    meeting = Roles(verify.Game([[[1, 5], [4, 0], [4, 2]], [[0, 3], [0, 0], [0, 0]]]))
    assert list(Odds().gaps(meeting, [0, 0])) == [(3, 0, 0), (3, 0)]


def test_odds_are_shared_out_without_mistakes():
    assert [own.leading for own in chances_of((0, 2, 0), Odds.makes_mistakes)] == [(0, 0.5), (2, 0.5), (0, 0.5)]


def test_the_cost_is_the_loss_in_units_of_payoff():
    assert [Odds().cost(gap, 9) for gap in (0, 1, 9)] == [0, Fraction(1, 9), 1]
