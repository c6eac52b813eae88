"""One cut, against the corners that are found by trying every choice of walls."""

from fractions import Fraction
from itertools import combinations, product

import sympy
from hypothesis import example, given, settings
from hypothesis import strategies as st

from verify.exact.double_description import cut

CUBE = [tuple(sign * (j == k) for j in (1, 2, 3)) for k in (1, 2, 3) for sign in (1, -1)]


def slack(wall, point):
    return 1 + sum(a * x for a, x in zip(wall, point, strict=True))


def tight(walls, point):
    return sum(1 << k for k, wall in enumerate(walls) if slack(wall, point) == 0)


def corners_of(walls):
    matrices = (sympy.Matrix(three).to_DM().to_field() for three in combinations(walls, 3))
    points = (tuple(-Fraction(str(sum(row))) for row in own.inv().to_list()) for own in matrices if own.det())
    return {point for point in points if all(slack(wall, point) >= 0 for wall in walls)}


@settings(max_examples=15)
@example([(1, 0, 0), (1, 0, 0), (0, 1, 1), (0, 2, -1)])  # repeated walls share many bits without an edge
@given(st.lists(st.tuples(*[st.integers(-2, 2)] * 3), max_size=3))
def test_cuts_of_a_cube(more):
    walls = list(CUBE)
    found = [(point, tight(walls, point)) for point in product(map(Fraction, (1, -1)), repeat=3)]
    for wall in more:
        corners, masks = zip(*found, strict=True)
        values = [slack(wall, point) for point in corners]

        def crossing(a, b, corners=corners, values=values):
            assert values[a] > 0 > values[b]
            t = values[a] / (values[a] - values[b])
            return tuple(x + t * (y - x) for x, y in zip(corners[a], corners[b], strict=True))

        found = list(cut(corners, masks, [(v > 0) - (v < 0) for v in values], 1 << len(walls), 4, crossing))
        walls.append(wall)
    assert sorted(found) == sorted((point, tight(walls, point)) for point in corners_of(walls))


def test_the_two_ends_of_a_segment_span_an_edge():
    assert list(cut("ab", [0b01, 0b10], [1, -1], 0b100, 2, lambda *_: "c")) == [("a", 0b001), ("c", 0b100)]
