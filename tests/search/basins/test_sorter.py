"""Sampled starts in the models beyond Golman's, against scipy on equations that are written out here."""

import pickle
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import verify
from verify.exact.settings import Settings
from verify.kernel.dynamics.problem import pose
from verify.search.basins.floats import Integrator
from verify.search.basins.floats.funnel import funnel
from verify.search.basins.proposals import limit_near
from verify.search.basins.sorter import Sorter

BAD = [[0, -2, 1], [1, 0, -2], [-2, 1, 0]]


def sorted_starts(game, dynamic, count, **parameters):
    sorter = Sorter(pose(verify.load(game), parameters, Settings(), dynamic=dynamic), 10_000)
    starts = np.random.default_rng(1).exponential(size=(count, sorter.question.size))
    outcomes = sorter(starts)
    return starts, [sorter.limits[own] if own >= 0 else None for own in outcomes]


def replicated(row, column, starts, time, speed=1):
    """Both populations' shares after that time, for all starts at once."""
    size = len(row)

    def mixes(logarithms):
        parts = np.split(logarithms.reshape(len(starts), -1), [size], axis=1)
        weights = [np.exp(own - own.max(axis=1, keepdims=True)) for own in parts]
        return [own / own.sum(axis=1, keepdims=True) for own in weights]

    def field(_, logarithms):
        x, y = mixes(logarithms)
        return np.hstack([y @ row.T, speed * x @ column]).ravel()

    return mixes(solve_ivp(field, (0, time), np.log(starts).ravel(), rtol=1e-7, atol=1e-7, t_eval=[time]).y[:, 0])


def test_the_slower_population_gets_more():
    """The Red King effect of Bergstrom and Lachmann (2003), in a game of demands."""
    row = np.array([[4, 4, 4], [5, 5, 0], [6, 0, 0]])
    starts, limits = sorted_starts("example:red-king", "replicator", 600, speeds="1,3")
    demands = [limit.support[0] for limit in limits]
    assert demands == replicated(row, row.T, starts, 60, speed=3)[0].argmax(axis=1).tolist()
    assert demands.count(2) > 1.7 * demands.count(0)


def test_partial_pooling_in_the_lewis_game():
    """Three states, signals and acts. Huttegger, Skyrms, Smead and Zollman (2010) found about 4.7%."""
    plans = list(product(range(3), repeat=3))
    hits = np.array([[sum(act[send[state]] == state for state in range(3)) for act in plans] for send in plans])
    names = [[f"{role}{k}" for k in range(27)] for role in "sr"]
    starts, limits = sorted_starts({"actions": names, "payoffs": [hits.tolist()] * 2}, "replicator", 300)
    x, y = replicated(hits, hits, starts, 300)
    pools = (x @ hits * y).sum(axis=1) < 2.5
    assert [limit.kind for limit in limits] == ["set" if own else "point" for own in pools]
    assert 0.02 < pools.mean() < 0.08


@pytest.mark.parametrize("dynamic", ["smith", "bnn", "logit", "replicator-mutator"])
def test_each_start_ends_where_scipy_does(dynamic):
    matrix = np.array([[3, 0, 1], [0, 2, 1], [-1, 1, 2]])

    def field(_, x):
        pi = matrix @ x
        gains, excess, odds = (pi[:, None] - pi).clip(0), (pi - x @ pi).clip(0), np.exp(10 * pi)
        return {
            "smith": gains @ x - x * gains.sum(axis=0),
            "bnn": excess - x * excess.sum(),
            "logit": odds / odds.sum() - x,
            "replicator-mutator": x * (pi - x @ pi / x.sum()) + (1 / 3 - x) / 100,
        }[dynamic]

    starts, limits = sorted_starts({"matrix": matrix.tolist()}, dynamic, 12)
    for start, limit in zip(starts, limits, strict=True):
        place = np.array(limit.point or [low for low, _ in limit.bounds], dtype=float)
        assert solve_ivp(field, (0, 150), start / start.sum(), rtol=1e-6).y[:, -1] == pytest.approx(place, abs=0.03)


def test_errors_in_tiny_shares_do_not_carry_a_creeping_path_away():
    """Near action 3 the ratio x2/x1 falls if it is under 1/2. With more, action 2 would take over."""
    _, limits = sorted_starts({"matrix": [[1, -1, 2], [-1, 3, 2], [3, 2, 2]]}, "smith", 100)
    assert 20 < [limit.support for limit in limits].count((2,)) < 45


def test_a_share_that_has_underflowed_is_not_extinct():
    """Action 4 weakly dominates 5 on their edge, so no path ends at 5, however long it waits there."""
    matrix = [[1, 3, -1, -1, 2], [-1, 0, -1, 3, 1], [2, 2, 3, -1, -1], [-1, 2, -1, 2, 3], [0, -1, 3, -2, 3]]
    assert (4,) not in {limit.support for limit in sorted_starts({"matrix": matrix}, "replicator", 100)[1] if limit}


@pytest.mark.parametrize(
    ("dynamic", "kind"), [("replicator", "boundary"), ("replicator-mutator", "cycle"), ("best-response", "cycle")]
)
def test_starts_without_a_limit_are_part_of_the_undecided(dynamic, kind):
    """The fourth action is dominated, so that no theorem about three answers for the game."""
    game = {"matrix": [[*row, 0] for row in BAD] + [[-3] * 4]}
    result = verify.basin(game, dynamic, samples=30)
    assert (result.basins, result.undecided, {own.kind for own in result.cycles}) == ([], 1, {kind})
    assert result.no_limit > 0.9


@pytest.mark.parametrize("dynamic", ["best-response", "imitate-best", "straightforward"])
def test_mirrored_starts_of_two_populations_switch_to_mirrored_limits(dynamic):
    game = {"actions": [["U", "D"], ["L", "R"]], "payoffs": [[[3, 0], [0, 2]], [[2, 0], [0, 3]]]}
    starts, limits = sorted_starts(game, dynamic, 50)
    above = starts[:, 0] / starts[:, :2].sum(axis=1) + starts[:, 2] / starts[:, 2:].sum(axis=1) > 1
    assert [limit.support for limit in limits] == [(0, 2) if own else (1, 3) for own in above]


def test_a_spiral_that_closes_in_slowly_is_no_cycle():
    """With any mutation at all, every path of rock-paper-scissors tends to the centre."""
    result = verify.basin("example:rock-paper-scissors", "replicator-mutator", mutation="1/1000000", samples=8)
    assert result.no_limit == 0


@pytest.mark.parametrize("dynamic", ["smith", "bnn"])
def test_the_centre_of_rock_paper_scissors_is_a_limit_unless_a_tiny_cycle_surrounds_it(dynamic):
    def basins(win):
        result = verify.basin({"matrix": [[0, -1, win], [win, 0, -1], [-1, win, 0]]}, dynamic, samples=20).to_json()
        return [(own["limit"], own["count"]) for own in result["basins"]]

    assert basins(1) == [(["1/3"] * 3, 20)]
    assert basins("999/1000") == []


def test_a_vertex_at_which_all_actions_tie_may_be_a_limit():
    """x1 falls like 1/t, and x3 like its square."""
    _, limits = sorted_starts({"matrix": [[0, 0, 0], [1, 0, -1], [-1, 0, -1]]}, "replicator", 10)
    assert {limit.support for limit in limits} == {(1,)}


