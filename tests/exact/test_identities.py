import math
from fractions import Fraction

import mpmath
import pytest

from verify.exact import formulas, identities
from verify.exact.evaluation import evaluate
from verify.exact.expressions import parse
from verify.exact.formulas import terms_of
from verify.exact.monomials import atom_of
from verify.exact.rationals import (
    spell,
)
from verify.exact.values import read_value


def terms(text):
    return terms_of(read_value(text))


def test_high_powers_are_multiplied_out():
    assert identities.expanded(terms("2*b*(1 + a)^19 + 1/(1 + b)")) == terms("2*b*(1 + a)^9*(1 + a)^10 + 1/(1 + b)")


def test_logarithms_of_numbers_too_large_to_factorise():
    p, q = 2**107 - 1, 2**127 - 1
    assert identities.with_coprime_logs(terms(f"3*a*log({p * q * q})^2 - 3*a*(log({p}) + 2*log({q}))^2")) == {}
    assert identities.with_coprime_logs(terms("log(1 + sqrt(2)) + log(6)")) == terms("log(1 + sqrt(2)) + log(6)")


def test_surds_are_told_from_the_rest():
    parts = identities.surd_coefficients(terms("(sqrt(1 + sqrt(2)) - 3)*log(2) + 5*sqrt(1 + log(2)) + log(2)^2"))
    assert sorted(map(spell, map(formulas.from_terms, parts))) == ["1", "5", "sqrt(1 + sqrt(2)) - 3"]


@pytest.mark.parametrize(
    "text",
    [
        "1/10^30",
        "sqrt(2) - 1393/985",
        "(sqrt(2) - 1)^16",
        "(sqrt(2) - 1)^60",
        "(sqrt(2) + 1)^-60",
        "(2^(1/5) - 1)^40",
        "(sqrt(3) - sqrt(2))^16/10^9",
        "sqrt(1/10^40 + sqrt(2)/10^41)",
        "sqrt(10^20 + sqrt(3)) - sqrt(10^20 + sqrt(2))",
        "1/(10^20 + sqrt(2)) - 1/(10^20 + sqrt(3))",
    ],
)
def test_no_surd_but_zero_is_below_its_separation(text):
    assert abs(read_value(text)) >= Fraction(1, 2 ** identities.separation(terms(text)))


def test_the_separation_as_worked_out_by_hand():
    # The number 3 has sizes (3, 1) and its root (3, 1). As the one term of a sum, with the coefficient 5/2: (7, 3).
    assert identities.separation(terms("5*sqrt(3)/2")) == 7 * (2 - 1) + 3
    # Its cube root has sizes (2, 1), and three conjugates.
    assert identities.separation(terms("5*3^(1/3)/2")) == 6 * (3 - 1) + 3


def conjugate_bounds(terms, degrees):
    """Bounds on the conjugates of U and L, by the rules of Burnikel, Funke, Mehlhorn, Schirra and Schmitt."""
    u, v = mpmath.mpf(0), mpmath.mpf(1)
    for monomial, times in terms.items():
        top, bottom = abs(int(times.p)), int(times.q)
        for atom, exponent in monomial.factors.items():
            p, q = exponent.as_integer_ratio()
            degrees[atom] = math.lcm(degrees.get(atom, 1), q)
            above, below = conjugate_bounds(atom.inner, degrees)
            pair = mpmath.root(above * below ** (q - 1), q), below
            top, bottom = top * pair[p < 0] ** abs(p), bottom * pair[p > 0] ** abs(p)
        u, v = u * bottom + top * v, v * bottom
    return u, v


@pytest.mark.parametrize("shape", ["x", "x + 1/10^40", "10^40*x + sqrt(3)/10^40", "10^40 + x/10^40"])
@pytest.mark.parametrize("power", ["1/7", "6/7", "-1/7", "-20", "20"])
def test_the_separation_is_at_least_the_published_bound(shape, power):
    inner = terms("sqrt(2)/10^60 + 1/10^50")
    x = formulas.product_of({atom_of("(x)", "base", inner): Fraction(power)})
    surd, degrees = terms_of(evaluate(parse(shape), {"x": x})), {}
    u, v = conjugate_bounds(surd, degrees)
    assert identities.separation(surd) >= mpmath.log(u ** (math.prod(degrees.values()) - 1) * v, 2)
