import pytest

import verify
from verify.exact.settings import read_settings
from verify.kernel.rules.catalogue import RULES
from verify.kernel.theory.posing import pose

CHAIN = {"title": "", "states": ["a", "b"], "transitions": [["a", "b", "eps^p"]]}


def posed(source, parameters=(), **options):
    return pose(verify.load(source), dict(parameters), read_settings(None), **options)


def test_a_problem_states_what_was_given():
    problem = posed("example:assurance", {"memory": 2}, rule=RULES["adaptive"], epsilon="10^-9", mass="90%")
    head = {"rule": "adaptive", "parameters": {"memory": 2, "sample": 1}}
    assert problem.to_json() == {"game": problem.source.to_json(), **head, "epsilon": "1e-9", "mass": "9/10"}
    assert problem.header("chain") == head | {"method": "chain"}
    assert posed("example:assurance", mass="1e-7").mass == "1/10000000"


def test_symbols_come_from_the_source_the_parameters_and_the_assumptions():
    problem = posed(CHAIN | {"assume": ["p > q"]})
    assert problem.to_json() == {"chain": CHAIN, "assume": ["p > q"]}
    assert problem.header("chain") == {
        "rule": None,
        "method": "chain",
        "parameters": {},
        "symbols": ["p", "q"],
        "assume": ["p > q"],
    }
    assert posed([["a", 1]], {"F": "f"}).symbols == ["a", "f"]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (CHAIN, {"epsilon": "1/2"}, "Give p values"),
        (CHAIN, {"mass": "1/2"}, "Give p values"),
        ({"matrix": [[1]], "assume": "a > 0"}, {}, "nowhere else"),
        ({"matrix": [[1]]}, {"epsilon": 2}, "--epsilon: "),
        ({"matrix": [[1]]}, {"target": "x1 > 0"}, "a target needs --epsilon"),
        ({"matrix": [[1]]}, {"target_states": [], "epsilon": "1/2"}, "the target is empty"),
    ],
)
def test_refusals(source, options, message):
    with pytest.raises(verify.InputError, match=message):
        posed(source, **options)


def test_equal_payoffs_are_one_only_where_states_hold_them():
    game = {"matrix": [["sqrt(3 + 2*sqrt(2))", "1 + sqrt(2)"], [0, 1]]}
    rules = [posed(game).rule(), posed(game).rule(for_chain=False), posed(game, rule=RULES["logit"]).rule()]
    assert [rule.game.tables[0][0] is rule.game.tables[0][1] for rule in rules] == [True, False, False]
    assert posed(CHAIN | {"transitions": [["a", "b", "eps"]]}).rule().terms == [(1, 1)]