@pytest.mark.parametrize("dynamic", ["replicator", "imitate-best"])
def test_a_start_without_a_real_payoff_is_refused(dynamic):
    with pytest.raises(verify.InputError, match=r"no real value at the state 0\.[0-4]"):
        verify.basin({"fitness": ["sqrt(x1 - 1/2)", "-1"]}, dynamic, samples=100)


def test_one_excursion_is_no_round_of_a_spiral():
    """Action 1 dips while 3 gives way to 4, and then rises again. Every whole round visits all four."""
    matrix = [[0, -1, -2, 2], [2, -1, 0, -1], [0, 1, 0, 1], [-1, 1, 0, 2]]
    assert {limit.support for limit in sorted_starts({"matrix": matrix}, "replicator", 100)[1] if limit} <= {
        (0, 1, 2, 3)
    }


def test_a_path_that_drifts_off_the_end_of_a_set_does_not_end_in_it():
    """Beside y = (0, 1, 0), x1 falls like -log t. Below 1/2, the column player's first action takes over."""
    game = {"actions": [["U", "D"], list("LMR")], "payoffs": [[[-2, -3, 1], [0, -3, 0]], [[2, 3, 0], [2, 1, -1]]]}
    sorter = Sorter(pose(verify.load(game), {}, Settings(), dynamic="bnn"), 10_000)
    limits = [sorter.limits[own] for own in sorter(np.random.default_rng(1).exponential(size=(300, 5))) if own >= 0]
    assert {limit.support for limit in limits} == {(1, 2)}


@pytest.mark.parametrize(
    ("row", "column", "count"),
    [
        ([[1, 1], [-10, 2]], [[5, 5], [0, "1/1000"]], 300),
        ([[0, 0], [-999, 1]], [[0, 0], [0, "1/10"]], 40),  # the way out is narrow
        # The set has three pieces, and only the last of them has a corner that paths leave.
        ([[0, 0], [-1, 1], [-10, 2]], [[5, 5], [3, 3], [0, "1/100"]], 40),
    ],
)
def test_nor_does_one_that_is_still_far_from_that_end(row, column, count):
    """Entrants fall no faster than 1/t, and fighting them costs. So it falls until entry pays."""
    actions = [list("ABC"[: len(row)]), ["Fight", "Yield"]]
    _, limits = sorted_starts({"actions": actions, "payoffs": [row, column]}, "bnn", count)
    assert {limit.support for limit in limits if limit} <= {(len(row) - 1, len(row) + 1)}


@pytest.mark.parametrize("dynamic", ["replicator", "bnn"])
@pytest.mark.parametrize("loss", [9, 30, 999, 99_999])
def test_nor_does_one_that_a_very_rare_best_response_carries_along(dynamic, loss):
    """x3 falls like 1/t. So x2 gains on x1 for ever, until the last action pays."""
    matrix = [[0, 0, 0, 0], [0, 0, "1/1000", 0], [0, 0, -1, 0], [-loss, 1, 0, 1]]
    assert {limit.support for limit in sorted_starts({"matrix": matrix}, dynamic, 100)[1] if limit} <= {(3,)}


@pytest.mark.parametrize(
    "matrix",
    [
        [[0, 0, 0], [0, -30, 0], [0, -30, 1]],
        [[0, 0, 0], [0, -100, 0], [0, -99, 1]],
        [[-1, -1, -31, -1], [0, 0, 0, 0], [0, 0, -30, 0], [0, 0, -30, 1]],
        [[0, 10, 0, 0], [10, 0, 0, 0], [5, 5, -30, 0], [5, 5, -30, 1]],
    ],
)
def test_a_point_is_left_once_one_rare_best_response_has_outlasted_another(matrix):
    """The last action earns more than the one before. So their ratio grows while both fall, until the last pays."""
    limits = sorted_starts({"matrix": matrix}, "smith", 200)[1]
    assert {limit.support for limit in limits if limit} == {(len(matrix) - 1,)}


@pytest.mark.parametrize(("copies", "start"), [(1, "1/10,89/100,1/100"), (2, "1/20,1/20,89/100,1/100")])
def test_nor_does_a_numerical_path_end_there(copies, start):
    matrix = [[0] * copies + row for row in [[0, 0]] * copies + [[-30, 0], [-30, 1]]]
    assert verify.basin({"matrix": matrix}, "smith", start=start, digits=16).status == "undecided"


def test_a_best_response_outlasts_another_though_it_is_never_very_rare():
    """By scipy, the last share of start 94 falls no lower than 0.002, and is 1 by the time 3,000."""
    matrix = [[0, 10, 0, 0], [10, 0, 0, 0], [4, 6, -29, 0], [5, 5, -30, 1]]
    limits = sorted_starts({"matrix": matrix}, "replicator", 150)[1]
    assert limits[94] is None or limits[94].support == (3,)
    assert sum(limit.support == (0, 1) for limit in limits if limit) > 50


def test_a_vertex_at_which_all_payoffs_tie_is_left_once_a_dying_share_has_gained_enough():
    """By Euler's method, starts 13 and 42 come within 1e-21 of the first vertex, and go to the mix after time 180."""
    matrix = [[0, 0, 1, 1, 1], [0, 0, 0, 1, 5], [0, 0, 0, 0, 0], [0, 1, 0, 0, 1], [0, 5, -10, 1, 0]]
    limits = sorted_starts({"matrix": matrix}, "two-subpopulations", 60)[1]
    assert {limit.support for limit in limits if limit} == {(1, 4)}


@pytest.mark.parametrize("dynamic", ["best-response", "imitate-best", "combination", "straightforward"])
def test_a_mix_that_paths_reach_and_may_leave_again_attracts_none(dynamic):
    """In Zeeman's game a tenth of the best-response paths reach the centre, and may go on to 1 (Hofbauer 1995)."""
    limits = sorted_starts("example:zeeman", dynamic, 200)[1]
    assert {limit.support for limit in limits if limit} == {(0,)}
    assert 0 < limits.count(None) < 40


@pytest.mark.parametrize("dynamic", ["best-response", "straightforward"])
def test_one_that_no_path_can_leave_need_not_be_evolutionarily_stable(dynamic):
    limits = sorted_starts({"matrix": [[0, -1, 9], [1, 0, -2], [-1, 1, 0]]}, dynamic, 20)[1]
    assert {limit and limit.support for limit in limits} == {(0, 1, 2)}


@pytest.mark.parametrize(("gain", "supports"), [(0, {(0,)}), (1, {(3,)})])
def test_rounding_brings_in_no_absent_action(gain, supports):
    """While 4 is absent it earns gain x2 - x3^2 more than the mean. Any few players of it would take over."""
    matrix = [[1, 1, 1, 0], [0, 0, 0, 0], [0, 0, 1, 0], [1, gain, 0, 1]]
    sorter = Sorter(pose(verify.load({"matrix": matrix}), {}, Settings(), dynamic="bnn"), 10**5)
    outcomes = sorter(np.random.default_rng(0).exponential(size=(100, 4)) * [1, 1, 1, 0])
    assert {sorter.limits[own].support for own in outcomes if own >= 0} <= supports
    assert not gain or min(outcomes) >= 0


def test_no_bnn_path_ends_at_a_vertex_that_a_far_rarer_best_response_leaves():
    """Beside the first vertex, 4 earns about x4 - x2^2 more than the mean, and x4 / x2 stays as it is. And so round."""
    matrix = [[1, 1, 1, 0], [0, 1, 1, 1], [0, 0, 0, 1], [1, 0, 1, 1]]
    assert not verify.basin({"matrix": matrix}, "bnn", samples=2000).basins


