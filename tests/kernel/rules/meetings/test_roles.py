from fractions import Fraction
from itertools import product

import verify
from tests.kernel.rules.meetings.people import holds
from tests.reference_rules import against, numbered
from verify.kernel.rules.meetings.roles import Roles


def test_three_players():
    shape, numbers = (2, 3, 4), (Fraction(k * k % 17, 2) for k in range(72))
    tables = [[[[next(numbers) for _ in range(4)] for _ in range(3)] for _ in range(2)] for _ in shape]
    states = {
        own: (numbered(own), list(own), [a == b for a, width in zip(own, shape, strict=True) for b in range(width)])
        for own in product(*map(range, shape))
    }
    meeting = Roles(verify.Game(tables))
    holds(meeting, states, lambda own, player: against(tables, player, own), lambda own: [(own, 1)])
    assert (meeting.is_labelled, meeting.summands) == (True, 1)
