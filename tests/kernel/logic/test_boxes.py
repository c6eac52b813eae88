from fractions import Fraction

import pytest

from tests.kernel.logic.test_reductions import formulas, terms, works
from verify.kernel.logic.boxes import Exclusion, by_boxes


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
