from fractions import Fraction

import pytest
import z3
from hypothesis import given
from hypothesis import strategies as st

from verify.base.errors import LimitError
from verify.exact.regions import cones
from verify.exact.regions.conditions import RELATIONS
from verify.exact.regions.cones import inner_point, whole_space
from verify.exact.relations import COMPARISONS

CONVEX = st.sampled_from(sorted(set(RELATIONS) - {(-1, 1)}))


@given(st.lists(st.tuples(st.tuples(*[st.integers(-2, 2)] * 4), CONVEX), min_size=4, max_size=10))
def test_cones_know_the_signs_that_z3_finds(cuts):
    cone, solver, point = whole_space(3), z3.Solver(), [z3.RealVal(1), *z3.Reals("x y z")]
    for normal, signs in cuts + cuts:
        value = z3.Sum([k * x for k, x in zip(normal, point, strict=True)])
        taken = {sign for sign in (-1, 0, 1) if solver.check(COMPARISONS[RELATIONS[sign,]](value, 0)) == z3.sat}
        assert cone.signs(normal) == taken
        if taken & set(signs):
            cone = cone.where(normal, frozenset(signs))
            solver.add(COMPARISONS[RELATIONS[signs]](value, 0))


def square():
    cone = whole_space(2)
    for normal in [(0, 2, 0), (0, 0, 2), (2, -2, 0), (2, 0, -2)]:
        cone = cone.where(normal, frozenset([0, 1]))
    return cone


def test_a_square_has_its_four_corners_in_lowest_terms():
    assert (sorted(square().rays), square().lines) == ([(1, 0, 0), (1, 0, 1), (1, 1, 0), (1, 1, 1)], [])


def test_too_many_corners_are_refused_and_never_dropped(monkeypatch):
    monkeypatch.setattr(cones, "MAX_RAYS", 5)
    with pytest.raises(LimitError, match="corners"):
        square().where((3, -2, -2), frozenset([1]))


def test_a_point_is_a_ray_whose_first_entry_is_positive():
    assert (whole_space(1).rays, whole_space(1).lines) == ([(1, 0)], [(0, 1)])
    assert whole_space(1).signs((1, 0)) == {1}
    assert (whole_space(1).where((0, 1), frozenset([1])).walls, square().where((1, -1, -1), frozenset([1])).walls) == (
        2,
        6,
    )


def test_an_inner_point_lies_inside_and_on_no_plain_tie():
    x, y = inner_point(square())
    assert 0 < min(x, y) <= max(x, y) < 1
    assert len({x, y, 1 - x, 1 - y}) == 4
    assert inner_point(square().where((-1, 3, 0), frozenset([0])))[0] == Fraction(1, 3)
    assert inner_point(whole_space(1)) != [0]
