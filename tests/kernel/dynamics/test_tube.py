from fractions import Fraction

import pytest
from flint import arb, arb_mat, arb_poly
from scipy.integrate import solve_ivp

from tests.dynamics import asked
from tests.reference_fields import GAMES, LAWS, velocity
from verify.base.errors import Rejected
from verify.kernel.dynamics.tube import Tube, propagator
from verify.search.basins import precise
from verify.search.basins.budget import Budget

STARTS = {"one": "7/10,1/5,1/10", "two": "2/5,3/5;1/2,1/5,3/10", "group": "1/2,1/5,3/10"}


def reference(game, law, end):
    dynamic, _, parameter = LAWS[law]
    field, start = velocity(GAMES[game], dynamic, float, parameter), STARTS[game].replace(";", ",").split(",")
    shares = [float(Fraction(own)) for own in start]
    return solve_ivp(lambda _, x: field(x), (0, end), shares, "DOP853", rtol=1e-12, atol=1e-13, dense_output=True).sol


def population(game, law):
    return asked(GAMES[game], LAWS[law][0], STARTS[game], **LAWS[law][1]).population()


@pytest.mark.parametrize("game", STARTS)
@pytest.mark.parametrize("law", [name for name in LAWS if "best" not in name])
@pytest.mark.parametrize(("order", "h"), [(2, 1 / 32), (6, 1 / 8)])
def test_crude_steps_hold_the_path(game, law, order, h):
    """They are long and ignore the kinks, so that every error term matters."""
    tube, path, time = Tube(population(game, law), order), reference(game, law, 12 * h), 0
    for _ in range(12):
        try:
            tube.flow(arb(h))
        except Rejected:
            h /= 2
            continue
        time += h
        assert all(own.overlaps(arb(x, 1e-9)) for own, x in zip(tube.shares, path(time), strict=True))
    assert time > 0


@pytest.mark.parametrize(("game", "law"), [("one", "smith"), ("two", "logit"), ("group", "copying"), ("one", "bnn")])
def test_mpmath_follows_the_path(game, law):
    path, expected = precise.reference(population(game, law), 14), reference(game, law, 2)
    path.follow(lambda _: path.time > 2, Budget(steps=200))
    for time in (0.7, 2):
        assert list(map(float, path.shares_at(path.mp.mpf(time)))) == pytest.approx(expected(time), abs=1e-9)


def test_an_error_grows_with_the_path():
    """x' = 8(x - 1/2)(1 - x), so (x - 1/2)/(1 - x) grows as e^(4t) from 1/511. Crude steps blur that."""
    tube = Tube(asked({"fitness": ["8*x1 - 4", "0"]}, "smith", "513/1024,511/1024").population(), 2)
    for count in range(1, 17):
        tube.flow(arb(1 / 16))
        odds = arb(count / 4).exp() / 511
        assert tube.shares[0].contains((odds + 0.5) / (odds + 1))


def test_a_jump_is_passed_only_at_a_loss():
    """The second population's best response changes at t = log(5/4), when x3 is 14/25."""
    game = {"payoffs": [[[3, 0], [0, 2]], [[2, 0], [0, 3]]]}
    tube = Tube(asked(game, "best-response", "1/2,1/2;7/10,3/10").population(), 8)
    tube.flow(arb(7 / 32), arb(1e-7))
    with pytest.raises(Rejected, match="loses too much"):
        tube.flow(arb(1 / 64), arb(1e-7))
    for count in range(15, 20):
        tube.flow(arb(1 / 64))
        assert tube.shares[2].contains(1 - arb(11) / 25 * 5 / 4 * arb(-count / 64).exp())


def test_steps_that_cannot_be_enclosed():
    for h, reason in ((0, "forward"), (-1, "forward"), (2**20, "too")):
        with pytest.raises(Rejected, match=reason):
            Tube(population("one", "smith"), 4).flow(arb(h))


def test_the_propagator_holds_a_rotation_that_speeds_up():
    zero, speed = arb_poly([]), arb_poly([1, 4])
    found = propagator([[zero, -speed], [speed, zero]], arb(5))
    assert found[0, 0].contains(arb(3).cos())
    assert found[1, 0].contains(arb(3).sin())
    steady = propagator([[arb_poly([3])]], arb(3))[0, 0]
    assert steady.contains(arb(3).exp())
    assert steady.rad() < 0.02


def test_the_propagator_follows_a_slope_that_changes_or_is_steep():
    assert propagator([[arb_poly([0, 1])]], arb(1))[0, 0].contains(arb(0.5).exp())
    steep = propagator([[arb_poly([30])]], arb(30))[0, 0] / arb(30).exp()
    assert steep.contains(1)
    assert steep.rad() < 0.05


