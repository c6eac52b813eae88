from fractions import Fraction

import verify
from verify.kernel.rules.chances import chances_of
from verify.kernel.rules.choice import BestReply
from verify.kernel.rules.meetings.populations import OnePopulation


def meant(choice, meeting, digits):
    return ["".join("abc"[b] for b, gap in enumerate(own) if not gap) for own in choice.gaps(meeting, digits)]


def test_a_best_reply_is_kept_and_otherwise_any_is_meant():
    meeting = OnePopulation(verify.Game.symmetric([[0] * 3, [1] * 3, [1] * 3]), [3])
    assert meant(BestReply(), meeting, [1, 1, 1]) == ["bc", "b", "c"]


def test_a_mistake_may_hit_any_action():
    shared, wrong = ((0, Fraction(1, 2)), (1, Fraction(-1, 6))), ((1, Fraction(1, 3)),)
    assert [chance.terms for chance in chances_of((1, 0, 0), BestReply.makes_mistakes)] == [wrong, shared, shared]
    assert chances_of((0, 0), True)[0].terms == ((0, Fraction(1, 2)),)
