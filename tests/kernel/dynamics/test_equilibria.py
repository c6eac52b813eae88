import pytest

from tests.dynamics import BAD, EVEN, GOOD, IDENTITY, rows, vector
from verify.kernel.dynamics.equilibria import (
    curvature,
    equaliser,
    extreme_equilibria,
    is_equilibrium,
    is_self_defeating,
)


def test_an_equaliser_is_unique_and_uses_all_its_support():
    assert equaliser(rows("1 9 0; 9 9 9; 0 9 3"), (0, 2)) == vector("3/4 0 1/4")
    assert equaliser(rows("1 0 0; 0 0 0; 0 2 0"), (0, 1), (0, 2)) == vector("2/3 1/3 0")
    assert [equaliser(rows(matrix), (0, 1)) for matrix in ("1 1; 1 1", "1 1; 0 1", "2 1; 0 0")] == [None] * 3


def test_an_equilibrium_is_among_the_actions_given():
    matrix = rows("1 0 0; 0 1 0; 5 5 5")
    assert [is_equilibrium(matrix, own, vector("1 0 0")) for own in [(0, 1), (0, 2), (1,)]] == [True, False, False]


def test_extreme_equilibria():
    assert len(extreme_equilibria(rows(IDENTITY), (0, 1, 2))) == 7
    assert extreme_equilibria(rows(BAD), (0, 1, 2)) == rows("1/3 1/3 1/3")
    assert extreme_equilibria(rows("0 0 0; 0 0 0; 1 -2 -1"), (0, 1, 2)) == rows("0 1 0; 2/3 1/3 0; 1/2 0 1/2")


@pytest.mark.parametrize(
    ("matrix", "strictly", "weakly"), [(GOOD, True, True), (EVEN, False, True), (BAD, False, False)]
)
def test_self_defeating(matrix, strictly, weakly):
    assert is_self_defeating(rows(matrix), range(3)) == strictly
    assert is_self_defeating(rows(matrix), range(3), strictly=False) == weakly


def test_curvature():
    assert curvature(rows("1 2 4; 8 16 32; 64 128 256"), (0, 1, 2)) == rows("-14 -84; -84 -378")


def test_an_equaliser_has_a_share_for_each_column():
    assert equaliser(rows("1 2"), [1]) == [0, 1]


def test_self_defeating_is_strict_by_default():
    assert not is_self_defeating(rows("0 0; 0 0"), [0, 1])
