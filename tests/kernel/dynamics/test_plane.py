from itertools import product
from random import Random

import numpy as np
import pytest
from flint import arb

from tests.kernel.dynamics.trapping.setting import ZEEMAN, crowd, fitness, two_players, velocity
from verify.kernel.dynamics.plane import GRID, Plane, halves

MATRIX = np.array([row.split() for row in ZEEMAN.split(";")], dtype=float)


def test_halves():
    assert halves(((0, 0), (4, 0), (0, 4))) == [((0, 0), (2, 2), (0, 4)), ((0, 0), (4, 0), (2, 2))]
    assert halves(((0,), (1,))) == []


@pytest.mark.parametrize(
    ("source", "corners", "cells"), [("1 0; 0 1", 2, 1), (ZEEMAN, 3, 1), (two_players(*["1 0; 0 1"] * 2), 4, 2)]
)
def test_the_cells_cover_the_state_space(source, corners, cells):
    plane = Plane(crowd(source))
    assert sorted(plane.shares(own, GRID) for own in plane.outline) == sorted(
        [GRID * share for share in plane.model.vertex(own)] for own in plane.model.vertices()
    )
    assert [len({*sum(plane.cells, ())}), len(plane.cells)] == [corners, cells]


@pytest.mark.parametrize("dynamic", ["replicator", "smith"])
def test_a_segment_is_crossed_just_if_floats_say_so(dynamic):
    plane, source, seen = Plane(crowd(ZEEMAN, dynamic)), Random(0), set()
    for _ in range(25):
        a, b = (np.array([source.randint(1, 15) for _ in range(2)]) / 32 for _ in range(2))
        rates = [velocity(MATRIX, dynamic, np.array([1 - sum(x), *x]))[1:] for x in np.linspace(a, b, 60)]
        least = min((b[0] - a[0]) * dy - (b[1] - a[1]) * dx for dx, dy in rates)
        if abs(least) > 1e-3:
            seen.add(found := plane.crosses(*(tuple(int(x * GRID) for x in own) for own in (a, b)), 10))
            assert found == (least > 0)
    assert seen == {False, True}


def test_only_a_cell_without_a_rest_point_moves():
    line, plane, unit = Plane(crowd("1 0; 0 2")), Plane(crowd(ZEEMAN)), GRID // 64
    assert [line.moves(((k * unit,), (k * unit + unit,))) for k in (0, 10, 21, 40, 63)] == [
        False,
        True,
        False,
        True,
        False,
    ]
    for u, v in product((10, 21, 30), repeat=2):
        cell = tuple((a * unit, b * unit) for a, b in [(u, v), (u + 1, v), (u, v + 1)])
        assert plane.moves(cell) == ((u, v) != (21, 21))
        assert plane.over(cell)[0].contains(arb(63 - u - v).union(64 - u - v).mid() / 64)


def test_a_cell_repels_if_some_action_spreads_there():
    plane, unit = Plane(crowd(ZEEMAN)), GRID // 64
    at_sink, at_source = ((0, 0), (unit, 0), (0, unit)), ((GRID, 0), (GRID - unit, unit), (GRID - unit, 0))
    assert (plane.repels(at_sink), plane.repels(at_source)) == (False, True)
    assert not Plane(crowd(ZEEMAN, "smith")).repels(at_source)


def moving(first, second):
    """A square on which x and y change at these rates."""
    texts = [own.replace("x", "x2").replace("y", "x4") for own in (f"-({first})", first, f"-({second})", second)]
    return Plane(crowd(fitness(*texts) | {"actions": [["a", "b"], ["c", "d"]]}, "protocol", rate="pi_j"))


