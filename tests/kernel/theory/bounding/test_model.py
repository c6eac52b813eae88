import pytest

import verify
from tests.bounds import YOUNG, holds_the_chain, theorem
from verify.base.errors import Rejected
from verify.kernel.theory.bounding.crowds import Crowd
from verify.kernel.theory.bounding.model import Classes, Relaxed, _lowest, hold

STAG = Crowd([[4, 0], [3, 2]], "sequential")
BARE = {"cycles": None, "cases": [[{}], [{}]]}
RUN = {"best": 1, "start": [6, 4], "end": [0, 10]}


@pytest.mark.parametrize(("rule", "parameters"), [("kmr", {"population": 9}), ("adaptive", {"memory": 3, "sample": 1})])
def test_bounds_hold_the_chain(rule, parameters):
    holds_the_chain(verify.Game.symmetric(YOUNG), rule, **parameters)


def test_without_a_witness_a_step_costs_from_one_mistake_to_everyone_s():
    assert Relaxed(STAG, BARE).potentials((10, 1), []) == [(1, 10), (1, 10)]
    assert Relaxed(STAG, BARE).potentials((10, 1), [{"ends": [0, 1], "steps": [RUN]}]) == [(1, 10), (1, 4)]


@pytest.mark.parametrize(
    ("path", "size", "why"),
    [
        ({"ends": [1, 1], "steps": []}, 10, "not possible"),
        ({"ends": [0, 2], "steps": []}, 10, "ends"),
        ({"ends": [0, 1], "steps": [RUN], "scaled": True}, 1, "not possible"),
        ({"ends": [0, 1], "steps": [], "scaled": 1}, 10, "scaled"),
    ],
)
def test_forged_paths(path, size, why):
    with pytest.raises(Rejected, match=why):
        Relaxed(STAG, BARE).potentials((size, 1), [path])


def test_a_path_for_all_sizes_is_scaled():
    with pytest.raises(Rejected, match="must be scaled"):
        list(STAG.prices([{"ends": [0, 1], "steps": [RUN]}], None))


def test_forms():
    assert _lowest([(2, 0), (1, 3), (2, 1), (1, 3)]) == [(1, 3), (2, 0)]
    assert [hold([(1, -2), (1, -5)], (size, 1)) for size in (4, 5)] == [False, True]


# From the first action, a third of the others must err.
THIRD = {"cycles": None, "cases": [[{"cases": [{"weights": {"0": "1/3", "1": "1/3", "2": "1"}}]}], [{}]]}


def test_a_case_bounds_the_paths_to_the_classes_that_it_reaches():
    assert Relaxed(STAG, THIRD).lower((10, 1)) == {(0, 1): 3, (1, 0): 0}


def test_the_best_relaxation_counts_and_the_worst_of_its_cases():
    relaxed = Relaxed(STAG, BARE)
    relaxed.forms = {(0, 1): [[(1, 9), (5, 0)], [(2, -3), (3, -9)]]}
    assert [relaxed.lower((size, 1))[0, 1] for size in (2, 20)] == [10, 37]
    assert [relaxed.steepest((1, 0)).lower((size, 1))[0, 1] for size in (2, 20)] == [-3, 37]


@pytest.mark.parametrize(("slack", "ranges"), [((2, 5), [(0, 15), (1, 15)]), ((9, 0), [(0, 10), (0, 10)])])
def test_other_classes_widen_the_ranges(slack, ranges):
    relaxed = Relaxed(STAG, THIRD)
    relaxed.classes = Classes([], slack)
    assert relaxed.potentials((10, 1), []) == ranges


def test_conventions_off_the_diagonal():
    game = verify.Game([[[0, 3], [1, 0]], [[0, 1], [2, 0]]])
    assert theorem(game, "adaptive").model.marks == [(0, 0), (0, 1)]
    assert holds_the_chain(game, "adaptive", memory=4, sample=2)
