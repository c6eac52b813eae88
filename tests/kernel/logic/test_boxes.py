from fractions import Fraction

import pytest

from tests.kernel.logic.test_reductions import formulas, terms, works
from verify.kernel.logic.boxes import Exclusion, by_boxes, halves


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x > 1", True),
        ("x >= 1", False),
        ("x == 2", True),
        ("x == -1", True),
        ("x == 0", False),
        ("x != 2", False),
        ("x > 1 or x < 0", True),
        ("x > 1 or x > 1/2", False),
        ("(x > 1 and x > 0) or x < 0", True),
        ("2*x - x > 1", True),  # by the slope
        ("x - 2*x > 0", True),
        ("2*x - x > 0.99", False),
        ("x - 2*x > -0.01", False),
        ("x - x^2 > 0.76", True),
        ("x - x^2 > 0.24", False),
        ("x^2 - x > -0.01", False),
        ("1/(x - 1/3) > 1000", False),
        ("Max(x, 1/2) > 0.9", False),
    ],
)
def test_what_a_box_excludes(text, expected):
    (x,) = terms("x")
    assert Exclusion(formulas(text), [x]).excludes({x: (Fraction(0), Fraction(1))}) == expected


@pytest.mark.parametrize(
    ("level", "symbols", "ends", "cuts", "expected"),
    [
        ("0.6", "x", "0 1", [0, -1, -1], True),
        ("0.6", "x", "0 1", [-1], False),
        ("0.6", "x", "0 1", [0, -1], False),
        ("0.6", "x", "0 1", [0, -1, -1, -1], False),
        ("0.6", "x", "0 1", [1, -1, -1], False),
        ("0.6", "x", "0 1", [0, -2, -1], False),
        ("0.2", "x", "0 1/8", [-1], False),
        ("0.2", "x", "7/8 1", [-1], False),
        ("0.6", "x", "1 0", [0, -1, -1], False),
        ("0.6", "x", "0 y", [-1], False),
        ("0.6", "x x", "0 1 0 1", [0, -1, -1], False),
        ("0.6", "2*x", "0 2", [-1], False),
        ("0.6", "x x 1", "0 1 0 1 0", [-1], False),
    ],
)
def test_subdivisions(level, symbols, ends, cuts, expected):
    hints = terms(*symbols.split()), terms(*ends.split()), cuts
    assert works(by_boxes, f"0 <= x <= 1, x - x^2 > {level}", *hints) == expected


def test_the_halves_of_a_box_meet_in_the_middle():
    x, y = terms("x", "y")
    assert halves({x: (1, 4), y: (0, 1)}, x) == [{x: (1, 2.5), y: (0, 1)}, {x: (2.5, 4), y: (0, 1)}]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x^2 - 2*x > 3", True),  # it rises from a slope of 0, so it is greatest at the end
        ("6*x - x^2 - 4*x > 1", True),  # and this falls from one
        ("x/2 - x/4 > 3/4", True),
        ("4*x - x^2 > 6", True),  # from the middle: 4, and a slope of up to 2 over a way of 1
        ("4*x - x^2 > 3.9", False),
    ],
)
def test_the_mean_value_is_taken_from_the_best_point(text, expected):
    (x,) = terms("x")
    assert Exclusion(formulas(text), [x]).excludes({x: (Fraction(1), Fraction(3))}) == expected


@pytest.mark.parametrize(
    ("level", "ends", "expected"), [("3", "0 1 2 2", True), ("3", "0 1 3 2", False), ("5/2", "0 1 0 1", False)]
)
def test_each_symbol_has_its_own_ends_which_may_coincide(level, ends, expected):
    hints = terms("x", "y"), terms(*ends.split()), [-1]
    assert works(by_boxes, f"0 <= x <= 1, y == 2, x + y > {level}", *hints) == expected
