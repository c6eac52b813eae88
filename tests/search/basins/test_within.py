"""Certain shares, against closed forms and against starts that are followed in floats."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.optimize import brentq

import verify
from verify import InputError

THREE = np.array([[4, 0, 1], [3, 2, 0], [1, 1, 3]])


def bounds(game, within, *args, **options):
    result = verify.basin(game, *args, within=within, **options)
    answer = result.to_json()
    assert (answer["confidence"], verify.check(result.certificate).valid) == ("1", True)
    assert Fraction(answer["undecided"]) <= Fraction(within or "1e-9")
    return result, [(float(Fraction(own["low"])), float(Fraction(own["high"]))) for own in answer["basins"]]


def test_two_populations_against_their_conserved_quantity():
    def height(x):
        """The separatrix through (3/5, 1/4), on which this is 0."""
        level = 3 * np.log(x / 0.6) + 2 * np.log((1 - x) / 0.4)
        side = (1e-300, 0.25) if x > 0.6 else (0.25, 1 - 1e-16)
        return brentq(lambda y: np.log(y / 0.25) + 3 * np.log((1 - y) / 0.75) - level, *side)

    _, ((low, high), _) = bounds({"payoffs": [[[3, 0], [0, 1]], [[2, 0], [0, 3]]]}, "1/2000")
    assert low < 1 - quad(height, 0, 1, points=[0.6])[0] < high


def test_zeemans_game():
    result, ((low, high), _) = bounds("example:zeeman", "1/50")
    assert low < 0.3563 < high
    regions = result.certificate["witness"]["regions"]
    (inner,) = [own for own in regions if "path" in own]
    del inner["path"][-8:]
    forged = result.certificate | {"witness": {"kind": "regions", "regions": regions}}
    assert "no path leads" in verify.check(forged).reason


def test_saddles_on_the_rim_cost_nothing():
    """A fence that kept outside the weak saddle at the second vertex would lose 2% however finely it were drawn."""
    game = {"matrix": [[30, -23, 5], [27, -1, 11], [-15, 18, -9]]}
    _, ((low, high), _) = bounds(game, "1/1000")
    assert 0.109 < low < high < 0.111


def test_a_fence_may_turn_at_the_very_end_of_a_ring():
    rows = ["-19 -28 0 29 -18 28", "17 -25 -3 15 8 6", "25 -5 -5 19 11 -2"]
    game = {"group": 3, "payoff": [[f"{own}/10" for own in row.split()] for row in rows]}
    assert len(bounds(game, "1/100", "replicator-mutator")[1]) == 2


def smith(x, payoffs):
    rates = np.maximum(payoffs[:, None] - payoffs[:, :, None], 0)
    return (x[:, :, None] * rates).sum(axis=1) - x * rates.sum(axis=2)


def straightforward(x, payoffs):
    drift = payoffs + (payoffs == payoffs.max(axis=1, keepdims=True))
    return x * (drift - (x * drift).sum(axis=1, keepdims=True))


@pytest.mark.parametrize("field", [smith, straightforward])
def test_kinks_and_jumps(field):
    x = np.random.default_rng(0).dirichlet([1, 1, 1], 5000)
    for _ in range(200):
        x += field(x, x @ THREE.T) / 40
    _, found = bounds({"matrix": THREE.tolist()}, "1/25", field.__name__)
    for action, (low, high) in enumerate(found):
        assert low - 0.015 < (x.argmax(axis=1) == action).mean() < high + 0.015


def test_a_limit_cycle_gets_no_share():
    result = verify.basin("example:bad-rock-paper-scissors", "replicator-mutator", mutation="1/20", within="1/100")
    assert (result.undecided, list(result.basins)) == (1, [])


def test_a_line_is_enclosed_without_being_asked():
    _, ((low, high), _) = bounds({"matrix": [[1, 0], [0, 2]]}, None, "logit")
    assert low < 1 - brentq(lambda x: 1 / (1 + np.exp(20 - 30 * x)) - x, 0.5, 0.9, xtol=1e-15) < high


def test_two_actions_are_exact_under_smith():
    assert verify.basin({"matrix": [[1, 0], [0, 2]]}, "smith").basins[0].share == Fraction(1, 3)


def test_more_dimensions_get_their_traps():
    result = verify.basin({"matrix": np.diag([1, 2, 3, 4]).tolist()}, within="1/100")
    assert (result.undecided, verify.check(result.certificate).valid) == (0, True)


@pytest.mark.parametrize("options", [{"within": 0}, {"within": 1}, {"within": "a"}, {"within": 0.1, "samples": 9}])
def test_refusals(options):
    with pytest.raises(InputError, match="--within"):
        verify.basin("example:zeeman", **options)


def test_the_time_may_run_out_before_any_trap_is_found():
    found = verify.basin({"matrix": [[3, 0, 0], [0, 2, 0], [0, 0, 1]]}, within="1/100", seconds=1e-6)
    assert found.to_json()["undecided"] == "1"
    assert verify.check(found.certificate).valid


@pytest.mark.parametrize("scale", ["1", "10^-40", "10^40"])
def test_irrational_cones_against_random_points(scale):
    rows = [(71, 3, 5, 7), (11, 73, 13, 17), (19, 23, 79, 2), (29, 6, 10, 83)]
    _, found = bounds({"matrix": [[f"{scale}*log({k})" for k in row] for row in rows]}, "1/4", seconds=2)
    matrix, x = np.log(rows), np.random.default_rng(0).dirichlet([1] * 4, 5_000)
    for _ in range(500):
        x *= np.exp(x @ matrix.T / 10)
        x /= x.sum(axis=1, keepdims=True)
    for (low, high), share in zip(found, x.round().mean(axis=0), strict=True):
        assert 0.05 < low < share < high


@pytest.mark.parametrize("gain", ["sqrt(2)", "exp(-4000)", "exp(20000)"])
def test_irrational_cones_that_fill_the_simplex_stay_exact(gain):
    result, _ = bounds({"matrix": [[gain, 0, 0], [0, gain, 0], [0, 0, gain]]}, "1/100")
    assert [own["share"] for own in result.to_json()["basins"]] == ["1/3"] * 3


def test_the_time_limit_holds_while_irrational_cones_are_measured():
    logs = [[f"log({k})" if k == j else 0 for j in (2, 3, 5, 7, 11, 13)] for k in (2, 3, 5, 7, 11, 13)]
    result, found = bounds({"matrix": logs}, "1/100", seconds=0.5)
    assert all(own["share"] is None for own in result.to_json()["basins"])
    assert all(high - low < 1e-9 for low, high in found)
