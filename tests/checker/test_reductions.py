"""A proof by each rule, found with no hint, and forgeries of it."""

import os
import subprocess
import sys
from functools import cache

import pytest

import verify
from tests.forgery import changed
from verify.exact import smt

CLAIMS = {
    "slope": ("x >= 4", "2^x >= x^2"),
    "logarithms": ("0 < a < b", "(a + b + c^2)^40 < (2*b + c^2 + 1)^60"),
    "boxes": ("1 <= x <= 10", "x^2*exp(-x) + log(x)/x <= 0.902"),
    "equation": ("p > 0, q > 0, p + q == 1", "-p*log(p) - q*log(q) <= log(2)"),
    "tangents": ("0 < x < 1, 0 < y < 1", "x^y + y^x > 1"),
    "split": ("0 <= x <= y", "x^150 <= y^150"),
    "instance": ("x > 1", "(1 + (z^99 + 7*z^40)^2)*x > z^99 + 7*z^40"),
}


@pytest.fixture(autouse=True)
def one_solver(monkeypatch):
    monkeypatch.setattr(smt, "is_installed", lambda _: False)


@cache
def proof(rule):
    assume, show = CLAIMS[rule]
    certificate = verify.prove({"assume": assume, "show": show}).certificate
    return certificate, max(k for k, lemma in enumerate(certificate["witness"]["lemmas"]) if lemma["rule"] == rule)


@pytest.mark.parametrize("rule", CLAIMS)
def test_a_proof_checks_only_with_its_lemmas(rule):
    certificate, place = proof(rule)
    assert verify.check(certificate).reason is None
    for cited in ([], [place]) if rule != "boxes" else ([place],):
        assert not verify.check(changed(certificate, ("witness", "lemmas", place, "lemmas"), cited)).valid


@pytest.mark.parametrize(
    ("rule", "key", "forge", "message"),
    [
        ("slope", "anchor", lambda lemma: lemma["variable"], "free of it"),
        ("slope", "anchor", lambda lemma: lemma["formulas"][0], "confuses"),
        ("slope", "formulas", lambda lemma: [], "needs an inequality"),
        ("slope", "strictly", lambda lemma: 0, "true or false"),
        ("slope", "strictly", lambda lemma: True, "could not show"),
        ("slope", "note", lambda lemma: "", "unknown key"),
        ("slope", "rule", lambda lemma: "trust", "there is no rule"),
        ("logarithms", "targets", lambda lemma: [], "could not show"),
        ("logarithms", "targets", lambda lemma: [-1], "integers from 0"),
        ("boxes", "cuts", lambda lemma: [-1], "may hold"),
        ("boxes", "cuts", lambda lemma: lemma["cuts"][:-1], "left out"),
        ("boxes", "cuts", lambda lemma: [False, *lemma["cuts"][1:]], "whole number"),
        ("equation", "value", lambda lemma: lemma["variable"], "could not show"),
        ("tangents", "points", lambda lemma: lemma["points"][:1] * 2, "could not show"),
        ("tangents", "points", lambda lemma: [], "at a point"),
        ("split", "cases", lambda lemma: lemma["cases"][:1], "could not show"),
        ("instance", "values", lambda lemma: lemma["symbols"], "could not show"),
        ("instance", "general", lambda lemma: lemma["symbols"], "confuses"),
    ],
)
def test_forgeries(rule, key, forge, message):
    certificate, place = proof(rule)
    lemma = certificate["witness"]["lemmas"][place]
    forged = changed(certificate, ("witness", "lemmas", place), lemma | {key: forge(lemma)})
    assert message in verify.check(forged).reason


def test_a_proof_does_not_depend_on_the_order_of_sets(tmp_path):
    (tmp_path / "c.toml").write_text('[[claim]]\nid = "a"\nassume = "x > 0"\nshow = "x*y <= x*log(x) + exp(y - 1)"')
    for seed, args in enumerate(["prove c.toml --certificate c.json", *["check c.json"] * 4]):
        command, environment = [sys.executable, "-m", "verify", *args.split()], {"PYTHONHASHSEED": str(seed)}
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
    assert '"slope"' in (tmp_path / "c.json").read_text()
