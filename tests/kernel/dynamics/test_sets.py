from itertools import combinations, product

import numpy as np
import pytest
from flint import fmpq

from tests.dynamics import rows, vector
from tests.kernel.dynamics.trapping.setting import TIT_FOR_TAT, asked, fitness, two_players
from verify.base.errors import LimitError
from verify.exact.linear import dot, solve
from verify.kernel.dynamics import sets
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.sets import basin_of, corners, equilibria_on, located

CHAIN = "0 0 -1 -1; 0 0 0 -1; -1 0 0 -1; -1 -1 -1 0"  # the edges 12 and 23 meet at 2


def test_corners():
    model = asked(TIT_FOR_TAT).model
    assert sorted(corners(model, [0, 1], [0, 1])) == rows("0 1 0; 1 0 0")
    assert sorted(equilibria_on(model, [0, 1])) == rows("0 1 0; 4/9 5/9 0")
    assert (equilibria_on(model, [1, 2]), equilibria_on(model, [0, 2])) == (rows("0 1/17 16/17"), [])


def test_corners_in_two_populations():
    entry = asked(two_players("1 1; 2 -1", "2 2; 1 -1")).model
    assert sorted(equilibria_on(entry, [0, 2, 3])) == rows("1 0 0 1; 1 0 2/3 1/3")


def test_edges_that_meet_are_one_basin():
    model = asked(CHAIN).model
    found = {basin_of(model, Limit.at(point)) for point in rows("1 0 0 0; 1/2 1/2 0 0; 0 0 1 0; 0 1/9 8/9 0")}
    assert found == {Limit("set", (0, 1, 2), None, ((0, 1), (0, 1), (0, 1), (0, 0)), True)}
    assert located(model, Limit.at(vector("1 0 0 0"))) == Limit("set", (0, 1, 2), (1, 0, 0, 0))
    for point in rows("0 0 0 1; 1/2 0 1/2 0"):  # an isolated equilibrium, and none at all
        assert located(model, Limit.at(point)) == Limit.at(point)


def test_a_set_that_is_too_large_has_no_support(monkeypatch):
    monkeypatch.setattr(sets, "MAX_CORNERS", 2)
    assert basin_of(asked(CHAIN).model, Limit.at(vector("1 0 0 0"))) == Limit("set", nash=True)
    monkeypatch.setattr(sets, "MAX_RAYS", 1)
    point = vector("0 1 0 0")
    assert [basin_of(asked(CHAIN).model, Limit.at(point, kind)).kind for kind in ("point", "set")] == ["point", "set"]
    with pytest.raises(LimitError):
        equilibria_on(asked(CHAIN).model, [0, 1])


def test_against_a_grid():
    """With payoffs of 0 and 1, three actions' equilibria are segments and triangles with corners on this grid."""
    grid = np.array([own for own in product(range(13), repeat=3) if sum(own) == 12])
    for a in np.random.default_rng(0).integers(0, 2, (25, 3, 3)):
        model = Model.linear([list(map(fmpq, row)) for row in a.tolist()])
        nash = [x for x in grid if (a @ x)[x > 0].min() == (a @ x).max()]
        basins = [basin_of(model, Limit.at([fmpq(int(k), 12) for k in x])) for x in nash]
        for x, basin in zip(nash, basins, strict=True):
            joined = [
                other
                for y, other in zip(nash, basins, strict=True)
                if (a @ (x + y))[x + y > 0].min() == (a @ x).max() + (a @ y).max()
            ]
            members = sum(y for y, other in zip(nash, basins, strict=True) if other == basin)
            assert set(joined) == {basin}
            assert (basin.kind, basin.support) == (
                "set" if members.sum() > 12 else "point",
                tuple(np.flatnonzero(members)),
            )


def test_two_corners_are_a_set_even_where_the_search_is_cut_short(monkeypatch):
    monkeypatch.setattr(sets, "MAX_CORNERS", 1)
    assert basin_of(asked("0 0; 0 0").model, Limit.at(vector("1 0"))) == Limit("set", nash=True)
    assert basin_of(asked("1 0; 0 0").model, point := Limit.at(vector("1 0"))) == point


def test_corners_against_every_choice_of_walls():
    for a in np.random.default_rng(1).integers(-1, 2, (30, 5, 5)):
        walls = [list(map(fmpq, row)) for row in [*np.eye(5, dtype=int).tolist(), *(a[0] - a[1:]).tolist()]]
        meetings = (solve([*own, [1] * 5], [0] * 4 + [1]) for own in combinations(walls, 4))
        expected = {tuple(x) for x in meetings if x and all(dot(wall, x) >= 0 for wall in walls)}
        model = Model.linear([list(map(fmpq, row)) for row in a.tolist()])
        assert sorted(map(tuple, corners(model, range(5), [0], range(5)))) == sorted(expected)


def test_the_limits_on_corners_are_met_exactly(monkeypatch):
    monkeypatch.setattr(sets, "MAX_CORNERS", 2)
    monkeypatch.setattr(sets, "MAX_RAYS", 2)
    assert basin_of(asked("0 0; 0 0").model, Limit.at(vector("1 0"))).support == (0, 1)


def test_a_limit_is_its_own_basin_unless_it_is_exact_and_payoffs_are_linear():
    assert basin_of(asked("0 0; 0 0").model, cycle := Limit("cycle")) == cycle
    assert basin_of(asked(fitness("x1^2", "x1^2")).model, point := Limit.at(vector("1 0"))) == point
