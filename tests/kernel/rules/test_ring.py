from collections import Counter

import pytest

import verify
from tests.stability import agrees_with_the_plain_way, holds_the_shares
from verify.kernel.rules.ring import Ring


@pytest.mark.parametrize(
    ("game", "size", "reach"),
    [("example:assurance", 4, 1), ("example:hawk-dove", 5, 2), ({"matrix": [[2, 0, 1], [0, 2, 1], [3, 1, 1]]}, 3, 1)],
)
def test_against_the_plain_way(game, size, reach):
    agrees_with_the_plain_way("ring", game, population=size, neighbours=reach)


def test_play_is_between_neighbours():
    result, mass = agrees_with_the_plain_way("ring", {"matrix": [[3, 0], [1, 1]]}, population=4, neighbours=1)
    shares = Counter()
    for name, own in mass.items():
        row = name.split(",")
        for k in range(4):
            shares[f"{row[k]},{row[k - 1]}"] += own / 8
            shares[f"{row[k - 1]},{row[k]}"] += own / 8
    assert holds_the_shares(result, shares)
    assert [row.profile for row in result.classes] == [[1, 1], None, [2, 2]]


def test_defaults():
    assert verify.stable("example:assurance", "ring").parameters == {"population": 6, "neighbours": 1}


@pytest.mark.parametrize(
    ("size", "reach", "message"), [(6, 3, "at least 7"), (23, 1, "8,388,608 states"), (22, 1, "100,663,296 steps")]
)
def test_refusals(size, reach, message):
    with pytest.raises(verify.InputError, match=message):
        verify.stable("example:assurance", "ring", population=size, neighbours=reach, method="chain")


def test_the_sizes_that_the_engine_relies_on():
    rule = Ring(verify.Game.symmetric([[0] * 3] * 3), {"population": 7, "neighbours": 3})
    assert (rule.meeting.summands, rule.steps_in_full, rule.has_slips) == (6, 3**7 * 3**7, True)
    with pytest.raises(verify.InputError, match="14,348,907 states"):
        Ring(rule.game, {"population": 15, "neighbours": 1}).check_size()


def test_the_game_must_have_one_population():
    with pytest.raises(verify.InputError, match="one population"):
        verify.stable({"payoffs": [[[2, 0], [0, 1]]] * 2, "actions": [["Up", "Down"], ["Left", "Right"]]}, "ring")


@pytest.mark.parametrize(("width", "size", "states"), [(1, 23, "8,388,608"), (3, 15, "14,348,907")])
def test_too_many_states_are_refused_before_the_ring_is_made(width, size, states):
    with pytest.raises(verify.InputError, match=f"{states} states"):
        Ring(verify.Game.symmetric([[0] * width] * width), {"population": size, "neighbours": 1}).meet()
