"""Options in the containers and spellings that users have. None is dropped, or read as something else."""

import functools

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import sympy
from click.testing import CliRunner

import verify
from verify import Chain, Game, InputError
from verify.cli import commands

HUNT, WITH_C, C = "example:assurance", {"matrix": [["c", 0], [3, 2]]}, sympy.Symbol("c")
CLAIM = {"matrix": [[4, 0], [3, 2]], "show": "dx1 <= 9"}


def varied(vary, **options):
    return verify.table("stable", WITH_C, vary, rule="kmr", **options)


@pytest.mark.parametrize(
    "line",
    [
        f"stable {HUNT} --rule kmr --rule logit",
        f"stable {HUNT} --epsilon 1/10 --epsilon 1/100",
        f"basin {HUNT} --from 1/2,1/2 --from 9/10,1/10",
        "falsify pradelski-young/eq-31 --shape 2x2 --shape 2x3",
        "falsify pradelski-young/eq-31 --generic --not-generic",
    ],
)
def test_an_option_takes_one_value(line):
    result = CliRunner().invoke(commands, line)
    assert result.exit_code == 2
    assert "two values" in result.output


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"stable {HUNT} --set a=4,b=0", "--set a=4 --set b=0"),
        (f"stable {HUNT} --rule adaptive --with 'memory=4 sample=2'", "--with memory=4 --with sample=2"),
        (f"table stable {HUNT} --rule adaptive --vary memory=3,4,sample=1,2", "--vary memory=3,4 --vary sample=1,2"),
        (f"stable {HUNT} --certificate --check", "needs a value"),
        (f"stable {HUNT} --certificate -", "needs a value"),
        (f"stable {HUNT} --certificate results/", "folder does not exist"),
        ("falsify pradelski-young/eq-31 --shape 2,3", "write 2x3"),
    ],
)
def test_a_slip_on_the_command_line_is_named(tmp_path, monkeypatch, line, message):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(commands, line)
    assert result.exit_code == 2
    assert message in result.output
    assert not list(tmp_path.iterdir())


def test_the_name_of_a_file_may_hold_assignments(tmp_path):
    (path := tmp_path / "n=3,p=0.5.csv").write_text("1,2\n2,3\n")
    assert CliRunner().invoke(commands, ["stable", HUNT, "--rule", "network", "--with", f"graph={path}"]).exit_code == 0


def test_games_of_one_player_are_called_so():
    assert "one-player 3-action games" in repr(verify.falsify(lambda _: True, shape="3", examples=2))


