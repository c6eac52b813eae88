import pytest

from verify.base.errors import Rejected
from verify.exact.settings import Settings
from verify.games.game import Game
from verify.kernel.rules.catalogue import RULES
from verify.kernel.sheets.entries import Column
from verify.kernel.sheets.stable import Stable

COMMAND = Stable({name: RULES[name] for name in ("kmr", "logit")})
PROBLEM = {"game": {"actions": [["A", "B"], ["C", "D"]]}}


def row(name, stable=True, profile=None, potential="1", **more):
    return {"name": name, "profile": profile, "stable": stable, "potential": potential, **more}


def text(key, *rows, of="", problem=PROBLEM, **more):
    answer = {"rule": "logit", "closed_classes": 1, "classes": list(rows), **more}
    return COMMAND.entry(Column(key, of), answer, problem).text


def test_the_stable_classes():
    rows = [row("x", profile=[1, 2]), row("y", False), row("z")]
    assert text("stable", *rows) == "x; z"
    assert text("stable", *rows, rule="kmr", closed_classes=2) == "all A,D; z, depending on the start"
    assert (
        text("stable", *rows, rule="kmr", problem={"game": {"actions": [["a", "a,b"], ["b,c", "c"]]}}) == "all a,c; z"
    )
    assert (
        text("stable", *rows, rule="kmr", problem={"game": {"actions": [["a,b", "a"], ["b,c", "c"]]}})
        == 'all "a,b",c; z'
    )
    repeated = {"game": {"actions": [["a,a", "a"], ["a", "a,a"]]}}
    assert text("stable", *rows, rule="kmr", problem=repeated) == "all a,a,a,a; z"
    assert [text("stable", *[row("x")] * count) for count in (12, 13)] == [
        "x; " * 11 + "x",
        "x; " * 11 + "x and 1 more",
    ]


def test_values_of_classes():
    rows = [row("y", False, potential="7"), row("x", limit="1/3", radius=None), row("z", limit="2/3", radius="2")]
    assert [text("potential", *rows, of=name) for name in ("", "y", "w")] == ["1", "7", ""]
    assert text("potential", *rows, closed_classes=2) == "x: 1; z: 1"
    assert [text(key, *rows) for key in ("limit", "radius", "coradius")] == ["x: 1/3; z: 2/3", "x: none; z: 2", ""]
    assert text("limit", rows[1]) == "1/3"
    assert [text("limit", *rows[1:2] * count) == "many" for count in (12, 13)] == [False, True]


def test_values_of_the_whole_answer():
    assert [text(key, gap="2", wait_order="3") for key in ("gap", "wait_order", "wait", "sufficient")] == [
        "2",
        "3",
        "",
        "",
    ]
    assert text("stable_mass", stable_mass={"low": "0.5", "high": "0.6"}) == "[0.5, 0.6]"
    assert [text("sufficient", sufficient={"epsilon": "1e-3", "reached": own}) for own in (True, False)] == [
        "1e-3",
        "not 1e-3",
    ]
    for column in (Column("size"), Column("gap", "x"), Column("stable", "x"), Column("limit", "x")):
        with pytest.raises(Rejected, match="no column"):
            COMMAND.entry(column, {}, PROBLEM)


def test_outcomes_in_regions():
    regions = [{"closed_classes": 1, "classes": [row(name)], "example": name == "x" and {"a": "1"}} for name in "xyz"]
    outcomes = [{"regions": [0, 2], "where": [["a < 1", "b < 1"], ["a > 2"]]}]
    outcomes += [{"regions": [1], "where": [[]], "limits": ["1"]}]
    both = {"assume": ["exp(a) > b"], "regions": [own | {"when": []} for own in regions], "outcomes": outcomes}
    assert text("stable", **both) == "x if a < 1 and b < 1, or if a > 2. y (limit 1) for all values."
    assert [text("potential", row("x"), of=name, **both) for name in ("", "x")] == ["", ""]
    answers = [both, both | {"outcomes": outcomes[:1]}, {}]
    assert list(map(COMMAND.may_be_vacuous, answers)) == [True, False, False]
    assert COMMAND.named_columns(both, PROBLEM) == []
    assert (COMMAND.status(both), COMMAND.is_partial(both), COMMAND.may_lack_certificate(both, {})) == ("proved", 0, 0)


def test_parameters_go_to_the_rules_that_have_them():
    assert ["kmr.population" in COMMAND.parameters({}, varied) for varied in ([], ["kmr"])] == [False, True]
    given = {"kmr.population": "4", "revision": "x"}
    assert COMMAND.taken({"rule": "kmr"}, given) == {"population": "kmr.population", "revision": "revision"}
    assert COMMAND.taken({"rule": "logit"}, given) == {"revision": "revision"}
    assert COMMAND.taken({"rule": "kmr"}, {"revision": "independent"}) == {"revision": "revision"}
    assert {"rule", "epsilon", "mass"} <= COMMAND.defaults.keys()
    problem = COMMAND.problem(Game.symmetric([[1]]), {"population": "4"}, Settings(), {"rule": "kmr", "epsilon": "1/9"})
    assert (problem["rule"], problem["parameters"]["population"], problem["epsilon"]) == ("kmr", 4, "1/9")


def test_a_group_that_agrees_is_named_by_its_one_action():
    rows, problem = (
        [row("x", profile=[2, 2, 2]), row("y", profile=[1, 2, 2])],
        {"game": {"actions": ["C", "D"], "group": 3}},
    )
    assert text("stable", *rows, rule="population", problem=problem) == "all D; all C,D,D"


def test_only_a_networks_long_names_are_cut():
    assert [len(text("stable", row("x" * 201), rule=rule)) for rule in ("network", "ring")] == [200, 201]


def test_the_most_frequent_classes_are_those_that_no_other_surely_exceeds():
    ends = {"x": ("0.1", "0.2"), "y": ("0.3", "0.4"), "z": ("0.4", "0.5")}
    rows = [row(name, limit_range={"low": low, "high": high}) for name, (low, high) in ends.items()]
    assert text("limit_range", *rows, row("w")) == "y: [0.3, 0.4]; z: [0.4, 0.5]"
    assert [text("limit_range", *rows, of=name) for name in "xw"] == ["[0.1, 0.2]", ""]
    assert text("limit_range", row("w")) == ""
    tied = [rows[0] | {"name": str(k)} for k in range(13)]
    assert [text("limit_range", *tied[:count]) == "many" for count in (12, 13)] == [False, True]


def test_a_target_that_is_never_reached_has_an_infinite_wait():
    target = {"mass": {"low": "0", "high": "0.5"}, "wait": None}
    assert [text(key, target=target) for key in ("target_mass", "target_wait")] == ["[0, 0.5]", "infinite"]
    assert text("target_wait") == ""


def test_each_class_has_its_columns():
    answer = {"rule": "moran", "classes": [row("x", profile=[1, 2]), row("y", rate="2", limit_range={})]}
    assert COMMAND.named_columns(answer, PROBLEM) == [("potential", "all A,D"), ("rate", "y"), ("limit_range", "y")]


def test_populations_are_counted_only_where_there_are_some():
    asked = [("logit", {}), ("adaptive", {}), ("kmr", {}), ("population", {"populations": 3})]
    assert [COMMAND.populations({"rule": rule, "parameters": own}) for rule, own in asked] == [0, 0, 1, 3]
    assert COMMAND.populations({"chain": {}}) == 0
