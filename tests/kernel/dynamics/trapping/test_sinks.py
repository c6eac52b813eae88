import pytest
from flint import fmpq

from tests.dynamics import rows, vector
from tests.kernel.dynamics.trapping.setting import balls, crowd, fitness
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.program import EXACT, RECORDING, record
from verify.kernel.dynamics.trapping.sinks import _pieces, interval, sink

HAWK_DOVE, ROOT = "0 1; 1 0", fitness("1/2", "x2^2")
# All mixes of the first two are at rest, and the third lags them by x2.
EDGE = fitness("x2^2", "x2^2 + x3", "x2^2 - x2")
SMALL = "0 1/1000; 1/1000 0"


def trap(source, centre, axes, rate, free=0, dynamic="replicator", **parameters):
    return sink(crowd(source, dynamic, **parameters), vector(centre), rows(axes), free, fmpq(rate))


@pytest.mark.parametrize("dynamic", ["replicator", "smith", "bnn"])
def test_an_exact_sink(dynamic):
    found = trap(HAWK_DOVE, "1/2", "1/100", "1/4", dynamic=dynamic)
    assert found.margins(fmpq)(vector("99/200 101/200")) == [fmpq(3, 4)]
    assert found.arrival(balls("1/2 1/2")).point == (fmpq(1, 2),) * 2
    assert found.arrival(balls("49/100 51/100")) is None


def test_the_exact_point_need_not_be_the_centre():
    assert trap(HAWK_DOVE, "5000000001/10000000000", "1/100", "1/4").end.point == (fmpq(1, 2),) * 2


def test_an_irrational_sink_on_an_edge():
    end = trap(fitness("1/2", "1 - x2^2", "0"), "707106781186547/1000000000000000 0", SMALL, "1/10").end
    assert (end.point, end.support, end.nash) == (None, (0, 1), True)
    assert end.bounds[1:] == ((fmpq(707106781, 10**9), fmpq(707106782, 10**9)), (0, 0))


def test_a_share_too_small_to_see_is_still_in_the_support():
    end = trap("1 1; 0 0", "0", "1/100000", "1/2", dynamic="logit", noise="1/1000").end
    assert (end.point, end.support, end.nash) == (None, (0, 1), False)


@pytest.mark.parametrize(
    ("source", "centre", "axes", "rate", "options"),
    [
        (HAWK_DOVE, "1/2", "1/100", "1/2", {}),  # the slope is -1/2, and no steeper
        (HAWK_DOVE, "1/2", "1/100", "0", {}),
        (HAWK_DOVE, "1/2", "2/5", "1/100", {}),  # too wide
        (HAWK_DOVE, "501/1000", "1/100", "1/4", {}),  # off centre
        (HAWK_DOVE, "500000001/1000000000", "1/1000000000", "1/4", {}),
        (HAWK_DOVE, "1/2", "1/100", "1/4", {"dynamic": "combination"}),
        (HAWK_DOVE, "1/2", "1/100", "1/4", {"free": 1}),
        (HAWK_DOVE, "1/2", "1/100", "1/100", {"dynamic": "protocol", "rate": "pi_j - 51/100"}),
        ("1 0; 0 1", "1/2", "1/100", "1/4", {}),  # a source
        ("1 1; 0 0", "-1/1000000000000", "1/100", "1/4", {}),
        (fitness("0", "1/2 - x2 + (x2 - 1/2)^2*log(x2 - 499/1000)"), "1/2", "1/100", "1/1000", {}),
        (EDGE, "1/2 0", "-1/100000 1/1000; 1/1000 0", "1/4", {}),  # no isolated sink
        (EDGE, "1/2 0", "0 1/1000; 1/100000 0", "1/4", {"free": 1}),  # drifts out
        (fitness("0", "(1/2 - x2)^3", "-1"), "1/2 0", SMALL, "1/4", {"free": 1}),  # only nearly at rest
        (fitness("0", "0", "-1"), "1/1000 0", "-1/1000000 1/1000; 1/1500 0", "1/4", {"free": 1}),
    ],
)
def test_no_sink(source, centre, axes, rate, options):
    population = crowd(source, **{key: own for key, own in options.items() if key != "free"})
    assert sink(population, vector(centre), rows(axes), options.get("free", 0), fmpq(rate)) is None