def test_one_value_may_be_said_twice():
    assert CliRunner().invoke(commands, f"stable {HUNT} --rule kmr --rule kmr").exit_code == 0
    assert verify.prove({"show": "x > 0"}, set={"x": 1}, with_={"x": 1})
    weights = {"with": {"p": "1/2"}, "define": {"p": "1/2"}}
    assert verify.prove({**CLAIM, "dynamic": "combination", "show": "p < 1", **weights})
    assert verify.basin(HUNT, populations=2, start="1,0;1,0", speeds=np.array([1, 2]), with_={"speeds": [1, 2]})


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: verify.load({"matrix": [[4.4, 0], [3, 1.3]]}, round=False), "decimal places"),
        (lambda: verify.load(HUNT, costs="False"), "True or False"),
        (lambda: verify.load(HUNT, costs=[True, False]), "True or False"),
        (lambda: verify.load(HUNT, costs=np.array([True, False])), "True or False"),
        (lambda: verify.load([[1, 2], [3, 4]], zero_sum="no"), "True or False"),
        (lambda: varied({"c": [4]}, costs="False"), "True or False"),
        (lambda: varied({"c": {1: 4, 2: 5}}), "list of values"),
        (lambda: varied({"c": pd.DataFrame([[4, 5], [6, 7]])}), "list of values"),
        (lambda: varied({"c": [4, 5]}, plot=True), "name of a file"),
        (lambda: verify.falsify(lambda _: True, symmetric=np.array([1, 0])), "True or False"),
        (lambda: varied({C: [4], "c": [6]}), "varied twice"),
        (lambda: verify.load(WITH_C, set={"c": 4, C: 9}), "two values"),
        (lambda: verify.prove({"show": "c > 0"}, set={"c": 1}, with_={C: -1}), "two values"),
        (lambda: verify.stable(HUNT, "kmr", with_="population=4"), "takes a dict"),
        (lambda: verify.stable(HUNT, "kmr", with_=pd.Series({"population": 4})), "takes a dict"),
        (lambda: verify.prove({**CLAIM, "dynamic": "protocol", "protocol": "1", "with": {"rate": "2"}}), "differ"),
        (lambda: verify.prove({**CLAIM, "populations": 2, "speeds": "1,2", "with": {"speeds": [1, 3]}}), "differ"),
        (lambda: verify.basin(HUNT, start=pd.Series({"hare": 0.1, "stag": 0.9})), "should be the actions"),
        (lambda: verify.basin(HUNT, start=pd.Series({" Hare": 0.1, " Stag": 0.9})), "should be the actions"),
        (lambda: Game.from_function([["a"], ["a"]], {("a", "a"): (1, 2)}), "must be a function"),
        (lambda: Game.from_function([["a"], ["a"]], lambda a, b: (1, 2)), "must take one argument"),
        (lambda: Game.from_group(["a", "b"], 3, lambda a, b, c: (1, 2)), "as one tuple or as 2 arguments"),
        (lambda: verify.basin(HUNT, start=pd.Series([1, 1, 1, 0]).value_counts(normalize=True)), "should be the"),
        (lambda: verify.stable(HUNT, "kmr", epsilon=0.1, target_states={"0,10": False}), "list of names"),
        (lambda: verify.stable(HUNT, "kmr", epsilon=0.1, target_states=pd.DataFrame({"0,10": [0]})), "list of names"),
        (lambda: Chain(None, [(1, 2, "eps"), (2.0, 1, "eps")]), "both as 2.0 and as 2"),
        (lambda: verify.load(nx.DiGraph([(1, 2, {"resistance": 1, "weight": 1})])), "keep one kind"),
        (lambda: verify.stable(HUNT, "network", graph=nx.Graph([(1, 2, {"Weight": 3})])), "rename"),
    ],
)
def test_what_would_be_misread_is_refused(ask, message):
    with pytest.raises(InputError, match=message):
        ask()


def test_labels_order_a_start_and_the_payoffs_that_a_function_returns():
    start = pd.DataFrame({"Hare": [0.1, 0.2], "Stag": [0.9, 0.8]})
    problem = verify.basin(HUNT, populations=2, start=start).certificate["problem"]
    assert problem["start"] == [["9/10", "1/10"], ["4/5", "1/5"]]
    group = Game.from_group(["a", "b"], 2, lambda _: pd.Series({"b": 2, "a": 1}))
    assert group.to_json()["payoff"] == [["1", "1"], ["2", "2"]]


@pytest.mark.parametrize(
    ("start", "populations", "expected"),
    [
        (pd.DataFrame({"one": [0.1, 0.9], "two": [0.9, 0.1]}, ["Hare", "Stag"]), 2, [[0.9, 0.1], [0.1, 0.9]]),
        (pd.DataFrame({"share": [0.1, 0.9]}, ["Hare", "Stag"]), 1, [0.9, 0.1]),
        (pd.DataFrame({"choice": ["Hare", "Hare", "Stag", "Hare"]}).value_counts(normalize=True), 1, [0.25, 0.75]),
    ],
)
def test_the_index_of_a_start_may_hold_the_actions(start, populations, expected):
    given, meant = (verify.basin(HUNT, populations=populations, start=own) for own in (start, expected))
    assert given.certificate["problem"] == meant.certificate["problem"]


def test_a_decorator_may_change_the_arguments_of_a_payoff():
    payoff = functools.wraps(lambda a, b: None)(lambda profile: profile)
    assert Game.from_function([[1], [2]], payoff).payoffs == [[[1]], [[2]]]


def test_values_to_vary_are_the_decimals_that_they_print_as():
    table = varied({"c": pd.Series([4.1, 5.1], dtype="float32")}, progress=None)
    assert table.to_csv() == varied({"c": "4.1,5.1"}).to_csv()


def test_progress_may_be_none():
    assert verify.prove({"show": "1 > 0"}, progress=None)
    assert verify.falsify(lambda _: True, examples=3, progress=None)


def test_a_node_may_be_named_after_two_others(tmp_path):
    (path := tmp_path / "friends.csv").write_text("source,target\nAnn,Mary Ann\nMary Ann,Mary\n")
    problem = verify.stable(HUNT, "network", graph=path).certificate["problem"]
    assert problem["parameters"]["graph"] == "edges:Ann-Mary_Ann Mary_Ann-Mary"
