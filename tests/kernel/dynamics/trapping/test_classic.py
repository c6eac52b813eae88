"""Each trap against the formulas of docs/theory/basin-proofs.md, worked out here in floats."""

from itertools import product

import numpy as np
import pytest
from flint import fmpq
from numpy.linalg import inv, norm

from tests.dynamics import BAD, CAKE, EVEN, GOOD, IDENTITY, question, rows, vector
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.trapping.classic import Divergence, Near
from verify.kernel.dynamics.trapping.witnesses import attempt

HAWK_DOVE = "-2 2 3; 0 1 2; -1 0 1"
ON_A_FACE = "0 -1 3 1; 2 0 -1 -4; -1 2 0 2; -3 1 -2 5"
ZEEMAN = "0 6 -4; -3 0 5; -1 3 0"


def trap(matrix, dynamic, support, start=None, **parameters):
    asked = question(matrix, dynamic, **parameters)
    return attempt(asked.population(vector(start) or [fmpq(1, asked.size)] * asked.size, merge=False), support)


def setting(matrix, found):
    a, x, support = np.array(rows(matrix), float), np.array(found.end.point, float), list(found.end.support)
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
        ("1 1 1; 1 1 0; 0 0 0", "combination", None, ""),
        ("2 1 0; 0 0 1; 0 0 -1", "replicator", None, "2 0 -1"),
        ("1 1 1; 1 1/2 1; 1 1 1/2", "replicator", None, ""),
        ("1 0 0; 0 1 0; 5 5 5", "combination", "1/2 1/2 0", "1 -1"),
        ("3 0 0; 0 1 0; 2 0 5", "imitate-best", "1/2 1/2 0", "3 -1"),
    ],
)
def test_a_vertex(matrix, dynamic, start, cone):
    found = trap(matrix, dynamic, [0], start)
    assert [entry for row in found.rows for entry in row] == (vector(cone) or [])


@pytest.mark.parametrize(
    ("matrix", "dynamic", "support", "start"),
    [
        ("1 0 0; 0 1 0; 5 5 5", "imitate-best", [0], "1/2 1/2 0"),
        ("1 0 0; 1 1 0; 0 0 1", "combination", [0], None),
        ("1 1 1 0; 1 1 0 0; 0 0 0 0; 5 5 5 0", "combination", [0], "1/3 1/3 1/3 0"),
        ("1 1 1; 1 1 0; 0 0 0", "replicator", [0], None),
        (ZEEMAN, "replicator", [0, 1, 2], None),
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
    assert trap(matrix, "replicator", support).rows == []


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
    assert (type(found), float(found.rows[1][0])) == (Divergence, pytest.approx(min(bounds)))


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
    assert (type(found), float(found.rows[1][0])) == (
        Near,
        pytest.approx(calm / (2 * max(1, 2 * rho / m) * (1 + sway))),
    )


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
    assert (type(found), float(found.rows[1][0])) == (Near, pytest.approx(min(calm, reach) / factor))


@pytest.mark.parametrize(
    ("shape", "bound", "inside", "outside"),
    [(Near, "1/4", "7 3 0; 4 4 2", "3 1 0; 3 3 2"), (Divergence, "1/3", "7 3 0; 4 4 2", "3 1 0; 3 3 2")],
)
def test_the_rim_is_outside(shape, bound, inside, outside):
    point = vector("1/2 1/2 0")
    margins = shape(None, Limit.at(point), [point, [fmpq(bound)]]).margins(fmpq)
    found = [margins([w / sum(row) for w in row]) for row in rows(f"{inside}; {outside}")]
    assert [own > 0 for (own,) in found] == [True, True, False, False]
    assert found[2:] == [[0], [0]]