def test_a_point_of_a_continuum():
    found = trap(EDGE, "1/2 0", "0 1/1000; 1/100 0", "2/5", free=1)
    assert (found.limit.kind, found.limit.support) == ("set", (0, 1))
    assert [found.arrival(balls(own)) for own in ("4999/10000 1/2 1/10000", "1/4 3/4 0")] == [None, None]
    limit = found.arrival(balls("495/1000 505/1000 1/100000000"))
    # The second share grows at about 1/2 times the third, which dies out at the rate 1/2.
    assert 0.505 - 3e-8 < float(limit.bounds[1][0]) < 0.505 < 0.505 + 5e-9 < float(limit.bounds[1][1]) < 0.505 + 3e-8
    assert (limit.kind, limit.bounds[2], limit.nash) == ("set", (0, 0), True)


def test_both_sides_of_a_kink_count():
    assert trap(fitness("0", "1/2 - x2 + Max(x2 - 1/2, 0)/2"), "1/2", "1/1000", "1/10")
    assert not trap(fitness("0", "1/2 - x2 + 2*Max(x2 - 1/2, 0)"), "1/2", "1/1000", "1/100")
    assert not trap(fitness("Max(1/2 - x2, 0)", "-Max(x2 - 1/2, 0)"), "1/2", "1/1000", "1/100")
    assert trap(fitness("0", "Max(1/2 - x2, 0) - Max(x2 - 1/2, 0)"), "1/2", "1/1000", "1/10")


def test_an_interval_on_one_side_of_a_double_root():
    population = crowd(fitness("0", "(x2 - 1/2)^2"))
    found = interval(population, fmpq(1, 2), fmpq(1, 4))
    assert found.margins(fmpq)(vector("3/5 2/5")) == vector("1/10 3/20")
    ends = [("1/2", "3/4"), ("1/2", "0"), ("1/2", "1/2"), ("2/5", "3/10"), ("1/2", "-1/9")]
    assert [interval(population, fmpq(centre), fmpq(end)) for centre, end in ends] == [None] * 5


def test_no_interval_with_a_negative_rate_or_more_actions():
    assert interval(crowd(HAWK_DOVE, "protocol", rate="pi_j - 1"), fmpq(1, 2), fmpq(3, 5)) is None
    assert interval(crowd(HAWK_DOVE, "protocol", rate="x_j*(pi_j - 1)"), fmpq(1, 2), fmpq(3, 5)) is None
    assert interval(crowd(HAWK_DOVE, "protocol", rate="x_j*pi_j"), fmpq(1, 2), fmpq(3, 5))
    assert interval(crowd(EDGE), fmpq(0), fmpq(1, 9)) is None


@pytest.mark.parametrize(
    ("lead", "vertex", "end"), [("-x2^2", 0, "1/2"), ("x1^2", 1, "1/2"), ("-1", 0, "1"), ("1", 1, "0")]
)
def test_an_interval_may_reach_a_vertex_at_either_end(lead, vertex, end):
    found = interval(crowd(fitness("0", lead), "smith"), fmpq(vertex), fmpq(end))
    assert found.end.point == (1 - vertex, vertex)


def test_each_side_of_a_kink_is_a_piece_though_three_switches_share_it():
    field = record(1, lambda x: [RECORDING.ramp(x[0]), RECORDING.ramp(-x[0]), RECORDING.step(x[0])])
    for x in vector("1 -1"):
        assert field([x], EXACT) in [own([x], EXACT) for own in _pieces(field, (0, 1, 2))]


# Under the rate pi_j, constant payoffs π give x' = π - x·Σπ.
DRAWN = {"dynamic": "protocol", "rate": "pi_j"}
ACROSS = "-1/2000 1/1000"  # which keeps the first two of three shares equal


def test_a_field_that_jumps_has_a_sink_only_on_a_line():
    assert trap(fitness("x2^2", "1/4"), "1/2", "1/100", "1/10", dynamic="best-response").end.point == (fmpq(1, 2),) * 2
    assert trap(fitness("1 + x2^2", "0", "0"), "0 0", SMALL, "1/10", dynamic="best-response") is None


