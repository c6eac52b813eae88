import pytest

import verify
from verify.exact.settings import read_settings
from verify.kernel.rules.catalogue import RULES
from verify.kernel.theory.posing import find_rule, pose, shared_out

CHAIN = {"transitions": [["a", "b", "eps"]]}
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
