"""A certificate of `prove` is rejected once its statement, its verdict or its evidence is changed."""

import json
from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

import verify
from proofs.golman import stability
from tests.forgery import JUNK, certificates, changed, other, places
from tests.places import STORED_FILES
from verify.api.checking import prove as checking
from verify.exact import smt
from verify.kernel.logic.claims import TESTED, Claim, Finding

STORED = sorted(STORED_FILES.glob("prove-*.json"))
STAG = {"matrix": [[4, 0], [3, 2]], "dynamic": "combination"}
SAMPLED = Claim(id="golman/sampled", procedure=lambda: Finding(TESTED, "40 games", 40))
QUESTIONS = {
    "bound": ({"assume": "N >= 100", "show": "log(N)/N < 1/20"}, {}),
    "false": ({"assume": "x >= 0", "show": "exp(x) > 1 + x"}, {}),
    "large": ({"show": "N^2 > 1000*N*log(N)", "for_large": "N"}, {}),
    "region": ({"invariant": "x1 > 2/3", **STAG}, {}),
    "basin": ("golman/introduction/basin", {"set": {"N": 100}}),
    "procedure": (SAMPLED.id, {}),
    "game": ("pradelski-young/eq-16", {}),
}
certificate = certificates(verify.prove, QUESTIONS)
CLAIM, ROW, EVIDENCE = (("problem", "claims", 0), ("claim", "claims", 0), ("witness", "claims", 0))


@pytest.fixture(autouse=True, scope="module")
def with_a_tested_claim():
    """The papers have none left."""
    with pytest.MonkeyPatch.context() as changes:
        changes.setattr(stability, "claims", lambda own=stability.claims: [*own(), SAMPLED])
        checking._claims_of.cache_clear()
        yield
    checking._claims_of.cache_clear()


@pytest.fixture(autouse=True)
def without_cvc5(request, monkeypatch):
    """Starting it takes longer than all the rest of a check."""
    if "cvc5" not in request.node.name:
        monkeypatch.setattr(smt, "is_installed", lambda _: False)


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.name)
def test_stored_certificates_stay_valid(path):
    assert verify.check(path).reason is None


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_key_of_the_claim_is_checked(name):
    document = certificate(name)
    assert verify.check(document).reason is None
    for key in document["claim"]["claims"][0]:
        assert not verify.check(changed(document, (*ROW, key), other)), key


@pytest.mark.parametrize(
    ("name", "key", "before", "after"),
    [
        ("bound", "show", "log(N)/N < 1/20", "log(N)/N < 1/30"),
        ("bound", "assume", "N >= 100", "N >= 10"),
        ("false", "assume", "x >= 0", "x > 0"),
        ("large", "show", "N^2 > 1000*N*log(N)", "N^2 < 1000*N*log(N)"),
        ("region", "invariant", "x1 > 2/3", "x1 > 1/2"),
    ],
)
def test_evidence_for_one_statement_does_not_serve_another(name, key, before, after):
    document = changed(certificate(name), ("problem", "claims", 0, key), [after])
    assert verify.check(document).reason.startswith("claim claim-1: ")


def reason(name, path, value):
    return verify.check(changed(certificate(name), path, value)).reason


def test_the_claim_has_no_sentences_and_the_witness_no_smtlib():
    document = certificate("bound")
    assert document["claim"]["claims"][0].keys().isdisjoint(["statement", "scope", "reason"])
    assert "assert" not in json.dumps(document)


def test_lemmas_are_found_by_content():
    document = changed(certificate("region"), (*EVIDENCE, "lemmas"), lambda cited: cited[::-1] * 2)
    assert verify.check(changed(document, (*CLAIM, "assume"), ["p > 1/7"])).reason is None
    assert "could not show" in reason("bound", (*EVIDENCE, "lemmas"), lambda cited: cited[:-1])


@pytest.mark.parametrize(
    ("name", "path", "value", "message"),
    [
        ("bound", (*CLAIM, "assume"), "N >= 100", "must be a list"),
        ("bound", (*CLAIM, "Assume"), ["N >= 100"], "unknown key"),
        ("bound", (*CLAIM, "says"), "Every game has a solution.", "remarks"),
        ("bound", (*CLAIM, "assume"), ["1 > 2"], "assumptions are false"),
        ("bound", ("problem", "shown"), ["other"], "lacks"),
        ("bound", (*EVIDENCE, "floors"), ["1/2"], "floors"),
        ("bound", (*EVIDENCE, "threshold"), {"least": "100", "lemmas": []}, "threshold"),
        ("bound", EVIDENCE, {"reported": "proved"}, "lacks the key lemmas"),
        ("procedure", (*CLAIM, "id"), "golman/new", "has no claim"),
        ("procedure", (*CLAIM, "procedure"), 1, "has no claim"),
        ("procedure", (*EVIDENCE, "reported"), "proved", "cannot find that"),
        ("procedure", (*EVIDENCE, "reported"), "refuted", "cannot find that"),
        ("procedure", (*EVIDENCE, "count"), "40", "whole number"),
        ("procedure", EVIDENCE, {"counterexample": {}}, "does not refute"),
        ("game", (*EVIDENCE, "counterexample", "payoffs", 0, 0, 1), "7", "claim pradelski-young/eq-16: "),
        ("game", (*EVIDENCE, "counterexample", "payoffs", 1, 1), ["0", "0"], "does not refute"),
        ("game", (*EVIDENCE, "chain", "claim", "resistances", 0, "resistance"), "9", "resistance"),
        ("game", (*EVIDENCE, "chain", "claim", "method"), "theorem", "not built"),
    ],
)
def test_forgeries(name, path, value, message):
    assert message in reason(name, path, value)


