import pytest

from tests.dynamics import IDENTITY, asked, question, rows, vector
from verify.kernel.dynamics.fields import system_of
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.population import Population


@pytest.mark.parametrize(
    ("matrix", "dynamic", "start", "reduced", "rivals"),
    [
        (IDENTITY, "replicator", "2/5 2/5 1/5", "1/2 0; 0 1", 2),
        (IDENTITY, "replicator", "0 2/5 3/5", "1 0; 0 1", 2),
        (IDENTITY, "combination", "2/5 2/5 1/5", IDENTITY, 3),
        (IDENTITY, "combination", "0 2/5 3/5", "1 0; 0 1; 0 0", 2),
        (IDENTITY, "imitate-best", "0 2/5 3/5", "1 0; 0 1; 0 0", 3),
        ("4 0 1; 4 0 1; 0 8 2", "imitate-best", "1/8 3/8 1/2", "1 1; 6 2", 2),
        ("1 2 5; 3 0 5; 1 2 9", "imitate-best", "1/4 3/4 0", "1 2; 3 0", 2),  # the absent action is a copy
        ("2 0 0; 0 2 0; 1 1 3", "replicator", "1/4 1/4 1/2", "1 0; 1 3", 2),
        ("0 0 4; 0 2 0; 0 0 8", "replicator", "1/4 1/2 1/4", "0 0 4; 0 2 0; 0 0 8", 3),  # a tie that does not last
    ],
)
def test_the_reduced_game(matrix, dynamic, start, reduced, rivals):
    population = question(matrix, dynamic, start).population()
    assert (population.matrix, len(population.rivals)) == (rows(reduced), rivals)
    assert population.lifted(population.start) == vector(start)
    assert not population.is_at_rest()


def test_cells_keep_their_proportions_and_absent_actions_do_not_disturb_rest():
    population = question("4 0 1; 4 0 1; 0 8 2", "imitate-best", "1/8 3/8 1/2").population()
    assert population.lifted(vector("1 0")) == vector("1/4 3/4 0")
    assert question("1 0 0; 0 1 0; 5 5 5", "imitate-best", "1/2 1/2 0").population().is_at_rest()


def test_rows_are_differenced_before_rounding():
    system = system_of(question("10^20+1 0; 10^20 2", "straightforward", "1/2 1/2", p="1/4").population(), float)
    assert system[1:] == (0.25, 0.75, 2, 2, [0, 0, 1, -2, -1, 2, 0, 0])


@pytest.mark.parametrize(("dynamic", "size"), [("replicator", 2), ("imitate-best", 3), ("smith", 3), ("logit", 3)])
def test_an_absent_action_is_left_out_only_if_it_can_neither_spread_nor_hold_imitators_up(dynamic, size):
    assert asked({"fitness": ["x2^2", "x1", "1"]}, dynamic, "1/4,3/4,0").population().size == size


@pytest.mark.parametrize(
    ("dynamic", "start", "stands_in"),
    [
        ("best-response", "1/4 3/4", True),
        ("best-response", "3/4 1/4", True),
        ("best-response", "1/2 1/2", False),  # a tie, which it may leave either way
        ("best-response", "1 0", False),
        ("logit", "1/4 3/4", False),
    ],
)
def test_the_replicator_stands_in_for_a_jump_only_from_inside_and_off_a_tie(dynamic, start, stands_in):
    own = asked({"fitness": ["x1^2", "1/4"]}, dynamic)
    assert Population(own.law, own.model, vector(start), stand_in=True).law.is_replicator == stands_in
    assert not Population(own.law, own.model, vector(start)).law.is_replicator


def test_a_limit_on_the_cells_becomes_one_of_the_game():
    population = question("4 0 1; 4 0 1; 0 8 2", "imitate-best", "1/8 3/8 1/2").population()
    assert population.lifted_limit(Limit.at(vector("1 0"))) == Limit.at(vector("1/4 3/4 0"))
    assert population.lifted_limit(Limit("cycle", (0, 1))) == Limit("cycle", (0, 1, 2))
