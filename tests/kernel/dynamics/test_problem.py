import pytest

from verify import Game, InputError, load
from verify.exact.settings import read_settings
from verify.kernel.dynamics.problem import pose

GAME = Game.symmetric([[4, 0], [3, 2]], actions=["Stag", "Hare"])


def test_options_become_a_problem():
    asked = pose(GAME, {"p": "k/4"}, read_settings({"k": 1}), dynamic="combination", start="k/2, 0.5")
    assert asked.to_json() == {
        "game": {"title": "", "actions": ["Stag", "Hare"], "matrix": [["4", "0"], ["3", "2"]], "assume": []},
        "dynamic": "combination",
        "parameters": {"p": "1/4"},
        "start": ["1/2", "1/2"],
    }
    assert pose(GAME, {}, read_settings(None), start=[1, 0]).to_json()["start"] == ["1", "0"]


@pytest.mark.parametrize(
    ("dynamic", "own"), [("straightforward", {"p": "1/4"}), ("two-subpopulations", {"rho": "1/2"}), ("replicator", {})]
)
def test_compared_dynamics_take_their_own_parameters(dynamic, own):
    asked = pose(GAME, {"p": 0.25}, read_settings(None), dynamic=dynamic, compare="combination")
    assert [each.to_json()["parameters"] for each in (asked, asked.rival)] == [own, {"p": "1/4"}]


def test_refusals():
    with pytest.raises(InputError, match="unknown parameter rho"):
        pose(GAME, {"rho": 1}, read_settings(None), compare="combination")
    with pytest.raises(InputError, match="no symbol k"):
        pose(GAME, {}, read_settings({"k": 1}))
    with pytest.raises(InputError, match="a list of shares"):
        pose(GAME, {}, read_settings(None), start=1)


@pytest.mark.parametrize("columns", [["Left", "Right"], ["Down", "Up"]])
def test_two_roles_are_not_one_population(columns):
    roles = Game([[[0, 1], [1, 0]]] * 2, actions=[["Up", "Down"], columns])
    assert pose(roles, {}, read_settings(None)).model.sizes == (2, 2)
    with pytest.raises(InputError, match="same names"):
        pose(roles, {}, read_settings(None), populations=1)


def test_three_players_who_are_alike_are_a_group():
    game = Game.from_function([["a", "b"]] * 3, lambda own: [own.count(a) + (a == "a") for a in own])
    assert pose(game, {}, read_settings(None)).matrix == [[4, 2], [1, 3]]
    assert pose(game, {}, read_settings(None), populations=3).model.sizes == (2, 2, 2)


SEXES = Game([[[3, 0], [0, 2]], [[2, 0], [0, 3]]])


def posed(game, parameters=None, **options):
    return pose(game, parameters or {}, read_settings(None), **options).to_json()


@pytest.mark.parametrize("start", ["1,0;1/2,1/2", [[1, 0], [0.5, 0.5]]])
@pytest.mark.parametrize("speeds", ["1, 0.5", [1, 0.5]])
def test_two_populations_take_texts_or_lists(start, speeds):
    found = posed(SEXES, {"speeds": speeds}, start=start)
    assert (found["start"], found["parameters"]) == ([["1", "0"], ["1/2", "1/2"]], {"speeds": "1,1/2"})


def test_a_start_is_all_shares_or_all_lists():
    with pytest.raises(InputError, match=r"\[1, 0\]"):
        posed(SEXES, start=[[1, 0], 1])


def test_a_symmetric_game_in_tables_is_one_population_unless_two_are_asked_for():
    game = Game([[[1, 2, 3], [4, 5, 6], [7, 8, 9]], [[1, 4, 7], [2, 5, 8], [3, 6, 9]]])
    for populations in (None, 1):
        assert posed(game, populations=populations)["game"]["matrix"] == [list("123"), list("456"), list("789")]
    assert "matrix" not in posed(game, populations=2)["game"]


def test_a_group_stays_a_group_unless_each_player_has_a_population():
    group = load({"group": 3, "payoff": ["n1", "1"]})
    assert posed(group)["game"]["group"] == 3
    assert posed(group, populations=3)["game"]["payoffs"][0] == [[["2", "1"], ["1", "0"]], [["1", "1"], ["1", "1"]]]


def test_one_player_is_one_population():
    assert pose(Game([[1, 2]]), {}, read_settings(None), populations=1).matrix == [[1, 1], [2, 2]]
