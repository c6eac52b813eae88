"""Every rule of a move, and every witness that can be put together, against a simulation."""

import random
from contextlib import suppress
from itertools import combinations, permutations

import pytest
from flint import fmpq

from tests.conftest import IS_LONG
from tests.dynamics import IDENTITY, question, rows, sign, two_players, vector
from verify.base.errors import Rejected
from verify.exact.reals import Field
from verify.kernel.dynamics.best_replies import End, Flow, best_reply_setting
from verify.kernel.dynamics.limits import CYCLE, Limit
from verify.kernel.dynamics.moves import apply_move
from verify.kernel.dynamics.plain import plain_end

FIELD = Field([])
PENNIES = ("2 -1; -1 1", "-1 1; 3 -1")


def after(matrix, starts, move, keep_starts=False):
    flow = Flow(rows(matrix), keep_starts)
    result = apply_move(flow, list(map(flow.point, rows(starts))), move, FIELD)
    return result if isinstance(result, End) else [point[: flow.size] for point in result]


@pytest.mark.parametrize(
    ("matrix", "start", "move", "result"),
    [
        ("0 2; 1 0", "1 3", ["advance", [0], 1], rows("6 3")),
        ("0 2; 1 0", "2 1", ["arrive", [0, 1]], End(vector("2/3 1/3"))),
        ("1 0; 0 1; 5 5", "1 2", ["stop", []], End(vector("1/3 2/3"))),
        ("2 2; 0 0; 3 -9", "11 1", ["stop", [0]], End(vector("11/12 1/12"))),
        ("0 1; 0 0", "1 0", ["arrive", [0]], End(vector("1 0"))),  # weak dominance is enough in one population
    ],
)
def test_moves(matrix, start, move, result):
    assert after(matrix, start, move) == result


@pytest.mark.parametrize(
    ("matrix", "start", "move", "reason"),
    [
        ("1 0; 0 1; 5 5", "1 2", ["arrive", [0]], "need not go that way"),  # only an absent action is best
        ("1 0; 0 1; 5 5", "1 2", ["advance", [1], 0], "need not go that way"),
        ("1 0; 0 1; 5 5", "1 2", ["stop", [1]], "need not go that way"),
        ("2 0; 0 1; 1 1", "1 1", ["arrive", [0]], "may also wait"),
        ("2 2; 0 0; 3 -9", "11 1", ["arrive", [0]], "catches up"),
        ("2 2; 0 0; 3 -9", "11 1", ["advance", [0], 2], "does not catch up"),
        ("2 2; 0 0; 3 -9", "11 1", ["stop", []], "goes on"),
        ("2 2; 0 0; 3 -9", "1 1", ["stop", [0]], "goes on"),
        ("1 0; 0 1; 5 5", "1 2; 2 1", ["stop", []], "single path"),
        ("1 1; 1 1", "1 1", ["arrive", [0]], "need not go that way"),
        ("1 1; 1 1", "1 1", ["arrive", [0, 1]], "no mix"),
        (IDENTITY, "2 1 0; 1 2 0", ["arrive", [0]], "need not go that way"),
        (IDENTITY, "2 1 0", ["advance", [0], 1], "does not catch up"),
        ("0 9; 1 0; 2 0", "0 1", ["advance", [0], 1], "catches up first"),
        *((IDENTITY, "2 1 0", ["arrive", own], "no such set") for own in ([], [0, 0], [1, 0])),
    ],
)
def test_forged_moves(matrix, start, move, reason):
    with pytest.raises(Rejected, match=reason):
        after(matrix, start, move)


def test_a_piece_keeps_its_starts_and_cannot_stop():
    assert after("0 2; 1 0", "0 1; 2 1", ["advance", [0], 1], keep_starts=True) == rows("0 1; 2 1")
    with pytest.raises(Rejected, match="single path"):
        after("1 0; 0 1; 5 5", "1 2", ["stop", []], keep_starts=True)


def test_only_best_response_can_add_weight_to_an_absent_action():
    for dynamic, size in (("best-response", 3), ("imitate-best", 2)):
        flow, weights, lifted = best_reply_setting(question("1 0 0; 0 2 0; 3 3 3", dynamic), vector("0 3/4 1/4"))
        assert (flow.size, len(flow.rows), lifted(weights)) == (size, 3, vector("0 3/4 1/4"))