def test_a_path_needs_real_payoffs_and_something_to_move():
    game = {"fitness": ["log(x2 - 1/4) + 1", "log(x2 - 1/4)"]}
    with pytest.raises(Rejected, match="no value"):
        Tube(asked(game, start="7/8,1/8").population(), 4)
    with pytest.raises(Rejected, match="nothing can move"):
        Tube(asked(game, start="0,1").population(), 4)
    tube = Tube(asked(game, start="1/2,1/2").population(), 8)
    tube.flow(arb(1 / 2))
    with pytest.raises(Rejected, match="no value"):
        tube.flow(arb(3 / 4))  # x2 is 1/4 at t = log 3


def test_a_box_and_an_ellipsoid_add_up_to_their_radii():
    tube = Tube(asked({"fitness": ["1", "0"]}, start="1/2,1/2").population(), 4)
    tube._moved([arb(0, 1 / 8)], arb_mat([[1 / 4]]))
    assert 5 / 8 <= tube.radii[0] < 5 / 8 + 1e-6
    tube._moved([arb(0)], arb_mat([[arb(1 / 4, 3 / 4)]]))
    assert 1 <= tube.radii[0] < 1 + 1e-6


@pytest.mark.parametrize("ends", [("nan", 0), (0, "inf")])
def test_an_end_that_is_not_finite_is_refused(ends):
    with pytest.raises(Rejected, match="not bounded"):
        Tube(population("one", "replicator"), 4)._moved(list(map(arb, ends)), arb_mat(2, 2))


def test_the_ellipsoid_turns_with_a_change_of_anchor():
    """The logarithms u and v of x2/x1 and x3/x1 become -u and v - u."""
    tube = Tube(population("one", "replicator"), 4)
    tube._moved([arb(2), arb(0.5)], arb_mat([[2, 1], [1, 7]]))
    assert (tube.anchors, tube.centre) == ((1,), [-2, -1.5])
    assert [float(own) for own in tube.shape.entries()] == pytest.approx([2, 1, 1, 7])
    tube._moved([arb(2), arb(0.5)], arb_mat([[1, 0], [0, 4]]))
    assert [float(own) for own in tube.shape.entries()] == pytest.approx([1, 1, 1, 5])


def test_one_long_step_beside_a_saddle():
    """Each population's log-odds fall at half the other's, and their difference grows as e^(t/2)."""
    game = {"actions": [["a", "b"], ["c", "d"]], "fitness": ["x4", "x3", "x2", "x1"]}
    tube = Tube(asked(game, start="1/2 + 2^-30, 1/2 - 2^-30; 1/2, 1/2").population(), 1)
    tube.flow(arb(16))
    assert tube.shares[0].contains(0.5 + arb(8).cosh() * 2**-30)


def beside_a_jump(offset, pull, feedback=0, **options):
    """The first population moves one way. The second's lead is x1 - 1/2, and a part of its own share's excess."""
    lead = f"x1 - 1/2 + {feedback}*(x3 - 1/2) + Max(x1 - 7/8, 0)"
    game = {"actions": [["a", "b"], ["c", "d"]], "fitness": [str(pull), "0", lead, "0"]}
    start = f"1/2 + ({offset})/2^40, 1/2 - ({offset})/2^40; 1/2, 1/2"
    return Tube(asked(game, "best-response", start, **options).population(), 4)


@pytest.mark.parametrize("pull", [1, -1])
def test_a_tube_astride_a_jump_keeps_its_side_only_while_it_moves_away(pull):
    tube = beside_a_jump(pull, pull)
    tube.flow(arb(1 / 8), arb(1e-4))
    assert tube.shares[2].contains((1 + pull * (1 - arb(-1 / 8).exp())) / 2)
    for offset in (0, -pull):
        with pytest.raises(Rejected, match="loses too much"):
            beside_a_jump(offset, pull).flow(arb(1 / 8), arb(1e-4))


@pytest.mark.parametrize("pull", [1, -1])
def test_a_jump_is_known_to_be_passed_though_the_enclosure_is_still_astride_it(pull):
    tube = beside_a_jump(-pull, pull, "9/10")
    tube.flow(arb(2**-20))
    assert (tube.shares[0] - 0.5 + (tube.shares[2] - 0.5) * 9 / 10).contains(0)
    tube.flow(arb(1 / 64), arb(1e-4))
    assert tube.shares[2].contains((1 + pull * (1 - arb(-1 / 64 - 2**-20).exp())) / 2)


def test_a_jump_is_not_held_where_the_path_creeps_towards_it_or_slides_along_it():
    for tube in (*(beside_a_jump(-pull, pull, speeds="1/64,1") for pull in (1, -1)), beside_a_jump(1, 1, "(-3)")):
        with pytest.raises(Rejected, match="loses too much"):
            tube.flow(arb(1 / 64), arb(1e-4))


def test_the_path_must_have_real_payoffs_where_it_outruns_its_polynomial():
    """The log-odds w start at the rate 1 and speed up, so they pass log 3 before t = 1/8."""
    game = {"fitness": ["log(x2 - 1/4) + 128*x1 - 63", "log(x2 - 1/4)"]}
    with pytest.raises(Rejected, match=r"no value|too long"):
        Tube(asked(game, start="1/2,1/2").population(), 1).flow(arb(1 / 8))
