"""Certificates as release 0.2.0 wrote them: a true one checks, and a false one does not."""

import json

import pytest

import verify
from tests.forgery import changed, other, places
from tests.places import STORED_FILES


def stored(name):
    return json.loads((STORED_FILES / f"{name}.json").read_text())


@pytest.mark.parametrize(
    "name", ["stable-1-curved", "stable-1-commas", "stable-1-commas-regions", "stable-1-limits", "stable-1-two-roles"]
)
def test_no_result_of_an_old_claim_can_be_changed(name):
    good = stored(name)
    assert verify.check(good).reason is None
    assert good == stored(name)
    paths = [path for path in places(good["claim"], ("claim",)) if path[-1] in ("name", "limit", "values", "gap")]
    for path in paths[:12]:
        assert not verify.check(changed(good, path, other)).valid, path


def test_a_point_that_was_said_to_be_off_the_line_must_be():
    good = stored("stable-1-curved")
    assert good["claim"]["hypotheses"][4]["witness"] == {"player": 1, "at": ["24"], "values": ["1/29"]}
    on_it = {"player": 1, "at": ["0"], "values": ["1/5"]}
    assert "does not break" in verify.check(changed(good, ("claim", "hypotheses", 4, "witness"), on_it)).reason


def test_old_masses_are_confirmed():
    forged = changed(stored("stable-1-masses"), ("claim", "stable_mass", "low"), "0.000001")
    assert "stable_mass" in verify.check(forged).reason


def test_the_words_of_a_refusal_are_ignored():
    good = stored("stable-1-all")
    assert verify.check(changed(good, ("claim", "rules", 5, "refused"), "for other reasons")).valid
    assert not verify.check(changed(good, ("claim", "rules", 1, "result", "gap"), "99")).valid
