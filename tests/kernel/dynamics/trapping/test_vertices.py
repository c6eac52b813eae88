import pytest
from flint import fmpq

from tests.dynamics import rows, vector
from tests.kernel.dynamics.trapping.setting import asked, crowd, fitness, two_players
from verify.kernel.dynamics.trapping.vertices import corner, ranking

# 2 and 3 tie with 1 against it. 2 keeps 3 down, and 3 would otherwise invade.
HELD_DOWN = "0 0 0; 0 -1 0; 0 -2 1"
SEXES = two_players("3 0; 0 2", "2 0; 0 3")


@pytest.mark.parametrize("dynamic", ["replicator", "combination"])
def test_a_lead_may_rest_on_another(dynamic):
    assert ranking(crowd(HELD_DOWN, dynamic), [0, 1, 2]).rows == rows("0 2 -1; 0 1 -1")
    assert ranking(crowd(HELD_DOWN, dynamic), [0]) is None


@pytest.mark.parametrize(
    ("matrix", "dynamic", "order"),
    [
        (HELD_DOWN, "two-subpopulations", [0, 1, 2]),
        (HELD_DOWN, "smith", [0, 1, 2]),
        ("0 0 0; 0 -1 0; 0 -1/2 1", "replicator", [0, 1, 2]),  # 2 never leads 3
        ("0 0 0; -1 -1 0; 0 -2 1", "replicator", [0, 1, 2]),  # 2 earns less than 3 at the vertex
        ("0 0 0; 0 0 -1; -1 -1 -1", "replicator", [0, 1, 2]),  # an edge of rest points
        ("0 0 0; 0 0 0; -1 -1 -1", "combination", [0, 1, 2]),  # a copy
    ],
)
def test_no_ranking(matrix, dynamic, order):
    assert ranking(crowd(matrix, dynamic), order) is None


def test_a_ranking_in_two_populations():
    assert ranking(crowd(SEXES), [0, 2]).rows == rows("0 0 3 -2; 2 -3 0 0")
    assert [ranking(crowd(SEXES), order) for order in ([0, 3], [0, 1], [2, 0], [0])] == [None] * 4
    assert ranking(crowd(two_players("1 1; 1 0", "1 0; 1 0")), [0, 2]) is None


@pytest.mark.parametrize(
    ("source", "dynamic", "vertex", "largest", "too_large"),
    [
        ("3 0; 0 1", "smith", [0], "74/100", "3/4"),
        ("1 0 0; 0 0 0; -8 -9 -9", "bnn", [0], "99/1000", "1/10"),
        (SEXES, "smith", [0, 2], "39/100", "2/5"),
        (fitness("x1^2", "1/4"), "replicator", [0], "2/5", "1/2"),
    ],
)
def test_a_corner_ends_where_another_action_may_gain(source, dynamic, vertex, largest, too_large):
    population = crowd(source, dynamic)
    assert corner(population, vertex, fmpq(too_large)) is None
    found, stray = corner(population, vertex, fmpq(largest)), fmpq(largest)
    rim = [1 - stray if k in vertex else stray * (k - 1 in vertex) for k in range(population.size)]
    assert (found.end.support, found.margins(fmpq)(rim)) == (tuple(vertex), [0] * len(vertex))
    assert found.margins(fmpq)(found.end.point) == [stray] * len(vertex)


@pytest.mark.parametrize(
    ("source", "dynamic", "vertex", "stray"),
    [
        ("1 1; 0 0", "logit", [0], "1/9"),
        ("1 1; 0 0", "two-subpopulations", [0], "1/9"),
        ("1 1; 0 0", "smith", [0], "0"),
        ("1 1; 0 0", "smith", [0], "1"),
        (SEXES, "smith", [0], "1/9"),
    ],
)
def test_no_corner(source, dynamic, vertex, stray):
    assert corner(crowd(source, dynamic), vertex, fmpq(stray)) is None


@pytest.mark.parametrize(("dynamic", "is_reached"), [("imitate-best", False), ("best-response", True)])
def test_imitators_need_every_action_of_the_vertex(dynamic, is_reached):
    assert bool(ranking(asked(SEXES, dynamic).population(vector("1 0 0 1")), [0, 2])) == is_reached


def test_a_best_response_that_is_copied_gains_however_small_its_lead():
    assert ranking(crowd("0 0 0; 0 0 -1; -1 -1 -1", "combination"), [0, 1, 2]).rows == []


def test_no_lead_can_hold_up_a_vertex_that_is_beaten():
    assert ranking(crowd("0 0 0; 1 -1 1; -1 -1 -1"), [0, 1, 2]) is None


def test_two_subpopulations_need_more_than_rho_at_the_vertex():
    assert ranking(crowd("1 1; 0 0", "two-subpopulations", rho="1/3"), [0]).rows == rows("2/3 -1/3")


def test_a_corner_needs_real_payoffs_and_a_lead_however_small():
    assert corner(crowd(fitness("sqrt(x1 - 3/4) + 1", "0")), [0], fmpq(1, 2)) is None
    assert corner(crowd("0 0; 0 0", "smith"), [0], fmpq(1, 2)) is None
    assert corner(crowd("1/2 1/2; 0 0", "bnn"), [0], fmpq(3, 4))
