import pytest

from verify.base.errors import Rejected
from verify.kernel.sheets.basin import Basin
from verify.kernel.sheets.entries import Column

COMMAND = Basin()
PROBLEM = {"game": {"actions": ["1", "B"]}, "dynamic": "replicator", "start": None}
BASINS = [
    {"limit": ["1", "0"], "share": "1/3", "low": "1/3", "high": "1/3"},
    {"limit": ["1/2", "1 - a"], "share": "log(2)", "low": "0.6931471", "high": "0.6931472"},
]
SHARES = {"status": "proved", "dynamic": "replicator", "basins": BASINS, "undecided": "0", "no_limit": "0"}
PATH = {"status": "proved", "dynamic": "replicator", "start": ["1/2", "1/2"], "limit": None}


def entry(answer, *column):
    return COMMAND.entry(Column(*column), answer, PROBLEM)


@pytest.mark.parametrize(
    ("answer", "status", "is_partial"),
    [
        (SHARES, "proved", False),
        (PATH, "proved", False),
        (SHARES | {"basins": [], "undecided": "1"}, "undecided", True),
        (SHARES | {"basins": [], "undecided": "1", "no_limit": "1"}, "proved", False),
        (SHARES | {"undecided": "1e-18"}, "proved", True),
        (SHARES | {"undecided": "0.3000000000001", "no_limit": "0.3"}, "proved", False),
        (SHARES | {"undecided": "0.30000000001", "no_limit": "3/10"}, "proved", True),
        (SHARES | {"status": "statistical", "basins": [], "undecided": "1"}, "statistical", False),
    ],
)
def test_what_counts_as_proved(answer, status, is_partial):
    assert (COMMAND.status(answer), COMMAND.is_partial(answer)) == (status, is_partial)


def test_which_answers_need_no_certificate():
    statuses = ("proved", "statistical", "numerical", "undecided")
    started = PROBLEM | {"start": PATH["start"]}

    def allowed(answer, problem):
        return [own for own in statuses if COMMAND.may_lack_certificate(answer | {"status": own}, problem)]

    assert (allowed(SHARES, PROBLEM), allowed(PATH, started)) == (["statistical"], ["numerical", "undecided"])
    assert allowed(PATH, PROBLEM) == allowed(SHARES, started) == allowed(SHARES | {"dynamic": "x"}, PROBLEM) == []


def test_parameters_go_to_the_dynamics_that_have_them():
    assert COMMAND.parameters({}, []) == {"speeds"}
    assert COMMAND.parameters({"dynamic": "combination", "compare": "two-subpopulations"}, []) == {"p", "rho", "speeds"}
    assert COMMAND.parameters({}, ["replicator", "combination"]) == {"p", "speeds"}
    assert COMMAND.taken({"dynamic": "combination"}, {"p": "1", "rho": "1"}) == {"p": "p"}


def test_a_list_of_rest_points_that_may_lack_some_is_partial():
    census = {"status": "proved", "rest_points": []}
    assert [COMMAND.is_partial(census | {"complete": own}) for own in (True, False)] == [False, True]


def test_populations_are_counted_in_a_problem_or_an_answer():
    given = [PROBLEM, {"game": {"actions": [["a"], ["b"]]}}, {"populations": 3}]
    assert list(map(COMMAND.populations, given)) == [1, 2, 3]


def test_each_kind_of_column_has_its_entry():
    assert [entry(PATH | {"limit": ["0", "1"]}, "limit").text, entry(SHARES, "share", "action 1").text] == ["B", "1/3"]
    assert COMMAND.named_columns(SHARES, PROBLEM)[:2] == [("share", "action 1"), ("basin", "action 1")]
    with pytest.raises(Rejected, match="no column"):
        entry(SHARES, "limit", "x")
