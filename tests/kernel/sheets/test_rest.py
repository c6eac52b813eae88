import verify
from verify.kernel.sheets.rest import COLUMNS, rest_entry


def test_a_table(tmp_path):
    options = {"dynamic": "logit", "rest_points": True, "seconds": 1}
    verify.table("basin", "example:pure-coordination", vary={"noise": ["1/4", "1"]}, out=tmp_path, **options)
    text = (tmp_path / "table.csv").read_text()
    assert "([0.021247, 0.021248], [0.978752, 0.978753])" in text
    assert "(1/2, 1/2) source" in text
    assert verify.check(tmp_path)


def test_sinks_stand_apart_from_the_other_rest_points():
    points = [
        {"kind": "point", "point": [share], "stability": own}
        for share, own in zip("abc", ["sink", "source", None], strict=True)
    ]
    texts = [rest_entry(own, {"rest_points": points, "complete": False}).text for own in COLUMNS]
    assert texts == ["(a), and perhaps others", "(b) source, (c) of unknown stability, and perhaps others"]


def test_an_entry_is_a_range_if_one_of_its_points_is_only_enclosed():
    exact = {"kind": "point", "point": ["1"], "stability": "sink"}
    enclosed = exact | {"point": None, "near": [{"low": "1/3", "high": "1/3"}]}
    assert rest_entry(COLUMNS[0], {"rest_points": [exact]})[:2] == ("(1)", "text")
    assert rest_entry(COLUMNS[0], {"rest_points": [exact, enclosed]})[:2] == ("(1), ([0.333333, 0.333334])", "range")
