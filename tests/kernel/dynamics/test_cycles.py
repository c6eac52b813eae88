"""Games whose paths all end alike."""

import random

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import verify
from tests.dynamics import BAD, EVEN, GOOD, question, rows, two_players
from verify.kernel.dynamics.cycles import _rests_inside, shared_end
from verify.kernel.dynamics.question import Question

FIVE = "0 1 2 -2 -1; -1 0 1 2 -2; -2 -1 0 1 2; 2 -2 -1 0 1; 1 2 -2 -1 0"
FOUR = "0 1 0 -1; -1 0 1 0; 0 -1 0 1; 1 0 -1 0"


def end_of(asked):
    end = shared_end(asked.population(asked.model.centre, merge=False))
    return end and (end.kind, end.support)


@pytest.mark.parametrize(
    ("matrix", "end"),
    [
        (EVEN, ("cycle", (0, 1, 2))),
        ("0 -1 3; 2 0 -6; -1 1 0", ("cycle", (0, 1, 2))),  # not zero-sum, but its wins and losses have one product
        ("5 -1 1; 6 0 -1; 4 1 0", ("cycle", (0, 1, 2))),
        (BAD, ("boundary", (0, 1, 2))),
        (GOOD, None),
        ("0 1 1; -1 0 1; -1 -1 0", None),  # zero-sum, without a rest point inside
        ("0 0 0; 0 0 0; 0 0 0", None),
        (FOUR, ("cycle", (0, 1, 2, 3))),  # a line of rest points
        ("0 1 -1 1; -1 0 1 1; 1 -1 0 1; -1 -1 -1 0", None),
        (FIVE, (None, (0, 1, 2, 3, 4))),  # two frequencies
        ("1 0 0 0; 0 1 0 0; 0 0 1 0; 0 0 0 1", None),  # it repels, but to other equilibria
        ("0 -1 1 3; 3 0 -1 1; 1 3 0 -1; -1 1 3 0", None),
    ],
)
def test_one_population(matrix, end):
    assert end_of(question(matrix)) == end


@pytest.mark.parametrize(
    ("first", "second", "end"),
    [
        ("2 -1; -1 1", "-1 1; 3 -1", ("cycle", (0, 1, 2, 3))),
        ("3 0; 0 2", "2 0; 0 3", None),
        ("3 1; 1 0", "-3 -1; -1 0", None),
        ("2 0 1; 0 2 1", "-2 0 -1; 0 -2 -1", ("cycle", (0, 1, 2, 3, 4))),
        (EVEN, "0 2 -2; -2 0 2; 2 -2 0", (None, (0, 1, 2, 3, 4, 5))),
        ("1 0 0; 0 1 0; 0 0 1", "0 1 0; 0 0 1; 1 0 0", None),
    ],
)
def test_two_populations(first, second, end):
    assert end_of(two_players(first, second, speeds="1,3")) == end


def test_other_dynamics_share_no_end():
    assert [end_of(question(EVEN, dynamic)) for dynamic in ("smith", "combination")] == [None, None]


def test_matching_pennies_has_closed_orbits_and_rests_at_their_centre():
    circling, resting = (verify.basin("example:matching-pennies", start=f"{x};1/2,1/2") for x in ("2/3,1/3", "1/2,1/2"))
    assert (circling.kind, circling.limit, circling.status, resting.kind) == ("cycle", None, "proved", "point")
    assert verify.check(circling.certificate).valid
    assert verify.basin("example:matching-pennies").no_limit == 1


@pytest.mark.parametrize(("r", "kind"), [("3", "cycle"), ("2.001", "cycle"), ("2", "point"), ("1.8", "point")])
def test_optional_public_goods_cycle_just_if_r_is_over_2(r, kind):
    result = verify.basin("example:optional-public-goods", set={"r": r}, start="1/2,1/4,1/4")
    assert (result.kind, result.status, result.limit) == (kind, "proved", (0, 0, 1) if kind == "point" else None)
    assert verify.check(result.certificate).valid


def test_loners_need_not_win_where_cooperating_pays():
    assert verify.basin("example:optional-public-goods", set={"r": 6}, start="1/2,1/4,1/4").limit == (1, 0, 0)


def test_separable_games_against_an_integrator():
    """The first action leads the second by a(f)·b(z), and the third leads their mean by c(f)·d(z)."""
    source, seen = random.Random(0), set()
    signed, crossing = ["1", "-1", "1 + t", "t", "t - 1", "-t^2"], ["t - 1/2", "1/3 - t", "t*(t - 1/2)", "(t - 1/2)^2"]
    for _ in range(80):
        a, b, c, d = (source.choice(signed * 2 + crossing * weight) for weight in (0, 4, 4, 0))
        f = "(x1/(x1 + x2))"
        lead = f"({a.replace('t', f)})*({b.replace('t', 'x3')})"
        third = f"({c.replace('t', f)})*({d.replace('t', 'x3')}) + {f}*{lead}"
        asked = Question(
            {"title": "", "actions": list("abc"), "fitness": [lead, "0", third], "assume": []}, "replicator", {}
        )
        if not (end := end_of(asked)):
            continue
        seen.add(end[0])
        a, b, c, d = (eval(f"lambda t: {own.replace('^', '**')}") for own in (a, b, c, d))

        def rates(_, odds, a=a, b=b, c=c, d=d):
            f, z = (1 + np.tanh(odds / 2)) / 2
            return [a(f) * b(z), c(f) * d(z)]

        path = solve_ivp(rates, (0, 300), [0.4, -0.9], rtol=1e-6).y
        if end[0] == "cycle":
            assert abs(path).max() < 15
            assert np.ptp(path[:, -path.shape[1] // 4 :], axis=1).min() > 0.3
        else:
            f, z = (1 + np.tanh(path[:, -1] / 2)) / 2
            assert [f * (1 - z), (1 - f) * (1 - z), z][end[1][0]] > 0.95
    assert seen == {"cycle", "point"}


@pytest.mark.parametrize("dynamic", ["imitate-best", "straightforward"])
def test_all_imitation_circles_in_two_populations_of_two(dynamic):
    game = {"payoffs": [[[2, -1], [-1, 1]], [[-1, 1], [3, -1]]]}
    starts = ("1/2,1/2;1/3,2/3", "1,0;1/3,2/3")
    inside, on_a_side = (verify.basin(game, dynamic, start=x, speeds="1,3", seconds=0.2) for x in starts)
    assert (inside.kind, inside.status, verify.check(inside.certificate).valid) == ("cycle", "proved", True)
    assert on_a_side.kind != "cycle"
    assert verify.basin(game, dynamic).no_limit == 1


@pytest.mark.parametrize(("first", "is_inside"), [("1 -2 3 -4", True), ("1 2 3 4", False), ("0 1 2 3", False)])
def test_a_continuum_of_ties_may_miss_the_inside(first, is_inside):
    """All tie on the plane where the first action earns 0."""
    assert _rests_inside(rows(first + "; 0 0 0 0" * 3), [range(4)]) == is_inside


def test_a_continuum_is_searched_from_its_vertices_on_for_up_to_ten_actions():
    assert [_rests_inside(rows(";".join(["0 " * size] * size)), [range(size)]) for size in (10, 11)] == [True, False]