def test_only_four_kinks_are_told_apart_and_a_far_one_does_not_count():
    assert len(_pieces(record(5, lambda x: list(map(RECORDING.ramp, x))), (0, 1, 2, 3, 4))) == 16
    assert trap(fitness("0", "1/2 - x2 + 5*Max(x2 - 3/4, 0)"), "1/2", "1/1000", "1/10")


@pytest.mark.parametrize(("payoffs", "support"), [(["1", "1/10^12"], (0, 1)), (["1", "1/10^12", "0"], None)])
def test_a_share_that_may_be_zero_leaves_the_support_unknown(payoffs, support):
    centre, axes = ("0", "1/1000") if len(payoffs) == 2 else ("0 0", SMALL)
    end = sink(crowd(fitness(*payoffs), **DRAWN), vector(centre), rows(axes), 0, fmpq(1, 2)).end
    assert (end.point, end.support) == (None, support)


@pytest.mark.parametrize(
    ("offset", "axes", "is_close"),
    [
        ("1/1000000000", "1/400000000 0; 0 1/100", False),
        ("1/1000000000", "1/500000000 0; 0 1/500000000", True),
        ("1/1000000000", "1/1000000000 0; 0 1/1000000000", False),
    ],
)
def test_the_rest_point_must_be_inside_and_known_closely_in_every_share(offset, axes, is_close):
    """Its bound on the distance from the centre is 3/2 of the offset, in units of the first axis."""
    centre = [fmpq(1, 3) + fmpq(offset), fmpq(1, 3)]
    assert bool(sink(crowd(fitness("1", "1", "1"), **DRAWN), centre, rows(axes), 0, fmpq(2))) == is_close


@pytest.mark.parametrize(
    ("second", "third", "centre", "along", "holds"),
    [
        ("0", "-1", "1/40", "1/100", True),  # twice the axis fits on the face
        ("0", "-1", "1/60", "1/100", False),
        ("x3", "-1", "1/2", "1/1500", True),  # paths drift by 3/4 of the axis
        ("x3", "-1", "1/2", "1/3000", False),
        ("Max(x2 - 21/40, 0)", "-1", "1/2", "1/100", True),  # the face is at rest for more than twice the axis
        ("0", "(x2 - 1/2)^2 - 1", "1/2", "1/4000", True),
        ("0", "10^7*(x2 - 1/2)^2 - 1", "1/2", "1/4000", False),  # at twice the axis, the third action spreads
    ],
)
def test_a_tube_needs_room_to_drift(second, third, centre, along, holds):
    assert bool(trap(fitness("0", second, third), f"{centre} 0", f"{ACROSS}; {along} 0", "1/2", free=1)) == holds


def test_a_tube_needs_an_axis_across_it():
    assert trap("0 0; 0 0", "1/2", "1/100", "1/4", free=1) is None


def test_every_axis_across_a_tube_adds_to_the_drift():
    """The last share dies out at the rate 1, and adds as much to the logarithm of x2/x1."""
    axes = "-1/2000 1/1000 0; -1/2000 0 1/1000; 1/100 0 0"
    found, last = trap(fitness("0", "x4^2 + x4", "-1", "-1"), "1/2 0 0", axes, "1/2", free=1), fmpq(2, 10**8)
    assert found.limit == Limit("set", (0, 1))
    low, high = found.arrival(balls(f"{(1 - last) / 2} {(1 - last) / 2} 0 {last}")).bounds[1]
    assert fmpq(1, 2) - 2 * last < low < fmpq(1, 2) + last / 4 < high < fmpq(1, 2) + 2 * last


def test_an_interval_stays_among_the_states_with_real_payoffs():
    population = crowd(fitness("log(x1 - 3/4)", "log(x1 - 3/4) - 1"))
    assert interval(population, fmpq(0), fmpq(1, 8)).margins(fmpq)(vector("9/10 1/10")) == vector("1/10 1/40")
    assert interval(population, fmpq(0), fmpq(1, 3)) is None
    assert interval(crowd(fitness("0", "-1"), "smith"), fmpq(0), fmpq(3, 2)) is None
