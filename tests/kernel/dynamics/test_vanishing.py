import pytest

from tests.dynamics import rows, vector
from tests.kernel.dynamics.trapping.setting import asked, fitness
from verify.kernel.dynamics.vanishing import is_at_rest, signs_on, vanishes


@pytest.mark.parametrize(
    ("formula", "both_ways", "one_way"),
    [
        ("x1 + x2 - 1", 0, 0),
        ("x2 - 1/2", None, 1),
        ("x2 - 1/4", None, None),
        ("x2 - 1/5", 1, 1),
        ("Max(x2 - 4/5, 0)", 0, 0),
        ("-Max(x2 - 1/2, 0)", None, -1),
        ("1/x2", None, None),
        ("exp(x2)", None, None),
        ("sqrt(2)*x2", None, None),
    ],
)
def test_signs(formula, both_ways, one_way):
    payoffs = asked(fitness(formula, "1")).model.payoffs
    found = [signs_on(payoffs, vector("1/2 1/2"), rows("-1/4 1/4"), is_ray) for is_ray in (False, True)]
    assert found == [None if own is None else [own, 1] for own in (both_ways, one_way)]


def test_without_a_constant_term_a_polynomial_has_no_sign_on_a_face():
    payoffs = asked(fitness("x2 - 1/3", "1", "1")).model.payoffs
    assert signs_on(payoffs, vector("1/3 1/3 1/3"), rows("-1/9 1/9 0; -1/9 0 1/9")) is None


@pytest.mark.parametrize(
    ("formula", "everywhere", "at_the_centre"),
    [
        ("x1 + x2 - 1", True, True),
        ("x1 - x2", False, True),
        ("1", False, False),
        ("exp(x1)", False, False),
        ("1/(x1 - x2)", False, False),
    ],
)
def test_every_output_must_be_shown_to_be_zero(formula, everywhere, at_the_centre):
    payoffs, centre = asked(fitness(formula, "0")).model.payoffs, vector("1/2 1/2")
    assert (vanishes(payoffs, centre, rows("-1/4 1/4")), is_at_rest(payoffs, centre)) == (everywhere, at_the_centre)
