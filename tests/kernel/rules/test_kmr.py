from fractions import Fraction

import pytest

import verify
from tests.stability import agrees_with_the_plain_way, holds_the_shares

TIED = {"matrix": [[2, 0, 1], [0, 2, 1], [1, 1, 1]]}


@pytest.mark.parametrize("revision", ["simultaneous", "sequential"])
@pytest.mark.parametrize(("game", "size"), [("example:assurance", 5), ("example:hawk-dove", 2), (TIED, 3)])
def test_against_the_plain_way(game, size, revision):
    agrees_with_the_plain_way("kmr", game, population=size, revision=revision)


def test_play_is_between_two_different_players():
    result, mass = agrees_with_the_plain_way("kmr", {"matrix": [[3, 0], [1, 1]]}, population=3, revision="sequential")
    mixed = (mass["1,2"] + mass["2,1"]) * Fraction(1, 3)
    shares = {"1,1": mass["3,0"] + mass["2,1"] / 3, "1,2": mixed, "2,1": mixed, "2,2": mass["0,3"] + mass["1,2"] / 3}
    assert holds_the_shares(result, shares)
    assert {row.name: row.profile for row in result.classes} == {"3,0": [1, 1], "0,3": [2, 2]}


def test_defaults():
    assert verify.stable("example:assurance", "kmr").parameters == {"population": 10, "revision": "simultaneous"}


@pytest.mark.parametrize(
    ("actions", "size", "message"),
    [(2, 1, "at least 2"), (2, 500_001, "500,001 players"), (3, 4000, "8,006,001 states"), (6, 45, "76,275,360 steps")],
)
def test_refusals(actions, size, message):
    with pytest.raises(verify.InputError, match=message):
        verify.stable({"matrix": [[0] * actions] * actions}, "kmr", population=size)
