"""Every rule of a move, and every witness that can be put together, against a simulation."""

import random
from contextlib import suppress
from itertools import combinations, permutations

import pytest
from flint import fmpq

from tests.conftest import IS_LONG
from tests.dynamics import BAD, EVEN, GOOD, IDENTITY, ROUND_FOUR, question, rows, sign, two_players, vector
from verify.base.errors import Rejected
from verify.exact.reals import Field
from verify.kernel.dynamics.best_replies import End, Flow, apply_move, best_reply_setting
from verify.kernel.dynamics.limits import CYCLE, Limit
from verify.kernel.dynamics.plain import plain_end

FIELD = Field([])
ROUND = [[[1], 2], [[2], 3], [[3], 0], [[0], 1]]
CONE = [
    ["357739/400000", "-2801/2000000", "5637/500000", "95779/1000000"],
    ["354539/400000", "13199/2000000", "5137/500000", "96779/1000000"],
    ["359139/400000", "-3801/2000000", "4637/500000", "94779/1000000"],
]
ON_THE_POLYGON = "1071417/1200000 6597/6000000 15411/1500000 287337/3000000"
SHAPLEY = tuple(map(tuple, rows("1/7 2/7 4/7; 4/7 1/7 2/7; 2/7 4/7 1/7")))
PENNIES = ("2 -1; -1 1", "-1 1; 3 -1")
TURN = ["spiral", [0, 1, 2]]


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
        (GOOD, "1 3 4", TURN, rows("5 5 5")),
        (EVEN, "1 2 3", TURN, End(vector("1/3 1/3 1/3"))),
        (BAD, "1 2 4", TURN, End(None, Limit(CYCLE, (0, 1, 2), corners=SHAPLEY))),
        (EVEN, "1 0 0", ["settle", [0, 1, 2]], End(vector("1/3 1/3 1/3"))),
        ("0 2; 1 0; -1 3", "21 10", ["settle", [0, 1]], End(vector("2/3 1/3"))),
        (IDENTITY, "1 1 0; 1/2 0 1/4", ["settle", [0]], End(vector("1 0 0"))),  # a piece may touch the rim
        (ROUND_FOUR, ON_THE_POLYGON, ["circle", CONE, ROUND * 2], End(None, Limit())),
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
        ("1 0; 0 1; 5 5", "1 2", ["settle", [1]], "need not attract"),
        ("1 0; 0 1; 5 5", "1 2", ["settle", [2]], "need not attract"),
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
        *((IDENTITY, "2 1 0", ["arrive", own], "actions must") for own in ([3], [-1], [False], "0", None)),
        *((GOOD, "1 3 4", ["spiral", own], "not form a cycle") for own in ([], [0, 1], [0, 1, 1], [2, 1, 0])),
        (GOOD, "1 0 0", TURN, "interferes with"),
        (f"{GOOD}; 17/50 17/50 17/50", "1 3 4", TURN, "before the spiral ends"),
        (f"{EVEN}; 1 0 -9/10", "1 2 3", TURN, "interferes with|gains on"),
        (f"{EVEN}; 1/100 1/100 1/100", "1 2 3", TURN, "gains on"),
        (BAD, "1 0 0", ["settle", [0, 1, 2]], "need not attract"),
        (IDENTITY, "1 0 0", ["settle", []], "need not attract"),
        (IDENTITY, "1 1 0", ["settle", [0]], "not yet bound"),
        (IDENTITY, "2 1 0; 1 2 0", ["settle", [0]], "not yet bound"),
        ("0 2; 1 0; -1 3", "1 1", ["settle", [0, 1]], "not yet bound"),
        (ROUND_FOUR, ON_THE_POLYGON, ["circle", CONE, []], "shrink to a point"),
        (ROUND_FOUR, ON_THE_POLYGON, ["circle", CONE, ROUND[:3]], "leave the cone"),
        (ROUND_FOUR, "360939/400000 -18801/2000000 6137/500000 94779/1000000", ["circle", CONE, ROUND * 2], "leave"),
        (ROUND_FOUR, "1 0 0 0", ["circle", CONE, ROUND * 2], "leave the cone"),
        (ROUND_FOUR, ON_THE_POLYGON, ["circle", [*CONE, ["1", "0", "0", "0"]], ROUND], "straddles"),
        (ROUND_FOUR, ON_THE_POLYGON, ["circle", [["0"] * 4], ROUND], "no cone"),
        (ROUND_FOUR, ON_THE_POLYGON, ["circle", [*CONE, ["0"] * 4], ROUND], "no cone"),
        (ROUND_FOUR, ON_THE_POLYGON, ["circle", [], ROUND], "no rows"),
        (ROUND_FOUR, ON_THE_POLYGON, ["circle", [["1"]], ROUND], "4 items"),
        (ROUND_FOUR, ON_THE_POLYGON, ["circle", CONE, [[[1]]]], "2 items"),
        (GOOD, "1 3 4", ["circle", [["1", "3", "4"], ["1", "1", "1"]], [[[0], 1], [[1], 2], [[2], 0]]], "straddles"),
        *((IDENTITY, "2 1 0", move, "not one of") for move in (None, [], "arrive", ["mix", [0]], ["arrive", [0], 1])),
    ],
)
def test_forged_moves(matrix, start, move, reason):
    with pytest.raises(Rejected, match=reason):
        after(matrix, start, move)


