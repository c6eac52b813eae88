from fractions import Fraction
from itertools import product

import verify
from tests.kernel.rules.meetings.people import holds
from verify.games.graph import parse_graph
from verify.kernel.rules.meetings.neighbours import Neighbours

MATRIX = [[Fraction(1, 2), 0, 7], [3, 2, -1], [5, 11, 4]]
EDGES = [(0, 1, 1), (1, 2, Fraction(1, 3)), (0, 2, 2), (2, 3, 1)]
BOTH_WAYS = EDGES + [(b, a, weight) for a, b, weight in EDGES]


def test_a_weighted_graph():
    def scores(actions, node):
        return [sum(weight * row[actions[b]] for a, b, weight in BOTH_WAYS if a == node) for row in MATRIX]

    states = {
        own: (
            ",".join("ABC"[a] for a in own),
            [own[0]] * 2 if len(set(own)) == 1 else None,
            [Fraction(own.count(a), 4) for a in range(3)],
        )
        for own in product(range(3), repeat=4)
    }
    meeting = Neighbours(verify.Game.symmetric(MATRIX, list("ABC")), parse_graph("edges:a-b b-c=1/3 a-c=2 c-d"))
    holds(meeting, states, scores, lambda own: (((own[a], own[b]), weight) for a, b, weight in BOTH_WAYS))
    assert [sorted(meeting.peers(node)) for node in (0, 3)] == [[0, 1, 2], [2, 3]]
    assert max(max(map(max, meeting.scores(own))) for own in states) <= meeting.summands * max(meeting.tables[0])


def test_two_actions_and_whole_weights():
    meeting = Neighbours(verify.Game.symmetric([[4, 0], [3, 2]]), parse_graph("edges:a-b=2 b-c"))
    assert meeting.scores([0, 1, 1]) == [[0, 4], [8, 8], [0, 2]]
    assert (round(10**meeting.log_states), meeting.tables) == (8, [[4, 0, 3, 2]])