def test_a_rare_reply_to_a_message_that_nobody_sends_carries_no_path_along():
    """Crawford and Sobel's game, with three states, two messages and the bias 3/5. Most paths end in pooling."""
    senders, receivers = list(product(range(2), repeat=3)), list(product(range(3), repeat=2))
    payoffs = [
        [
            [-sum((reply[m] - state - bias) ** 2 for state, m in enumerate(sent)) / 3 for reply in receivers]
            for sent in senders
        ]
        for bias in (Fraction(3, 5), Fraction(0))
    ]
    assert None not in sorted_starts({"payoffs": payoffs}, "smith", 40)[1]


@pytest.mark.parametrize("dynamic", ["combination", "straightforward"])
def test_a_weak_vertex_is_reached_though_its_lead_underflows(dynamic):
    matrix = [[-2, -1, 2, -2], [3, -1, 1, 0], [-1, -1, 0, -2], [2, -3, 0, 1]]
    supports = [limit and limit.support for limit in sorted_starts({"matrix": matrix}, dynamic, 40)[1]]
    assert supports.count((1,)) > 25


@pytest.mark.parametrize("dynamic", ["smith", "bnn"])
def test_a_path_that_lingers_at_a_saddle_on_a_kink_does_not_end_there(dynamic):
    """It passes (0, 1/2, 1/2), where all actions tie, and goes on to (2/3, 0, 1/3)."""
    game = verify.load({"matrix": [[-1, -1, 1], [-1, 0, 0], [0, 1, -1]]})
    sorter = Sorter(pose(game, {}, Settings(), dynamic=dynamic), 10_000)
    (outcome,) = sorter(np.array([[0.0004349, 0.6905559, 0.3090093]]))
    assert outcome < 0 or sorter.limits[outcome].support == (0, 2)


@pytest.mark.parametrize("dynamic", ["combination", "straightforward", "two-subpopulations"])
def test_the_mixed_dynamics_close_in_on_the_centre_of_rock_paper_scissors(dynamic):
    _, limits = sorted_starts("example:rock-paper-scissors", dynamic, 50)
    assert {limit and tuple(map(str, limit.point)) for limit in limits} == {("1/3",) * 3}


def test_no_funnel_is_found_round_a_stable_mix_that_repels():
    matrix = [[-4, 600, -1200], [-600, -1, 300], [1200, -300, -2]]
    question = pose(verify.load({"matrix": matrix}), {"p": "1/10"}, Settings(), dynamic="combination")
    assert not funnel(Integrator(question.population(question.model.centre, merge=False), 1e-4))


@pytest.mark.parametrize(
    ("game", "dynamic"),
    [("matching-pennies", "replicator-mutator"), ("pradelski-young-2", "logit")],
)
def test_every_start_of_a_stable_game_goes_to_its_one_perturbed_rest_point(game, dynamic):
    (basin,) = verify.basin(f"example:{game}", dynamic, samples=50).to_json()["basins"]
    assert basin["count"] == 50


def test_a_path_that_swings_along_an_edge_of_equilibria_is_not_at_rest():
    """Shares that die out decide whether 2 or 5 is best, and x2 swings about 1/2. Looks may catch it at one place."""
    matrix = [[-1, 1, 0, -1, -1], [0, 0, 1, 0, 1], [-1, -1, 1, 0, 1], [-1, 0, -1, -1, -1], [1, 0, -1, -1, 1]]
    assert {limit.kind for limit in sorted_starts({"matrix": matrix}, "combination", 110)[1] if limit} <= {"cycle"}


def test_an_irrational_limit_is_one_basin_however_it_is_found():
    """Some paths enter its small trap, and others rest just outside."""
    _, limits = sorted_starts("example:bargaining", "logit", 600)
    assert None not in limits
    assert len({limit.bounds for limit in limits}) == 4


def test_logit_is_followed_where_its_exponentials_overflow():
    game = {"matrix": [[100, 0, 0], [0, 200, 0], [0, 0, 300]]}
    assert None not in sorted_starts(game, "logit", 50)[1]


def test_excursions_from_one_corner_are_no_rounds_of_a_cycle():
    """The path leaves (0, 2/3, 1/3, 0, 0) along an edge and comes back, but never goes equally far."""
    matrix = [[-1, -1, 1, 0, -1], [0, -1, 1, -1, 1], [-1, -1, 1, 1, -1], [1, 0, -1, -1, 0], [1, -1, -1, -1, 0]]
    _, limits = sorted_starts({"matrix": matrix}, "straightforward", 12)
    assert "cycle" not in {limit and limit.kind for limit in limits}


def test_a_slow_spiral_outwards_is_seen_wherever_the_first_look_finds_it():
    _, limits = sorted_starts({"matrix": BAD}, "straightforward", 40)
    assert [limit and limit.kind for limit in limits].count("boundary") > 35


SADDLE = [[-7, 6, -2], [-5, 5, -7], [100003, -99991, -99993]]
FOCUS = [[-99999, 100003, -99999, 99994], [99992, -100006, -100003, 100008], [-99997, 100005, 99992, -99998]]


@pytest.mark.parametrize(
    ("matrix", "dynamic"), [(SADDLE, "replicator"), (SADDLE, "smith"), ([*FOCUS, [-1, -5, 99998, 9]], "replicator")]
)
def test_a_mix_that_repels_very_slowly_is_no_limit(matrix, dynamic):
    """The replicator's eigenvalues there are about -12,500 and 1.5, and -100,000 and 0.25 ± 2.7i."""
    question = pose(verify.load({"matrix": matrix}), {}, Settings(), dynamic=dynamic)
    mix = np.linalg.solve(np.array(matrix, dtype=float), np.ones(len(matrix)))
    assert limit_near(question.population(question.model.centre, merge=False), mix / mix.sum()) is None


def test_a_worker_rebuilds_the_same_sorter():
    sorter = Sorter(pose(verify.load("example:zeeman"), {}, Settings()), 100)
    starts = np.random.default_rng(0).exponential(size=(50, 3))
    assert pickle.loads(pickle.dumps(sorter))(starts).tolist() == sorter(starts).tolist()


def test_threads_may_meet_modes_that_the_scouts_did_not(monkeypatch):
    whole = verify.basin("example:zeeman", "combination", samples=200).to_json()
    monkeypatch.setattr("verify.search.basins.floats.CHUNK_WITH_SWITCHES", 50)
    monkeypatch.setattr("verify.search.basins.sorter.SCOUTS", 0)
    assert verify.basin("example:zeeman", "combination", samples=200).to_json() == whole


@pytest.mark.parametrize(
    ("matrix", "start"),
    [
        ([[0, 0, 0], [0, 1, -1], [0, -1, -1]], "0.8,0.001,0.199"),
        ([[-1, 1, 1, 0], [0, 1, 0, -1], [1, -1, -1, 0], [0, -1, 0, -1]], "0.3,0.001,0.6,0.099"),
    ],
)
def test_a_tied_action_that_outlasts_its_enemy_invades_in_the_end(matrix, start):
    """It and the last action fall like 1/t. But x_last / x2 falls like -2 ln t, so action 2 always takes over."""
    assert {limit.support for limit in sorted_starts({"matrix": matrix}, "replicator", 100)[1] if limit} == {(1,)}
    assert verify.basin({"matrix": matrix}, start=start, digits=10, seconds=2).support in (None, [2])


