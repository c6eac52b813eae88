"""A forged certificate for every rule of the check of regions."""

import pytest

import verify
from tests.forgery import certificates, changed
from verify.exact.expressions import MAX_TOKENS


def chain(there, back):
    return {"transitions": [["x", "y", there], ["y", "x", back]]}


QUESTIONS = {
    "line": (chain("eps^a", "eps^2"), {"assume": "a > 0"}),
    "limit": (chain("eps^a", "eps^2/3"), {"assume": "a > 0", "limit": True}),
    "curve": (chain("eps^(a^2)", "eps^2"), {"assume": "a > 0"}),
    "doubt": (chain("eps^a", "eps^(1 + a)"), {"assume": "exp(a) == 2 + a, a > 0"}),
}
certificate = certificates(verify.stable, QUESTIONS)
REGION, OUTCOME, TREE = ("claim", "regions", 0), ("claim", "outcomes", 0), ("witness", "cases")


def leaves(node):
    return [*leaves(node["then"]), *leaves(node["else"])] if "if" in node else [node] if "region" in node else []


@pytest.mark.parametrize("name", QUESTIONS)
def test_z3_is_trusted_only_where_it_was_asked(name):
    assert ("z3" in verify.check(certificate(name)).trusted) == (name in ("curve", "doubt"))


@pytest.mark.parametrize("path", [(*REGION, "when", 0), (*OUTCOME, "where", 0, 0)])
def test_z3_is_trusted_where_only_a_condition_needs_it(path):
    assert "z3" in verify.check(changed(certificate("line"), path, "a^3 + a < 10")).trusted


def test_z3_is_trusted_where_only_some_cases_need_it():
    where = [["a <= 1"], ["a < 2", "a^3 + a < 10"]]
    assert "z3" in verify.check(changed(certificate("line"), (*OUTCOME, "where"), where)).trusted


@pytest.mark.parametrize("condition", ["a^3 + a < 3", "a^3 + a < 11"])  # the second holds throughout a < 2
def test_z3_is_trusted_where_only_one_split_needs_it(condition):
    split = certificate("line")
    leaf = next(own for own in leaves(split["witness"]["cases"]) if own["region"] == 0)
    same = {key: leaf.pop(key) for key in list(leaf)}
    leaf |= {"if": condition, "then": same, "else": same}
    assert "z3" in verify.check(split).trusted


def test_an_outcome_that_may_be_empty_keeps_its_mark():
    assert "there may be none" in verify.check(certificate("doubt")).claim
    assert "there may be none" not in verify.check(certificate("curve")).claim


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ((*REGION, "when"), ["a < 1"], "conditions of region 0 leave out"),
        ((*REGION, "when"), ["a < 2", "a != 1"], "conditions of region 0 leave out"),
        ((*REGION, "when"), ["a <= 2"], "conditions of region 0 hold in region 1"),
        ((*REGION, "when"), ["a > -1", "a <= 2"], "conditions of region 0 hold in region 1"),
        ((*REGION, "when"), [], "conditions of region 0 hold in"),
        ((*REGION, "when"), ["0 < a < 2"], "one comparison"),
        ((*REGION, "when"), "a < 2", "must be a list"),
        ((*OUTCOME, "where"), [], "conditions of outcome 0 leave out"),
        ((*OUTCOME, "where"), [["a < 2"], ["a == 7"]], "conditions of outcome 0 hold in outcome 2"),
        ((*OUTCOME, "stable"), ["x"], "claim.outcomes"),
        ((*OUTCOME, "regions"), [0, 1], "claim.outcomes"),
        ((*OUTCOME, "note"), "", "unknown key"),
        ((*REGION, "example"), {"a": "2"}, "example of region 0 is outside"),
        ((*REGION, "example"), {"a": "-1"}, "example of region 0 is outside"),
        ((*REGION, "example"), ..., "example must be an object"),
        ((*REGION, "gap"), "a", "regions[0].gap"),
        (("claim", "regions"), lambda rows: [*rows, rows[0]], "a region holds no case"),
        (("claim", "regions"), lambda rows: rows[:2], "a case's region"),
        (("claim", "assume"), [], "claim.assume"),
        (("claim", "stable"), ["x"], "unknown key"),
        (("problem", "assume"), ["a > 0", "a < 0"], "no values meet"),
        (TREE, lambda node: leaves(node)[0], ""),
        (TREE, lambda node: leaves(node)[0] | {"region": -1}, "a case's region"),
        (TREE, lambda node: node | {"region": 0}, "unknown key"),
        (TREE, {"empty": "a"}, "called empty, but has values that are at least 0"),
        (TREE, {"empty": "0"}, "called empty, but has values that are at least 0"),
        (TREE, {"empty": "-a"}, "called empty, but has values that are below 0"),
        (TREE, {}, "lacks the key"),
    ],
)
def test_forgeries(path, value, reason):
    verdict = verify.check(changed(certificate("line"), path, value))
    assert not verdict.valid
    assert reason in verdict.reason


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ((*REGION, "when"), ["a > -5", "2*a < 4"]),
        ((*REGION, "when"), ["a <= 2", "a != 2"]),
        ((*REGION, "when"), ["a < 2" + " + 0" * MAX_TOKENS]),
        ((*REGION, "example"), None),
        ((*OUTCOME, "where"), [["a <= 1"], ["a > 1", "a < 2"]]),
    ],
)
def test_other_ways_to_say_the_same(path, value):
    assert verify.check(changed(certificate("line"), path, value)).reason is None


def test_the_limits_of_an_outcome_are_its_regions():
    assert "limits" in verify.check(changed(certificate("limit"), ("claim", "outcomes", 1, "limits", 0), "1/2")).reason
