"""Forged limits of moran, and forged witnesses."""

import pytest
from mpmath import mp

import verify
from tests.forgery import certificates, changed
from tests.stationary import reason

YOUNG = verify.Game.symmetric([[6, 0, 0], [5, 7, 5], [0, 5, 8]], list("ABC"))
ROLES = verify.Game([[[3, 0, 1], [0, 2, 1]], [[2, 0, 1], [0, 3, "5/2"]]])
certificate = certificates(
    verify.stable,
    {
        "one": (YOUNG, {"rule": "moran", "population": 7}),
        "two": (ROLES, {"rule": "moran", "population": 3, "epsilon": "1/10"}),
    },
)


def stationary(steps):
    """By state reduction, on a dict of dicts."""
    *rest, last = steps
    if not rest:
        return {last: mp.mpf(1)}
    leaving = sum(steps[last].get(b, 0) for b in rest)
    onward = {b: steps[last].get(b, 0) / leaving for b in rest}
    masses = stationary({a: {b: steps[a].get(b, 0) + steps[a].get(last, 0) * onward[b] for b in rest} for a in rest})
    masses[last] = sum(masses[a] * steps[a].get(last, 0) for a in rest) / leaving
    whole = sum(masses.values())
    return {state: mass / whole for state, mass in masses.items()}


def test_the_ranges_stand_in_for_exact_limits():
    document = verify.stable(YOUNG, "moran", population=3, method="chain", limit=True).certificate
    assert "limit" not in document["claim"]["classes"][0]
    forged = changed(changed(document, ("claim", "classes", 0, "limit"), "1"), ("witness", "stationary"), {"limit": []})
    assert "are enclosed" in reason(forged)


@pytest.mark.parametrize("name", ["one", "two"])
@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("claim", "classes", 0, "limit_range"), ..., "lacks"),
        (("claim", "classes", 1, "limit_range", "low"), "0", "follows from"),
        (("claim", "classes", 1, "potential"), "1", "follows from"),
        (("problem", "game", "payoffs", 1, 0, 0), "6001/1000", ""),
        (("witness", "fixation"), ..., "must be an object"),
        (("witness", "fixation", "bits"), 63, "from 64"),
        (("witness", "fixation", "masses", 0), "1*2^900", "far from balance"),
        (("witness", "fixation", "masses", 1), lambda own: own.replace("*", "0*"), "far from balance"),
        (("witness", "fixation", "masses", 1), None, "such as"),
        (("witness", "fixation", "masses", 1), ..., "a list of"),
    ],
)
def test_forgeries(name, path, value, message):
    assert message in reason(changed(certificate(name), path, value))


@pytest.mark.parametrize(("bits", "is_valid"), [(65536, True), (65537, False)])
def test_the_limit_on_bits(bits, is_valid):
    good = verify.stable("example:assurance", "moran", population=2).certificate
    assert verify.check(changed(good, ("witness", "fixation", "bits"), bits)).valid == is_valid


def test_a_range_ends_at_1_however_near_the_limit_is():
    good = verify.stable({"matrix": [[99, 99], [0, 0]]}, "moran", population=9).certificate
    assert good["claim"]["classes"][0]["limit_range"]["high"] == "1"
    assert verify.check(good).valid
