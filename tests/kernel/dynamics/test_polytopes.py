"""Pieces of the simplex, against volumes that are known in closed form."""

from itertools import combinations
from math import prod

import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from tests.dynamics import rows, vector
from verify.kernel.dynamics.polytopes import simplices, split, volume
from verify.kernel.dynamics.polytopes import whole as product_of


def units(size):
    return [[fmpq(int(i == k)) for k in range(size)] for i in range(size)]


def simplex(corners):
    return product_of([len(corners)], corners)


def whole(size):
    """Each corner carries a copy of itself."""
    return simplex([unit * 2 for unit in units(size)])


def share(piece):
    return volume(piece, simplices(piece)) if piece else 0


def test_each_corner_of_a_simplex_lies_on_every_wall_but_its_own():
    assert (whole(3).tight, whole(3).walls, share(whole(3))) == ([0b110, 0b101, 0b011], 3, 1)
    assert simplex(rows("1 0 5 1; 0 1 7 2")).values(vector("1 10")) == [15, 27]


@given(st.lists(st.integers(-4, 4), min_size=2, max_size=6, unique=True))
def test_a_half_space_against_the_divided_difference(heights):
    above = sum(fmpq(a ** (len(heights) - 1), prod(a - b for b in heights if b != a)) for a in heights if a > 0)
    parts = split(whole(len(heights)), [[fmpq(0)] * len(heights), list(map(fmpq, heights))])
    assert list(map(share, parts)) == [above, 1 - above]
    assert [part is None for part in parts] == [above == 0, above == 1]


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_each_share_is_as_often_the_least(size):
    parts = split(whole(size), units(size))
    assert list(map(share, parts)) == [fmpq(1, size)] * size
    assert all(corner[k] == min(corner) for k, part in enumerate(parts) for corner in part.corners)


def test_where_a_share_is_the_greatest_is_a_cube():
    cube = split(whole(4), [[-entry for entry in unit] for unit in units(4)])[0]
    subsets = [{0, *others} for count in range(4) for others in combinations((1, 2, 3), count)]
    assert sorted(cube.corners) == sorted([fmpq(int(k in own), len(own)) for k in range(4)] * 2 for own in subsets)
    assert share(cube) == fmpq(1, 4)
    assert {len(own) for own in simplices(cube)} == {4}


def test_a_tie_goes_to_the_first_and_a_wall_that_only_touches_cuts_nothing():
    assert split(whole(3), rows("1 0 0; 0 0 0; 0 0 0; 0 1 1")) == [None, whole(3), None, None]


@given(st.data(), st.integers(3, 5))
def test_parts_make_up_the_piece_however_degenerate(data, size):
    row = st.lists(st.integers(-1, 1).map(fmpq), min_size=size, max_size=size)
    piece = whole(size)
    for _ in range(3):
        parts = list(filter(None, split(piece, data.draw(st.lists(row, min_size=2, max_size=3)))))
        assert sum(map(share, parts)) == share(piece)
        assert all(volume(part, [own]) > 0 for part in parts for own in simplices(part))
        piece = max(parts, key=lambda part: len(part.corners))
