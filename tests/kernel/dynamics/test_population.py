import pytest
from flint import fmpq

from tests.dynamics import IDENTITY, asked, question, rows, two_players, vector
from verify.base.errors import Rejected
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.motion import system_of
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
    assert (*system[1:5], [system.gaps[k] for k in range(8)]) == (0.25, 0.75, 2, 2, [0, 0, 1, -2, -1, 2, 0, 0])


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


# The row player's actions 1, 2 and 3 are the twins of the column player's 2, 3 and 1.
ROW, COLUMN = "3 1 2; 6 4 5; 9 7 8", "7 1 4; 8 2 5; 9 3 6"
MIRRORED = "1/2 1/3 1/6 1/6 1/2 1/3"


@pytest.mark.parametrize("dynamic", ["replicator", "smith", "logit"])
def test_two_mirrored_populations_move_as_one(dynamic):
    game = two_players(ROW, "3 1 2; 6 4 5; 9 7 8", dynamic, speeds="2,2")
    assert game.population(vector(MIRRORED)).size == 6
    game = two_players(ROW, COLUMN, dynamic, speeds="2,2")
    population = Population(game.law, game.model, vector(MIRRORED))
    assert (population.cells, population.matrix) == ([[0, 4], [1, 5], [2, 3]], rows("1 2 3; 4 5 6; 7 8 9"))
    assert (population.model.speeds, population.lifted(population.start)) == ((2,), vector(MIRRORED))


@pytest.mark.parametrize(
    ("dynamic", "start", "options", "size"),
    [
        ("replicator", "1/2 1/2 0 0 1/2 1/2", {}, 2),
        ("replicator", "1/2 1/3 1/6 1/3 1/2 1/6", {}, 6),
        ("replicator", MIRRORED, {"speeds": "1,2"}, 6),
        ("best-response", MIRRORED, {}, 6),  # several paths may leave one start
        ("protocol", MIRRORED, {"rate": "sqrt(x_j)"}, 6),
    ],
)
def test_a_mirror_needs_equal_starts_and_speeds_and_only_one_path(dynamic, start, options, size):
    assert two_players(ROW, COLUMN, dynamic, **options).population(vector(start)).size == size


def standing_in(first, second):
    return asked({"fitness": [first, second]}, "best-response").population(vector("1/4 3/4"), stand_in=True)


@pytest.mark.parametrize(
    ("first", "second", "falls"),
    [
        ("-x1^2 + 1/4", "0", True),
        ("0", "-x2^2 + 1/4", True),
        ("x2^2", "1/4", True),
        ("1/4", "x1^2", True),
        ("x1^2", "1/4", False),
        ("x1^2 + x2/2", "1/2", False),
        ("(x1 - 1/2)^2", "0", False),  # a best response may pass such a tie
    ],
)
def test_a_stand_in_must_end_at_a_tie_that_holds_best_responses(first, second, falls):
    population, half, slack = standing_in(first, second), fmpq(1, 2), fmpq(1, 1000)
    assert population.lifted_limit(vertex := Limit.at(vector("1 0"))) == vertex
    for limit in (Limit.at([half, half]), Limit("point", (0, 1), bounds=((half - slack, half + slack),) * 2)):
        if falls:
            assert population.lifted_limit(limit) == limit
        else:
            with pytest.raises(Rejected, match="may pass"):
                population.lifted_limit(limit)
