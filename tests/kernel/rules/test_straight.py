from fractions import Fraction

import pytest

import verify
from verify.exact.expressions import parse
from verify.kernel.rules.straight import degree, read_function


@pytest.mark.parametrize(
    ("text", "is_straight"),
    [
        ("a", True),
        ("u - a*u + 2", True),
        ("(u + 1)/log(2)", True),
        ("u*u", False),
        ("1 - u*u", False),
        ("1/u", False),
        ("log(u)", False),
    ],
)
def test_the_form_of_a_line(text, is_straight):
    assert (degree(parse(text), "u") <= 1) == is_straight


def test_only_a_rational_line_has_a_slope():
    assert read_function("F", "1/5 - (u + 1)/7")[1] == (Fraction(-1, 7), Fraction(2, 35))
    assert read_function("G", "3")[1] == (0, 3)
    assert [read_function("F", text)[1] for text in ("u^2", "a*u", "log(2) - u")] == [None] * 3
    with pytest.raises(verify.InputError, match="in place of du"):
        read_function("F", "du")