def test_a_game_refutes_only_with_the_claims_that_it_needs():
    row = {"id": "golman/introduction", "procedure": True}
    problem, witness = {"claims": [row], "shown": [row["id"]]}, {"claims": [{"counterexample": {}}]}
    assert "does not rest on" in verify.check(certificate("bound") | {"problem": problem, "witness": witness}).reason


@pytest.mark.parametrize(("key", "verdict"), [("uses", "tested"), ("given", "proved")])
def test_what_rests_on_a_procedure_is_not_certified(key, verdict):
    document = verify.prove({"id": "a", "show": "1 > 0", key: SAMPLED.id}).certificate
    checked = verify.check(document)
    assert checked.claims == [{"id": "a", "verdict": verdict, "certified": False}]
    assert checked.claim == f"Not certified, only reported as {verdict}: a."
    assert "author's word" in checked.trusted[-1]
    assert "certified" in verify.check(changed(document, (*ROW, "certified"), True)).reason


def test_tested_is_enough_unless_a_proof_is_required():
    assert verify.prove(SAMPLED.id)
    assert not verify.prove(SAMPLED.id, require="proved")


def test_a_procedure_that_proves_is_reported_and_not_run():
    name = "pradelski-young/theorem-1-2x2"
    document = changed(
        certificate("procedure"), ("problem",), {"claims": [{"id": name, "procedure": True}], "shown": [name]}
    )
    document["claim"]["claims"][0] |= {"id": name, "verdict": "proved"}
    document["witness"]["claims"][0]["reported"] = "proved"
    assert verify.check(document).claims == [{"id": name, "verdict": "proved", "certified": False}]


def test_each_verdict_is_given_by_name():
    claims = {"a": "x^2 >= 0", "b": "x^2 > 0", "c": "x/x == 1", "d": "1 > 0"}
    checked = verify.check(verify.prove([{"id": name, "show": show} for name, show in claims.items()]).certificate)
    assert checked.claim == "Proved: a, d. Refuted: b. Undecided: c."
    assert [row.certified for row in checked.claims] == [True, True, False, True]


def test_the_restatement_fixes_the_problem():
    words = verify.check(certificate("basin")).problem
    assert "golman/introduction/basin (the ledger's)" in words
    assert "N = 100" in words
    assert "['0', 'N^2', '-N^3']" in words
    hidden = verify.check(changed(certificate("basin"), (*CLAIM, "steps"), ["1 > 0"])).problem
    assert "golman/introduction/region (not the ledger's): no path leaves" in hidden
    assert "golman/introduction/basin (not the ledger's)" in hidden


def test_forged_numbers():
    early = changed(certificate("large"), (*EVIDENCE, "threshold", "least"), "9000")
    assert "threshold" in verify.check(changed(early, (*ROW, "threshold"), "9000")).reason
    assert (
        "floors" in verify.check(changed(certificate("basin"), ("witness", "claims", -1, "floors", 2), "1/1000")).reason
    )
    beside = changed(certificate("false"), (*EVIDENCE, "counterexample", "x"), "1/10^40")
    assert "does not refute" in verify.check(beside).reason


def test_a_claim_cannot_rest_on_itself_or_on_an_open_one():
    document = certificate("basin")
    assert "no earlier" in verify.check(changed(document, (*CLAIM, "uses"), ["golman/introduction/region"])).reason
    assert "verdict" in verify.check(changed(document, EVIDENCE, {})).reason


@given(st.data())
def test_junk_is_rejected_or_harmless(data):
    document = certificate(data.draw(st.sampled_from(list(QUESTIONS))))
    path = data.draw(st.sampled_from(list(places(document))))
    forged = changed(document, path, data.draw(JUNK))
    assert not verify.check(forged) or forged["claim"] == document["claim"]


def test_cvc5_is_the_second_solver(monkeypatch):
    assert "and cvc5, which agree" in " ".join(verify.check(certificate("bound")).trusted)
    monkeypatch.setattr(smt, "second_opinion", lambda *_: smt.SAT)
    assert "cvc5 finds" in verify.check(certificate("bound")).reason
    monkeypatch.setattr(smt, "is_installed", lambda _: False)
    assert "not installed" in " ".join(verify.check(certificate("bound")).trusted)


def test_a_chain_needs_its_resistances_where_the_claim_speaks_of_them():
    bare = deepcopy(certificate("game"))
    chain = bare["witness"]["claims"][0]["chain"]
    del chain["claim"]["resistances"], chain["witness"]["searches"]
    assert "lacks its resistances" in verify.check(bare).reason
