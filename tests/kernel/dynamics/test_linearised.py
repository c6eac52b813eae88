from itertools import combinations

import numpy as np
import pytest
from flint import arb, fmpq_mat

from tests.dynamics import vector
from tests.kernel.dynamics.trapping.setting import asked, fitness, two_players
from verify.exact.balls import precision
from verify.kernel.dynamics.linearised import Linearised, _by_signs, _exactly
from verify.kernel.dynamics.velocities import Field


def at(source, dynamic, point, is_exact=True, **parameters):
    question, shares = asked(source, dynamic, **parameters), vector(point)
    used = [k for k, share in enumerate(shares) if share != 0]
    return Linearised(Field(question.law, question.model), list(map(arb, shares)), shares if is_exact else None, used)


def marks(*rest_point, is_linear=True, **options):
    with precision(256):
        local = at(*rest_point, **options)
        return local.stability(), local.nash(), local.ess(is_linear)


def text(matrix):
    return "; ".join(" ".join(map(str, row)) for row in matrix)


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_the_kind_of_a_matrix_is_that_of_its_eigenvalues(size):
    for matrix in np.random.default_rng(0).integers(-1, 2, (150, size, size)):
        parts = np.linalg.eigvals(matrix).real
        kind = "sink" if max(parts) < 0 else "source" if min(parts) > 0 else "saddle"
        assert _exactly(fmpq_mat(matrix.tolist())) == ("neutral" if min(abs(parts)) < 1e-3 else kind)


@pytest.mark.parametrize("used", [1, 2, 3])
def test_evolutionary_stability_against_a_grid_of_mutants(used):
    """The first so many of four actions are used equally. Each other ties with them, or falls a little behind."""
    source, seen, x = np.random.default_rng(used), set(), np.array([1 / used] * used + [0] * (4 - used))
    mutants = np.diff([(-1, *own, 27) for own in combinations(range(27), 3)]) / 24 - 1 / 24
    for _ in range(40):
        matrix, lags = source.integers(-2, 3, (4, 4)) - np.eye(4, dtype=int), source.integers(0, 2, 4) * (x == 0)
        matrix[:, 0] -= matrix[:, :used].sum(axis=1) + lags
        moves = mutants[(mutants @ lags < 1e-9) & (abs(mutants - x).max(axis=1) > 1e-9)] - x
        seen.add(is_stable := bool(((moves @ matrix * moves).sum(axis=1) < -1e-9).all()))
        point = " ".join([f"1/{used}"] * used + ["0"] * (4 - used))
        for own in (matrix, [[f"{entry}/100" for entry in row] for row in matrix]):
            assert marks(text(own), "replicator", point)[1:] == (True, is_stable), matrix
    assert seen == {False, True}


@pytest.mark.parametrize("is_exact", [True, False])
@pytest.mark.parametrize(
    ("source", "dynamic", "point", "expected"),
    [
        ("0 1; 2 0", "replicator", "1/3 2/3", ("sink", True, True)),
        ("0 1; 2 0", "replicator", "1 0", ("source", False, False)),
        ("2 0; 0 1", "best-response", "0 1", ("sink", True, True)),
        ("2 0; 0 1", "smith", "1/3 2/3", ("source", True, False)),
        ("2 0 0; 0 1 0; -1 -1 -1", "best-response", "1/3 2/3 0", ("saddle", True, False)),
        ("0 1 0; 2 0 0; 1 1 1", "replicator", "1/3 2/3 0", ("saddle", False, False)),
        ("0 1 0; 2 0 0; -1 -1 -1", "bnn", "1/3 2/3 0", ("neutral", True, True)),
        ("0 1; 2 0", "imitate-best", "1/3 2/3", (None, True, True)),
        (two_players("2 0; 0 1", "1 0; 0 3"), "replicator", "3/4 1/4 1/3 2/3", ("saddle", True, False)),
        (two_players("2 0; 0 1", "1 0; 0 3"), "replicator", "0 1 0 1", ("sink", True, True)),
    ],
)
def test_rest_points_given_exactly_or_in_balls(source, dynamic, point, expected, is_exact):
    assert marks(source, dynamic, point, is_exact) == expected


def test_a_tie_in_balls_is_not_decided():
    game = "0 1 0; 2 0 0; 0 1 0"
    assert marks(game, "replicator", "1/3 2/3 0") == ("neutral", True, False)
    assert marks(game, "replicator", "1/3 2/3 0", is_exact=False)[1:] == (None, None)


@pytest.mark.parametrize(
    ("matrix", "dynamic", "point", "is_exact", "is_proved"),
    [
        ("0 1 0; 2 0 0; 0 1 0", "replicator", "1/3 2/3 0", False, False),  # only near 0, though another is certain
        ("0 1 0; 2 0 0; 0 1 0", "replicator", "1/3 2/3 0", True, True),
        ("0 0 0; 0 1 0; -log(2) 0 0", "replicator", "1 0 0", True, True),  # exactly 0 in balls
    ],
)
def test_an_eigenvalue_on_the_axis_is_proved_only_if_it_is_exactly_there(matrix, dynamic, point, is_exact, is_proved):
    with precision(256):
        local = at(matrix, dynamic, point, is_exact)
        assert local.is_proved
        assert (local.stability(), local.is_proved) == ("neutral", is_proved)


