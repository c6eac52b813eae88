import pytest

from tests.dynamics import asked, game, question, rows, vector
from verify import InputError
from verify.kernel.dynamics.question import Question, has_moves


def test_texts_become_numbers_and_stay_as_given():
    asked = question("2 0 1; 0 1 1; 0 0 1", "combination", "0.5 1/2 0")
    assert (asked.matrix, asked.start) == (rows("2 0 1; 0 1 1; 0 0 1"), vector("1/2 1/2 0"))
    assert (asked.strict_vertices, asked.populations, asked.rival) == ([(0,), (1,)], 1, None)
    assert asked.to_json() == {
        "game": game("2 0 1; 0 1 1; 0 0 1"),
        "dynamic": "combination",
        "parameters": {"p": "1/2"},
        "start": ["0.5", "1/2", "0"],
    }
    assert (asked.population().size, asked.population(vector("1/3 1/3 1/3")).size) == (2, 3)


def test_copies_are_merged_unless_asked():
    asked = question("1 1; 1 1", start="1/2 1/2")
    assert (asked.population().size, asked.population(merge=False).size) == (1, 2)


def test_sixty_four_actions_are_the_limit():
    assert question(";".join(["0 " * 64] * 64)).size == 64
    with pytest.raises(InputError, match="limit"):
        question(";".join(["0 " * 65] * 65))


@pytest.mark.parametrize(
    ("matrix", "options", "message"),
    [
        ("1 0; 0 1", {"p": "1/2"}, "unknown parameter p; replicator takes speeds"),
        ("1 0; 0 1", {"dynamic": "combination", "rho": "1/2"}, "combination takes p"),
        ("1 0; 0 1", {"dynamic": "combination", "p": "q"}, "p: the symbol q has no value"),
        ("1 0; 0 1", {"start": "x 1-x"}, "--from: the symbol x"),
        ("1 0; 0 1", {"start": "1"}, "length 1"),
        ("1 0; 0 1", {"start": "3/2 -1/2"}, "negative"),
        ("1 0; 0 1", {"start": "1/2 1/3"}, "sum is 5/6"),
        ("1 0; 0 1", {"assume": ["a > 0"]}, "the assumption 'a > 0'"),
        ("a 0 0; 0 b 0; 0 0 1", {}, "--set a="),
        ("log(log(1/2)) 0; 0 1", {}, "real"),
        ("log(log(1/2)) 0; 0 a", {}, "real"),
    ],
)
def test_refusals(matrix, options, message):
    with pytest.raises(InputError, match=message):
        question(matrix, **options)


def test_a_strict_equilibrium_beats_every_rival():
    assert question("2 0 0; 1 1 0; 3 0 0").strict_vertices == [(1,)]


def test_one_population_whose_copies_move_as_one():
    asked = question("1 1; 1 1", start="1/2 1/2")
    assert (asked.populations, asked.population().size) == (1, 1)


def test_strict_equilibria_of_payoffs_that_are_not_linear():
    assert asked({"fitness": ["x1^2", "1/4", "x3/4"]}).strict_vertices == [(0,), (1,)]


SEXES = {"payoffs": [[[3, 0], [0, 2]], [[2, 0], [0, 3]]]}
MATRIX = {"matrix": [[1, 0], [0, 1]]}


@pytest.mark.parametrize(
    ("document", "options", "message"),
    [
        (SEXES, {"speeds": "1"}, "expected 2, one for each population, but found 1"),
        (SEXES, {"speeds": "1,0"}, "0 is not"),
        (SEXES, {"start": "1,0"}, "has 2 populations, but the start has 1. Separate them"),
        (SEXES, {"start": "1,0;1,1"}, "--from, population 2: the shares must sum"),
        (MATRIX, {"start": "1,0;1,0"}, "has one population, but the start has 2. --populations 2"),
        (MATRIX, {"start": "1,1"}, "--from: the shares must sum"),
        (MATRIX, {"dynamic": "protocol"}, "needs a rate"),
        ({"matrix": [["a", 0], [0, 1]]}, {"dynamic": "smith"}, "smith needs numbers"),
    ],
)
def test_refusals_of_populations_speeds_and_rates(document, options, message):
    with pytest.raises(InputError, match=message):
        asked(document, **options)


def test_what_is_not_refused():
    assert asked(SEXES, speeds="1/2,3").model.speeds == tuple(vector("1/2 3"))
    assert asked(MATRIX, "protocol", rate="x_j").law.imitates
    assert question("a 0; 0 1").symbols == {"a"}


def test_another_law_stands_in_only_if_asked():
    assert not asked({"fitness": ["x1^2", "1/4"]}, "best-response", "1/4,3/4").population().stands_in


@pytest.mark.parametrize(
    ("dynamic", "speeds", "expected"),
    [
        ("best-response", "2,2,2", True),
        ("best-response", "2,2,1", False),
        ("imitate-best", "1,1,1", False),
        ("smith", "1,1,1", False),
    ],
)
def test_paths_are_piecewise_linear_under_best_responses_at_one_speed(dynamic, speeds, expected):
    document = {"title": "", "actions": [["a", "b"]] * 3, "assume": [], "fitness": ["x3", "0", "x5", "0", "x1", "0"]}
    assert has_moves(Question(document, dynamic, {"speeds": speeds})) == expected