def test_so_does_one_in_a_group():
    """Alone beside action 1, action 2 earns x2² more, and action 3 holds it off only while it lasts."""
    game = {"group": 3, "payoff": ["0", "n2*(n2-1)/2 - n3", "-2*n3"]}
    assert {limit.support for limit in sorted_starts(game, "replicator", 200)[1] if limit} == {(1,)}


@pytest.mark.parametrize(("gain", "is_limit"), [(1, False), (-1, True)])
def test_tied_actions_of_two_populations_may_invade_later(gain, is_limit):
    """Against the other's second action, the second earns `gain`. Against its third, both unused actions lose."""
    own = np.array([[0, 0, 0], [0, gain, -1], [0, -1, -1]])
    game = verify.load({"actions": [list("abc"), list("def")], "payoffs": [own.tolist(), own.T.tolist()]})
    question = pose(game, {}, Settings(), dynamic="replicator")
    population = question.population(question.model.centre, merge=False)
    assert bool(limit_near(population, [1 - 1e-6, 1e-8, 1e-6] * 2)) == is_limit


@pytest.mark.parametrize(
    "matrix",
    [
        [[0, 2, 0, 0], [2, 0, 0, 0], [1, 1, 2, -22], [1, 1, 0, -20]],  # a stable mix, which keeps the steps short
        [[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 1, -201], [0, 0, 0, -200]],  # an edge of equilibria
    ],
)
def test_a_late_escape_is_foreseen_for_each_start(matrix):
    """Actions 3 and 4 both fall for ages. But x3 / x4 moves away from 1, and if it rises, action 3 takes over."""
    starts, limits = sorted_starts({"matrix": matrix}, "replicator", 400)
    stays = np.array([limit is not None and limit.support == (0, 1) for limit in limits])
    is_behind = starts[:, 2] < starts[:, 3]
    assert not stays[~is_behind].any()
    assert stays[is_behind].mean() > 0.95


@pytest.mark.parametrize("dynamic", ["replicator", "smith", "logit", "imitate-best"])
@pytest.mark.parametrize(
    "pole", ["1/(x1 - 1/2)", "log(x1^2 - x1 + 1/4)", "0/(x1 - 1/2)^2", "1/(Max(x1 - 1/2, 0) + Max(1/2 - x1, 0))"]
)
def test_no_path_passes_a_pole_that_all_payoffs_share(pole, dynamic):
    """Action 2 takes over, and x1 falls all the way."""
    starts, limits = sorted_starts({"fitness": [f"{pole} - 1", pole, f"{pole} - 1"]}, dynamic, 40)
    assert [limit is None for limit in limits] == (2 * starts[:, 0] > starts.sum(axis=1)).tolist()


def test_of_two_actions_that_overtake_together_the_better_is_followed():
    """Column 3 earns 4·x1 more than column 1, and x1 dies out. So paths circle without column 1."""
    payoffs = [[[2, 1, 0, 2], [0, 1, 1, 1], [2, 2, 0, 0]], [[-2, 1, 2, 0], [0, 1, 0, -2], [2, 0, 2, 1]]]
    _, limits = sorted_starts({"payoffs": payoffs}, "straightforward", 30)
    assert {(limit.kind, limit.support) for limit in limits if limit} == {("cycle", (1, 2, 4, 5))}
    assert limits.count(None) < 4


@pytest.mark.parametrize("dynamic", ["best-response", "imitate-best"])
def test_a_lead_that_only_fades_is_not_overtaken(dynamic):
    """Once action 1 is best, its lead (1 - x1)(1 + x1) - 3·x2 tends to 0 but stays positive."""
    starts, limits = sorted_starts({"fitness": ["1 - x1^2", "3*x2", "-1"]}, dynamic, 100)
    x = starts / starts.sum(axis=1, keepdims=True)
    is_second = [limit is not None and limit.support == (1,) for limit in limits]
    assert is_second == (3 * x[:, 1] > 1 - x[:, 0] ** 2).tolist()


@pytest.mark.parametrize("dynamic", ["replicator", "bnn", "imitate-best", "straightforward"])
@pytest.mark.parametrize(
    ("game", "edge"),
    [
        ({"fitness": ["1", "40*Max(1/20 - abs(x1 - 3/5), 0)"]}, 0.625),
        ({"fitness": ["1", "2*exp(-1000*(x1 - 3/5)^2)"]}, 0.6 + (np.log(2) / 1000) ** 0.5),
        ({"fitness": ["1", "2/(1 + 10000*(x1 - 3/5)^2)"]}, 0.61),
        # The edge is the greater root of 20·C(60, 36)·x^36·(1 - x)^24 = 1.
        ({"actions": ["A", "B"], "group": 61, "payoff": [[1] * 61, [20 * (k == 36) for k in range(61)]]}, 0.674786),
    ],
)
def test_no_path_leaps_over_a_narrow_peak(game, edge, dynamic):
    """Action 2 is better only on the peak, which ends at `edge`. Paths from the left stop where it begins."""
    starts, limits = sorted_starts(game, dynamic, 300)
    assert [limit.support for limit in limits] == [(0,) if a > edge * (a + b) else (0, 1) for a, b in starts]


@pytest.mark.parametrize("dynamic", ["best-response", "imitate-best", "straightforward"])
@pytest.mark.parametrize(
    ("game", "edge"),
    [
        ({"actions": ["A", "B"], "group": 3, "payoff": [[2, -2, 2], [0, 0, 0]]}, 0.5),
        ({"fitness": ["(2*x1 - 1)^2", "0"]}, 0.5),
        ({"fitness": ["abs(x1 - x2)", "0"]}, 0.5),
        ({"fitness": ["Max(1/2 - x1, 0) + Max(x1 - 3/4, 0)", "0"]}, 0.75),
    ],
)
def test_a_path_whose_lead_only_touches_zero_is_undecided(game, edge, dynamic):
    """Action 1 is never worse. From the left of `edge` a path meets a tie, where it may stop or go on."""
    starts, limits = sorted_starts(game, dynamic, 100)
    assert [limit and limit.support for limit in limits] == [(0,) if a > edge * (a + b) else None for a, b in starts]


@pytest.mark.parametrize("dynamic", ["best-response", "imitate-best"])
@pytest.mark.parametrize("lead", ["(x1 - x2)^2", "abs(x1 - 3/5)"])
@pytest.mark.parametrize(("more", "support"), [("0", None), ("10^-4", [1])])
def test_so_is_a_precise_one(lead, more, support, dynamic):
    game = {"fitness": [f"{lead} + {more}", "0", "-9"]}
    assert verify.basin(game, dynamic, start="1/4,7/10,1/20", digits=16, seconds=2).support == support


@pytest.mark.parametrize("dynamic", ["replicator", "smith"])
@pytest.mark.parametrize("lead", ["((x1 - 3/5)^2)^(1/3)", "abs(x1 - 3/5)^(9/10)", "abs(x1 - 3/5)^(1/4)"])
def test_a_path_that_may_stop_at_a_root_or_go_on_is_undecided(lead, dynamic):
    game = {"fitness": [lead, "0"]}
    assert verify.basin(game, dynamic, start="1/4,3/4", digits=16, seconds=2).status == "undecided"
    starts, limits = sorted_starts(game, dynamic, 40)
    assert [limit and limit.support for limit in limits] == [(0,) if 2 * a > 3 * b else None for a, b in starts]


