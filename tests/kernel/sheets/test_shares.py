import pytest

from tests.kernel.sheets.test_basin import BASINS, COMMAND, PATH, PROBLEM, SHARES, entry
from verify.base.errors import Rejected
from verify.search.tables.columns import choose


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


def test_a_column_follows_a_basin_by_its_support():
    sampled = SHARES | {"status": "statistical", "samples": 8, "basins": [own | {"count": 3} for own in BASINS]}
    texts = [entry(sampled, key, "action 1 + B").text for key in ("basin", "estimate", "place")]
    assert texts == ["[0.69, 0.70]", "0.375", "1/2 action 1 + (1 - a) B"]
    assert entry(sampled | {"samples": 9}, "estimate", "action 1").text == "1/3"
    assert [entry(SHARES, key, name).text for key, name in (("estimate", "action 1"), ("basin", "B"))] == ["", ""]
    assert COMMAND.named_columns(SHARES, PROBLEM)[2:] == [("share", texts[2]), ("basin", "action 1 + B")]


def test_an_estimate_is_headed_as_its_range_is():
    sampled = SHARES | {"status": "statistical", "samples": 8, "basins": [own | {"count": 3} for own in BASINS]}
    name = "1/2 action 1 + (1 - a) B"
    assert choose("basin", [sampled], PROBLEM)[2:4] == [("share", name), ("estimate", name)]
    assert entry(sampled, "estimate", name).text == "0.375"


def test_an_estimate_is_a_decimal_of_at_most_eight_places():
    sampled = SHARES | {"status": "statistical", "basins": [BASINS[0] | {"count": 1}]}
    texts = [entry(sampled | {"samples": samples}, "estimate", "action 1").text for samples in (256, 512)]
    assert texts == ["0.00390625", "1/512"]
    assert entry(sampled | {"samples": 100_000}, "share", "action 1").text == "[0.33333, 0.33334]"