def test_the_conditions_for_settling():
    assert Flow(rows("0 2; 1 0; 0 1")).attraction((0, 1)) == rows("2/3 1/3 -1")
    assert Flow(rows("0 2; 1 0; -1/2 2")).attraction((0, 1)) == rows("1 0 -1; 3/2 -1/2 -1")


def test_a_piece_keeps_its_starts_and_can_neither_stop_nor_circle():
    assert after("0 2; 1 0", "0 1; 2 1", ["advance", [0], 1], keep_starts=True) == rows("0 1; 2 1")
    with pytest.raises(Rejected, match="single path"):
        after("1 0; 0 1; 5 5", "1 2", ["stop", []], keep_starts=True)
    with pytest.raises(Rejected, match="no cone"):
        after(ROUND_FOUR, ON_THE_POLYGON, ["circle", CONE, ROUND * 2], keep_starts=True)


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


def test_a_round_that_keeps_its_leads_is_no_polygon():
    flow = Flow(two_players(*PENNIES).matrix, sizes=[2, 2])
    moves = (((0, 3), 1), ((1, 3), 2), ((1, 2), 0), ((0, 2), 3))
    with pytest.raises(Rejected, match="shrink to a point"):
        flow.around((tuple(vector("0 -1 0 0")),), moves, 1)


def test_a_move_must_heed_the_other_population():
    flow = Flow(two_players("1 0; 0 2", "2 0; 0 1").matrix, sizes=[2, 2])
    with pytest.raises(Rejected, match="catches up first"):
        flow.advance([flow.point(vector("3/10 7/10 99/100 1/100"))], (0, 3), 1)
    with pytest.raises(Rejected, match="do not form a cycle"):
        flow.spiral([flow.point(vector("1 0 1 0"))], (0, 1, 2))


def test_settling_in_two_populations_weighs_their_payoffs():
    flow = Flow(two_players("2 0; 0 2; -1/2 2", "0 4; 4 0; 0 0").matrix, sizes=[3, 2])
    found = flow.attraction((0, 1, 3, 4))
    assert sorted(found) == sorted(
        rows("-1/4 5/4 -1 -1/16 1/16; -1/4 5/4 -1 1/16 -1/16; 0 1 -1 -1/16 1/16; 0 1 -1 1/16 -1/16")
    )


def test_the_second_population_settles_by_its_own_stakes():
    """The game above with its players swapped. The rows are the same, in the new order of the actions."""
    flow = Flow(two_players("0 4 0; 4 0 0", "2 0 -1/2; 0 2 2").matrix, sizes=[2, 3])
    assert sorted(flow.attraction((0, 1, 2, 3))) == sorted(
        rows("-1/16 1/16 -1/4 5/4 -1; 1/16 -1/16 -1/4 5/4 -1; -1/16 1/16 0 1 -1; 1/16 -1/16 0 1 -1")
    )
    with pytest.raises(Rejected, match="need not attract"):
        flow.attraction((0, 1))


def test_two_populations_leave_a_tie_in_one_way_only_if_they_defeat_themselves():
    pennies, sexes = (Flow(two_players(*own).matrix, sizes=[2, 2]) for own in (PENNIES, ("3 0; 0 2", "2 0; 0 3")))
    mix = vector("2/3 1/3 2/5 3/5")
    assert pennies.arrive([pennies.point(mix)], (0, 1, 2, 3)) == End(mix)
    with pytest.raises(Rejected, match="need not go that way"):
        sexes.arrive([sexes.point(vector("3/5 2/5 2/5 3/5"))], (0, 1, 2, 3))


