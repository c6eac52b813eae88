from itertools import product

from tests.dynamics import rows, sign, vector
from verify.kernel.dynamics.two_actions import limit_from, shares


def walked(matrix, x):
    """The first action's share out of 60, moved one at a time towards the better action."""
    (a, b), (c, d) = matrix
    while 0 < x < 60 and (step := sign((a - c) * x + (b - d) * (60 - x))):
        x += step
    return vector(f"{x}/60 {60 - x}/60")


def test_every_order_of_payoffs_against_a_walk():
    for first, second in product(range(-3, 4), repeat=2):
        matrix = rows(f"{first + 1} 5; 1 {second + 5}")
        basins = shares(matrix, sign)
        assert sum(share for _, share in basins) == (1 if first or second else 0)
        for x in range(1, 60):
            start, end = vector(f"{x}/60 {60 - x}/60"), walked(matrix, x)
            assert limit_from(matrix, start, sign) == (None if end == start else end)
        for limit, share in basins:
            assert sum(walked(matrix, x) == limit for x in range(1, 60)) == 60 * share - 1


def test_one_action():
    assert shares(rows("7"), sign) == [([1], 1)]
