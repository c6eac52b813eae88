import pytest

import verify
from verify.games.graph import parse_graph
from verify.kernel.rules.imitation import Imitation
from verify.kernel.rules.meetings.neighbours import Neighbours
from verify.kernel.rules.meetings.populations import OnePopulation


def meant(choice, meeting, digits):
    return ["".join("abc"[b] for b, gap in enumerate(own) if not gap) for own in choice.gaps(meeting, digits)]


@pytest.mark.parametrize(("counts", "models"), [([1, 1, 1], "c"), ([1, 2, 0], "ab"), ([0, 3, 0], "b")])
def test_only_an_action_in_use_is_imitated_and_a_tie_favours_nobody(counts, models):
    meeting = OnePopulation(verify.Game.symmetric([[-2] * 3, [-2] * 3, [-1] * 3]), [3])
    assert {own for own, count in zip(meant(Imitation(), meeting, counts), counts, strict=True) if count} == {models}


def test_a_node_imitates_itself_or_a_neighbour():
    meeting = Neighbours(verify.Game.symmetric([[1] * 3, [1] * 3, [5] * 3]), parse_graph("grid:1x4"))
    assert meant(Imitation(), meeting, [0, 1, 0, 2]) == ["b", "ab", "c", "c"]


def test_an_action_without_players_compares_no_payoffs_and_has_no_gaps():
    meeting, seen = OnePopulation(verify.Game.symmetric([[2] * 3, [3] * 3, [5] * 3]), [3]), []
    imitation = Imitation()
    imitation.greatest = lambda leads: seen.append(leads) or max(leads)
    assert meant(imitation, meeting, [2, 1, 0]) == ["b", "b", "abc"]
    assert seen[2] == [0, 0, 0]
