from tests.kernel.sheets.test_basin import BASINS, PATH, PROBLEM, SHARES, entry
from verify.kernel.sheets.limits import by_place, by_support


def test_limits():
    answers = [PATH | {"limit": ["0", "1"]}, PATH, PATH | {"status": "undecided"}, SHARES]
    assert [entry(answer, "limit").text for answer in answers] == ["B", "none: it cycles", "", ""]


def test_limits_that_are_not_exact_points():
    near = [{"low": "0.2500001", "high": "0.2500002"}, {"low": "0.75", "high": "0.7500001"}]
    point = {"limit": None, "kind": "point", "near": near, "support": [1, 2], "share": None, "low": "0.5", "high": "1"}
    answer = SHARES | {"basins": [point, point | {"kind": "set"}]}
    assert entry(answer, "place", "action 1 + B").text == "about 0.25 action 1 + 0.75 B; a set on action 1 + B"
    assert entry(SHARES | {"dynamic": "logit", "basins": [point]}, "basin", "mostly B").text == "[0.5, 1]"
    assert entry(PATH | point | {"kind": "set"}, "limit").text == "about 0.25 action 1 + 0.75 B"
    assert entry(PATH | {"kind": "boundary", "status": "numerical"}, "limit").text == "none: it spirals out"


def test_a_place_has_five_decimals():
    near = [{"low": low, "high": "1"} for low in ("1/3", "2/3")]
    assert entry(PATH | {"near": near, "kind": "point"}, "limit").text == "about 0.33333 action 1 + 0.66667 B"


def test_an_exact_limit_is_named_by_its_shares_or_by_the_actions_that_it_uses():
    names = [name(BASINS[1], SHARES, PROBLEM) for name in (by_place, by_support)]
    assert names == ["1/2 action 1 + (1 - a) B", "action 1 + B"]
    two = {"game": {"actions": [["a", "b"], ["c", "d"]]}}
    assert by_support({"limit": [["1", "0"], ["1/2", "1/2"]]}, SHARES, two) == "(a; c + d)"
