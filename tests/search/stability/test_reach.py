import re

import pytest

import verify
from tests.theorems import cournot, refusal
from verify.exact.settings import read_settings
from verify.kernel.rules.catalogue import RULES
from verify.kernel.theory.posing import pose
from verify.search.stability.reach import steps_of

TIE = verify.Game.symmetric([[1, 0], [0, 1]])


def fits(rule, **parameters):
    return steps_of(pose(TIE, parameters, read_settings(None), rule=RULES[rule]).rule()) is not None


@pytest.mark.parametrize(
    ("rule", "name", "form", "others"),
    [
        ("ring", "population", "{}", {"neighbours": 3}),
        ("network", "graph", "star:{}", {}),
        ("network", "graph", "torus:{0}x{0}", {"choice": "imitate"}),
        ("population", "population", "{}", {"choice": "imitate", "populations": 2}),
    ],
)
def test_a_refusal_gives_the_largest_size_that_the_chain_takes(rule, name, form, others):
    message = refusal(TIE, rule, method="auto", **others, **{name: form.format(30 if name == "graph" else 10**5)})
    size = int(re.search(rf"takes up to {name}=.*?(\d+)\.$", message)[1])
    assert [fits(rule, **others, **{name: form.format(k)}) for k in (size, size + 1)] == [True, False]


def test_a_refusal_names_the_method_that_would_work():
    stag = {"matrix": [[4, 0], [3, 2]]}
    assert "--method theorem answers this game." in refusal(stag, "ring", population=99, method="chain")
    assert "this game, without --explain." in refusal(stag, "ring", population=99, method="auto", explain=True)
    assert "no population is small enough" in refusal(cournot(20, 10, 121), "population", method="auto")


def test_a_missing_tree_points_to_the_chain_only_where_that_is_within_reach():
    def why(**sizes):
        with pytest.raises(verify.InputError, match="has no tree") as refused:
            verify.stable("example:young-3", "adaptive", method="theorem", **sizes).plot()
        return str(refused.value)

    assert why(sample=2, memory=4).endswith("Try --method chain.")
    assert "too large. The chain takes up to memory=" in why(sample=2, memory=40)
    assert "--method chain" not in why(sample=40, memory=120)
