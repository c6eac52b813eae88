from fractions import Fraction
from itertools import product

import verify
from verify.exact.evaluation import Point
from verify.exact.formulas import judged_by
from verify.kernel.rules.choice import BestReply
from verify.kernel.rules.meetings.populations import OnePopulation, Populations
from verify.kernel.rules.remembered import RememberedReply


def test_it_is_the_best_reply_though_games_and_states_come_again():
    ties, other = [[2, 0, 1], [0, 2, 1], [1, 1, 1]], [[0, 3, 1], [1, 0, 0], [2, 0, 5]]
    for matrix, size in product([ties, other, ties], [3, 4]):
        meeting = OnePopulation(verify.Game.symmetric(matrix), [size])
        reply = RememberedReply(meeting)
        for counts in (own for own in product(range(size + 1), repeat=3) if sum(own) == size):
            assert reply.are_best(meeting, counts) == list(BestReply().are_best(meeting, counts))


def test_populations_may_differ_in_their_actions_and_leads_may_be_slight():
    game = verify.Game([[[0, 0], [0, "sqrt(2) - 1"], [1, 0]], [["sqrt(2) - 1", 0], [0, 0], [0, 1]]])
    meeting = Populations(game, [1, 1])
    reply = RememberedReply(meeting)
    for row, column in product(range(3), range(2)):
        counts = [*(int(a == row) for a in range(3)), *(int(b == column) for b in range(2))]
        assert reply.are_best(meeting, counts) == list(BestReply().are_best(meeting, counts))


def test_two_worse_actions_are_not_compared():
    meeting = OnePopulation(verify.Game.symmetric([["a", "a", "a"], ["b", "b", "b"], ["c", "c", "c"]]), [2])
    point, asked = Point({"a": Fraction(3), "b": Fraction(2), "c": Fraction(1)}), []
    with judged_by(lambda formula: asked.append(formula) or point.value(formula) >= 0):
        assert RememberedReply(meeting).are_best(meeting, [1, 1, 0])[0] == [True, False, False]
    assert {"".join(sorted(formula.symbols)) for formula in asked} == {"ab", "ac"}
