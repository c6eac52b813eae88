"""A certificate of `prove` is rejected once its statement, its verdict or a step is changed."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import verify
from tests.forgery import JUNK, certificates, changed, other, places
from tests.places import STORED_FILES
from verify.kernel.logic import second_solver

STORED = sorted(STORED_FILES.glob("prove-*.json"))
STAG = {"matrix": [[4, 0], [3, 2]], "dynamic": "combination"}
QUESTIONS = {
    "bound": ({"assume": "N >= 100", "show": "log(N)/N < 1/20"}, {}),
    "false": ({"assume": "x >= 0", "show": "exp(x) > 1 + x"}, {}),
    "large": ({"show": "N^2 > 1000*N*log(N)", "for_large": "N"}, {}),
    "region": ({"invariant": "x1 > 2/3", **STAG}, {}),
    "basin": ("golman/introduction/basin", {"set": {"N": 100}}),
    "procedure": ("golman/introduction-corrected", {}),
}
certificate = certificates(verify.prove, QUESTIONS)
ROW, STEP = ("claim", "claims", 0), ("witness", 0, "steps", -1)


@pytest.fixture(autouse=True)
def without_cvc5(request, monkeypatch):
    """Starting it takes longer than all the rest of a check."""
    if "cvc5" not in request.node.name:
        monkeypatch.setattr(second_solver, "is_installed", lambda: False)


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
    for words in ("statement", "scope"):
        document = changed(document, (*ROW, words), lambda text: text.replace(before, after))
    assert verify.check(document).reason.startswith("claim claim-1: ")


def test_forged_steps():
    document = certificate("bound")
    absurd = "(set-logic QF_NRA)\n(assert false)\n(check-sat)"
    assert "not the problem" in verify.check(changed(document, (*STEP, "smtlib"), absurd)).reason
    empty = {"opaque": [], "facts": [], "bounds": [], "z3": "nlsat", "smtlib": "(set-logic QF_NRA)\n(check-sat)"}
    assert "does not hold" in verify.check(changed(document, STEP, empty)).reason
    assert "could not show" in verify.check(changed(document, STEP, None)).reason
    assert "where there are none" in verify.check(changed(document, STEP, {"cases": []})).reason
    wrong = changed(document, (*STEP, "bounds", -1, 2), ["1", "3", "4"])
    assert "wrong value of exp" in verify.check(wrong).reason


def test_forged_numbers():
    early = changed(certificate("large"), ("witness", 0, "threshold", "least"), "9000")
    assert "threshold" in verify.check(changed(early, (*ROW, "threshold"), "9000")).reason
    assert "floors" in verify.check(changed(certificate("basin"), ("witness", -1, "floors", 2), "1/1000")).reason
    beside = changed(certificate("false"), ("witness", 0, "counterexample", "x"), "1/10^40")
    assert "does not refute" in verify.check(beside).reason


def test_a_claim_cannot_rest_on_itself_or_on_an_open_one():
    document = certificate("basin")
    assert (
        "no earlier"
        in verify.check(changed(document, ("problem", "claims", 0, "uses"), "golman/introduction/region")).reason
    )
    assert "verdict" in verify.check(changed(document, ("witness", 0), {"open": "trust me"})).reason


@given(st.data())
def test_junk_is_rejected_or_harmless(data):
    document = certificate(data.draw(st.sampled_from(list(QUESTIONS))))
    path = data.draw(st.sampled_from(list(places(document))))
    forged = changed(document, path, data.draw(JUNK))
    assert not verify.check(forged) or forged["claim"] == document["claim"]


def test_cvc5_is_the_second_solver(monkeypatch):
    assert "and cvc5, which agree" in " ".join(verify.check(certificate("bound")).trusted)
    monkeypatch.setattr(second_solver, "answers", lambda scripts, _: ["sat"] * len(scripts))
    assert "cvc5 finds" in verify.check(certificate("bound")).reason
    monkeypatch.setattr(second_solver, "is_installed", lambda: False)
    assert "not installed" in " ".join(verify.check(certificate("bound")).trusted)


def test_the_checker_loads_no_search():
    program = "import sys, verify\nassert verify.check(sys.argv[1])\nprint(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program, STORED[0]], capture_output=True, text=True, check=True)
    assert not [
        name for name in done.stdout.split() if name.startswith(("verify.search.prover", "verify.search.basins"))
    ]
