import pytest

from tests.dynamics import rows, vector
from tests.kernel.dynamics.trapping.setting import asked, fitness, two_players
from verify.kernel.dynamics.continua import faces_of, joined, pieces_on, placed
from verify.kernel.dynamics.limits import SET, Limit

EDGE = "0 0 0; 0 0 0; 1 1 1"  # the edge 12 is at rest, and holds no equilibrium


def test_an_edge_at_rest_joins_its_ends():
    model = asked(EDGE).model
    pieces = pieces_on(model, faces_of(model))
    assert (len(list(faces_of(model))), sorted(pieces[0, 1])) == (7, rows("0 1 0; 1 0 0"))
    assert joined(pieces) == [[(0,), (0, 1), (1,)], [(2,)]]
    assert list(pieces_on(model, faces_of(model), range(3))) == [(2,)]


@pytest.mark.parametrize(
    ("source", "dynamic", "point", "is_nash", "kind", "support"),
    [
        (EDGE, "replicator", "1/3 2/3 0", False, "set", (0, 1)),
        (EDGE, "replicator", "1 0 0", False, "set", (0, 1)),
        (EDGE, "replicator", "0 0 1", True, "point", (2,)),
        (EDGE, "smith", "1 0 0", False, "point", (0,)),
        ("0 0 0; 0 1 0; 1 1 1", "replicator", "1 0 0", False, "point", (0,)),  # a tie that does not last
        (fitness("x2^2", "x2^2 + x3", "1"), "replicator", "1/3 2/3 0", False, "set", (0, 1)),
        (fitness("x2^2", "x2^2 + x3", "1"), "replicator", "1 0 0", False, "set", (0, 1)),
        (fitness("x2^2", "x2^2 + x3", "1"), "imitate-best", "1/3 2/3 0", False, "point", (0, 1)),
        (fitness("x2^2", "x2^2", "-1"), "replicator", "1 0 0", True, "point", (0,)),  # only its own face is tried
        (fitness("x2^2", "1/4", "1"), "replicator", "1/2 1/2 0", False, "point", (0, 1)),
    ],
)
def test_a_limit_is_placed_on_its_continuum(source, dynamic, point, is_nash, kind, support):
    question = asked(source, dynamic)
    found = placed(question.law, question.model, Limit.at(vector(point)), is_nash)
    assert found == Limit(kind, support, tuple(vector(point)))


@pytest.mark.parametrize(("size", "support"), [(8, (0, 1)), (9, None)])
def test_a_continuum_is_traced_among_up_to_255_faces(size, support):
    question = asked(";".join(f"{max(k, 1)} " * size for k in range(size)))
    found = placed(question.law, question.model, Limit.at(question.model.vertex([0])), False)
    assert (found.kind, found.support) == ("set", support)


def test_an_enclosed_limit_is_placed_by_the_actions_that_it_may_use():
    question, bounds = asked(EDGE), tuple(rows("1/4 1/3; 2/3 3/4; 0 0"))
    assert placed(question.law, question.model, Limit(SET, (0,), None, bounds), False).support == (0, 1)
    point = Limit("point", (0,), None, bounds)
    assert placed(question.law, question.model, point, False) == point


def test_a_set_that_has_its_name_keeps_it_where_payoffs_are_not_linear():
    question = asked(fitness("x2^2", "x2^2 + x3", "1"))
    for limit in (Limit(SET, (0, 1, 2), tuple(vector("1/3 2/3 0"))), Limit("point", (0, 1))):
        assert placed(question.law, question.model, limit, False) == limit


def test_the_faces_of_two_populations_multiply():
    question = asked(two_players("0 0 0 0 0 0 0; 0 0 0 0 0 0 0", "0 1 2 3 4 5 6; 0 1 2 3 4 5 6"))
    found = placed(question.law, question.model, Limit.at(question.model.vertex([0, 2])), False)
    assert (found.kind, found.support) == ("set", None)
