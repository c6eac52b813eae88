from itertools import product

import pytest

from tests.dynamics import EVEN, GOOD, IDENTITY, asked, question, rows, sign, vector
from tests.kernel.dynamics.test_assumptions import Tried
from verify.kernel.dynamics.limits import CYCLE, Limit
from verify.kernel.dynamics.plain import limit_of_two, plain_end, plain_shares, shares_of_two

ABSENT_IS_BEST = "1 0 0; 0 2 0; 3 3 3"


@pytest.mark.parametrize(
    ("matrix", "dynamic", "start", "end"),
    [
        ("5", "best-response", "1", "1"),
        ("0 0; 1 1", "replicator", "1 0", "1 0"),
        ("0 0; 1 1", "best-response", "1 0", "0 1"),
        ("1 0; 0 1", "imitate-best", "1/2 1/2", "1/2 1/2"),
        ("1 0; 0 1", "best-response", "1/2 1/2", "not plain"),
        (IDENTITY, "combination", "1/3 1/3 1/3", "1/3 1/3 1/3"),
        (IDENTITY, "best-response", "1/3 1/3 1/3", "not plain"),
        (IDENTITY, "replicator", "2/5 2/5 1/5", "1/2 1/2 0"),
        (ABSENT_IS_BEST, "combination", "3/4 1/4 0", "1 0 0"),
        (ABSENT_IS_BEST, "imitate-best", "3/4 1/4 0", "not plain"),
        (ABSENT_IS_BEST, "two-subpopulations", "3/4 1/4 0", "not plain"),
        (EVEN, "replicator", "1/2 1/3 1/6", None),
        (EVEN, "combination", "1/2 1/3 1/6", "not plain"),
        (GOOD, "replicator", "1/2 1/3 1/6", "not plain"),
    ],
)
def test_what_follows_from_the_start_alone(matrix, dynamic, start, end):
    found = plain_end(question(matrix, dynamic), vector(start), sign)
    assert found == (None if end == "not plain" else Limit.at(vector(end)) if end else Limit(CYCLE, (0, 1, 2)))


def walked(matrix, x):
    """The first action's share out of 60, moved one at a time towards the better action."""
    (a, b), (c, d) = matrix
    while 0 < x < 60 and (step := sign((a - c) * x + (b - d) * (60 - x))):
        x += step
    return vector(f"{x}/60 {60 - x}/60")


def test_every_order_of_payoffs_against_a_walk():
    for first, second in product(range(-3, 4), repeat=2):
        matrix = rows(f"{first + 1} 5; 1 {second + 5}")
        basins = shares_of_two(matrix, sign)
        assert sum(share for _, share in basins) == (1 if first or second else 0)
        for x in range(1, 60):
            start, end = vector(f"{x}/60 {60 - x}/60"), walked(matrix, x)
            assert limit_of_two(matrix, start, sign) == (None if end == start else end)
        for limit, share in basins:
            assert sum(walked(matrix, x) == limit for x in range(1, 60)) == 60 * share - 1


def test_one_action():
    assert shares_of_two(rows("7"), sign) == [([1], 1)]


def test_an_edge_that_may_be_zero_needs_no_strict_sign():
    asked = question("a 1; 0 0", assume=["a >= 0"])
    assert limit_of_two(asked.matrix, vector("0 1"), Tried(asked)) == [1, 0]


SEXES = {"payoffs": [[[3, 0], [0, 2]], [[2, 0], [0, 3]]]}
SQUARES = {"fitness": ["x1^2", "x2^2", "1/9"]}


@pytest.mark.parametrize(
    ("game", "dynamic", "start", "rests"),
    [
        (SEXES, "smith", "3/5 2/5 2/5 3/5", True),
        (SEXES, "smith", "3/5 2/5 1/2 1/2", False),  # only the second population is at rest
        (SEXES, "imitate-best", "3/5 2/5 2/5 3/5", True),
        (SEXES, "imitate-best", "3/5 2/5 1/2 1/2", False),
        (SEXES, "best-response", "3/5 2/5 2/5 3/5", False),  # it may leave the tie
        (SQUARES, "imitate-best", "1/2 1/2 0", True),
        (SQUARES, "imitate-best", "1/4 3/4 0", False),
        (SQUARES, "logit", "1/2 1/4 1/4", False),
        ({"fitness": ["log(x1 - 2)", "log(x1 - 2)"]}, "replicator", "1 0", False),  # the payoffs are not real
    ],
)
def test_a_start_at_rest_in_any_model(game, dynamic, start, rests):
    assert plain_end(asked(game, dynamic), vector(start), sign) == (Limit.at(vector(start)) if rests else None)


@pytest.mark.parametrize(
    ("game", "dynamic", "shares"),
    [
        ({"matrix": [[2, 0], [0, 1]]}, "smith", {"1 0": "2/3", "0 1": "1/3"}),
        ({"matrix": [[2, 0], [0, 1]]}, "logit", None),
        ({"fitness": ["x1^2", "1/4"]}, "smith", None),
        ({"matrix": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}, "replicator", None),
        (SEXES, "smith", None),
    ],
)
def test_shares_are_plain_for_two_actions_with_linear_payoffs(game, dynamic, shares):
    expected = shares and [(Limit.at(vector(end)), *vector(share)) for end, share in shares.items()]
    assert plain_shares(asked(game, dynamic), sign) == expected


def test_all_paths_of_a_zero_sum_game_cycle_under_the_replicator_alone():
    assert plain_shares(question(EVEN), sign) == [(Limit(CYCLE, (0, 1, 2)), 1)]
    assert plain_shares(question(EVEN, "protocol", rate="x_j*exp(pi_j)"), sign) is None


def test_an_edge_of_zero_leaves_the_better_action_alone():
    assert limit_of_two(rows("0 0; 0 -1"), vector("1/2 1/2"), sign) == [1, 0]
