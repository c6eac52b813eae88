import pytest

from tests.kernel.logic.asking import STAG, follows

GAME = {"matrix": [["N", "0"], ["0", "1"]], "dynamic": "best-response"}
LIMIT = {**GAME, "since": "c", "assume": "x1 > 1/N", "tends_to": 1}
BASIN = {**GAME, "basin_of": 1, "for_large": "N"}
OTHER = {**BASIN, "basin_of": 2, "dynamic": "combination", "assume": "p < 1"}
APART = {"apart": True, "assume": "p < 1/2"}


def test_relations_use_steps_and_lemmas_but_none_for_large_n():
    assert follows({"show": "x > 1"}, {"show": "x > 0"})
    assert not follows({"show": "x > 1", "for_large": "x"}, {"show": "x > 0"})
    assert not follows({**GAME, "along": "x1 > 2"}, {**GAME, "show": "x1 > 2"})
    assert not follows({"steps": "x > 1", "show": "x > 0"})


def test_a_lemma_about_a_pole_proves_nothing_at_the_pole():
    lemma = {"define": {"u": "exp(x) - x - 2"}, "assume": "u != 0", "show": "Max(1/u, 0, 1/u + 1) >= 0"}
    assert not follows(lemma, {"show": "exp(x) != x + 2"})


def test_a_basin_needs_a_limit_for_every_start():
    assert follows(LIMIT, BASIN)
    for changes in ({"assume": "x1 > 1/2"}, {"tends_to": 2}, {"dynamic": "replicator"}):
        assert not follows(LIMIT | changes, BASIN)


def test_basins_are_apart_only_in_the_claims_own_game():
    assert follows(BASIN, OTHER, APART)
    assert follows(BASIN, OTHER, APART | {"matrix": GAME["matrix"]})
    for changes in ({"matrix": STAG}, GAME, {"assume": []}, {"uses": "0"}):
        assert not follows(BASIN, OTHER, APART | changes)
    for other in (
        OTHER | {"basin_of": 1},
        OTHER | {"matrix": [["N", "1"], ["0", "1"]]},
        LIMIT,
        OTHER | {"scale": "M", "for_large": "M"},
    ):
        assert not follows(BASIN, other, APART)


@pytest.mark.parametrize(
    ("weights", "expected"), [("0 < rho < 1", True), ("0 < rho <= 1", False), ("0 <= rho < 1", False)]
)
def test_a_basin_of_two_subpopulations_needs_people_in_both(weights, expected):
    split = {"dynamic": "two-subpopulations"}
    assert follows(LIMIT | split | {"assume": []}, BASIN | split | {"assume": weights}) == expected
