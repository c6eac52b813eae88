from dataclasses import replace
from fractions import Fraction

import pytest

import verify
from tests.kernel.logic.asking import ledger_of
from verify.kernel.logic import ledger as ledgers
from verify.kernel.logic.claims import Claim, Finding
from verify.kernel.logic.ledger import Ledger, claim_from, claim_to_json

ANY = {"show": "x > 0"}


def rows(claims, *findings, **values):
    ledger = ledger_of(*claims, **values)
    for statement, finding in zip(ledger.statements.values(), findings, strict=True):
        ledger.record(statement, finding)
    return ledger.answer(list(ledger.rows))["claims"]


@pytest.mark.parametrize(
    ("key", "first", "second", "verdict", "certified"),
    [
        ("uses", Finding("proved", is_certified=True), "proved", "proved", True),
        ("uses", Finding("proved"), "proved", "proved", False),
        ("uses", Finding("tested"), "proved", "tested", False),
        ("given", Finding("tested"), "proved", "proved", False),
        ("uses", Finding("tested"), "refuted", "refuted", True),
        ("uses", Finding("undecided"), "refuted", "refuted", True),
        ("uses", Finding("undecided"), "proved", "undecided", False),
        ("given", Finding("refuted", is_certified=True), "proved", "undecided", False),
    ],
)
def test_a_claim_is_no_surer_than_what_it_rests_on(key, first, second, verdict, certified):
    row = rows([ANY, {**ANY, "uses": [], key: "0"}], first, Finding(second, is_certified=True, threshold="5"))[-1]
    assert (row["verdict"], row["certified"], row["uses"]) == (verdict, certified, ["0"])
    assert row["threshold"] == ("5" if verdict == "proved" else None)


def test_a_procedures_counterexample_needs_the_claims_that_it_uses():
    ledger = Ledger([Claim(id="a", show="x > 0"), Claim(id="b", procedure=list, uses="a")], {})
    for statement, verdict in zip(ledger.statements.values(), ("undecided", "refuted"), strict=True):
        ledger.record(statement, Finding(verdict))
    assert ledger.rows["b"]["verdict"] == "undecided"


def test_what_is_given_is_inherited():
    assert rows([ANY, {**ANY, "given": "0"}, {**ANY, "uses": "1"}], *[Finding("proved")] * 3)[-1]["given"] == ["0"]


def test_a_share_is_rounded_down():
    game = {"matrix": [["N", "0"], ["0", "1"]], "dynamic": "best-response"}
    claims = [{**game, "tends_to": 1, "assume": "x1 > 1/N"}, {**game, "basin_of": 1, "for_large": "N"}]
    found = Finding("proved", floors=[Fraction(1, 6)] * 2)
    assert [row["share"] for row in rows(claims, found, found, N="10")] == [None, "333333/500000"]
    assert rows(claims, found, replace(found, floors=()), N="10")[-1]["share"] == "0"
    assert rows(claims, found, found)[-1]["share"] is None


def test_a_claim_is_stored_without_remarks_and_defaults():
    claim = claim_from({"id": "a", "says": "so", "note": "well", "along": "x1 > 0", "since": "", "later": False})
    assert claim_to_json(claim) == {"id": "a", "along": ["x1 > 0"], "since": ""}
    assert claim_to_json(Claim(id="a", procedure=list)) == {"id": "a", "procedure": True}


@pytest.mark.parametrize(
    "keys",
    [
        {"id": " "},
        {"procedure": True},
        {"matrix": [[1]]},
        {"matrix": [["1"], [1]]},
        {"matrix": "1"},
        {"show": [1]},
        {"define": {"a": 1}},
        {"define": []},
        {"best": True},
    ],
)
def test_keys_have_strict_types(keys):
    with pytest.raises(verify.InputError):
        claim_from({"id": "a", **keys})


@pytest.mark.parametrize(
    ("claims", "values", "message"),
    [
        ([Claim(id="a", show="x > 0")] * 2, {}, "has this id"),
        ([Claim(id="a", show="x > 0", given="a")], {}, "no earlier claim"),
        ([], {"x": "log(0)"}, "not a real number"),
        ([Claim(id="a")] * 2001, {}, "the limit is 2,000"),
    ],
)
def test_refusals(claims, values, message):
    with pytest.raises(verify.InputError, match=message):
        Ledger(claims, values)


def test_a_ledger_may_have_as_many_claims_as_the_limit(monkeypatch):
    monkeypatch.setattr(ledgers, "MAX_CLAIMS", 2)
    assert len(ledger_of(ANY, ANY).statements) == 2