@pytest.mark.parametrize("lead", ["1/10 + ((x1 - 3/5)^2)^(1/3)", "sqrt(1 - x1^2)", "1 - sqrt(Max(3/5 - x1, 0))"])
def test_a_root_that_cannot_stop_a_path_does_not(lead):
    assert verify.basin({"fitness": [lead, "0"]}, start="1/4,3/4", digits=16).support == [1]


@pytest.mark.parametrize(
    ("game", "rate"),
    [
        ({"matrix": [[3, 0, 0], [0, 2, 0], [0, 0, 1]]}, "x_j*sqrt(Max(pi_j - pi_i, 0))"),
        (verify.Game([[[3, 0], [0, 2]], [[2, 0], [0, 3]]]), "x_j*sqrt(Max(pi_j - pi_i, 0))"),
        ({"matrix": [[4, 0], [3, 2]]}, "x_j/(1 + exp(pi_i - pi_j))"),
    ],
)
def test_irrational_rates_lead_to_the_strict_equilibria_themselves(game, rate):
    result = verify.basin(game, "protocol", rate=rate, samples=100)
    assert not result.undecided
    assert all(basin.limit and basin.count for basin in result.basins)


def test_a_path_to_a_curve_of_rest_points_is_not_given_a_short_fraction_nearby():
    game = {"fitness": ["x2^2 - x1*x3", "x1*x3 - x2^2", "0"]}
    assert verify.basin(game, start="335/1000,334/1000,331/1000", digits=16, seconds=2).limit is None
    assert not verify.basin(game, samples=1000).basins


@pytest.mark.parametrize("rate", ["Max(pi_j - pi_i, 0)", "Max(pi_j - pi_i, 0)^2", "x_j*Max(0, 1 - pi_i)"])
def test_nor_is_one_to_a_line_of_them_along_a_kink(rate):
    """Two populations share two roads, and every state with x1 + x3 = 1 is at rest."""
    game = {"actions": [["a", "b"], ["c", "d"]], "fitness": ["2 - (x1 + x3)^2", "2 - x2 - x4"] * 2}
    assert not any(basin.limit for basin in verify.basin(game, "protocol", rate=rate, samples=60).basins)


@pytest.mark.parametrize(
    ("game", "dynamic", "options", "limit"),
    [
        ("example:matching-pennies", "protocol", {"rate": "Max(pi_j - pi_i, 0) + 1/100"}, [0.5] * 4),
        ("example:rock-paper-scissors", "protocol", {"rate": "Max(pi_j - pi_i, 0) + 1/1000"}, [1 / 3] * 3),
        ("example:optional-public-goods", "logit", {"noise": "1/100", "set": {"r": 3}}, [0.2679, 0.2709, 0.4612]),
        (
            {"fitness": ["Min(1, 2 - 3*x1)", "1 - x2", "Max(0, 1/2 - x3)"]},
            "protocol",
            {"rate": "x_j/(1 + exp(pi_i - pi_j))"},
            [0.5, 0.5, 0],
        ),
    ],
)
def test_paths_arrive_across_many_kinks_and_in_a_steep_field(game, dynamic, options, limit):
    (row,) = verify.basin(game, dynamic, samples=40, **options).to_json()["basins"]
    found = row["limit"] or [own["low"] for own in row["near"]]
    assert row["count"] == 40
    assert [float(Fraction(own)) for own in np.ravel(found)] == pytest.approx(limit, abs=1e-4)


def test_so_do_they_where_logit_all_but_drops_an_action():
    game = {"matrix": [["sqrt(2)", 0, 1], [0, 1, 2], [1, 3, 0]]}
    assert verify.basin(game, "logit", noise="1/300", samples=40).undecided == 0


def test_a_small_share_that_stops_falling_is_not_taken_for_unused():
    """Nobody switches for a gain under 1/10, so 0.287% or more stay on the third road."""
    game = {"fitness": ["-1 - 3/20*(2*x1)^4", "-6/5 - 3/20*(3*x2)^4", "-3/2 - 3/20*x3^4"]}
    start, rate = "1672/10000,8126/10000,202/10000", "Max(pi_j - pi_i - 1/10, 0)"
    assert verify.basin(game, "protocol", rate=rate, start=start, digits=16, seconds=2).support != [1, 2]
    assert sum(own.count for own in verify.basin(game, "protocol", rate=rate, samples=60).basins) < 10


@pytest.mark.parametrize("least", ["10^-5", "10^-8"])
@pytest.mark.parametrize("fitness", [["-x1^2", "-x2", "-2*x3"], ["-x1^2", "-x2^2", "-x3^2"], ["0", "-sqrt(x2)"]])
def test_a_narrow_region_of_rest_points_is_no_point(fitness, least):
    """Nobody switches for a gain under `least`, so each path stops where it first meets the region."""
    result = verify.basin({"fitness": fitness}, "protocol", rate=f"Max(pi_j - pi_i - {least}, 0)", samples=40)
    assert "point" not in [row["kind"] for row in result.to_json()["basins"]]


def test_nor_is_it_for_a_precise_path():
    game, rate = {"fitness": ["-x1^2", "-x2", "-2*x3"]}, "Max(pi_j - pi_i - 10^-7, 0)"
    assert verify.basin(game, "protocol", rate=rate, start="1/10,1/10,8/10", digits=16, seconds=2).kind != "point"


@pytest.mark.parametrize(
    ("lead", "is_limit"),
    [
        ("(1/3 - x1)^3", True),
        ("(x1 - 1/3)^3", False),
        ("(x1 - 1/3)^5", False),
        ("(x1 - 1/3)^2", False),
        ("-(x1 - 1/3)^2", True),
        ("(1/3 - x1)*((x1 - 1/3)^2 - 10^-10)", False),  # a saddle between two sinks
    ],
)
def test_a_flat_rest_point_is_a_limit_only_if_the_path_comes_all_the_way(lead, is_limit):
    question = pose(verify.load({"fitness": [lead, "x3 - x2", "x2 - x3"]}), {}, Settings(), dynamic="replicator")
    limit = limit_near(question.population(question.model.centre, merge=False), [0.3334, 0.3333, 0.3333])
    assert bool(limit) == is_limit


@pytest.mark.parametrize(
    ("first", "second", "is_limit"),
    [
        ("u^3", "v^3", False),
        ("u^4", "v^4", False),
        ("(u^2 + v^2)*(2*u - 9*v)", "(u^2 + v^2)*(2*v + 9*u)", False),
        ("(u^2 + v^2)*(9*v - 2*u)", "-(u^2 + v^2)*(2*v + 9*u)", True),
        ("-u^2", "-v^2", True),
    ],
)
def test_nor_if_two_flat_directions_repel(first, second, is_limit):
    leads = [own.replace("u", "(x1 - 1/4)").replace("v", "(x2 - 1/4)") for own in (first, second)]
    question = pose(verify.load({"fitness": [*leads, "x4 - x3", "x3 - x4"]}), {}, Settings(), dynamic="replicator")
    limit = limit_near(question.population(question.model.centre, merge=False), [0.2501, 0.2502, 0.24985, 0.24985])
    assert bool(limit) == is_limit