def test_one_sign_in_doubt_leaves_the_kind_open():
    assert _by_signs([arb(-1), arb(0, 1)]) is None


@pytest.mark.parametrize("unit", ["1/10^30", "1/2", "10^30"])
@pytest.mark.parametrize("is_exact", [True, False])
def test_the_unit_of_payoffs_does_not_matter(unit, is_exact):
    def scaled(matrix):
        return "; ".join(" ".join(f"{own}*{unit}" for own in row.split()) for row in matrix.split(";"))

    for matrix, dynamic, point, expected in [
        ("0 1; 2 0", "replicator", "1/3 2/3", ("sink", True, True)),
        ("0 1 0; 1 0 0; 0 0 0", "replicator", "1/2 1/2 0", ("sink", True, True)),
        ("0 1 0; 2 0 0; -1 -1 -1", "bnn", "1/3 2/3 0", ("neutral", True, True)),
        ("0 1; 2 0", "bnn", "1/3 2/3", ("sink", True, True)),
        ("0 -2 1; 1 0 -2; -2 1 0", "bnn", "1/3 1/3 1/3", ("source", True, False)),
        ("0 1 0; 1 0 0; 0 0 -1", "replicator", "0 0 1", ("source", False, False)),
    ]:
        assert marks(scaled(matrix), dynamic, point, is_exact) == expected


@pytest.mark.parametrize(
    ("matrix", "dynamic", "point", "expected"),
    [
        ("0 0; 0 -1", "best-response", "1 0", (None, True, True)),  # a tie leaves the kink undecided
        ("0 0; 0 1", "best-response", "1 0", (None, True, False)),
        ("0 1; 1 0", "logit", "1/2 1/2", ("sink", True, True)),
        ("1 0; 0 1", "logit", "1/2 1/2", ("source", True, False)),
    ],
)
def test_ties_with_and_without_a_kink(matrix, dynamic, point, expected):
    assert marks(matrix, dynamic, point) == expected


@pytest.mark.parametrize("matrix", ["1/2 1/2; 0 0", "0 0; 1/2 1/2"])
def test_a_mix_whose_actions_earn_differently_is_no_equilibrium(matrix):
    assert marks(matrix, "logit", "1/2 1/2")[1:] == (False, False)


def test_no_curvature_decides_only_where_payoffs_are_linear():
    assert marks(fitness("(1/2 - x1)^3", "0"), "replicator", "1/2 1/2", is_linear=False) == ("neutral", True, None)
    assert marks("0 0 0; 0 0 0; 0 0 0", "replicator", "1/3 1/3 1/3") == ("neutral", True, False)


def test_a_slow_direction_beside_a_fast_one_has_its_sign():
    slow = "0 1 0; 2 0 0; -1/10^20 1 0"
    assert marks(slow, "replicator", "1/3 2/3 0", False)[0] == marks(slow, "smith", "1/3 2/3 0", False)[0] == "sink"


def test_a_double_eigenvalue_in_balls_has_its_sign():
    assert marks("0 1 1; 1 0 1; 1 1 0", "smith", "1/3 1/3 1/3", False)[0] == "sink"
    assert marks("0 1 1; 1 0 1; 1 1 0", "replicator", "1/3 1/3 1/3", False)[0] == "sink"


def test_a_kink_that_is_squared_away_leaves_an_exact_derivative():
    with precision(256):
        local = at("0 1; 2 0", "protocol", "1/3 2/3", rate="Max(pi_j - pi_i, 0)^2")
        assert (local.stability(), local.is_proved) == ("neutral", True)


@pytest.mark.parametrize(
    ("dynamic", "rate", "radius", "kind"),
    [
        ("replicator", None, 1e-9, "sink"),
        ("replicator", None, 0.2, None),
        ("protocol", "Max(pi_j, 0)", 1e-9, "sink"),  # its kinks are far off
        ("protocol", "1 + Max(pi_j - pi_i, 0)^2", 1e-40, "sink"),  # its kinks are too slight to matter
        ("protocol", "1 + Max(pi_j - pi_i, 0)", 1e-40, None),
    ],
)
def test_wide_balls_decide_only_a_field_without_a_kink_in_them(dynamic, rate, radius, kind):
    question = asked("0 1 1; 1 0 1; 1 1 0", dynamic, **({"rate": rate} if rate else {}))
    with precision(256):
        near = [arb(1) / 3 + arb(0, radius)] * 3
        assert Linearised(Field(question.law, question.model), near, None, [0, 1, 2]).stability() == kind


def test_eigenvalues_that_wide_balls_blur_together_decide_nothing():
    question = asked("0 1 2; 1 0 3; 2 1 0", "replicator")
    near = [arb(1) / 3 + arb(0, 0.3)] * 3
    assert Linearised(Field(question.law, question.model), near, None, [0, 1, 2]).stability() is None
