"""Version 1 of `eqverify/prove`: sentences and old steps are ignored, and a false claim is rejected."""

import json

import pytest

import verify
from tests.forgery import changed
from tests.places import STORED_FILES
from verify.exact import smt

ROW = {"uses": [], "counterexample": None, "given": [], "count": None, "threshold": None, "share": None}


@pytest.fixture(autouse=True)
def without_cvc5(monkeypatch):
    monkeypatch.setattr(smt, "is_installed", lambda _: False)


def old(claims, witness, **row):
    """Only the last claim is shown."""
    name = claims[-1]["id"]
    return {
        "format": {"name": "eqverify/prove", "version": 1},
        "problem": {"claims": claims, "shown": [name], "values": {}},
        "claim": {
            "claims": [ROW | {"id": name, "statement": "", "scope": "", "reason": None, "verdict": "proved"} | row]
        },
        "witness": witness,
    }


def test_sentences_do_not_matter_and_numbers_do():
    document, row = json.loads((STORED_FILES / "prove-1-basin.json").read_text()), ("claim", "claims", 0)
    assert verify.check(changed(document, (*row, "scope"), "forever")).reason is None
    assert "share" in verify.check(changed(document, (*row, "share"), "99/100")).reason
    early = changed(changed(document, (*row, "threshold"), "40"), ("witness", 2, "threshold", "least"), "40")
    assert "threshold" in verify.check(early).reason


def test_what_the_old_rules_wrongly_proved_is_rejected():
    lemma = {"id": "lemma", "define": {"c": "sqrt(4)-2"}, "assume": ["c != 0"], "show": ["Max(1/c, 0, 1/c + 1) >= 0"]}
    absurd = old([lemma, {"id": "absurd", "show": ["1 > 2"], "uses": ["lemma"]}], [{"steps": []}] * 2, uses=["lemma"])
    assert verify.check(absurd).reason.startswith("claim absurd: it fails")
    scaled = {"id": "a", "matrix": [["1", "0"], ["0", "1"]], "scale": "-1-a^2", "show": ["x1 > 2"]}
    assert "it fails" in verify.check(old([scaled], [{"steps": []}])).reason


def test_procedures_are_not_run_and_games_are_tested():
    lemma = [{"id": "pradelski-young/lemma-1", "procedure": True}]
    assert verify.check(old(lemma, [{}], verdict="tested", count=500)).claims[0].certified is False
    assert "cannot find that" in verify.check(old([{**lemma[0], "id": "pradelski-young/eq-16"}], [{}])).reason
    game = {"payoffs": [[["0", "1"], ["0", "1"]], [["0", "0"], ["1", "1"]]]}
    for name, is_refuted in (("eq-16", True), ("abstract", False)):
        document = old(
            [{"id": f"pradelski-young/{name}", "procedure": True}], [{}], verdict="refuted", counterexample=game
        )
        assert verify.check(document).valid == is_refuted
