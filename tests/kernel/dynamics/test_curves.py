from random import Random

import pytest
from flint import arb, arb_poly

from tests.kernel.dynamics.test_program import FORMULAS, program
from verify.kernel.dynamics.curves import Curve, curves
from verify.kernel.dynamics.program import BALLS


@pytest.mark.parametrize("text", [*FORMULAS, "exp(4*x)", "exp(-30*x)", "1/(x - 1/2)", "log(x)", "Max(1 - x, 0)"])
@pytest.mark.parametrize(("length", "radius"), [(2, 0), (4, 0), (4, 0.01), (9, 0)])
def test_a_curve_holds_every_value(text, length, radius):
    source, own = Random(0), program(text)
    for _ in range(12):
        middles = [arb_poly([source.uniform(0.8, 1.2), *(source.uniform(-0.2, 0.2) for _ in range(3))]) for _ in "xy"]
        (found,) = own([Curve(middle + arb(0, radius), length) for middle in middles], curves(length))
        for s in map(arb, (0, 0.3, 0.8, 1)):
            (value,) = own([middle(s) + source.choice([-1, 1]) * radius for middle in middles], BALLS)
            assert found.terms(s).overlaps(value)
            assert found.span().overlaps(value)


@pytest.mark.parametrize("text", list(FORMULAS)[:3])
def test_a_smooth_curve_is_narrow(text):
    (found,) = program(text)([Curve(arb_poly([1, own]), 12) for own in (0.1, -0.05)], curves(12))
    assert found.terms(arb(1)).rad() < 1e-10


def test_no_value_is_no_bound():
    crossing = Curve(arb_poly([-1, 2]), 5)
    assert not any(own.span().is_finite() for own in (1 / crossing, crossing.log(), crossing.log().step()))


def test_a_step_is_certain_only_off_zero():
    assert all(map(Curve(arb_poly([-1, 2]), 5).step().span().contains, (0, 1)))
    assert [Curve(arb_poly([sign * 2, -2 * sign, sign]), 5).step().span() for sign in (1, -1)] == [1, 0]


def line(*terms, length=4):
    return Curve(arb_poly(list(terms)), length)


def test_signs_and_whole_numbers_are_exact():
    u, v = line(1, 2), line(4, -1, 1)
    found = [-u, u - v, u - 3, 3 - u, u / 4, u * v]
    expected = [[-1, -2], [-3, 3, -1], [-2, 2], [2, -2], [0.25, 0.5], [4, 7, -1, 2]]
    assert [own.terms.coeffs() for own in found] == expected


@pytest.mark.parametrize("sign", [1, -1])
def test_a_short_reciprocal_has_its_remainder_on_the_right_side(sign):
    found = 1 / line(sign, sign / 4, length=2)
    assert all(found.terms(s).contains(sign / (1 + s / 4)) for s in map(arb, (0.5, 0.75, 1)))


def test_a_ramp_keeps_a_curve_that_is_positive_however_small():
    assert line(0.25, 0.125).ramp().terms.coeffs() == [0.25, 0.125]
    assert line(-0.25, -0.125).ramp().span() == 0
    assert line(-0.25, 1).ramp().terms(arb(0)).contains(0)


def test_a_step_at_zero_may_be_anything_between_and_a_logarithm_there_is_nothing():
    assert all(map(line(0).step().span().contains, (0, 1)))
    assert all(map(line(-0.25, 0.5).step().span().contains, (0, 1)))
    assert not line(0).log().span().is_finite()


def test_a_span_is_tight_where_the_sign_is_in_doubt():
    assert line(1, -2, 2).span().contains(0.5)
    assert line(1, -3, 3, 0.5).span().lower() > -0.01


def test_a_line_is_bounded_by_its_ends_even_if_its_slope_is_in_doubt():
    span = line(-1, arb(2, 1)).span()
    assert [float(span.lower()), float(span.upper())] == pytest.approx([-1, 2], abs=1e-6)