@pytest.mark.parametrize(
    ("first", "second", "is_limit"),
    [
        # These spirals cannot cross the line of rest points, so none gets to the centre.
        ("(u - v)^2*(v - 3*u)", "-(u - v)^2*(u + 3*v)", False),
        ("(u + 2*v)^2*(v - 3*u)", "-(u + 2*v)^2*(u + 3*v)", False),
        # The second population goes straight to 1/2, and then so does the first, at least from above.
        ("2*x1*x2 - x3", "-v", True),
        ("v - u^3", "-v", True),
        ("v^2 - u^3", "-v", True),
    ],
)
def test_a_flat_centre_is_a_limit_unless_other_rest_points_lead_up_to_it(first, second, is_limit):
    leads = [[own.replace("u", "(x1 - 1/2)").replace("v", "(x3 - 1/2)"), "0"] for own in (first, second)]
    _, limits = sorted_starts({"fitness": leads}, "replicator", 100)
    count = sum(bool(own and own.point and len(set(own.point)) == 1) for own in limits)
    assert count > 20 if is_limit else count == 0


@pytest.mark.parametrize(
    "fitness",
    [
        # Three vote by majority. The third is outvoted, and stops switching as the chance of deciding dies out.
        [["1 - x4*x6", "x3*x5"], ["1 - x2*x6", "x1*x5"], ["x2*x4", "1 - x1*x3"]],
        # x2 - x4 never changes, so just one of them dies out.
        [["x4*x5", "0"], ["x2*x5", "0"], ["x1*x3 + 1", "0"]],
    ],
)
def test_a_path_that_stops_just_short_of_the_end_of_a_set_is_not_counted_for_that_end(fitness):
    _, limits = sorted_starts({"fitness": fitness}, "smith", 5000)
    assert {own.kind for own in limits if own} == {"set"}
    assert limits.count(None) < 250


SQUARED = {"rate": "Max(pi_j - pibar, 0)^2"}


@pytest.mark.parametrize(
    ("fitness", "dynamic", "parameters", "shares"),
    [
        # A copy of the first action keeps what it has, and the set meets the face at a slant.
        (["1/2 - 2*(x1 + x3)^2", "0", "1/2 - 2*(x1 + x3)^2"], "bnn", {}, [0.0005, 0.5, 0.4995]),
        (["1 - 2*(x1 + x3)^2", "0", "1 - 2*(x1 + x3)^2"], "bnn", {}, [0.0005, 1 - 0.5**0.5, 0.5**0.5 - 0.0005]),
        # x2 hardly moves, since it loses only against x4.
        ([["1", "x3"], ["1", "0"]], "protocol", SQUARED, [0.9995, 0.0005, 1 - 1e-6, 1e-6]),
    ],
)
def test_nor_is_one_that_closes_in_slowly(fitness, dynamic, parameters, shares):
    question = pose(verify.load({"fitness": fitness}), parameters, Settings(), dynamic=dynamic)
    assert limit_near(question.population(question.model.centre, merge=False), shares) is None


@pytest.mark.parametrize(
    ("fitness", "dynamic", "parameters"),
    [
        ([["1", "2*x4 - 10*x3"], ["-x2/10", "0"]], "protocol", SQUARED),
        ([["0", "1 - 10*x3^2"], ["-x2/10000", "0"]], "bnn", {}),
    ],
)
def test_entrants_who_die_out_slowly_carry_every_path_off_the_set_that_deters_them(fitness, dynamic, parameters):
    """Fighting falls like a power of the logarithm of time, until entry pays."""
    _, limits = sorted_starts({"fitness": fitness}, dynamic, 100, **parameters)
    assert {own.support for own in limits if own} == {(1, 3)}


def test_a_root_that_floats_find_slowly_at_a_kink_is_a_limit():
    fitness = [
        "x3^4 + 6*x2^2*x3^2 + x2^4 + 4*x1*x3^3 + 12*x1^2*(x2 + x3)^2 + 4*x1^3*x3",
        "4*x2*x3^3 + 4*x2^3*x3 + 12*x1*x2^2*x3 + 4*x1*x2^3 + 6*x1^2*x2^2 + 4*x1^3*(x2 + x3) + x1^4",
        "2*x2^4 + 4*x1*x3^3 + 24*x1*x2^2*x3 + 12*x1^2*x2*x3 + 8*x1^3*x2",
    ]
    question = pose(verify.load({"fitness": fitness}), {}, Settings(), dynamic="bnn")
    limit = limit_near(question.population(question.model.centre, merge=False), [0.00968075, 0.69404533, 0.29627392])
    low, high = map(float, limit.bounds[0])
    assert low < 0.00874531313619 < high < low + 1e-8  # by mpmath


# At rest for x1 from 1/5 to 3/10 and from 7/10 to 4/5, with a source at 1/2.
TWO_STRETCHES = (
    "Max(1/5 - x1, 0) - Max(Min(x1 - 3/10, 1/2 - x1), 0) + Max(Min(x1 - 1/2, 7/10 - x1), 0) - Max(x1 - 4/5, 0)"
)


@pytest.mark.parametrize("dynamic", ["replicator", "smith"])
@pytest.mark.parametrize("fitness", [[TWO_STRETCHES, "0"], ["(1/5 - x1)*(x1 - 1/2)*(x1 - 4/5)", "0", "0"]])
def test_two_sets_with_one_support_are_not_one_basin(fitness, dynamic):
    starts, limits = sorted_starts({"fitness": fitness}, dynamic, 200)
    sides = 2 * starts[:, 0] > starts.sum(axis=1)
    assert len({side for side, limit in zip(sides, limits, strict=True) if limit}) == 1


def test_nor_are_two_sets_of_equilibria_on_one_edge_of_rest_points():
    """Action 3 invades the middle of the edge. Every path keeps the ratio of the other two."""
    starts, limits = sorted_starts({"fitness": ["0", "0", "1/100 - (x1 - x2)^2 - x3"]}, "replicator", 200)
    assert len({a > b for (a, b, _), own in zip(starts, limits, strict=True) if own and own.kind == "set"}) == 1


@pytest.mark.parametrize("dynamic", ["replicator", "smith"])
@pytest.mark.parametrize("both", ["0", "Max(x1 - 2/5, 0)"])
def test_a_set_is_one_basin_with_its_ends(both, dynamic):
    game = {"fitness": [f"Max(3/10 - x1, 0) - Max(x1 - 3/5, 0) + {both}", both]}
    rows = verify.basin(game, dynamic, samples=100).to_json()["basins"]
    assert [(row["kind"], row["count"]) for row in rows] == [("set", 100)]


def test_a_strict_equilibrium_that_is_not_at_rest_has_no_row():
    result = verify.basin({"matrix": [[4, 0], [3, 2]]}, "protocol", rate="exp(20*(pi_j - pibar))", samples=100)
    assert [(basin.limit, basin.count > 0) for basin in result.basins] == [(None, True)] * 2


def test_paths_that_stop_at_the_edge_of_a_region_of_rest_points_count_for_it():
    """Nobody switches once every action earns the aspiration of 1."""
    game = {"matrix": [[0, 6, -4], [-3, 0, 5], [-1, 3, 0]]}
    result = verify.basin(game, "protocol", rate="x_j*Max(0, 1 - pi_i)", samples=2000)
    assert [basin.support for basin in result.basins if basin.limit] == [[1], [1, 2, 3]]
    assert result.undecided < 0.03


