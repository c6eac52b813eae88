from flint import arb, fmpq

from tests.dynamics import asked, vector
from verify.kernel.dynamics.limits import CYCLE, SET, Limit, flat, limit_json, nested

ONE, TWO = asked({"matrix": [[0, 1], [1, 0]]}).model, asked("example:battle-of-the-sexes").model


def test_an_exact_point_of_two_populations():
    found = limit_json(TWO, Limit.at(vector("0 1 1/3 2/3")))
    assert (found["kind"], found["limit"], found["support"]) == ("point", [["0", "1"], ["1/3", "2/3"]], [[2], [1, 2]])
    assert flat(found["near"])[2] == {"low": "1/3", "high": "1/3"}
    assert limit_json(TWO, Limit(CYCLE)) == {"kind": CYCLE, "limit": None, "near": None, "support": None}


def test_bounds_are_rounded_outwards_and_kept_between_0_and_1():
    near = limit_json(ONE, Limit.within([arb(fmpq(1, 3)), arb(0.5, 0.75)], [0, 1]))["near"]
    assert near == [{"low": "0.333333333", "high": "0.333333334"}, {"low": "0", "high": "1"}]


def test_a_set_has_its_corners_or_their_bounds():
    exact = limit_json(ONE, Limit(SET, (1,), corners=(vector("0 1"),)))
    assert (exact["support"], exact["corners"], "corners_near" in exact) == ([2], [["0", "1"]], False)
    near = limit_json(ONE, Limit(SET, (1,), corner_bounds=((vector("0 1/4"), vector("3/4 1")),)))
    assert near["corners_near"] == [[{"low": "0", "high": "0.25"}, {"low": "0.75", "high": "1"}]]


def test_one_population_is_nested_too():
    assert [nested(own) for own in ([], [1], [[1], [2]])] == [[[]], [[1]], [[1], [2]]]
