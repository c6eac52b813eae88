"""Sampled starts in games that are rich in ties, where the errors of floats could invent arrivals."""

import json
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import product

import flint
import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verify
from tests.search.basins.reference import end_of
from verify.exact.settings import Settings
from verify.kernel.dynamics.problem import pose
from verify.search.basins import precise
from verify.search.basins.budget import Budget, GaveUp
from verify.search.basins.floats.endings import CYCLING, UNSETTLED
from verify.search.basins.sorter import Sorter
from verify.views.plots.traces import traces

DYNAMICS = ["replicator", "imitate-best", "combination", "straightforward", "two-subpopulations"]
EDGE = [[2, -1, 2], [3, 0, -1], [2, -2, 2]]  # actions 1 and 3 tie once action 2 has died out
LINE = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]  # with a dominated fourth action, a line of rest points inside a face
CENTRE = [[1, 4, -4], [-4, -1, 4], [-1, 1, 0]]  # swapping actions 1 and 2 reverses time, so some orbits are closed
slow = settings(max_examples=settings().max_examples // 3)


def game_of(matrix):
    return verify.Game.symmetric([list(map(str, row)) for row in matrix])


def question_of(matrix, dynamic="replicator", start=None):
    return pose(game_of(matrix), {}, Settings(), dynamic=dynamic, start=start)


def starts_for(matrix, count):
    return np.random.default_rng(0).exponential(size=(count, len(matrix)))


def limits_of(matrix, dynamic, starts):
    """By floats alone: a row of shares for each start, which is NaN unless its limit is an isolated point."""
    sorter = Sorter(question_of(matrix, dynamic), 10_000)
    sorter.steps = 0
    outcomes = sorter(starts)
    points = [*(limit.point for limit in sorter.limits), None]
    return np.array([list(map(float, own or [np.nan] * len(matrix))) for own in points])[outcomes]


def is_settled(limits):
    return ~np.isnan(limits[:, 0])


def assert_alike(first, second):
    """A start may be too close to call in one run alone, but the two never name different limits."""
    both = is_settled(first) & is_settled(second)
    assert (first[both] == second[both]).all()
    return (is_settled(first) != is_settled(second)).mean()


@st.composite
def tied_games(draw):
    size = draw(st.integers(3, 4))
    matrix = draw(st.lists(st.lists(st.integers(-2, 2), min_size=size, max_size=size), min_size=size, max_size=size))
    kind = draw(st.sampled_from(["as drawn", "copy", "weakly dominated", "edge at rest", "mixture"]))
    if kind in ("copy", "weakly dominated"):
        matrix[1] = [*matrix[0][:-1], matrix[0][-1] - (kind == "weakly dominated")]
    elif kind == "edge at rest":
        matrix[1][:2] = matrix[0][:2]
    elif kind == "mixture":
        matrix[2] = [Fraction(a + b, 2) for a, b in zip(*matrix[:2], strict=True)]
    return matrix


@given(tied_games(), st.sampled_from(DYNAMICS), st.data())
def test_relabelling_and_scaling_keep_each_limit(matrix, dynamic, data):
    order = data.draw(st.permutations(range(len(matrix))))
    scale = 1 if dynamic == "straightforward" else data.draw(st.sampled_from([Fraction(1, 7), 10**20]))
    moved = [[scale * matrix[i][k] + Fraction(k, 3) for k in order] for i in order]
    starts = starts_for(matrix, 100)
    assert assert_alike(limits_of(matrix, dynamic, starts)[:, order], limits_of(moved, dynamic, starts[:, order])) < 0.1


@given(tied_games(), st.sampled_from(DYNAMICS))
def test_mirrored_starts_have_mirrored_limits(half, dynamic):
    mirror, actions = [1, 0, 3, 2] if len(half) == 4 else [1, 0, 2], range(len(half))
    matrix = [[half[i][k] + half[mirror[i]][mirror[k]] for k in actions] for i in actions]
    starts = starts_for(matrix, 100)
    mirrored = limits_of(matrix, dynamic, starts[:, mirror])
    assert assert_alike(limits_of(matrix, dynamic, starts)[:, mirror], mirrored) < 0.1


@slow
@given(tied_games(), st.sampled_from(DYNAMICS))
def test_the_reference_reaches_no_other_limit(matrix, dynamic):
    starts = starts_for(matrix, 30)
    limits = limits_of(matrix, dynamic, starts)
    known = np.unique(limits[is_settled(limits)], axis=0).tolist()
    for start, limit in list(zip(starts[is_settled(limits)], limits[is_settled(limits)], strict=True))[:2]:
        assert end_of(matrix, dynamic, start.tolist(), known, time=20) in (-1, known.index(limit.tolist()))


@pytest.mark.parametrize(
    ("matrix", "limit"),
    [
        (EDGE, [0, 1, 0]),
        ([[1, 1, 0], [1, 1, -1], [0, 0, 2]], [0, 0, 1]),
        ([[*row, -3] for row in LINE] + [[-1, -1, -2, 2]], [0, 0, 0, 1]),
        ([[0, -2, 1, -3], [1, 0, -2, -3], [-2, 1, 0, -3], [-3, -3, -3, 4]], [0, 0, 0, 1]),  # a heteroclinic cycle
    ],
)
def test_just_those_starts_arrive_that_do_so_in_the_reference(matrix, limit):
    starts = starts_for(matrix, 8)
    arrives = [end_of(matrix, "replicator", start.tolist(), [limit], time=12) == 0 for start in starts]
    assert 0 < sum(arrives) < len(starts)
    assert (limits_of(matrix, "replicator", starts) == limit).all(axis=1).tolist() == arrives


def test_an_edge_of_rest_points_keeps_its_starts():
    result = verify.basin(game_of(EDGE), samples=4000, compare="imitate-best")
    point, edge = result.basins
    assert (point.kind, edge.kind, list(edge.support), result.undecided) == ("point", "set", [1, 3], 0)
    assert 0.55 < point.low < 0.6 < point.high < 0.65
    assert result.overlap.count == point.count  # imitation takes every start there


def test_starts_in_one_set_may_or_may_not_agree():
    result = verify.basin(game_of(EDGE), samples=500, compare="replicator")
    assert result.overlap.count == result.basins[0].count < 350
    assert result.overlap.high == 1


def test_the_two_signalling_systems_have_equal_shares():
    maps, chances = list(product(range(2), repeat=2)), [Fraction(9, 10), Fraction(1, 10)]
    plans = list(product(maps, maps))

    def success(sender, receiver):
        return sum(chance for state, chance in enumerate(chances) if receiver[1][sender[0][state]] == state)

    matrix = [[(success(a, b) + success(b, a)) / 2 for b in plans] for a in plans]
    shares = np.nansum(limits_of(matrix, "replicator", starts_for(matrix, 1000)), axis=0) / 1000
    assert np.flatnonzero(shares).tolist() == [5, 10]
    assert shares[[5, 10]] == pytest.approx([0.3, 0.3], abs=0.04)


def test_closed_orbits_do_not_leak_into_a_basin():
    """At the usual tolerance, truncation alone would let 3% of all starts spiral out."""
    starts = starts_for(CENTRE, 200)
    careful, usual = (Sorter(question_of(CENTRE), samples).integrator(starts).outcome for samples in (10**9, 10_000))
    assert 80 < (careful < 0).sum() < 100
    assert usual.clip(UNSETTLED).tolist() == careful.clip(UNSETTLED).tolist()
    assert (usual == CYCLING).sum() > 70


def gathering(gain):
    """Paths spiral onto the plane x1 = 3·x2, x3 = 2·x4 while actions 3 and 4 die. It then parts the two basins."""
    rows = [[1, -1, 10, -10], [-1, 1, -10, 10], [Fraction(-1, 2), Fraction(1, 2), -4, 4]]
    rows.append([-entry for entry in rows[-1]])
    return [[(a + gain * (i < 2)) * w for a, w in zip(row, (1, 3, 1, 2), strict=True)] for i, row in enumerate(rows)]


def test_rounding_never_picks_the_side_of_a_saddle_that_most_paths_pass():
    matrix = gathering(Fraction(1, 100))
    starts, mirror = starts_for(matrix, 100), [1, 0, 3, 2]
    limits = limits_of(matrix, "replicator", starts)
    mirrored = limits_of(matrix, "replicator", starts[:, mirror] * [3, 1 / 3, 2, 1 / 2])
    assert assert_alike(limits[:, mirror], mirrored) < 0.1
    assert 0.4 < is_settled(limits).mean() < 0.8


def test_a_tie_that_is_only_approached_is_not_met():
    """Best response follows the same paths exactly."""
    matrix = [[0, -1, 1, 1], [1, 1, -1, 0], [1, 0, -1, 1], [1, 0, -1, -1]]
    starts = starts_for(matrix, 40)
    limits = limits_of(matrix, "imitate-best", starts)
    assert 5 < is_settled(limits).sum() < 40
    for start, limit in zip(starts[is_settled(limits)], limits[is_settled(limits)], strict=True):
        weights = list(map(Fraction, start.tolist()))
        exact = verify.basin(game_of(matrix), "imitate-best", start=[weight / sum(weights) for weight in weights])
        assert list(map(float, exact.limit)) == limit.tolist()


@pytest.mark.parametrize("dynamic", DYNAMICS[1:])
def test_no_copy_of_a_best_response_is_passed_over(dynamic):
    matrix = [[0, 0, 3, 0], [0, 0, 3, 0], [-1, -1, 0, -1], [1, 1, -2, 2]]
    starts = np.array([[1, 1, 5, 1], [1, 1, 0.1, 3]])
    assert is_settled(limits_of(matrix, dynamic, starts)).tolist() == [False, True]


@pytest.mark.parametrize(
    ("dynamic", "counts"),
    [
        ("replicator", [0, 0, 200, 0, 0]),
        ("combination", [0, 0, 0, 200, 0]),
        ("two-subpopulations", [0, 0, 0, 200, 0]),
    ],
)
def test_golmans_slow_phases_are_followed_to_their_end(dynamic, counts):
    matrix = verify.load("example:golman", set={"N": 10**64}).to_json()["payoffs"][0]
    assert limits_of(matrix, dynamic, starts_for(matrix, 200)).sum(axis=0).tolist() == counts


def test_a_path_that_creeps_still_arrives():
    """Near action 1 the share of action 2 grows only with its own square, for a time of 10^15."""
    matrix = [[0, 0, 0], [0, 1, 0], [-1, -1, -1]]
    assert limits_of(matrix, "replicator", np.array([[1, 1e-15, 1]])).tolist() == [[0, 1, 0]]


@pytest.mark.parametrize("matrix", [EDGE, [[*row, -3] for row in LINE] + [[-1, -1, -2, 2]]])
def test_a_stalled_start_ends_early(matrix):
    weights = [1, 1, 30, 1][: len(matrix)]
    sorter = Sorter(question_of(matrix), 10_000)
    ends = sorter.integrator(np.array([weights], dtype=float))
    assert sorter.limits[sorter(np.array([weights], dtype=float))[0]].kind == "set"
    assert ends.steps[0] < 200


def test_a_best_response_among_extinct_actions_is_not_guessed():
    """Actions 1 and 2 differ only against 3 and 4, which die at once."""
    matrix = [[0, 0, 1, 0], [0, 0, 0, 2], [-2 * 10**30] * 4, [-(10**30)] * 4]
    population = question_of(matrix, "straightforward", ["1/4"] * 4).population()
    with pytest.raises(GaveUp, match="too small to compare"):
        precise.Path(population, 16).follow(lambda _: None, Budget(steps=500))


def test_a_drawn_path_ends_where_it_depends_on_the_digits():
    """This start is on the boundary between the basins of actions 1 and 2, and stays on it."""
    question = question_of([[1, 0, 0], [0, 2, 0], [-1, -1, -1]], start=["1/2", "1/4", "1/4"])
    shares = traces(question, [question.start], 20, 4000)[0].shares
    assert shares[-1, 2] < 0.01
    assert shares[:, 0] == pytest.approx(2 * shares[:, 1], abs=0.03)


def test_a_drawn_path_goes_on_past_a_change_of_best_response():
    question = question_of([[0, -1, 2], [2, 0, -1], [-1, 2, 0]], "straightforward", ["7/10", "1/5", "1/10"])
    (trace,) = traces(question, [question.start], 5, 300)
    assert len(trace.switches) > 2


def test_a_path_at_rest_is_drawn_until_it_stops():
    question = question_of(EDGE, start=["1/5", "1/10", "7/10"])
    times, shares, _ = traces(question, [question.start], 20, 4000)[0]
    assert 2 < times[-1] < 20
    assert shares[-1] == pytest.approx([0.232, 0, 0.768], abs=0.002)


def test_threads_give_the_serial_answer_and_leave_the_precision_alone():
    def answer(digits):
        game = game_of(EDGE)
        path = verify.basin(game, start="1/2,2/5,1/10", digits=digits)
        return json.dumps([path.to_json(), verify.basin(game, samples=100).to_json()])

    before, digits = (mpmath.mp.prec, flint.ctx.prec), [10, 20, 30, 40]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(answer, digits)) == list(map(answer, digits))
    assert (mpmath.mp.prec, flint.ctx.prec) == before