def segment(low, high):
    return ((GRID * low // 64,), (GRID * high // 64,))


def test_the_longest_side_is_halved_wherever_the_cell_lies():
    assert halves(((8, 8), (8, 12), (14, 8))) == [((8, 8), (11, 10), (14, 8)), ((8, 8), (8, 12), (11, 10))]
    assert halves(((0, 0), (2, 0), (8, 0)))[0] == ((4, 0), (2, 0), (8, 0))
    assert halves(((0, 0), (2, 1))) == []


def test_a_square_is_two_triangles():
    assert moving("1", "1").cells == [((0, 0), (GRID, 0), (GRID, GRID)), ((0, 0), (GRID, GRID), (0, GRID))]


@pytest.mark.parametrize("source", ["1 0; 0 1", fitness("x1", "Max(x2, 1/8)")])
def test_at_a_jump_the_fields_of_both_sides_count(source):
    plane = Plane(crowd(source, "best-response"))
    for ends, left, right in [
        ((0.25, 0.375), True, False),
        ((0.625, 0.75), False, True),
        ((0.5,), False, False),
        ((0.25, 0.5625), False, False),
    ]:
        assert [plane.heads([[arb(own)] for own in ends], [arb(way)]) for way in (-1, 1)] == [left, right]
    assert not plane.moves(segment(31, 33))


def test_a_triangle_is_judged_by_its_own_corners_and_rest_heads_nowhere():
    low, high, right = arb(0.5), arb(0.5 + 2**-10), [arb(1), arb(0)]
    plane = moving("1 + 3/2048 - x - y", "0")
    assert plane.heads([[low, low], [high, low], [low, high]], right)
    assert not plane.heads([[high, high], [high, low], [low, high]], right)
    assert not moving("x - y", "0").heads([[low, low]], right)


@pytest.mark.parametrize(
    ("first", "second", "is_moving"),
    [
        ("2^30*(y - 1/2) + 1", "2^31*(y - 1/2) - 1", True),  # 2x - y rises
        ("2^30*(x - 1/2) - 1", "2^31*(x - 1/2) + 1", True),  # and here it falls
        ("-1", "1 - 2^50*(x - 1/2)^2", True),
        ("1 - 2^50*(y - 1/2)^2", "-1", True),
        ("2^30*(y - 1/2) + 1", "2^31*(y - 1/2) + 2", False),
        ("2^30*(x - 1/2) + 1", "2^30*(y - 1/2) + 1", False),
    ],
)
def test_a_slow_drift_shows_beside_a_fast_one_that_changes_sign(first, second, is_moving):
    corners = [[arb(0.5 + own * 2**-20) for own in signs] for signs in product((-1, 1), repeat=2)]
    assert moving(first, second).heads(corners) == is_moving


def test_a_narrow_crossing_needs_its_depth():
    """Beside x = 1/2, a piece of radius r passes if the least rate exceeds 3r². Three halvings make r = 1/32."""
    plane, ends = moving("0", "(x - 1/2)^2 + 4/32^2"), [(GRID // 4, GRID // 2), (3 * GRID // 4, GRID // 2)]
    assert [plane.crosses(*ends, depth) for depth in range(5)] == [False, False, False, True, True]
    assert not moving("0", "(x - 3/4)^2 + 4/32^2").crosses(*ends, 2)


@pytest.mark.parametrize(("shared", "is_real"), [("1/(1 + x1)", True), ("log(x1 - 2)", False)])
def test_a_cell_needs_real_payoffs(shared, is_real):
    plane = Plane(crowd(fitness(shared, f"{shared} + 1/8")))
    assert (plane.moves(segment(20, 21)), plane.repels(segment(0, 1))) == (is_real, is_real)


def test_no_cell_repels_at_rest_or_where_a_slope_is_unbounded():
    assert not Plane(crowd("0 0; 0 0")).repels(segment(0, 1))
    steep = Plane(crowd(fitness("0", "1", "0", "sqrt(x4)") | {"actions": [["a", "b"], ["c", "d"]]}))
    unit = GRID // 64
    assert [steep.repels(((0, y), (unit, y), (0, y + unit))) for y in (0, 8 * unit)] == [False, True]
