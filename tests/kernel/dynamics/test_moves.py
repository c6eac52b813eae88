import pytest

from tests.dynamics import EVEN, GOOD, IDENTITY, ROUND_FOUR, rows, vector
from tests.kernel.dynamics.test_best_replies import after
from tests.kernel.dynamics.test_shortcuts import AROUND, CONE, ON_THE_POLYGON, RAY, ROUND, circled
from verify.base.errors import Rejected
from verify.kernel.dynamics.best_replies import End
from verify.kernel.dynamics.limits import Limit


@pytest.mark.parametrize(
    ("matrix", "start", "move", "result"),
    [
        ("0 2; 1 0", "1 3", ["advance", [0], 1], rows("6 3")),
        ("0 2; 1 0", "2 1", ["arrive", [0, 1]], End(vector("2/3 1/3"))),
        ("1 0; 0 1; 5 5", "1 2", ["stop", []], End(vector("1/3 2/3"))),
        (GOOD, "1 3 4", ["spiral", [0, 1, 2]], rows("5 5 5")),
        (EVEN, "1 0 0", ["settle", [0, 1, 2]], End(vector("1/3 1/3 1/3"))),
        (ROUND_FOUR, ON_THE_POLYGON, ["circle", CONE, ROUND * 2], End(None, Limit())),
    ],
)
def test_each_name_stands_for_its_move(matrix, start, move, result):
    assert after(matrix, start, move) == result


@pytest.mark.parametrize(
    ("matrix", "start", "move", "reason"),
    [
        *((IDENTITY, "2 1 0", ["arrive", own], "actions must") for own in ([3], [-1], [False], "0", None)),
        (ROUND_FOUR, ON_THE_POLYGON, ["circle", [], ROUND], "no rows"),
        (ROUND_FOUR, ON_THE_POLYGON, ["circle", [["1"]], ROUND], "4 items"),
        (ROUND_FOUR, ON_THE_POLYGON, ["circle", CONE, [[[1]]]], "2 items"),
        *((IDENTITY, "2 1 0", move, "not one of") for move in (None, [], "arrive", ["mix", [0]], ["arrive", [0], 1])),
    ],
)
def test_malformed_moves(matrix, start, move, reason):
    with pytest.raises(Rejected, match=reason):
        after(matrix, start, move)


def test_a_polygon_takes_from_1_to_64_rounds():
    assert [circled(AROUND, RAY, rounds=rounds).reached().support for rounds in (1, 64)] == [(0, 1, 2)] * 2
    for rounds in (0, 65):
        with pytest.raises(Rejected, match="rounds must"):
            circled(AROUND, RAY, rounds=rounds)
