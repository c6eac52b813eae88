import random

import numpy as np
import pytest
from flint import fmpq

from tests.conftest import IS_LONG
from tests.dynamics import BAD, EVEN, GOOD, IDENTITY, ROUND_FOUR, rows, vector
from verify.kernel.dynamics.equilibria import extreme_equilibria
from verify.kernel.dynamics.uniqueness import _switches, cycle_growth, growth_among, is_only_way, undominated


@pytest.mark.parametrize(
    ("matrix", "left"),
    [("0 1; 1 1", (1,)), ("1 0; 1 1", (0, 1)), ("0 2; 1 1", (0, 1)), ("0 0 0; 1 1 0; 1 2 0", (2,)), (GOOD, (0, 1, 2))],
)
def test_undominated(matrix, left):
    assert undominated(rows(matrix), tuple(range(len(rows(matrix))))) == left


def test_growth_round_a_cycle():
    assert [cycle_growth(rows(matrix), (0, 1, 2)) for matrix in (GOOD, EVEN, BAD)] == [fmpq(1, 8), 1, 8]
    assert (cycle_growth(rows(BAD), (2, 1, 0)), growth_among(rows(BAD), (2, 1, 0))) == (None, 8)
    for weak in ("0 -1 1; 0 0 -1; -1 1 0", "0 -1 1; 1 0 -1; 0 1 0"):
        assert growth_among(rows(weak), (0, 1, 2)) is None
    assert growth_among(rows(ROUND_FOUR), (0, 1, 2, 3)) is None


@pytest.mark.parametrize(
    ("matrix", "mix", "is_only"),
    [
        (GOOD, "1/3 1/3 1/3", True),
        (GOOD, "1 0 0", False),
        (EVEN, "1/3 1/3 1/3", True),
        (BAD, "1/3 1/3 1/3", False),  # it may spiral out
        (ROUND_FOUR, "1/4 1/4 1/4 1/4", False),
        (IDENTITY, "1 0 0", False),
        ("0 1; 1 1", "0 1", True),
        ("1 0; 1 1", "0 1", False),
        ("1 1; 1 1", "1 0", False),
        ("0 1 0; 1 0 0; 1 1 -1", "1/3 1/3 1/3", True),
        ("1 1 -9; 0 0 1; 0 -1 0", "1 0 0", True),
        ("1 -1 1; 0 0 0; -1 1 -1", "1 0 0", False),
        ("2 -1 1; 0 0 -1; 1 1 0", "1 0 0", True),
    ],
)
def test_the_only_way(matrix, mix, is_only):
    assert is_only_way(rows(matrix), tuple(range(len(vector(mix)))), vector(mix)) == is_only


def test_paths_from_all_round_a_tie_follow_its_only_way():
    source, found = random.Random(2), []
    for _ in range(1200 if IS_LONG else 150):
        tied = tuple(range(source.choice([3, 4])))
        matrix = [[fmpq(source.randint(-3, 3) - 2 * (i == k)) for k in tied] for i in tied]
        for mix in (mix for mix in extreme_equilibria(matrix, tied) if is_only_way(matrix, tied, mix)):
            found.append(mix)
            weights, payoffs = np.random.default_rng(0).normal(size=(12, len(tied))), np.array(matrix, float).T
            for steps in (500, 200):  # the first stretch is for settling down
                before = weights.copy()
                for _ in range(steps):
                    weights[range(12), (weights @ payoffs).argmax(axis=1)] += 1
            assert abs((weights - before) / 200 - np.array(mix, float)).max() < 0.12, matrix
    assert IS_LONG or len(found) == 111  # and none is given up


def test_a_constant_added_to_a_column_changes_no_growth():
    assert cycle_growth(rows("5 6 -1; 7 7 -4; 4 9 -3"), (0, 1, 2)) == fmpq(1, 8)


def test_a_spiral_that_grows_only_a_little_may_leave():
    matrix = rows("0 -11/10 1; 1 0 -1; -1 1 0")
    assert not is_only_way(matrix, (0, 1, 2), *extreme_equilibria(matrix, (0, 1, 2)))


def test_which_direction_can_follow_which():
    assert _switches(rows("0 0 0; 1 1 1; 2 2 2"), (0, 1, 2)) == {(0,): {(1,), (2,)}, (1,): {(2,)}, (2,): set()}
    assert _switches(rows("1 0 0; 0 2 0; 0 0 3"), (0, 1, 2))[0, 1] == {(0,), (1,)}
