import pytest

from verify.base.errors import Rejected
from verify.kernel.sheets.basin import Basin
from verify.kernel.sheets.entries import Column
from verify.search.tables.columns import choose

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


def test_limits():
    answers = [PATH | {"limit": ["0", "1"]}, PATH, PATH | {"status": "undecided"}, SHARES]
    assert [entry(answer, "limit").text for answer in answers] == ["B", "none: it cycles", "", ""]


def test_shares():
    mixed = "1/2 action 1 + (1 - a) B"
    assert entry(SHARES, "share").text == f"action 1: 1/3; {mixed}: log(2)"
    assert entry(SHARES, "share", mixed) == ("log(2)", "formula", "0.6931471", "0.6931472")
    assert [entry(SHARES, "share", name)[:2] for name in ("action 1", "B")] == [("1/3", "number"), ("", "text")]
    sampled = SHARES | {"status": "statistical", "samples": 100, "undecided": "1/7"}
    assert entry(sampled, "share", "action 1").text == "[0.333, 0.334]"
    assert [entry(own, "elsewhere").text for own in (sampled, SHARES, PATH)] == ["[0, 0.143]", "", ""]
    for share, kind in ((None, "range"), ("log(2)" + " " * 18, "formula"), ("log(2)" + " " * 19, "range")):
        assert entry(SHARES | {"basins": [BASINS[1] | {"share": share}]}, "share", mixed).kind == kind


def test_an_overlap_is_with_the_named_dynamic():
    answer = SHARES | {"overlap": {"dynamic": "x", "low": "0.5", "high": "1"}}
    assert [entry(answer, "overlap", name).text for name in "xy"] == ["[0.5, 1]", ""]
    for column in (["overlap"], ["limit", "x"], ["gap"]):
        with pytest.raises(Rejected, match="no column"):
            entry(answer, *column)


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


def test_a_column_follows_a_basin_by_its_support():
    sampled = SHARES | {"status": "statistical", "samples": 8, "basins": [own | {"count": 3} for own in BASINS]}
    texts = [entry(sampled, key, "action 1 + B").text for key in ("basin", "estimate", "place")]
    assert texts == ["[0.69, 0.70]", "0.375", "1/2 action 1 + (1 - a) B"]
    assert entry(sampled | {"samples": 9}, "estimate", "action 1").text == "1/3"
    assert [entry(SHARES, key, name).text for key, name in (("estimate", "action 1"), ("basin", "B"))] == ["", ""]
    assert COMMAND.named_columns(SHARES, PROBLEM)[2:] == [("share", texts[2]), ("basin", "action 1 + B")]


def test_limits_that_are_not_exact_points():
    near = [{"low": "0.2500001", "high": "0.2500002"}, {"low": "0.75", "high": "0.7500001"}]
    point = {"limit": None, "kind": "point", "near": near, "support": [1, 2], "share": None, "low": "0.5", "high": "1"}
    answer = SHARES | {"basins": [point, point | {"kind": "set"}]}
    assert entry(answer, "place", "action 1 + B").text == "about 0.25 action 1 + 0.75 B; a set on action 1 + B"
    assert entry(SHARES | {"dynamic": "logit", "basins": [point]}, "basin", "mostly B").text == "[0.5, 1]"
    assert entry(PATH | point | {"kind": "set"}, "limit").text == "about 0.25 action 1 + 0.75 B"
    assert entry(PATH | {"kind": "boundary", "status": "numerical"}, "limit").text == "none: it spirals out"


def test_an_estimate_is_headed_as_its_range_is():
    sampled = SHARES | {"status": "statistical", "samples": 8, "basins": [own | {"count": 3} for own in BASINS]}
    name = "1/2 action 1 + (1 - a) B"
    assert choose("basin", [sampled], PROBLEM)[2:4] == [("share", name), ("estimate", name)]
    assert entry(sampled, "estimate", name).text == "0.375"


def test_a_place_has_five_decimals():
    near = [{"low": low, "high": "1"} for low in ("1/3", "2/3")]
    assert entry(PATH | {"near": near, "kind": "point"}, "limit").text == "about 0.33333 action 1 + 0.66667 B"


def test_an_estimate_is_a_decimal_of_at_most_eight_places():
    sampled = SHARES | {"status": "statistical", "basins": [BASINS[0] | {"count": 1}]}
    texts = [entry(sampled | {"samples": samples}, "estimate", "action 1").text for samples in (256, 512)]
    assert texts == ["0.00390625", "1/512"]
    assert entry(sampled | {"samples": 100_000}, "share", "action 1").text == "[0.33333, 0.33334]"


def test_a_list_of_rest_points_that_may_lack_some_is_partial():
    census = {"status": "proved", "rest_points": []}
    assert [COMMAND.is_partial(census | {"complete": own}) for own in (True, False)] == [False, True]


def test_populations_are_counted_in_a_problem_or_an_answer():
    given = [PROBLEM, {"game": {"actions": [["a"], ["b"]]}}, {"populations": 3}]
    assert list(map(COMMAND.populations, given)) == [1, 2, 3]
