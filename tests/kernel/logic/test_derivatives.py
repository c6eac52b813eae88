import pytest
import sympy

from verify.kernel.logic.derivatives import differentiated, slope, smooth
from verify.kernel.logic.terms import Open, apply, compare, domain, named, number, read_term, symbol
from verify.kernel.logic.values import true_at

X = symbol("x")


@pytest.mark.parametrize(
    "text", ["x*log(x) - y", "y + x^x", "y^x/(1 + x^2)", "exp(-x^3)*sqrt(x)", "x^1 + x^0 + x^y", "1/x^-2 + Max(y, 1)*x"]
)
def test_slopes_agree_with_sympy(text):
    gap = sympy.sympify(repr(slope(named("f", read_term(text)), X))) - sympy.diff(sympy.sympify(text), "x")
    assert abs(gap.subs({"x": 0.7, "y": 1.9})) < 1e-12


def test_a_kink_has_no_slope():
    with pytest.raises(Open):
        slope(read_term("Max(x, 0)"), X)


def test_a_root_is_smooth_only_where_its_base_is_positive():
    assert list(map(repr, smooth(read_term("sqrt(x)/y"), X))) == ["x > 0", "y != 0"]


def test_a_claim_s_derivative_is_defined_between_kinks_only():
    rate = differentiated(read_term("Max(3*x, x)"), X)
    assert true_at([compare(rate, "==", 3)], {X: number(1)})
    assert true_at([compare(rate, "==", 1)], {X: number(-1)})
    assert not true_at(domain([rate]), {X: number(0)})


@pytest.mark.parametrize(
    ("text", "x", "is_defined"),
    [("x^(3/2)", 4, True), ("x^(3/2)", 0, False), ("x^2", 0, True), ("0*2^(1/x)", 0, False)],
)
def test_a_real_power_has_a_derivative_only_at_a_positive_base(text, x, is_defined):
    assert true_at(domain([differentiated(read_term(text), X)]), {X: number(x)}) == is_defined


def test_a_whole_power_has_a_slope_in_its_base_only():
    n = symbol("n")
    assert true_at([compare(slope(apply("power", 2 * X, n), X), "==", 3 * 16 * 2)], {X: number(-2), n: number(3)})
    with pytest.raises(Open):
        slope(apply("power", X, n), n)


@pytest.mark.parametrize(("x", "is_defined"), [(1, False), (-1, True)])
def test_a_kink_is_where_the_two_arguments_meet(x, is_defined):
    assert true_at(domain([differentiated(read_term("Min(x, 1)"), X)]), {X: number(x)}) == is_defined


def test_a_derivative_that_has_the_domain_of_its_term_gets_nothing_added():
    assert differentiated(read_term("x^2"), X) is read_term("2*x")
    assert differentiated(read_term("x^3"), X) is read_term("3*x^2")
