from random import Random

import pytest

import verify
from tests.bounds import TIMINGS, YOUNG, bimatrix, coordination, holds_the_chain, selected, theorem
from tests.forgery import certificates, changed
from tests.stability import reason
from verify.kernel.theory.bounding.crowds import Crowd
from verify.kernel.theory.bounding.model import Classes
from verify.kernel.theory.bounds import Bounds
from verify.kernel.theory.theorem import Unmet

certificate = certificates(
    verify.stable,
    {
        "adaptive": ("example:young-3", {"rule": "adaptive", "sample": 8, "memory": 24}),
        "kmr": ("example:young-3", {"rule": "kmr", "population": 1_000_025}),
    },
)


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_populations_chain_lies_between_the_bounds(timing):
    random = Random(7)
    games = (verify.Game.symmetric(coordination(random, actions, 2)) for actions in (3, 3, 3, 3, 4, 3, 3, 3))
    sizes = (random.randint(2, 9 if timing == "independent" else 14) for _ in range(8))
    found = [holds_the_chain(g, "population", population=n, revision=timing) for g, n in zip(games, sizes, strict=True)]
    assert any(found)


def test_the_chain_of_adaptive_play_lies_between_the_bounds():
    random, count = Random(8), 0
    for _ in range(40):
        game = verify.Game(bimatrix(random, 3))
        memory = {4: 5, 6: 4, 9: 3}[len(game.profiles)]
        first = random.randint(1, memory - 1)
        try:
            count += holds_the_chain(game, "adaptive", memory=memory, sample=(first, memory - first))
        except Unmet:
            continue
    assert count > 20


@pytest.mark.parametrize(("sample", "potentials"), [(7, [9, 4, 4]), (8, [10, 4, 5]), (40, [50, 20, 21])])
def test_youngs_third_example(sample, potentials):
    result = verify.stable("example:young-3", "adaptive", sample=sample, memory=3 * sample)
    assert [row.potential for row in result.classes] == potentials
    assert result.stable[0] == ";".join(["2,2"] * 3 * sample)
    assert result.gap == min({*potentials} - {potentials[1]}) - potentials[1]
    assert reason(result.certificate) is None


@pytest.mark.parametrize(("sample", "profile", "potential"), [(40, [5, 5], 46), ("80,40", [7, 3], 55)])
def test_youngs_bargaining_favours_the_better_informed(sample, profile, potential):
    result = verify.stable("example:bargaining", "adaptive", sample=sample, memory=240)
    assert [(row.profile, row.potential) for row in result.classes if row.stable] == [(profile, potential)]


def test_a_potential_that_is_only_bounded():
    result = verify.stable("example:young-3", "kmr", population=1_000_025)
    assert result.stable == ["0,1000025,0"]
    assert result.gap is None
    assert "complete" not in result.to_json()
    row = result.classes[1]
    assert row.potential is None
    assert row.potential_range.low == 500_012 < row.potential_range.high == 500_014
    assert "500012 to 500014" in str(result)
    assert reason(result.certificate) is None


def test_a_long_memory_and_other_classes():
    assert verify.stable("example:assurance", "adaptive", sample=9, memory=10**9).stable == ["all Hare,Hare"]
    result = verify.stable(verify.Game.symmetric([[1, 0, 0], [0, 1, 0], [0, 0, 2]]), "kmr", population=10**4)
    assert selected(result) == [[3, 3]]
    assert not result.complete


@pytest.mark.parametrize(
    ("game", "rule", "parameters", "message"),
    [
        ("example:young-3", "adaptive", {"sample": 20, "memory": 39}, "samples together, which come to 40"),
        ("example:young-3", "kmr", {"population": 44, "revision": "sequential"}, "only from a population of 45"),
        ("example:young-3", "kmr", {"population": 65}, r"overlap for all 2,2 \(32 to 34\) and all 3,3 \(34 to"),
        ("example:hawk-dove", "kmr", {}, "neither action is a strict equilibrium"),
        ({"matrix": [[1, 0, 0], [1, 1, 0], [0, 0, 1]]}, "kmr", {}, "2 earns no less than 1 against 1"),
        ({"matrix": [[1]]}, "kmr", {}, "only one action"),
        ({"matrix": [[int(a == b) for a in range(6)] for b in range(6)]}, "kmr", {}, "6 actions, and its limit is 5"),
        ({"matrix": [["sqrt(2)", 0], [0, 1]]}, "adaptive", {}, "rational"),
        ("example:battle-of-the-sexes", "population", {}, "one population"),
        ("example:group-stag-hunt", "population", {}, "a game of two players"),
        ([[[[1, 0]] * 2] * 2] * 3, "adaptive", {}, "a game of two players"),
    ],
)
def test_refusals(game, rule, parameters, message):
    with pytest.raises(verify.InputError, match=message):
        verify.stable(game, rule, method="theorem", **parameters)


