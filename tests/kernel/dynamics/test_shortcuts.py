import pytest
from flint import fmpq

from tests.dynamics import BAD, EVEN, GOOD, IDENTITY, ROUND_FOUR, rows, two_players, vector
from tests.kernel.dynamics.test_best_replies import FIELD, PENNIES, after
from verify.base.errors import Rejected
from verify.kernel.dynamics.best_replies import End, Flow
from verify.kernel.dynamics.limits import CYCLE, Limit
from verify.kernel.dynamics.moves import apply_move
from verify.kernel.dynamics.shortcuts import Shortcuts

ROUND = [[[1], 2], [[2], 3], [[3], 0], [[0], 1]]
CONE = [
    ["357739/400000", "-2801/2000000", "5637/500000", "95779/1000000"],
    ["354539/400000", "13199/2000000", "5137/500000", "96779/1000000"],
    ["359139/400000", "-3801/2000000", "4637/500000", "94779/1000000"],
]
ON_THE_POLYGON = "1071417/1200000 6597/6000000 15411/1500000 287337/3000000"
SHAPLEY = tuple(map(tuple, rows("1/7 2/7 4/7; 4/7 1/7 2/7; 2/7 4/7 1/7")))
TURN = ["spiral", [0, 1, 2]]


@pytest.mark.parametrize(
    ("matrix", "start", "move", "result"),
    [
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
        ("1 0; 0 1; 5 5", "1 2", ["settle", [1]], "need not attract"),
        ("1 0; 0 1; 5 5", "1 2", ["settle", [2]], "need not attract"),
        *((GOOD, "1 3 4", ["spiral", own], "not form a cycle") for own in ([], [0, 1], [0, 1, 1], [2, 1, 0])),
        (GOOD, "1 0 0", TURN, "interferes with"),
        (f"{GOOD}; 17/50 17/50 17/50", "1 3 4", TURN, "before the spiral ends"),
        (f"{EVEN}; 1 0 -9/10", "1 2 3", TURN, "interferes with|gains on"),
        (f"{EVEN}; 1/100 1/100 1/100", "1 2 3", TURN, "gains on"),
        ("1 0; 0 1; 5 5", "1 2", ["settle", [0, 2]], "need not attract"),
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
        (GOOD, "1 3 4", ["circle", [["1", "3", "4"], ["1", "1", "1"]], [[[0], 1], [[1], 2], [[2], 0]]], "straddles"),
    ],
)
def test_forged_moves(matrix, start, move, reason):
    with pytest.raises(Rejected, match=reason):
        after(matrix, start, move)


def test_neither_a_piece_can_circle_nor_two_populations_spiral():
    with pytest.raises(Rejected, match="no cone"):
        after(ROUND_FOUR, ON_THE_POLYGON, ["circle", CONE, ROUND * 2], keep_starts=True)
    flow = Flow(two_players("1 0; 0 2", "2 0; 0 1").matrix, sizes=[2, 2])
    with pytest.raises(Rejected, match="do not form a cycle"):
        Shortcuts(flow).spiral([flow.point(vector("1 0 1 0"))], (0, 1, 2))


def test_the_conditions_for_settling():
    assert Shortcuts(Flow(rows("0 2; 1 0; 0 1"))).attraction((0, 1)) == rows("2/3 1/3 -1")
    assert Shortcuts(Flow(rows("0 2; 1 0; -1/2 2"))).attraction((0, 1)) == rows("1 0 -1; 3/2 -1/2 -1")


def test_a_round_that_keeps_its_leads_is_no_polygon():
    flow = Flow(two_players(*PENNIES).matrix, sizes=[2, 2])
    moves = (((0, 3), 1), ((1, 3), 2), ((1, 2), 0), ((0, 2), 3))
    with pytest.raises(Rejected, match="shrink to a point"):
        Shortcuts(flow).around((tuple(vector("0 -1 0 0")),), moves, 1)


def test_settling_in_two_populations_weighs_their_payoffs():
    flow = Flow(two_players("2 0; 0 2; -1/2 2", "0 4; 4 0; 0 0").matrix, sizes=[3, 2])
    found = Shortcuts(flow).attraction((0, 1, 3, 4))
    assert sorted(found) == sorted(
        rows("-1/4 5/4 -1 -1/16 1/16; -1/4 5/4 -1 1/16 -1/16; 0 1 -1 -1/16 1/16; 0 1 -1 1/16 -1/16")
    )


def test_the_second_population_settles_by_its_own_stakes():
    """The game above with its players swapped. The rows are the same, in the new order of the actions."""
    flow = Flow(two_players("0 4 0; 4 0 0", "2 0 -1/2; 0 2 2").matrix, sizes=[2, 3])
    assert sorted(Shortcuts(flow).attraction((0, 1, 2, 3))) == sorted(
        rows("-1/16 1/16 -1/4 5/4 -1; 1/16 -1/16 -1/4 5/4 -1; -1/16 1/16 0 1 -1; 1/16 -1/16 0 1 -1")
    )
    with pytest.raises(Rejected, match="need not attract"):
        Shortcuts(flow).attraction((0, 1))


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
