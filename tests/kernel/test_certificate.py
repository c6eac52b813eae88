import pytest

from verify.base.errors import Rejected
from verify.kernel import certificate as read

ENVELOPE = {"format": {"name": "x", "version": 2}, "problem": 1, "claim": 2, "witness": 3}


def test_what_is_well_formed_is_read():
    assert read.opened(ENVELOPE) == ("x", 2, 1, 2, 3)
    assert read.parse_json('{"a": {"b": [1]}}') == {"a": {"b": [1]}}
    assert read.fields({"b": 2, "a": 1, "d": 5}, "it", "a", "b", c=3, d=4) == [1, 2, 3, 5]
    assert read.numbers([-1, 2], "it", -1, 3, 2) == [-1, 2]
    assert read.strings(["a"], "it") == ["a"]
    assert read.typed(True, bool, "it") is True


def test_a_digest_ignores_only_the_order_of_keys():
    assert (
        read.digest({"a": 1, "b": [1, 2]}) == read.digest({"b": [1, 2], "a": 1}) != read.digest({"a": 1, "b": [2, 1]})
    )
    assert len(read.digest(None)) == 32


def test_formulas_are_compared_by_value_only_where_that_is_asked():
    read.same({"x": "log(6)", "y": [1, "a"]}, {"x": "log(2) + log(3)", "y": [1, "a"]}, "it", ["x"])
    for stated, keys in (("log(6)", []), ("log(7)", ["x"]), (None, ["x"])):
        with pytest.raises(Rejected, match=r"it\.x is"):
            read.same({"x": stated}, {"x": "log(2) + log(3)"}, "it", keys)


@pytest.mark.parametrize(
    ("attempt", "reason"),
    [
        (lambda: read.opened([]), "must be an object"),
        (lambda: read.opened({"format": {"name": "eqverify/table"}}), "belongs to a table"),
        (lambda: read.opened(ENVELOPE | {"format": {"name": "x", "version": True}}), "a whole number"),
        (lambda: read.opened(ENVELOPE | {"format": {"name": 1, "version": 2}}), "a text"),
        (lambda: read.parse_json('{"a": 1, "a": 1}'), "twice"),
        (lambda: read.parse_json("[" * 100_000), "not valid JSON"),
        (lambda: read.fields({}, "it", "a"), "lacks the key a"),
        (lambda: read.fields({"Assume": []}, "it", assume=[]), "unknown key Assume"),
        (lambda: read.listed("ab", "it"), "must be a list$"),
        (lambda: read.listed([1], "it", 2), "of 2 items"),
        (lambda: read.strings(["a", 1], "it"), "texts"),
        (lambda: read.numbers([3], "it", 0, 3), "from 0 to 2"),
        (lambda: read.numbers([-1], "it", 0, 3), "from 0 to 2"),
        (lambda: read.numbers([True], "it", 0, 3), "from 0 to 2"),
        (lambda: read.typed(-1, bool, "it"), "true or false"),
        (lambda: read.same([True], [1], "it"), r"it\[0\] is True"),
        (lambda: read.same([2], [1], "it"), r"it\[0\] is 2"),
        (lambda: read.same([1], [True], "it"), r"it\[0\] is 1"),
        (lambda: read.same({"a": True}, {"a": 1}, "it"), r"it\.a is True"),
        (lambda: read.same({"a": 1.0}, {"a": 1}, "it", ["a"]), r"it\.a is 1\.0"),
        (lambda: read.same([1, 1], [1], "it"), "of 1 items"),
        (lambda: read.same({"a": 1, "b": 1}, {"a": 1}, "it"), "unknown key b"),
        (lambda: read.same({"a": "2/4"}, {"a": "1/2"}, "it", ["a"]), "'1/2' follows"),
    ],
)
def test_what_is_not_is_rejected(attempt, reason):
    with pytest.raises(Rejected, match=reason):
        attempt()
