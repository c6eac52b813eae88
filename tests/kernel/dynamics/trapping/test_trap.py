import pytest
from flint import arb, fmpq

from tests.dynamics import rows, vector
from tests.kernel.dynamics.trapping.setting import balls, crowd, fitness
from verify.base.errors import Rejected
from verify.kernel.dynamics.limits import SET, Limit
from verify.kernel.dynamics.trapping.trap import Trap, enclosed, norm


def test_a_cone_is_open():
    trap = Trap(crowd("1 0 0; 0 1 0; 0 0 1"), end := Limit.at(vector("1 0 0")), rows("1 -1 0; 1 0 -2"))
    starts = ["3/4 1/8 1/8", "1/2 1/4 1/4", "3/8 1/2 1/8", "1/2 1/8 3/8"]
    assert [trap.arrival(balls(own)) for own in starts] == [end, None, None, None]
    assert 5 <= norm(balls("3 -4")) < 5.001


def test_a_point_of_a_set_is_given_only_once_it_is_known_closely():
    trap, point = Trap(crowd("1 1; 1 1"), Limit(SET, (0, 1)), []), balls("1/4 3/4")
    assert trap.drifted(point, balls("0 1/15000000")) is None
    bounds = trap.drifted(point, balls("1/40000000 0")).bounds
    assert fmpq(26, 10**9) >= bounds[0][1] - fmpq(1, 4) == fmpq(1, 4) - bounds[0][0] >= fmpq(25, 10**9)
    with pytest.raises(Rejected, match="too wide"):
        trap.drifted([point[0], arb(0.75, 7e-8)], balls("0 0"))


@pytest.mark.parametrize(
    ("source", "dynamic", "nash"),
    [
        ("0 1 0; 2 0 0; 0 0 0", "replicator", True),
        ("0 1 0; 2 0 0; 0 0 0", "logit", None),
        ("0 1 0; 2 0 0; 1 1 0", "replicator", False),
        ("0 1 0; 2 0 0; 0 1 0", "replicator", True),  # a copy ties exactly
        (fitness("x2^2", "4*x1^2", "x2^2 + x3"), "replicator", None),
    ],
)
def test_whether_an_enclosed_limit_is_an_equilibrium(source, dynamic, nash):
    found = enclosed(crowd(source, dynamic), balls("1/3 2/3 0"), [0, 1])
    assert (found.nash, found.bounds[0]) == (nash, (fmpq(333333333, 10**9), fmpq(333333334, 10**9)))


def test_a_drift_and_an_enclosure_may_each_take_half_the_width():
    trap = Trap(crowd("1 1; 1 1"), Limit(SET, (0, 1)), [])
    assert trap.drifted([arb(0.25, 4.9e-8), arb(0.75)], [arb(4.9e-8), arb(0)]).nash


def test_a_point_of_a_set_is_an_equilibrium_only_if_its_own_actions_are_best():
    trap = Trap(crowd("0 0 0; 0 0 0; 1 1 1"), Limit(SET, (0, 1)), [])
    assert trap.drifted(balls("1/4 3/4 0"), balls("0 0 0")).nash is False
