from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.exact.expressions import evaluate as rational_value
from verify.exact.expressions import parse
from verify.exact.slopes import has_corners, slope_bounds

FUNCTIONS = ["x^2 - x", "1/(4 + x)", "Max(x, 1 - x, 0)*x", "(x - 1)^3/(x^2 + 1)", "Min(2, x)^-2", "3 - x/2"]


@given(
    st.sampled_from(FUNCTIONS), st.lists(st.fractions(-3, 3, max_denominator=9), min_size=4, max_size=4, unique=True)
)
def test_slope_bounds_hold_every_chord(text, points):
    low, a, b, high = sorted(points)
    if bounds := slope_bounds(tree := parse(text), (low, high)):
        assert bounds[0] <= (rational_value(tree, {"x": b}) - rational_value(tree, {"x": a})) / (b - a) <= bounds[1]
    else:
        assert text == "Min(2, x)^-2"


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        ("3 - x/2", ("-1/2", "-1/2")),
        ("x^3", (0, 12)),
        ("x*x + x", (-1, 5)),
        ("1/(x + 2)", (-1, "-1/16")),
        ("Max(x, -5)", (1, 1)),
        ("Min(x, 0)", (0, 1)),
        ("Max(x, 2)", (0, 1)),
        ("Min(x, -1)", (0, 1)),
        ("Min(x, 5)", (1, 1)),
        ("Max(x^2, -5)", (-2, 4)),
        ("Min(x^2, 9)", (-2, 4)),
        ("(x + 2)^2", (2, 8)),
        ("1/x", None),
        ("log(x + 2)", None),
        ("2^x", None),
    ],
)
def test_slopes_from_minus_one_to_two(text, bounds):
    assert slope_bounds(parse(text), (Fraction(-1), Fraction(2))) == (bounds and tuple(map(Fraction, bounds)))


def test_corners():
    assert [has_corners(parse(text)) for text in ("1 + Min(x, 1)", "abs(x)", "x^2")] == [True, True, False]
