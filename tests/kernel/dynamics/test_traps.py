"""Each trap against the formulas of docs/basin-proofs.md, worked out here in floats."""

from itertools import product

import numpy as np
import pytest
from flint import fmpq
from numpy.linalg import inv, norm

from tests.dynamics import BAD, CAKE, EVEN, GOOD, IDENTITY, question, rows, vector
from verify.kernel.dynamics.traps import CONE, DISTANCE, DIVERGENCE, Trap, has_closed_orbits, trap_at

HAWK_DOVE = "-2 2 3; 0 1 2; -1 0 1"
ON_A_FACE = "0 -1 3 1; 2 0 -1 -4; -1 2 0 2; -3 1 -2 5"
ZEEMAN = "0 6 -4; -3 0 5; -1 3 0"
ZEEMAN_ON_A_FACE = "0 7 -4 90; -3 0 5 -70; -1 3 0 0; -90 -90 -90 0"


def trap(matrix, dynamic, support, start=None, **parameters):
    asked = question(matrix, dynamic, **parameters)
    return trap_at(asked.population(vector(start) or [fmpq(1, asked.size)] * asked.size, merge=False), support)


def setting(matrix, found):
    a, x, support = np.array(rows(matrix), float), np.array(found.limit, float), list(found.support)
    outside = [j for j in range(len(a)) if j not in support]
    gaps, m = (x @ a @ x - a @ x)[outside], x[support].min()
    calm = min([m / 2, *(g / (3 * max(g, np.ptp(a - a[j]))) for j, g in zip(outside, gaps, strict=True))])
    return a, x, support, outside, gaps, m, calm


@pytest.mark.parametrize(
    ("matrix", "dynamic", "start", "cone"),
    [
        ("3 0 4; 1 2 1; 0 0 0", "combination", None, "2 -2 0"),
        ("3 0 4; 1 2 1; 0 0 0", "two-subpopulations", None, "2 -2 0  1/2 -1/2 -1/2"),
        ("1 1 1; 1 0 1; 1 1 0", "replicator", None, ""),
        ("2 1 0; 0 0 1; 0 0 -1", "replicator", None, "2 0 -1"),
        ("1 1 1; 1 1/2 1; 1 1 1/2", "replicator", None, ""),
        ("1 0 0; 0 1 0; 5 5 5", "combination", "1/2 1/2 0", "1 -1"),
        ("3 0 0; 0 1 0; 2 0 5", "imitate-best", "1/2 1/2 0", "3 -1  1 0"),
    ],
)
def test_a_vertex(matrix, dynamic, start, cone):
    found = trap(matrix, dynamic, [0], start)
    assert (found.shape, found.numbers) == (CONE, vector(cone) or [])


@pytest.mark.parametrize(
    ("matrix", "dynamic", "support", "start"),
    [
        ("1 0 0; 0 1 0; 5 5 5", "imitate-best", [0], "1/2 1/2 0"),
        ("1 0 0; 1 1 0; 0 0 1", "combination", [0], None),
        ("1 1 1; 1 1 0; 0 0 0", "combination", [0], None),
        (CAKE, "replicator", [0, 1], None),
        (IDENTITY, "replicator", [0, 1], None),
        (IDENTITY, "combination", [0, 1], None),
        (BAD, "replicator", [0, 1, 2], None),
        (EVEN, "replicator", [0, 1, 2], None),
        (ZEEMAN, "straightforward", [0, 1, 2], None),
        (GOOD, "combination", [0, 1, 2], None),
        (ON_A_FACE, "two-subpopulations", [0, 1, 2], None),
        (ON_A_FACE, "straightforward", [0, 1, 2], "1/3 1/3 1/3 0"),
        ("0 1 0; 1 0 0; 1/2 1/2 1", "combination", [0, 1], None),
    ],
)
def test_where_no_argument_applies(matrix, dynamic, support, start):
    assert trap(matrix, dynamic, support, start) is None


@pytest.mark.parametrize(("matrix", "support"), [(GOOD, [0, 1, 2]), ("0 1 9; 1 0 9; -9 -9 1", [0, 1])])
def test_the_replicator_may_be_trapped_everywhere(matrix, support):
    assert trap(matrix, "replicator", support)[2:4] == (CONE, [])


@pytest.mark.parametrize(
    ("matrix", "support"), [(CAKE, [0, 2]), (ON_A_FACE, [0, 1, 2]), ("0 3 1 0; 1 0 1 0; 1 0 -1 2; -1 -1 -1 5", [0, 1])]
)
def test_divergence(matrix, support):
    found = trap(matrix, "replicator", support)
    a, x, _, outside, gaps, _, _ = setting(matrix, found)
    behind = {j: g for j, g in zip(outside, gaps, strict=True) if g > 1e-9}
    form, bounds = (np.eye(len(a)) - x) @ a @ (np.eye(len(a)) - x).T, []
    for j, g in behind.items():
        rise = form[j] + [0 if k in behind else form[k, j] for k in range(len(a))] - g
        bounds.append(x @ np.log1p(-rise / (2 * max(0, *rise) + g + x @ (rise + g) ** 2 / g)))
    assert (found.shape, float(found.bound)) == (DIVERGENCE, pytest.approx(min(bounds)))


