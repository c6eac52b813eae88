import random

import numpy as np
import pytest
from flint import fmpq

from tests.conftest import IS_LONG
from tests.dynamics import BAD, EVEN, GOOD, IDENTITY, ROUND_FOUR, rows, two_players, vector
from verify.kernel.dynamics import uniqueness
from verify.kernel.dynamics.equilibria import extreme_equilibria
from verify.kernel.dynamics.uniqueness import (
    _switches,
    balance,
    cycle_growth,
    growth_among,
    is_only_profile,
    is_only_way,
    reactions,
    stakes,
    surviving,
    undominated,
)

PENNIES, SEXES, BOTH = ("2 -1; -1 1", "-1 1; 3 -1"), ("3 0; 0 2", "2 0; 0 3"), [(0, 1), (2, 3)]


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


def test_ties_in_two_populations():
    pennies, sexes = two_players(*PENNIES).matrix, two_players(*SEXES).matrix
    assert balance(pennies, BOTH) == vector("2/3 1/3 2/5 3/5")
    assert (balance(pennies, [(0, 1), (2,)]), balance(two_players("3 1; 0 0", "1 0; 0 1").matrix, BOTH)) == (None, None)
    assert (stakes(pennies, BOTH), stakes(sexes, BOTH)) == (vector("1 5/6"), [])
    assert surviving(sexes, [(0, 1), (3,)]) == [(1,), (3,)]
    assert surviving(two_players("1 0; 0 0", "1 0; 0 0").matrix, BOTH) == BOTH
    assert is_only_profile(pennies, BOTH, BOTH)
    assert not any(is_only_profile(sexes, BOTH, own) for own in (BOTH, [(0,), (2,)]))
    assert not is_only_profile(sexes, [(0,), ()], [(0,), ()])


def test_a_balance_uses_all_its_actions_and_no_others():
    matrix = two_players("2 -1 7; -1 1 7; 9 9 9", "-1 1 0; 3 -1 0; 5 5 5").matrix
    assert balance(matrix, [(0, 1), (3, 4)]) == vector("2/3 1/3 0 2/5 3/5 0")
    assert balance(two_players("1 0; 0 0", "1 0; 0 1").matrix, BOTH) is None
    assert balance(rows("1 0; 0 2"), [(0, 1)]) == vector("2/3 1/3")
    assert balance(rows("1 2"), [(0,), (1,)]) == [1, 1]


def test_reactions_ignore_what_a_row_or_a_column_adds():
    matrix = [[fmpq(i * i * k + 7 * i + 11 * k + 3) for k in range(5)] for i in range(5)]
    assert reactions(matrix, [(0, 1, 2), (3, 4)]) == rows("1 2 1; 4 8 4; 7 14 7")


@pytest.mark.parametrize(
    ("matrix", "parts", "factors"),
    [
        ("0 0 0 0; 0 0 0 2; 0 0 0 0; 0 -3 0 0", BOTH, "1 2/3"),
        ("0 0 0 0; 0 -1 0 1; 0 0 0 0; 0 0 0 -1", BOTH, "1 1"),
        ("0 0 0 0; 0 -1 0 1/2; 0 0 0 0; 0 1 0 -1", BOTH, "1 1"),
        ("0 0 0 0; 0 0 0 -2; 0 0 0 0; 0 -3 0 0", BOTH, ""),
        ("0 0 0 0; 0 1 0 0; 0 0 0 0; 0 0 0 0", BOTH, ""),
        ("0 0 0; 0 -2 2; 0 -1 -2", [(0, 1, 2)], "1"),
    ],
)
def test_stakes_make_a_game_self_defeating(matrix, parts, factors):
    assert stakes(rows(matrix), parts) == (vector(factors) or [])


def test_an_action_is_dropped_only_if_another_is_strictly_better_against_all():
    for first, left in (("3/2 3/2; 1 1", (0,)), ("2 1; 1 1", (0, 1)), ("9 0; 1 1", (0, 1))):
        assert surviving(two_players(first, "0 0; 0 0").matrix, BOTH) == [left, (2, 3)]


def test_the_limit_on_listed_actions_is_met_exactly(monkeypatch):
    for limit in (2, 3):
        monkeypatch.setattr(uniqueness, "MAX_LISTED", limit)
        assert is_only_way(rows("2 -1 0; 1 -2 1; -1 0 -2"), (0, 1, 2), vector("1 0 0")) == (limit == 3)
