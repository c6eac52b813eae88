"""The witness of masses is read strictly, and a claim's bounds must be certain and good to 12 digits."""

import pytest

import verify
from tests.forgery import certificates, changed
from tests.stationary import chain, reason

# At 1/10 the masses are 1/11, 10/11 and 0, and the waits 10, 0 and 12.
LEAKY = chain("a b eps", "b a eps^2", "c a 1/2")
certificate = certificates(
    verify.stable,
    {
        "masses": (LEAKY, {"epsilon": "1/10"}),
        "least": (LEAKY, {"epsilon": "1e-1000000"}),
        "mass": (LEAKY, {"mass": "19/20"}),
        "all": (LEAKY, {"epsilon": "1/3", "mass": "1/2", "limit": True}),
        "game": ([[[3, 0], [2, 1]], [[3, 2], [0, 1]]], {"epsilon": "1/10"}),
    },
)
VECTORS = ("witness", "stationary", "epsilon")


@pytest.mark.parametrize("name", ["masses", "least", "mass", "all", "game"])
def test_what_the_solver_writes_is_valid(name):
    assert verify.check(certificate(name)).valid


def test_the_witness_does_not_grow_with_epsilon():
    assert len(str(certificate("least")["witness"]["stationary"])) < 400


@pytest.mark.parametrize(
    ("name", "path", "text", "is_valid"),
    [
        ("masses", ("wait", "low"), "11.9999999999941", True),
        ("masses", ("wait", "low"), "11.9999999999939", False),
        ("masses", ("wait", "low"), "12.0000000000001", False),
        ("masses", ("wait", "high"), "1.20000000000059e+1", True),
        ("masses", ("wait", "high"), "12.0000000000061", False),
        ("masses", ("wait", "high"), "11.9999999999999", False),
        ("masses", ("wait", "high"), "1", False),
        ("masses", ("wait", "high"), " 12.000000000001", False),
        ("masses", ("wait", "high"), 12.000000000001, False),
        ("masses", ("stable_mass", "high"), "1", False),
        ("masses", ("classes", 1, "wait", "high"), "1e-999", False),
        ("least", ("stable_mass", "high"), "1", True),
        ("least", ("stable_mass", "high"), "0.99999999999999", False),
        ("least", ("stable_mass", "low"), "1", False),
        ("least", ("classes", 0, "mass", "low"), "0", False),
        ("mass", ("sufficient", "reached"), False, False),
        ("mass", ("sufficient", "epsilon"), "1/10", False),
        ("mass", ("sufficient", "epsilon"), 0.01, False),
    ],
)
def test_other_claims(name, path, text, is_valid):
    assert verify.check(changed(certificate(name), ("claim", *path), text)).valid == is_valid


def test_a_wait_just_above_1_is_not_bounded_by_1():
    document = verify.stable(chain("a b 1 - eps"), epsilon="1e-20").certificate
    assert "a bound on 1" in reason(changed(document, ("claim", "wait", "high"), "1")).replace("[", "")


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("masses", 0), None, "wrong states"),
        (("masses", 2), "1*2^0", "wrong states"),
        (("waits", 1), "1*2^0", "wrong states"),
        (("visits", 2), None, "wrong states"),
        (("masses", 0), "0*2^0", "such as"),
        (("masses", 0), "-1*2^0", "such as"),
        (("masses", 0), 1, "such as"),
        (("masses", 0), "1*2^0", "far from balance"),
        (("masses", 0), "3355443*2^-25", "follows from"),
        (("waits", 0), "5*2^2", "far from balance"),
        (("masses", 2), ..., "list of 3"),
        (("bits",), 63, "from 64 to 65536"),
        (("bits",), 65537, "from 64 to 65536"),
        (("visits",), ..., "lacks"),
    ],
)
def test_forged_vectors(path, value, message):
    assert message in reason(changed(certificate("masses"), (*VECTORS, *path), value))


def test_a_near_tie_with_the_mass_asked_for_is_decided_and_confirmed():
    for gap, epsilon in (("+ 10^-60", "1/100"), ("+ 0", "1/100"), ("- 10^-60", "1/10")):
        result = verify.stable(LEAKY, mass=f"10/11 {gap}")
        assert (result.to_json()["sufficient"]["epsilon"], result.sufficient.reached) == (epsilon, True)
        assert verify.check(result.certificate).valid


def test_the_shares_of_actions_are_checked_if_stated():
    good = verify.stable("example:assurance", "kmr", population=3, epsilon="1/10").certificate
    assert verify.check(good).valid
    assert verify.check(changed(good, ("claim", "actions"), ...)).valid
    assert "actions" in reason(changed(good, ("claim", "actions", 0, "low"), "0.999"))


def test_the_mass_of_a_state_may_be_bounded_by_1():
    good = verify.stable(LEAKY, states=True, epsilon="1e-30").certificate
    assert good["claim"]["state_masses"][1]["mass"]["high"] == "1"
    assert verify.check(good).valid
