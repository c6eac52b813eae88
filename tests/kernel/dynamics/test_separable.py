import pytest

from tests.dynamics import asked
from verify.kernel.dynamics.separable import _is_modest, circles, separated, wins


def last_apart(a, b, c, d):
    """In f = x1/(x1 + x2) and z = x3, action 1 leads 2 by a·b, and action 3 leads their mean by c·d."""
    lead = f"({a})*({b})"
    texts = [own.replace("f", "(x1/(x1 + x2))").replace("z", "x3") for own in (lead, "0", f"({c})*({d}) + f*{lead}")]
    return dict(separated(asked({"fitness": texts}).model)).get(2)


def test_each_factor_has_its_orders_signs_and_roots():
    _, b, c, d = last_apart("2", "z^2*(z - 1/2)*(z - 3)", "(f - 1/3)*(f - 1/2)", "(z - 1)^3")
    assert [(own.orders, own.roots) for own in (b, c, d)] == [([2, 0], 1), ([0, 0], 2), ([0, 3], 0)]
    assert [own.signs[0] * own.signs[1] for own in (b, c, d)] == [-1, 1, 1]


@pytest.mark.parametrize(
    "factors",
    [("f - 1/2", "1", "1", "1"), ("1", "1", "1", "z - 1/2"), ("1", "1 + f*z", "1", "1"), ("1", "exp(z)", "1", "1")],
)
def test_what_does_not_separate(factors):
    assert last_apart(*factors) is None


@pytest.mark.parametrize(
    ("factors", "end"),
    [
        (("1", "z - 1/2", "1/2 - f", "1"), "circles"),
        (("-1", "z - 1/2", "1/2 - f", "z - 1"), "circles"),
        (("1", "z - 1/2", "f - 1/2", "1"), None),  # a saddle
        (("1", "z - 1/2", "f*(1/2 - f)", "1"), None),  # a level reaches f = 0
        (("1", "(1 - z)*(z - 1/2)", "1/2 - f", "1"), None),
        (("1", "(z - 1/4)*(z - 1/2)*(z - 3/4)", "1/2 - f", "1"), None),  # three rest points
        (("1", "1", "f - 1/2", "1"), "wins"),
        (("-1", "1", "1/2 - f", "1"), "wins"),
        (("-1", "1", "f - 1/2", "1"), None),
        (("1", "1", "1 - f", "1"), None),  # its lead dies away too fast
        (("1", "z", "f - 1/2", "1"), None),  # f may stall before the lead begins
    ],
)
def test_ends(factors, end):
    rates = last_apart(*factors)
    assert (circles(rates), wins(rates)) == (end == "circles", end == "wins")


@pytest.mark.parametrize(("degree", "is_tried"), [(100, True), (101, False)])
def test_the_limit_on_the_degree_is_met_exactly(degree, is_tried):
    assert _is_modest(asked({"fitness": ["1", "0", f"x3^{degree}"]}).model.payoffs) == is_tried


@pytest.mark.parametrize(
    ("divisor", "is_real"), [("1 - x3", True), ("x3 - 1/3", False), ("x1 - x2", False), ("x1 - 1/2", False)]
)
def test_a_pole_that_cancels_must_lie_off_every_path(divisor, is_real):
    assert bool(last_apart("1", "z - 1/2", "1/2 - f", f"z*({divisor})/({divisor}) + 1")) == is_real


def test_signs_and_slopes_are_units_and_a_root_beyond_the_end_is_not_counted():
    _, b, c, _ = last_apart("1", "(z - 1/2)*(z - 3/2)", "f - 1/2", "1")
    assert (b, b.slope, c.slope) == (([0, 0], [1, -1], 1), -1, 1)


def test_a_term_that_all_payoffs_share_changes_nothing():
    """Here b = (z - 1/2)(1 - z), c = 1/2 - f and d = 1 - z."""
    texts = ["(x3 - 1/2)*(x1 + x2) + 5", "5", "(x2 - x1)/2 + x1*(x3 - 1/2) + 5"]
    ((last, rates),) = separated(asked({"fitness": texts}).model)
    assert (last, circles(rates)) == (2, True)


@pytest.mark.parametrize(
    ("third", "is_tried"),
    [("x3^100 + 1", True), ("x3^101 + 1", False), ("(x3^60 + x3 + 1)^2", False), ("sqrt(2)*x3 + 1", False)],
)
def test_only_modest_polynomials_are_multiplied_out(third, is_tried):
    assert (2 in dict(separated(asked({"fitness": ["x1 - x1 + 1", "0", f"x1/(x1 + x2) + {third}"]}).model))) == is_tried