def test_a_cycle_round_a_stable_mix_with_tiny_shares_is_no_arrival():
    """The mix repels, and paths near it circle at about 15 times its least share."""
    mix = [1 - Fraction(3, 10**6), *[Fraction(1, 10**6)] * 3]
    rows = [[0, 0, 0, 0], [0, -4, 600, -1200], [0, -600, -1, 300], [0, 1200, -300, -2]]
    matrix = [[entry - np.dot(row, mix) for entry in row] for row in rows]
    assert not is_settled(limits_of(matrix, "combination", np.array([[1, 3e-6, 1e-6, 2e-6]]))).any()


def test_a_replay_that_is_pushed_off_its_tie_still_leaves_the_slide():
    matrix = [
        [75, 15, 11, 41, -35],
        [39, 13, 38, 17, -97],
        [2, -13, -56, -33, 25],
        [-93, 66, 7, 47, -95],
        [-84, 78, -9, 49, -64],
    ]
    assert verify.basin({"matrix": matrix}, "combination", samples=100_000).undecided < 0.001


@pytest.mark.parametrize("dynamic", [*DYNAMICS, "best-response", "smith", "bnn"])
def test_a_strict_equilibrium_that_no_start_reaches_keeps_its_row(dynamic):
    answer = verify.basin({"matrix": [[10**9, 0], [0, 1]]}, dynamic, samples=20).to_json()
    assert [(row["limit"], row["count"]) for row in answer["basins"]] == [(["1", "0"], 20), (["0", "1"], 0)]