def accepted_ends(flow, points, depth):
    """Where every witness of so many moves, or fewer, says that the path goes."""
    sets = [list(own) for size in range(len(flow.rows) + 1) for own in combinations(flow.rows, size)]
    moves = [[name, own] for name in ("arrive", "stop", "settle") for own in sets]
    moves += [["advance", own, j] for own in sets for j in flow.rows]
    for move in moves + [["spiral", list(own)] for own in permutations(flow.rows, 3)] if depth else ():
        with suppress(Rejected):
            result = apply_move(flow, points, move, FIELD)
            yield from [result] if isinstance(result, End) else accepted_ends(flow, result, depth - 1)


def simulated(matrix, start, imitates, source):
    """Equal small steps towards a best response, drawn at random, in whole numbers. Copies move together."""
    weights = [int(share * 10**4) for share in start]
    present = [k for k, weight in enumerate(weights) if weight or not imitates]
    for _ in range(5000):
        payoffs = [sum(a * weight for a, weight in zip(row, weights, strict=True)) for row in matrix]
        best = source.choice([i for i, payoff in enumerate(payoffs) if payoff == max(payoffs)])
        copies = [i for i in present if all(matrix[i][k] == matrix[best][k] for k in present)] if imitates else [best]
        shares = [start[i] if imitates else 1 for i in copies]
        for i, share in zip(copies, shares, strict=True):
            weights[i] += int(100 * share / sum(shares))
    return [weight / sum(weights) for weight in weights]


@pytest.mark.parametrize("dynamic", ["best-response", "imitate-best"])
def test_no_witness_proves_a_wrong_limit_in_games_full_of_ties(dynamic):
    source, proved = random.Random(1), 0
    for _ in range(400 if IS_LONG else 20):
        size = source.choice([3, 3, 4])
        matrix = [[source.randint(-1, 2) for _ in range(size)] for _ in range(size)]
        counts = [source.randint(0, 2) for _ in range(size - 1)]
        start = vector(" ".join(f"{count}/{sum(counts) + 1}" for count in [*counts, 1]))
        asked = question(";".join(" ".join(map(str, row)) for row in matrix), dynamic)
        flow, weights, lifted = best_reply_setting(asked, start)
        ends = [] if plain_end(asked, start, sign) else list(accepted_ends(flow, [flow.point(weights)], 4))
        assert all(end == ends[0] for end in ends)
        if ends and ends[0].limit:
            proved += 1
            reached = simulated(matrix, list(map(float, start)), asked.law.imitates, source)
            assert reached == pytest.approx(list(map(float, lifted(ends[0].limit))), abs=0.08), (matrix, start)
    assert proved >= 5


def test_one_action_and_a_rival_that_is_absent():
    assert (Flow(rows("7")).size, Flow(rows("7")).direction((0,))) == (1, [1, 7])


def test_a_move_must_heed_the_other_population():
    flow = Flow(two_players("1 0; 0 2", "2 0; 0 1").matrix, sizes=[2, 2])
    with pytest.raises(Rejected, match="catches up first"):
        flow.advance([flow.point(vector("3/10 7/10 99/100 1/100"))], (0, 3), 1)


def test_two_populations_leave_a_tie_in_one_way_only_if_they_defeat_themselves():
    pennies, sexes = (Flow(two_players(*own).matrix, sizes=[2, 2]) for own in (PENNIES, ("3 0; 0 2", "2 0; 0 3")))
    mix = vector("2/3 1/3 2/5 3/5")
    assert pennies.arrive([pennies.point(mix)], (0, 1, 2, 3)) == End(mix)
    with pytest.raises(Rejected, match="need not go that way"):
        sexes.arrive([sexes.point(vector("3/5 2/5 2/5 3/5"))], (0, 1, 2, 3))


def test_an_end_is_lifted_to_the_game_s_actions():
    def lifted(mix):
        return [fmpq(0), *mix]

    assert End(vector("1/4 3/4")).reached(lifted) == Limit.at(vector("0 1/4 3/4"))
    assert End(None).reached(lifted) == Limit(CYCLE)
    assert End(None, Limit(CYCLE, (0, 1), corners=(vector("1/4 3/4"),))).reached(lifted) == Limit(
        CYCLE, (1, 2), corners=(vector("0 1/4 3/4"),)
    )


def test_the_wait_is_the_lag_over_the_rate_of_catching_up():
    """At (1, 3) the first action leads by 6 - 3, and each unit of its weight takes 3 off that."""
    flow = Flow(rows("0 2; 3 0"))
    assert flow.wait(flow.point(vector("1 3")), (0,), 1) == 1
