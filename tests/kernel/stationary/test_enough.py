import pytest
from flint import arb

import verify
from verify.kernel.stationary.distribution import Shares
from verify.kernel.stationary.enough import exceeds, sufficiency


def shares(*unstable):
    return Shares([], [1 - own for own in unstable], list(unstable))


def test_a_comparison_that_the_balls_leave_open_is_no_answer():
    assert exceeds(shares(arb(0.1), arb(0.2)), "3/4") is True
    assert exceeds(shares(arb(0.1), arb(0.25)), "3/4") is False
    assert exceeds(shares(arb(0.1), arb(0.25, 0.01)), "3/4") is None
    with pytest.raises(verify.InputError, match="undecided"):
        sufficiency(shares(arb(0.25, 0.01)), "3/4", "1/10", None)


def test_the_answer_is_about_the_worst_closed_class():
    found = sufficiency(shares(arb(0.125), arb(0.5)), "3/4", "1/10", lambda ball, is_share: (float(ball), is_share))
    assert found == {"mass": "3/4", "epsilon": "1/10", "reached": False, "stable_mass": (0.5, True)}