def circled(cone, payoffs, matrix=f"{BAD}; -9 -9 -9", rounds=1):
    """A round of BAD takes the payoffs (0, -a, 0, -b) to (0, -8a, 0, -b - 63a), so the ray of (1, 9) attracts."""
    flow = Flow(rows(matrix))
    advances = [[[k], (k + 1) % flow.size] for k in range(flow.size)]
    points = [[fmpq(0)] * flow.size + own for own in rows(payoffs)]
    return apply_move(flow, points, ["polygon", [own.split() for own in cone.split(";")], advances, rounds], FIELD)


RAY, AROUND = "0 -1 0 -9", "0 -1 0 -8; 0 -1 0 -10"


@pytest.mark.parametrize(
    ("cone", "payoffs", "rounds"),
    [
        (AROUND, RAY, 1),
        (AROUND, RAY, 64),
        (AROUND, "0 -1/2 0 -4; 0 -1/2 0 -5", 1),  # a piece may touch the rim
        ("0 -1 0 -89/10; 0 -1 0 -19", RAY, 1),
        (RAY, "5 3 5 -13", 1),
    ],
)
def test_a_cone_round_the_ray_gives_shapleys_triangle(cone, payoffs, rounds):
    assert sorted(circled(cone, payoffs, rounds=rounds).reached().corners) == sorted(map(list, SHAPLEY))


@pytest.mark.parametrize(
    ("cone", "payoffs", "rounds", "reason"),
    [
        ("0 -1 0 -9; 0 -1 0 -10", "0 -2 0 -19", 1, "leave the cone"),
        ("0 -1 0 -10; 0 -1 0 -11", "0 -2 0 -21", 3, "leave the cone"),
        ("0 -1 0 -10", "0 -1 0 -10", 1, "leave the cone"),
        (f"{AROUND}; 0 0 0 0", RAY, 1, "straddles"),
        (AROUND, "0 -1 0 -8", 1, "not inside"),
        (AROUND, "0 0 0 0", 1, "not inside"),
        (AROUND, "0 1 0 9", 1, "not inside"),
        (AROUND, f"{RAY}; 0 -1 0 -11", 1, "not inside"),
        *((AROUND, RAY, rounds, "rounds must") for rounds in (0, 65)),
    ],
)
def test_forged_polygons(cone, payoffs, rounds, reason):
    with pytest.raises(Rejected, match=reason):
        circled(cone, payoffs, rounds=rounds)


def test_any_growth_above_1_makes_a_polygon():
    assert circled("0 -1 0", "0 -1 0", "0 -3/2 1; 1 0 -1; -1 1 0").reached().support == (0, 1, 2)
    with pytest.raises(Rejected, match="shrink to a point"):
        circled("0 -1 0", "0 -1 0", EVEN)


def test_a_short_corner_is_stretched_only_by_enough_rounds():
    """A round stretches the ray of (0, -1, 2 - √5, 0) 322 times. The second corner is all but on that ray."""
    matrix = "0 -1 -4 1; 1 0 -1 -4; -4 1 0 -1; -1 -4 1 0"
    cone, payoffs = "0 -1/10000 -1/50000 0; 0 -1 -236068/1000000 0", "0 -1 -23/100 0"
    with pytest.raises(Rejected, match="shrink to a point"):
        circled(cone, payoffs, matrix)
    end = circled(cone, payoffs, matrix, rounds=2).reached(lambda mix: [fmpq(0), *mix])
    assert (end.support, end.corners, len(end.corner_bounds)) == ((1, 2, 3, 4), None, 4)
    # Each switch adds about 2 + √5 times the weight of the one before.
    weights = [(2 + 5**0.5) ** k for k in range(4)]
    for bounds in zip(*end.corner_bounds[0], strict=True):
        assert list(map(float, bounds)) == pytest.approx([0, *(own / sum(weights) for own in weights)])


def test_an_end_is_lifted_to_the_game_s_actions():
    def lifted(mix):
        return [fmpq(0), *mix]

    assert End(vector("1/4 3/4")).reached(lifted) == Limit.at(vector("0 1/4 3/4"))
    assert End(None).reached(lifted) == Limit(CYCLE)
    assert End(None, Limit(CYCLE, (0, 1), corners=(vector("1/4 3/4"),))).reached(lifted) == Limit(
        CYCLE, (1, 2), corners=(vector("0 1/4 3/4"),)
    )