def test_so_do_those_that_stop_at_its_corners():
    game = {"fitness": ["-Max(x1 - 1/2, 0)", "-Max(x2 - 2/5, 0)", "-Max(x3 - 3/10, 0)"]}
    result = verify.basin(game, samples=200)
    assert [(basin.limit, basin.support) for basin in result.basins] == [(None, [1, 2, 3])]
    assert result.undecided < 0.03


def test_no_path_leaps_over_a_steep_fall_in_a_rate():
    """Action 1 is worse only from x1 = 0.475 to 0.525, and elsewhere the rates hardly vary."""
    game, rate = {"fitness": ["(2*x1 - 1)^2 - 1/400", "0"]}, "x_j*(1 + tanh(100*(pi_j - pi_i)))"
    starts, limits = sorted_starts(game, "protocol", 2000, rate=rate)
    assert [limit.support == (0,) for limit in limits] == [a > 0.525 * (a + b) for a, b in starts]


@pytest.mark.parametrize("dynamic", ["replicator", "imitate-best"])
def test_a_precise_path_stops_at_a_narrow_peak_too(dynamic):
    game = {"fitness": ["1", "2*exp(-100000*(x1 - 3/5)^2)", "-9"]}
    assert verify.basin(game, dynamic, start="1/10,89/100,1/100", digits=16, seconds=2).support != [1]


@pytest.mark.parametrize("dynamic", ["replicator", "smith", "imitate-best"])
@pytest.mark.parametrize("peak", ["10^24*(x1 - 3/5)^2", "10^80*(x1 - 3/5)^2", "10^40*abs(x1 - 3/5)"])
def test_a_precise_path_does_not_pass_kinks_that_its_digits_cannot_tell_apart(peak, dynamic):
    game = {"fitness": ["1", f"2*Max(1 - {peak}, 0)", "-9"]}
    assert verify.basin(game, dynamic, start="1/4,7/10,1/20", digits=16, seconds=1).support != [1]


def goes_on_from(edge, game, dynamic, count):
    """Whether action 2 dies out from just those starts that are beyond the edge, with none undecided."""
    starts, limits = sorted_starts({"fitness": game}, dynamic, count)
    return [limit and limit.support for limit in limits] == [(0,) if a > edge * (a + b) else (0, 1) for a, b in starts]


@pytest.mark.parametrize("dynamic", ["replicator", "smith", "imitate-best"])
@pytest.mark.parametrize(
    "peak",
    [
        "2*Max(1 - 10^5*abs(x1 - 3/5), 0)",
        "2*Max(1 - 10^6*(x1 - 3/5)^2, 0)",
        "1020*(Max(x1 - 599/1000, 0) - 2*Max(x1 - 3/5, 0) + Max(x1 - 601/1000, 0))",
    ],
)
def test_no_path_leaps_over_a_peak_between_close_kinks(peak, dynamic):
    assert goes_on_from(0.6, ["1", peak], dynamic, 200)


@pytest.mark.parametrize("dynamic", ["replicator", "smith", "imitate-best"])
@pytest.mark.parametrize(
    "peak",
    [
        "2*Max(1 - 10^8*abs(x1 - 3/5), 0)",
        "2*Max(1 - 10^20*abs(x1 - 3/5), 0)",
        "2*Max(1 - 10^40*(x1 - 3/5)^2, 0)^(3/2)",
        "2*10^8*(Max(x1 - 3/5 + 10^-8, 0) - 2*Max(x1 - 3/5, 0) + Max(x1 - 3/5 - 10^-8, 0))",
    ],
)
def test_no_peak_between_kinks_is_too_narrow_to_stop_a_path(peak, dynamic):
    starts, limits = sorted_starts({"fitness": ["1", peak]}, dynamic, 30)
    assert not any(own and own.support == (0,) for own, (a, b) in zip(limits, starts, strict=True) if a < 1.5 * b)


@pytest.mark.parametrize("peak", ["Max(1 - 10^3*abs(x_i - 3/5), 0)", "exp(-10^6*(x_i - 3/5)^2)"])
def test_a_peak_in_a_rate_stops_paths_though_payoffs_are_linear(peak):
    """Players take up action 1, but drop it fast when it has 3/5 of them."""
    rate = f"x_j*(1 + pi_j + 9*(1 - pi_j)*{peak})"
    starts, limits = sorted_starts({"matrix": [[1, 1], [0, 0]]}, "protocol", 200, rate=rate)
    assert [limit and limit.support for limit in limits] == [(0,) if a > 1.5 * b else (0, 1) for a, b in starts]


@pytest.mark.parametrize(
    ("gap", "edge", "dynamic"),
    [
        ("((x1 - 79/100)^2 - 1/300^2)*exp(3*x1)", 0.79 + 1 / 300, "bnn"),
        ("((x1 - 21/100)^2 - 1/300^2)*exp(3*x1)", 0.21 + 1 / 300, "replicator"),
        ("((x1 - 13/25)^2 - 1/1000^2)/(x1 + 1/10)", 0.521, "smith"),
        ("((x1 - 7/50)^2 - 1/30^2)/(x1 + 1/10)", 0.14 + 1 / 30, "imitate-best"),
        ("((x1 - 17/100)^2 - 1/300^2)/(x1 + 1/10)", 0.17 + 1 / 300, "imitate-best"),
    ],
)
def test_no_path_leaps_over_a_pair_of_rest_points(gap, edge, dynamic):
    assert goes_on_from(edge, [gap, "0"], dynamic, 1500)


def test_a_slow_path_just_past_a_source_does_not_count_for_the_sink_behind_it():
    game = {"fitness": ["x1 + ((x1 - 17/100)^2 - 10^-8)/(x1 + 1/10)", "x1"]}
    starts, limits = sorted_starts(game, "best-response", 1500)
    assert not any(own and 1 in own.support for own, (a, b) in zip(limits, starts, strict=True) if a > 0.1703 * (a + b))


@pytest.mark.parametrize(
    ("game", "start"),
    [
        ({"fitness": ["1 + x1^4", "1", "0"]}, "10^-4,1/2 - 10^-4,1/2"),
        ({"fitness": ["1 + x1^12", "1", "1", "0"]}, "1/1000,249/1000,1/4,1/2"),
        ({"fitness": ["1 + x2^4", "1 + x1^4", "1", "0"]}, "10^-4,10^-4,1/2 - 2*10^-4,1/2"),
        ({"fitness": ["(x1 - 1/2)^2 + 10^-40", "0"]}, "1/4,3/4"),
    ],
)
def test_a_precise_path_does_not_end_in_a_slow_phase(game, start):
    """Action 1 ends with at least half of the players, and the last action with none."""
    support = verify.basin(game, start=start, digits=16, seconds=1).support
    assert support is None or (1 in support and len(game["fitness"]) not in support)


def two_roles(row, column):
    return {"actions": [list("ABC"), list("LR")], "payoffs": [row, column]}


def test_a_spiral_that_a_dying_action_drives_has_a_limit():
    """B loses on A whenever R is played. Once B is rare enough, L beats R for good."""
    game = two_roles([[1, 0], [1, "-1/100000"], [0, 1]], [["1/100000", 0], ["-99999/100000", 0], ["1/100000", 0]])
    _, limits = sorted_starts(game, "replicator", 200)
    assert {own.kind for own in limits if own} <= {"set"}


