from fractions import Fraction

import pytest

from tests.bounds import CROSSING
from verify.base.errors import Rejected
from verify.kernel.theory.bounding import cases
from verify.kernel.theory.bounding.cases import examined
from verify.kernel.theory.bounding.crowds import Crowd
from verify.kernel.theory.bounding.together import Together

# From action 1 in a stag hunt, a third of the others must err. The rows: the sample's size, the lead, the mistakes.
WEIGHTS = {"0": "1/3", "1": "1/3", "2": "1"}


def bounds(node, matrix=((4, 0), (3, 2))):
    (root,) = Crowd(matrix, "sequential").relaxations(0)
    return [(case.reaches, bound, is_open) for case, bound, is_open in examined(root, node, (0, 0))]


def test_weights_give_a_bound_at_every_size():
    third = Fraction(1, 3)
    assert bounds({"cases": [{"weights": WEIGHTS}]}) == [([0], (0, 0), False), ([0, 1], (third, -third), False)]
    assert bounds({}) == [([0], (0, 0), True)]


def test_a_case_without_weights_keeps_its_parents_bound():
    node = {"cases": [{}, {"weights": {"0": "2/5", "1": "1/5", "3": "1", "4": "3/5"}, "cases": [{}]}]}
    found = bounds(node, CROSSING)
    assert [is_open for _, _, is_open in found] == [False, True, False, False]
    assert found[-1][:2] == ([0, 1, 2], (Fraction(2, 5), Fraction(-2, 5)))


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ({"cases": [{"weights": WEIGHTS | {"0": "34/100"}}]}, "do not prove"),
        ({"cases": [{"weights": WEIGHTS | {"2": "101/100"}}]}, "do not prove"),
        ({"cases": [{"weights": {"0": "-1"}}]}, "negative"),
        ({"cases": [{"weights": {"3": "1"}}]}, "no row"),
        ({"cases": [{"weights": {"-1": "1"}}]}, "no row"),
        ({"cases": []}, "list of 1"),
    ],
)
def test_forgeries(node, message):
    with pytest.raises(Rejected, match=message):
        bounds(node)


def test_a_weight_may_be_0_or_as_small_as_it_likes():
    assert bounds({"cases": [{"weights": {"0": "0", "2": "1"}}]})[-1][1] == (0, 0)


def test_the_limit_on_rows_is_met_exactly(monkeypatch):
    monkeypatch.setattr(cases, "MAX_ROWS", 3)
    assert len(bounds({"cases": [{}]})) == 2
    monkeypatch.setattr(cases, "MAX_ROWS", 2)
    with pytest.raises(Rejected, match="too deeply"):
        bounds({"cases": [{}]})


def test_the_value_of_a_form():
    assert cases.dot((3, 0, Fraction(1, 2), -1), (5, 7, 8, 0)) == 19


def test_a_case_that_is_left_undivided_stays_open_unless_it_is_final():
    root = Together([[4, 0], [3, 2]], "simultaneous").cycles()
    assert [is_open for _, _, is_open in examined(root, {}, (0, 0))] == [True]