@pytest.mark.parametrize(
    ("name", "path", "value", "message"),
    [
        ("adaptive", ("claim", "classes", 0, "potential"), "12", "potential"),
        ("adaptive", ("claim", "classes", 2, "stable"), True, "stable"),
        ("adaptive", ("witness", "paths"), [], "overlap"),
        ("adaptive", ("witness", "cases"), [[{}]] * 3, "overlap"),
        ("adaptive", ("witness", "cases", 2), ..., "list of 3"),
        (
            "adaptive",
            ("witness", "paths", 0),
            {"ends": [1, 1], "steps": [{"player": 0, "best": 1, "sample": [0, 8, 0]}]},
            "not possible",
        ),
        ("adaptive", ("witness", "paths", 0, "scaled"), 1, "true or false"),
        ("adaptive", ("witness", "paths", 0, "steps"), lambda steps: steps * 3, "not possible"),
        ("kmr", ("claim", "classes", 1, "potential_range", "high"), "500000", "high"),
        ("kmr", ("witness", "cycles"), {}, "no period"),
        ("kmr", ("witness", "cases", 0, 1), ..., "list of 2"),
    ],
)
def test_forgeries(name, path, value, message):
    assert message in reason(changed(certificate(name), path, value))


def test_payoffs_with_long_denominators():
    game = verify.Game.symmetric([[f"{x}/{3**k}" for x in row] for k in [3000] for row in YOUNG])
    assert selected(verify.stable(game, "adaptive", sample=8, memory=24)) == [[2, 2]]


@pytest.mark.parametrize("key", ["cases", "cycles", "paths"])
def test_two_actions_take_no_part_of_a_witness(key):
    good = verify.stable("example:assurance", "kmr", population=10**6).certificate
    assert "no witness" in reason(changed(good, ("witness", key), []))


@pytest.mark.parametrize(("rule", "most", "options"), [("kmr", 5, {}), ("adaptive", 25, {"memory": 9, "sample": 3})])
def test_the_limits_on_actions_are_met_exactly(rule, most, options):
    within, beyond = (
        verify.Game.symmetric([[int(a == b) for a in range(n)] for b in range(n)]) for n in (most, most + 1)
    )
    assert len(theorem(within, rule, **options).model.profiles) == most
    with pytest.raises(Unmet, match=f"limit is {most}"):
        _ = theorem(beyond, rule, **options).model


def test_the_limit_on_actions_holds_for_either_player():
    with pytest.raises(Unmet, match="26 actions"):
        _ = theorem(verify.Game([[list(range(26))]] * 2), "adaptive").model


def test_the_least_population_that_is_named_meets_every_need():
    with pytest.raises(Unmet, match="population of 9"):
        theorem(verify.Game.symmetric(YOUNG), "kmr").need_classes([(1, -2), (1, -9), (1, -7)], (5, 1))


def test_a_convention_is_spelled_out_up_to_a_thousand_periods():
    short, long = (verify.stable("example:assurance", "adaptive", sample=9, memory=m).stable for m in (1000, 1001))
    assert (short, long) == ([";".join(["Hare,Hare"] * 1000)], ["all Hare,Hare"])


@pytest.mark.parametrize(
    ("matrix", "size", "potentials", "is_complete"),
    [
        ([[2, 0], [0, 1]], 3, {"3,0": 1, "0,3": 3}, True),
        ([[1, 0], [0, 1]], 4, {"4,0": 3, "0,4": 3}, False),
        ([[1, 0], [0, 1]], 5, {"5,0": 3, "0,5": 3}, True),
        ([[3, 0], [5, 1]], 2, {"0,2": 0}, True),
    ],
)
def test_two_actions_in_a_small_population(matrix, size, potentials, is_complete):
    result = verify.stable({"matrix": matrix}, "kmr", population=size, method="theorem")
    assert (result.potentials, result.to_json().get("complete", True)) == (potentials, is_complete)
    assert {(row.size, row.closed_class) for row in result.classes} == {(1, 1)}


def test_two_players_who_swap_are_left_to_the_chain():
    with pytest.raises(verify.InputError, match="swap their actions"):
        verify.stable({"matrix": [[2, 0], [0, 1]]}, "kmr", population=2, method="theorem")


@pytest.mark.parametrize("slack", [(0, 0), (1, 0), (0, 1)])
def test_the_classes_are_all_listed_only_where_there_is_no_slack_on_either_side(monkeypatch, slack):
    monkeypatch.setattr(Crowd, "classes", lambda *_: Classes([(1, -2)], slack))
    game = {"matrix": [[3, 0, 0], [0, 2, 0], [0, 0, 1]]}
    result = verify.stable(game, "kmr", population=99, revision="sequential", method="theorem")
    assert result.to_json().get("complete", True) == (slack == (0, 0))


def test_a_class_whose_potential_is_only_bounded_can_be_stable_beside_an_exact_one(monkeypatch):
    monkeypatch.setattr(Bounds, "ranges_at", lambda *_: [(7, 7), (3, 4)])
    ranking = theorem(verify.load("example:assurance"), "kmr").conclude(dict.fromkeys(Bounds.keys))
    assert (ranking.stable, [own.potential for own in ranking.classes]) == ({0: [1]}, [7, None])
