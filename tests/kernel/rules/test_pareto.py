from fractions import Fraction

import pytest

import verify
from tests.stability import agrees_with_the_plain_way
from verify.kernel.rules.pareto import Pareto

GAME = [[["1/5", 0, 0], ["4/5", "1/5", 0]], [["2/5", 0, "3/5"], [0, "3/5", 0]]]


@pytest.mark.parametrize("c", [3, Fraction(2, 5)])
def test_against_the_plain_way(c):
    agrees_with_the_plain_way("pareto", GAME, unit=5, c=c)


def test_the_default_exceeds_the_number_of_players():
    assert verify.stable(GAME, "pareto").parameters == {"c": "3"}


@pytest.mark.parametrize(
    ("game", "parameters", "message"),
    [
        ([[0, 0]], {}, "two players"),
        ([[[0], [0]]] * 2, {}, "player 2 has one"),
        ({"matrix": [[1, 0], [0, 0]]}, {}, "at 1,1 is 1"),
        ({"matrix": [[0, "-1/9"], [0, 0]]}, {}, "is -1/9"),
        (GAME, {"c": 0}, "c: it must be positive"),
    ],
)
def test_refusals(game, parameters, message):
    with pytest.raises(verify.InputError, match=message):
        verify.stable(game, "pareto", **parameters)


def test_players_are_only_content_or_discontent():
    agents = verify.stable(GAME, "pareto").certificate["witness"]["agents"]
    assert {label.split()[0] for own in agents for label in own} == {"content", "discontent"}
    assert not Pareto.has_moods


def test_the_bound_on_c_is_the_number_of_players():
    rules = (Pareto(verify.Game(GAME), {"c": c}) for c in ("2", "199/100"))
    assert [rule.hypotheses().holds("c-bound") for rule in rules] == [True, False]