@pytest.mark.parametrize(
    "matrix", [HAWK_DOVE, "-2 2 -9; 0 1 2; -9 -9 -9", "0 1 1; 9 0 0; -90 -90 -90", "-1/9 1/9 0; 0 0 0; -1 -1 -1"]
)
@pytest.mark.parametrize(
    ("dynamic", "rho"), [("combination", 0), ("two-subpopulations", 0.9), ("two-subpopulations", 0.01)]
)
def test_two_actions(matrix, dynamic, rho):
    found = trap(matrix, dynamic, [0, 1], **({"rho": str(rho)} if rho else {}))
    a, _, _, _, _, m, calm = setting(matrix, found)
    d = a[0] - a[1]
    sway = abs(d[2] - d[:2]).max() / (d[1] - d[0])
    assert (found.shape, float(found.bound)) == (DISTANCE, pytest.approx(calm / (2 * max(1, 2 * rho / m) * (1 + sway))))


@pytest.mark.parametrize(
    ("matrix", "dynamic", "p"),
    [
        (GOOD, "straightforward", 0.25),
        *product([ON_A_FACE], ["straightforward", "combination"], [0, 0.001, 0.75]),
    ],
)
def test_more_actions(matrix, dynamic, p):
    found = trap(matrix, dynamic, [0, 1, 2], p=str(p))
    a, _, _, _, gaps, m, calm = setting(matrix, found)
    swing, widest = max(np.ptp(a[i] - a[j]) for i in range(3) for j in range(3)), np.ptp(a, axis=0).max()
    basis = np.eye(len(a))[1:3] - np.eye(len(a))[0]
    braking = m**2 / (3 * norm(inv(basis @ (a + a.T) @ basis.T / 2)))
    sigma = gaps.min() / 3 if dynamic == "combination" else 1
    reach = (1 - p) * m / 2 * braking * sigma / (4 * p * swing * widest) if p else calm
    factor = 1 + 3 * norm(inv([*(a[1:3, :3] - a[0, :3]), [1, 1, 1]])) * (swing / m + widest + 1)
    assert (found.shape, float(found.bound)) == (DISTANCE, pytest.approx(min(calm, reach) / factor))


@pytest.mark.parametrize("matrix", [ZEEMAN, ZEEMAN_ON_A_FACE, "0 6 -4 0; -3 0 5 0; -1 3 0 0; 0 0 0 0"])
def test_a_hyperbolic_sink(matrix):
    found = trap(matrix, "replicator", [0, 1, 2])
    a, x, _, outside, _, m, calm = setting(matrix, found)
    slope = (a[1:3, 1:3] - a[0, 1:3]) * x[1:3] / x[0]
    form = np.linalg.solve(np.kron(slope.T, np.eye(2)) + np.kron(np.eye(2), slope.T), [-1, 0, 0, -1]).reshape(2, 2)
    outer = min(1 / (2 * norm(form @ slope)), calm / 4, 1 / 4)
    inner = outer / np.sqrt(norm(form) * norm(inv(form)))
    stray = min(calm / 4, inner / (8 * norm(form @ (a[1:3] - a[0])[:, outside]) + 1)) if outside else calm / 4
    assert (found.shape, float(found.bound)) == (DISTANCE, pytest.approx(m * min(inner / 8, stray / 2)))


@pytest.mark.parametrize(
    ("shape", "numbers", "bound", "inside", "outside"),
    [
        (CONE, "1 -1 0  0 1 -1", 0, "3 2 1; 9 1 0", "2 2 1; 3 1 1"),
        (DISTANCE, "1/2 1/2 0", "1/4", "7 3 0; 4 4 2", "3 1 0; 3 3 2"),
        (DIVERGENCE, "1/2 1/2 0", "1/3", "7 3 0; 4 4 2", "3 1 0; 3 3 2; 1 0 0; 0 1 0"),
    ],
)
def test_the_rim_is_outside(shape, numbers, bound, inside, outside):
    test = Trap((0, 1), vector("1/2 1/2 0"), shape, vector(numbers), fmpq(bound)).test(fmpq)
    assert all(map(test, rows(inside)))
    assert not any(map(test, rows(outside)))


def test_closed_orbits():
    matrices = (EVEN, GOOD, "0 1 1; -1 0 1; -1 -1 0", "0 -1 2; 1 0 -1; -1 2 0")
    assert [has_closed_orbits(rows(matrix)) for matrix in matrices] == [True, False, False, False]


def test_a_lone_action_does_not_cycle():
    assert not has_closed_orbits(rows("1"))


def test_two_actions_that_always_tie_have_no_lone_rest_point():
    assert not has_closed_orbits(rows("0 0; 0 0"))


def test_a_share_below_one_may_be_inside():
    test = Trap((0, 1), vector("1/2 1/2"), DIVERGENCE, vector("1/2 1/2"), fmpq(1, 3)).test(fmpq)
    assert test(vector("1/2 1/2"))
