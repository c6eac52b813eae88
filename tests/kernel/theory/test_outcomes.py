import pytest

from verify.exact.expressions import MAX_TOKENS
from verify.kernel.theory.outcomes import may_be_empty, outcomes_of


def region(stable, closed=1, **limits):
    rows = [{"stable": name in stable} | ({"limit": limits[name]} if limits else {}) for name in "xy"]
    return {"stable": list(stable), "closed_classes": closed, "classes": rows}


def test_regions_are_gathered_by_what_is_selected_and_with_what_weights():
    assert outcomes_of([region("x"), region("xy"), region("x"), region("xy", 2)]) == [
        {"stable": ["x"], "closed_classes": 1, "regions": [0, 2]},
        {"stable": ["x", "y"], "closed_classes": 1, "regions": [1]},
        {"stable": ["x", "y"], "closed_classes": 2, "regions": [3]},
    ]
    found = outcomes_of([region("xy", x="p", y="1 - p"), region("xy", x="1/2", y="1/2"), region("y", x="0", y="1")])
    assert [row["limits"] for row in found] == [["p", "1 - p"], ["1/2", "1/2"], ["1"]]


@pytest.mark.parametrize(
    ("numbers", "assume", "expected"),
    [
        ([0], [], True),
        ([1], [], False),
        ([2], [], False),
        ([0, 1], [], False),
        ([0, 2], [], False),
        ([2], ["log(a) > 0"], True),
        ([1], ["log(a) > 0"], False),
    ],
)
def test_an_outcome_may_be_empty_if_all_its_regions_may(numbers, assume, expected):
    regions = [
        {"when": ["a > 0", "exp(a) == a + 2"], "example": None},
        {"when": ["exp(a) > a + 2"], "example": {"a": "2"}},
        {"when": ["a^2 == 2"], "example": None},
    ]
    assert may_be_empty({"regions": regions, "assume": assume}, {"regions": numbers}) == expected


def test_a_region_may_have_one_class_and_long_conditions():
    alone = {"stable": ["x"], "closed_classes": 1, "classes": [{"stable": True, "limit": "1"}]}
    (outcome,) = outcomes_of([alone])
    assert outcome["limits"] == ["1"]
    long = {"when": ["a^2 == 2" + " + 0" * MAX_TOKENS], "example": None}
    assert not may_be_empty({"regions": [long], "assume": []}, outcome)
