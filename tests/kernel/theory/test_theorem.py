import csv

import pytest

import verify
from tests.theorems import cournot, proved, refusal
from verify.exact.settings import Settings
from verify.kernel.theory.posing import pose
from verify.kernel.theory.theorem import theorem_for

STAG = {"matrix": [[4, 0], [3, 2]]}


@pytest.mark.parametrize(
    ("game", "options", "vary", "selected"),
    [
        (STAG, {"rule": "ring"}, {"population": [7, 1000]}, "all 2,2"),
        (STAG, {"rule": "network", "choice": "logit"}, {"graph": ["star:4", "torus:9x9"]}, "all 2,2"),
        (cournot(3, 3, 10), {"rule": "population", "choice": "logit"}, {"population": [3, 10**6]}, "all q2"),
    ],
)
def test_a_table_names_the_same_state_alike_at_every_size(tmp_path, game, options, vary, selected):
    result = verify.table("stable", game, vary=vary, out=tmp_path, **options)
    assert [row.result.method for row in result.rows] == ["chain", "theorem"]
    assert all(selected in row for row in list(csv.reader((tmp_path / "table.csv").read_text().splitlines()))[1:])
    assert "1 of the answers rest on" in (tmp_path / "table.md").read_text()
    assert verify.check(tmp_path).valid


def test_some_problems_have_no_theorem():
    assert "no theorem" in refusal({"transitions": [["a", "b", "eps"]]}, None)


def test_an_answer_without_a_chain_has_no_tree_to_draw(tmp_path):
    with pytest.raises(verify.InputError, match="no tree"):
        verify.stable(STAG, "ring", population=99, plot=tmp_path / "tree.png")


def test_noise_is_refused_only_where_it_decides():
    assert refusal({"matrix": [[4, 0], [3, 0.1 * 3 * 7]]}, "logit") is None
    assert "rounding noise" in refusal({"matrix": [[0.3, 0], [0.1, 0.1 * 3 - 0.1]]}, "logit")


def test_a_theorem_without_weights_gives_limits_only_to_a_single_winner():
    assert [row.limit for row in proved(STAG, "kmr", population=99, limit=True).classes if row.stable] == [1]
    assert "no weights to a tie" in refusal({"matrix": [[1, 0], [0, 1]]}, "kmr", population=99, limit=True)


@pytest.mark.parametrize(("rule", "is_full"), [("pareto", True), ("ring", False), ("kmr", False), ("logit", False)])
def test_which_theorems_give_every_potential(rule, is_full):
    assert theorem_for({"rule": rule, "parameters": {}}).is_full == is_full


def test_a_theorem_does_not_compare_payoffs_to_merge_them():
    problem = pose(verify.Game([["sqrt(3 + 2*sqrt(2))", "1 + sqrt(2)"]]), {}, Settings())
    first, second = theorem_for(problem.header("theorem"))(problem).rule.game.tables[0]
    assert str(first) != str(second)
