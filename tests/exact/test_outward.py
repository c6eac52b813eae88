from fractions import Fraction

import pytest
import sympy

from verify.exact.outward import for_users

a, b = sympy.symbols("a b")


@pytest.mark.parametrize(
    ("text", "expression"),
    [
        ("2 + log(3)/4", 2 + sympy.log(3) / 4),
        ("-a/(1 - b)", -a / (1 - b)),
        ("2*sqrt(1 + sqrt(2)) - 1", 2 * sympy.sqrt(1 + sympy.sqrt(2)) - 1),
        ("exp(2*log(3))*a", 9 * a),
        ("Min(2, 1 + a)", sympy.Min(2, 1 + a)),
        ("sqrt(4)", Fraction(2)),
    ],
)
def test_users_get_the_form_that_they_would_write(text, expression):
    assert for_users(text) == expression


def test_an_answer_may_be_longer_than_an_input():
    assert for_users("+".join(["a"] * 300)) == 300 * a
