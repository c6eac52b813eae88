import pytest

import verify
from verify.exact.settings import read_settings
from verify.games.normal_form import NormalForm
from verify.kernel.rules.catalogue import RULES
from verify.kernel.theory.posing import find_rule, pose, shared_out

CHAIN = {"transitions": [["a", "b", "eps"]]}
NO_GAME = NormalForm([], [])
TWO_ROLES = {"payoffs": [[[2, 0], [0, 1]]] * 2, "actions": [["Up", "Down"], ["Left", "Right"]]}


@pytest.mark.parametrize(
    ("source", "parameters", "rule", "message"),
    [
        (CHAIN, {}, "kmr", "its own rule"),
        (CHAIN, {"F": 1}, None, "its own rule"),
        ({"transitions": [["a", "b", "e^2"]]}, {}, None, "if e is the small one"),
        (TWO_ROLES, {}, "kmr", "one population"),
        (TWO_ROLES, {}, "ring", "one population"),
        (TWO_ROLES, {}, "logit", "no symbol x"),
        ({"transitions": [["a", "b", "eps^p"]]}, {}, None, "no symbol x"),
    ],
)
def test_refusals(source, parameters, rule, message):
    with pytest.raises(verify.InputError, match=message):
        pose(verify.load(source), parameters, read_settings({"x": 1}), rule=rule and RULES[rule])


def test_parameters_go_to_the_rules_that_take_them():
    game, given = verify.load(TWO_ROLES), {"kmr.population": 4, "population": 5, "revision": "Independent"}
    shares = {name: own for name, own in shared_out(game, given).items() if own}
    assert shares == {
        "kmr": {"population": "kmr.population"},
        "ring": {"population": "population"},
        "logit": {"revision": "revision"},
        "population": {"population": "population", "revision": "revision"},
        "network": {"revision": "revision"},
        "moran": {"population": "population"},
    }
    assert shared_out(game, given, by_value=False)["kmr"]["revision"] == "revision"
    assert shared_out(game, {"revision": "fast"})["kmr"] == {"revision": "revision"}
    with pytest.raises(verify.InputError, match="no rule has the parameter size"):
        shared_out(game, {"size": 1})


def test_a_rule_is_found_by_its_name_its_file_or_its_class(tmp_path):
    assert (find_rule(None), find_rule(" KMR ")) == (RULES["trial-and-error"], RULES["kmr"])
    (path := tmp_path / "mine.py").write_text("import verify\nclass Mine(verify.Rule): pass\n")
    assert find_rule(f"{path}:Mine").name == find_rule(type("Mine", (verify.Rule,), {})).name == "own:Mine"
    with pytest.raises(verify.InputError, match="unknown rule 'best'"):
        find_rule("best")


def posed(source, parameters=(), **options):
    return pose(verify.load(source) if source else NO_GAME, dict(parameters), read_settings(None), **options)


@pytest.mark.parametrize(
    ("options", "target"),
    [
        ({}, None),
        ({"target": " x1 > 0 "}, "x1 > 0"),
        ({"target_states": "ab"}, ["ab"]),
        ({"target_states": 12}, ["12"]),
        ({"target_states": ("b ", "a", "b")}, ["a", "b"]),
    ],
)
def test_a_target_is_a_relation_or_some_states(options, target):
    assert posed(CHAIN, epsilon="1/2", **options).target == target
    with pytest.raises(verify.InputError, match="give either"):
        posed(CHAIN, epsilon="1/2", target="x1 > 0", target_states="a")


def test_only_a_users_rule_does_without_a_game():
    assert posed(None, rule=find_rule(type("Mine", (verify.Rule,), {}))).kind.name == "own:Mine"
    for rule in (None, RULES["logit"]):
        with pytest.raises(verify.InputError, match="a game or a chain is needed"):
            posed(None, rule=rule)


def test_a_question_about_large_sizes():
    problem = posed(TWO_ROLES, {"sample": "N", "memory": "2*N"}, rule=RULES["adaptive"], for_large=" N ")
    assert (problem.for_large, problem.kind) == ("N", RULES["adaptive"])


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (TWO_ROLES, {}, "one population"),
        (TWO_ROLES, {"rule": None}, "not trial-and-error"),
        (CHAIN, {}, "needs a game"),
        (None, {}, "needs a game"),
        *((TWO_ROLES, {key: "1/2"}, "no masses") for key in ("epsilon", "mass", "target", "target_states")),
    ],
)
def test_what_has_no_large_sizes(source, options, message):
    with pytest.raises(verify.InputError, match=message):
        posed(source, {"population": "N"}, for_large="N", **{"rule": RULES["kmr"]} | options)
