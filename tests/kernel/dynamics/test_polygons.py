"""Best responses in two populations, and Shapley polygons, against fictitious play in small steps."""

import random
from fractions import Fraction

import numpy as np
import pytest

import verify
from tests.dynamics import rows
from verify.kernel.dynamics.polygons import _exact_rays, polygon


def played(first, second, x, y, steps, growth=1.002):
    """Each row of x and y adds weight to its best response, in steps that are small beside the whole."""
    x, y, each = np.array(x, float), np.array(y, float), np.arange(len(x))
    for _ in range(steps):
        row, column = (y @ np.transpose(first)).argmax(axis=1), (x @ np.array(second)).argmax(axis=1)
        x[each, row] += growth - 1
        y[each, column] += growth - 1
        x, y = x / growth, y / growth
        yield np.hstack([x, y])


def test_shapleys_triangle():
    answer = verify.basin("example:bad-rock-paper-scissors", "best-response", start="1/2,1/4,1/4").to_json()
    assert (answer["kind"], answer["status"], answer["support"]) == ("cycle", "proved", [1, 2, 3])
    assert sorted(answer["corners"]) == [["1/7", "2/7", "4/7"], ["2/7", "4/7", "1/7"], ["4/7", "1/7", "2/7"]]


def test_imitators_keep_to_their_face_and_copies_to_their_proportions():
    matrix = [[0, -2, 1, 1, 0], [1, 0, -2, -2, 0], [-2, 1, 0, 0, 0], [-2, 1, 0, 0, 0], [-9] * 5]
    answer = verify.basin({"matrix": matrix}, "imitate-best", start="1/2,1/4,1/16,3/16,0").to_json()
    assert answer["support"] == [1, 2, 3, 4]
    assert ["1/7", "2/7", "1/7", "3/7", "0"] in answer["corners"]


def test_shapleys_hexagon_is_where_fictitious_play_goes():
    result = verify.basin("example:shapley", "best-response", start="1/2,1/3,1/6;1/5,1/10,7/10")
    corners = [[own for mix in corner for own in mix] for corner in result.to_json()["corners_near"]]
    assert verify.check(result.certificate).valid
    assert len(corners) == 6
    assert all(0 < Fraction(own["high"]) - Fraction(own["low"]) < 2e-9 for corner in corners for own in corner)
    path = np.vstack(
        list(played(np.eye(3), np.roll(np.eye(3), 1, 1), [[0.5, 0.3, 0.2]], [[0.2, 0.1, 0.7]], 9000))[7000:]
    )
    for corner in corners:
        assert abs(path - [float(own["low"]) for own in corner]).max(axis=1).min() < 0.005


def test_almost_every_start_of_shapleys_game_cycles():
    result = verify.basin("example:shapley", "best-response")
    assert (result.no_limit, verify.check(result.certificate).valid) == (1, True)


def test_a_rational_ray_gives_exact_corners():
    added = [rows("0 0; 1 0; 1 2"), rows("0 0; 4 0; 4 2")]
    found = polygon([0, 1], added, rows("2 2; 1 3"), 1, 1)  # the ray is (1/3, 2/3), and it grows fourfold
    assert (found.corners, found.corner_bounds) == (tuple(map(tuple, rows("3/5 2/5; 6/7 1/7"))), None)


def test_exact_shares_of_random_bimatrix_games():
    source, draws = random.Random(3), np.random.default_rng(0)
    for shape in [(2, 2), (2, 3), (3, 2), (2, 3), (3, 3), (3, 3)]:
        tables = [np.reshape(source.sample(range(-20, 20), shape[0] * shape[1]), shape).tolist() for _ in range(2)]
        result = verify.basin(verify.Game(tables), "best-response", seconds=0.3, populations=2)
        assert verify.check(result.certificate).valid
        *_, ends = played(*tables, *(draws.dirichlet([1] * size, 1000) for size in shape), 900, 1.01)
        for basin in result.to_json()["basins"]:
            limit = [float(Fraction(own)) for mix in basin["limit"] for own in mix]
            share = (abs(ends - limit).max(axis=1) < 0.12).mean()
            assert Fraction(basin["low"]) - 0.05 < share < Fraction(basin["high"]) + 0.05, tables


@pytest.mark.parametrize(("turn", "rays"), [("2 1; 4 2", ["2/3 1/3"]), ("2 1; 1 2", ["1/2 1/2"]), ("1 1; 1 2", [])])
def test_only_the_positive_eigenvector_is_a_ray(turn, rays):
    assert list(_exact_rays(rows(turn))) == [rows(own)[0] for own in rays]


def test_an_eigenvector_with_a_zero_is_no_ray():
    assert list(_exact_rays(rows("2 0; 1 1"))) == []
