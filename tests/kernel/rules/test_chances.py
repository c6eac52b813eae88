from collections import Counter
from fractions import Fraction

import pytest
from flint import arb

import verify
from tests.reference_rules import at_times, chosen, jointly
from verify.exact.balls import to_fmpq
from verify.kernel.rules.chances import options, plays
from verify.kernel.rules.choice import BestReply
from verify.kernel.rules.epsilon import Epsilon
from verify.kernel.rules.meetings.populations import OnePopulation
from verify.kernel.rules.odds import Odds

MEETING = OnePopulation(verify.Game.symmetric([[0] * 3] * 3), [5])  # its unit is 4
# Two best replies, with the gaps of a player who is on the other action.
SCORES, CHOICES = [2, 0, 2], {"best-reply": (BestReply(), (0, 1, 0)), "logit": (Odds(), (0, 8, 0))}


def plainly(choice, timing, count, current, eps):
    """The chance of each change to the code."""
    draw, worths, found = chosen(choice, SCORES, current, [], eps, lambda w: w), MEETING.worth(0), Counter()
    if timing == "sequential":
        return {worths[b] - worths[current]: p * count / 5 for b, _, p in draw}
    for actions, _, p in jointly([at_times(draw, current, timing, eps)] * count, eps):
        found[sum(worths[b] for b in actions)] += p
    return found


@pytest.mark.parametrize(("choice", "current"), [("best-reply", 1), ("logit", 1), ("logit", 0)])
@pytest.mark.parametrize("timing", ["sequential", "independent", "simultaneous"])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_crowd_draws_as_its_players_do(choice, current, timing, count):
    way, gaps = CHOICES[choice]
    found, tiny = list(options(MEETING, way, timing, 0, count, current, gaps, None)), Fraction(1, 10**9)
    near, limit = (plainly(choice, timing, count, current, eps) for eps in (Fraction(1, 3), tiny))
    assert sorted(step for _, step in found) == sorted(near)
    for chance, step in found:
        order, weight = chance.leading
        assert chance.at(Epsilon("1/3")).overlaps(arb(to_fmpq(near[step])))
        assert order == chance.resistance
        assert abs(limit[step] / (weight * tiny**order) - 1) < 1e-6


def test_a_profile_is_played_as_often_as_its_pair_is_drawn():
    code = 3 * MEETING.worth(0)[0] + 2 * MEETING.worth(0)[2]
    pairs = {0: 3 * 2, 2: 3 * 2, 6: 2 * 3, 8: 2 * 1}
    assert plays(MEETING, lambda chance: chance.leading, code) == {k: (0, Fraction(n, 20)) for k, n in pairs.items()}