def test_a_closed_orbit_very_near_the_boundary_is_no_spiral():
    """C dies out, and what is left is a game of matching pennies, in which every orbit is closed."""
    game = two_roles([[1, 0], [0, "1/1000"], [-1, -1]], [[0, "1/1000"], [1, 0], [0, 0]])
    _, limits = sorted_starts(game, "replicator", 1000)
    assert {own.kind for own in limits if own} == {"cycle"}


@pytest.mark.parametrize(
    "dynamic", ["best-response", "imitate-best", "combination", "straightforward", "two-subpopulations"]
)
def test_a_line_of_equilibria_that_paths_cross_is_no_limit(dynamic):
    """Action 1 earns the mean of the others. Paths head for action 3 up to the line, and for action 2 beyond it."""
    _, limits = sorted_starts({"matrix": [[1, 0, 0], [0, 2, 1], [2, -2, -1]]}, dynamic, 400)
    assert {own.support for own in limits if own} == {(1,)}


def test_a_line_of_equilibria_that_holds_its_paths_is_a_limit():
    """Hawk, Dove, and an even mix of the two."""
    _, limits = sorted_starts({"matrix": [[-2, 4, 1], [0, 2, 1], [-1, 3, 1]]}, "best-response", 100)
    assert {own.kind for own in limits if own} == {"set"}


def test_a_precise_path_does_not_end_while_a_dying_action_gains_on_the_best():
    """If x1 < 2 x2, then x2 outlasts x1 and x4 beside action 3. It becomes the best response, and takes over."""
    game = {"matrix": [[1, 0, 2, 1], [0, 2, 2, 1], [2, 1, 2, 2], [2, -2, 2, 1]]}
    result = verify.basin(game, "combination", start="0.1954,0.0979,0.14583,0.56087", digits=16, seconds=3)
    assert result.support in (None, [2])
    result = verify.basin(game, "combination", start="0.1954,0.0979,0.14583,0.56087")
    assert (result.status, result.support) == ("proved", [2])


@pytest.mark.parametrize(
    ("payoff", "rival", "least"),
    [
        ([[3, 3, 3], [2, 1, 3]], "straightforward", 0.9),
        ([[1, 1, 2, 0, 3, 3], [3, 1, 3, 1, 0, 3], [2, 3, 0, 0, 3, 2]], "smith", 0.3),
    ],
)
def test_two_dynamics_agree_on_a_point_however_each_describes_it(payoff, rival, least):
    game = {"actions": list("ABC")[: len(payoff)], "group": 3, "payoff": payoff}
    assert verify.basin(game, compare=rival, samples=300).overlap["low"] > least


@pytest.mark.parametrize("dynamic", ["combination", "straightforward"])
@pytest.mark.parametrize("gains", [(-(10**4), 1, 1), (-(10**7), 1, 1), (-(10**7), 1, 10**7)])
def test_a_crossed_line_is_no_limit_however_uneven_the_payoffs(gains, dynamic):
    """Action 2 is best on one side, where it raises its own lead. On the other, action 3 lowers its own."""
    _, limits = sorted_starts({"matrix": [[0, 0, 0], list(gains), [-gain for gain in gains]]}, dynamic, 100)
    assert {own.support for own in limits if own} <= {(1,)}


def test_a_line_that_is_crossed_at_its_end_is_no_limit():
    """Action 2 has all but died out when it becomes the best response."""
    game = {"matrix": [[0, 0, 0], [-300, 1, 300], [1, "-1/300", -1]]}
    assert {own.support for own in sorted_starts(game, "straightforward", 200)[1] if own} == {(1,)}


def test_a_path_that_closes_in_on_a_tie_of_all_until_rounding_stops_it_counts():
    game = {"matrix": [[0, 1, 2, 1], [1, 1, 2, 1], [2, 2, 0, 2], [0, 1, 2, 1]]}
    assert sum(map(bool, sorted_starts(game, "combination", 100)[1])) > 70


def test_a_logit_rest_point_is_not_the_vertex_beside_it():
    """It gives each other action a share of about exp(-30)."""
    result = verify.basin({"matrix": [[3, 0, 0], [0, 3, 0], [0, 0, 3]]}, compare="logit", samples=300)
    assert result.overlap["count"] == 0
    assert result.overlap["high"] < 0.03


@pytest.mark.parametrize("dynamic", ["best-response", "imitate-best"])
def test_a_path_that_may_keep_a_tie_for_ever_is_undecided(dynamic):
    """Action 1 earns the mean of 2 and 3. Where 2 catches up with 3, a path may head for 2, or for 1 and end there."""
    matrix = np.array([[4, 3, 2, 1, 1], [4, 4, 4, 0, 0], [4, 2, 0, 2, 2], [4, 0, 4, 0, 0], [0, 2, 4, 2, 2]])
    starts, limits = sorted_starts({"matrix": matrix.tolist()}, dynamic, 200)
    firsts = (starts @ matrix.T).argmax(axis=1)
    assert {own and own.support for own, first in zip(limits, firsts, strict=True) if first == 1} == {(1,)}
    assert {own and own.support for own, first in zip(limits, firsts, strict=True) if first == 2} == {None, (4,)}


def test_a_tie_whose_one_way_on_is_not_proved_is_passed():
    """Two demands that earn the same against each other may tie with a third."""
    assert None not in sorted_starts("example:bargaining", "best-response", 400)[1]


def test_a_bnn_path_ends_at_a_weak_mix_if_the_action_that_could_invade_stays_below_the_mean():
    """Hawk, Dove, Bully and Retaliator. Doves die out no faster than Retaliators, and keep them from gaining."""
    matrix = np.array([[-10, 50, 50, -10], [0, 15, 0, 15], [0, 50, 25, 0], [-10, 15, 50, 15]])
    starts, limits = sorted_starts({"matrix": matrix.tolist()}, "bnn", 30)

    def velocity(_, x):
        excess = (matrix @ x - x @ matrix @ x).clip(0)
        return excess - x * excess.sum()

    for start, limit in zip(starts, limits, strict=True):
        end = solve_ivp(velocity, (0, 100), start / start.sum(), "LSODA", rtol=1e-8, atol=1e-12).y[:, -1]
        assert limit.support == ((0, 2) if end[0] > 0.5 else (1, 3))
    assert {limit.support for limit in limits} == {(0, 2), (1, 3)}


@pytest.mark.parametrize("rates", [(1, 1, 10), (1, 2, 3, 4), (1, 1, 1, 1, 1)])
def test_no_best_response_leaves_the_mix_of_a_hypercycle(rates):
    """None of these games is stable. Away from the mix the best payoff is higher than at it, and only falls."""
    matrix = np.roll(np.diag(rates), 1, axis=0).tolist()
    limits = sorted_starts({"matrix": matrix}, "straightforward", 20)[1]
    assert {limit and limit.support for limit in limits} == {tuple(range(len(rates)))}


def test_a_bnn_path_does_not_end_at_a_weak_mix_if_an_action_that_is_all_but_best_still_gains():
    """The last action gains on the third, until it lets the fourth invade. That takes a time of over 1,000."""
    near = "4999999/10000000"
    rows = [[0, 1, 0, 0, 0], [1, 0, 0, 0, 0], [0] * 5, ["1/2", "1/2", -3, 1, 1], [near, near, "-499/1000", 0, 0]]
    limits = sorted_starts({"matrix": rows}, "bnn", 30)[1]
    assert {limit.support for limit in limits if limit} == {(3,)}
