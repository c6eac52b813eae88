"""Against the formulas of docs/theory/basin-proofs.md, worked out here in floats."""

import numpy as np
import pytest
from flint import arb, fmpq

from tests.dynamics import GOOD, rows, vector
from tests.kernel.dynamics.trapping.setting import TIT_FOR_TAT, ZEEMAN, balls, crowd, two_players
from verify.base.errors import Rejected
from verify.kernel.dynamics.trapping.ties import flat, gains

TIED = "0 3 1 0; 1 0 1 0; 1 0 -1 2; -1 -1 -1 5"
FLAT = "0 1 9 0; 1 0 -9 0; 9 -20 0 0; -9 -9 0 0"  # the first two bend little beside their effect on the third


@pytest.mark.parametrize(("dynamic", "factor"), [("replicator", 6), ("smith", 12)])
def test_a_flat_face(dynamic, factor):
    found, sway = flat(crowd(TIT_FOR_TAT, dynamic), [0, 1], fmpq(2)), factor * 20 // 2
    assert (found.sway, found.rows) == (sway, rows(f"1/2 1/2 -1/2; -22 14 {-1 - 2 - 20 * (1 + sway)}"))
    assert (found.limit.kind, found.limit.support, found.limit.bounds[0]) == ("set", (0, 1), (0, fmpq(4, 9)))


def test_a_slow_population_lets_the_other_drift():
    found = flat(crowd(two_players("1 0; 1 0", "1 0; 1 -1"), speeds="3,1/2"), [0, 1, 2], fmpq(1, 2))
    assert found.sway == 6 * 2 * 2 * 7 * 2


def test_a_point_of_the_face_is_given_once_it_is_pinned_down():
    found = flat(crowd(TIT_FOR_TAT), [0, 1], fmpq(2))
    assert [found.arrival(balls(own)) for own in ("1/4 3/4 1/1000000000", "1/2 1/2 0")] == [None, None]
    limit = found.arrival(balls("1/4 3/4 1/8000000000"))
    assert (limit.kind, limit.point, limit.nash, limit.bounds[2]) == ("set", None, True, (0, 0))
    assert limit.bounds[0] == (fmpq(249999992, 10**9), fmpq(250000008, 10**9))
    with pytest.raises(Rejected, match="too wide"):
        found.arrival([arb(0.25, 1e-6), arb(0.75), arb(0)])


@pytest.mark.parametrize(
    ("dynamic", "face", "lead"),
    [("bnn", [0, 1], 1), ("replicator", [0, 1], 0), ("replicator", [1, 2], 1), ("replicator", [0], 1)],
)
def test_no_flat_face(dynamic, face, lead):
    assert flat(crowd(TIT_FOR_TAT, dynamic), face, fmpq(lead)) is None


@pytest.mark.parametrize("dynamic", ["smith", "bnn"])
@pytest.mark.parametrize(
    ("matrix", "point"),
    [
        (TIED, "3/4 1/4 0 0"),
        ("0 0 0; 0 -1 1; -1 2 0", "1 0 0"),
        ("0 1 9; 1 0 9; -9 -9 0", "1/2 1/2 0"),
        (FLAT, "1/2 1/2 0 0"),
    ],
)
def test_gains(matrix, point, dynamic):
    found, a, star = (
        gains(crowd(matrix, dynamic), vector(point)),
        np.array(rows(matrix), float),
        np.array(vector(point), float),
    )
    a, n, unit = a / np.ptp(a, axis=0).max(), len(a), np.eye(len(a))
    g = star @ a @ star - a @ star
    best, behind = np.flatnonzero(g < 1e-9), np.flatnonzero(g > 1e-9)
    basis = unit[best[1:]] - unit[best[0]]

    def size(row):
        return np.sqrt(basis @ row @ np.linalg.solve(-basis @ (a + a.T) @ basis.T / 2, basis @ row) + 2.0**-60)

    h = np.array([size((a + a.T) @ (unit[j] - star)) for j in behind])
    r = min(1, *(g[behind] / (2 * h)), *(g[j] / (2 * size(a[i] - a[j])) for i in best for j in behind))
    omega, push = min(g[behind].min() / 16, r / h.max()), h.max() ** 2 / 4 + 2
    c = max(push * n * r**2 if dynamic == "bnn" else 11 * push * n**2 / g[behind].min(), r**4 / omega**2)
    x = 0.99 * star + 0.01 / n
    ahead = np.maximum((a @ x)[None, :] - (a @ x)[:, None], 0)
    u = (np.maximum(a @ x - x @ a @ x, 0) ** 2).sum() if dynamic == "bnn" else x @ (ahead**2).sum(axis=1)
    assert found.margins(float)(x) == pytest.approx([r**4 - u - c * x[behind].sum() ** 2])
    assert found.margins(float)(star) == pytest.approx([r**4])


def test_where_gains_trap_everything_or_nothing():
    third = vector("1/3 1/3 1/3")
    assert gains(crowd(GOOD, "smith"), third).rows == []
    assert gains(crowd(ZEEMAN, "smith"), third) is None
    assert gains(crowd("0 0; 1 1", "smith"), vector("1 0")) is None


def test_under_smith_the_largest_population_sets_the_pace():
    found = flat(crowd(two_players("1 0 0; 1 0 0", "1 0 0; 1 0 0"), "smith"), [0, 1, 2], fmpq(1, 2))
    assert found.sway == (4 * 3) * 2 * 1 * 2 * 2


def test_a_face_may_hold_only_one_equilibrium():
    assert flat(crowd("0 0 0; 0 0 0; 0 1 1"), [0, 1], fmpq(1)).limit.point == (1, 0, 0)


@pytest.mark.parametrize("dynamic", ["smith", "bnn"])
def test_gains_trap_a_strict_equilibrium_but_not_the_other(dynamic):
    found = gains(crowd("1 0; 0 1", dynamic), vector("1 0"))
    assert [found.holds(balls(own)) for own in ("999/1000 1/1000", "1/2 1/2", "0 1")] == [True, False, False]
