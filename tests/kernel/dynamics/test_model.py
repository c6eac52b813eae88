from tests.dynamics import asked, rows, vector
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.program import EXACT

TWO = {"payoffs": [[[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [0, 1, 2]]]}


def test_actions_are_counted_on_through_the_populations():
    model = asked(TWO).model
    assert (model.owner, model.speeds, model.centre) == ([0, 0, 1, 1, 1], (1, 1), vector("1/2 1/2 1/3 1/3 1/3"))
    assert list(model.vertices()) == [(a, b) for a in (0, 1) for b in (2, 3, 4)]
    assert model.shown(model.vertex([1, 3])) == [[0, 1], [0, 1, 0]]
    assert Model.linear(rows("0 1; 2 0")).shown("ab") == ["a", "b"]


def test_a_constant_is_spread_over_the_action_s_own_population():
    assert asked({"fitness": ["x2", "3 - x1/2"]}).model.matrix == rows("0 1; 5/2 3")
    assert asked({"actions": [["a", "b"], ["c"]], "fitness": ["1", "x3", "2"]}).model.matrix == rows(
        "1 1 0; 0 0 1; 0 0 2"
    )
    assert asked({"fitness": ["x1*x2", "0"]}).model.matrix == []


def test_a_face_has_the_payoffs_of_its_states():
    face = asked(TWO).model.face([1, 2, 4])
    assert (face.sizes, face.payoffs(vector("1 1/2 1/2"), EXACT)) == ((1, 2), [5, 0, 2])


def test_a_matrix_gives_its_payoffs_and_is_given_back():
    model = Model.linear(matrix := rows("0 1 2; 3 0 -1; 0 0 0"))
    assert (model.payoffs(vector("1/2 1/3 1/6"), EXACT), model.matrix) == (vector("2/3 4/3 0"), matrix)
    assert model.face([1]).payoffs(vector("1"), EXACT) == [0]


def test_a_multiple_of_a_product_is_not_linear():
    assert asked({"fitness": ["2*(x1*x2)", "0"]}).model.matrix == []
