import pytest

from tests.kernel.logic.asking import last_of, reasoner
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.terms import FALSE, Open, conjuncts, read_formula

POSITIVE, LARGE = read_formula("x > 0"), read_formula("x > 1")


def test_what_needs_no_lemma():
    alone = Reasoner(lambda _: False)
    assert alone.shows([POSITIVE], POSITIVE, read_formula("log(2) > 0"))
    assert alone.shows([FALSE], LARGE)
    assert not alone.shows([LARGE], POSITIVE)
    assert not alone.shows([], read_formula("log(2) > 1"))


def test_a_goal_must_be_defined_and_true():
    assert reasoner().shows([LARGE], read_formula("x/x == 1"))
    with pytest.raises(Open, match=r"^here: could not show x != 0, without which"):
        reasoner().need([], [read_formula("x/x == 1")], "here: ")
    with pytest.raises(Open, match=r"show x > 1$") as caught:
        reasoner().need([POSITIVE], [LARGE])
    assert caught.value.case == [POSITIVE, read_formula("x - 1 <= 0")]
    with pytest.raises(Open, match="false or undefined"):
        reasoner().need([], [FALSE])


def test_a_lemma_counts_only_where_its_assumptions_hold():
    lemma = last_of({"assume": ["x > 0", "x > -1"], "show": "y > 0"})[0]
    assert reasoner().lemma([LARGE], lemma) == [read_formula("y > 0")]
    assert reasoner().lemma([], lemma) == [read_formula("x <= 0 or y > 0")]


@pytest.mark.parametrize(("known", "goal"), [("y > 0, floor(x) > 0", "x > 0"), ("x > 1", "floor(x) > 0")])
def test_the_oracle_is_asked_only_about_plain_terms(known, goal):
    asked = []
    Reasoner(asked.extend).shows(conjuncts([read_formula(known)]), read_formula(goal))
    assert asked
    assert all(formula.is_plain for formula in asked)
