"""Whole numbers, sums, derivatives and unknown functions, from a claim to the check of its certificate."""

import json
from pathlib import Path

import pytest

import verify
from verify.base.errors import InputError
from verify.exact import smt


def n(show, assume="n >= 1", integers="n", **keys):
    return {"show": show, "assume": assume, "integers": integers, **keys}


def f(properties, show, assume=(), **keys):
    return {"functions": {"F": properties}, "show": show, "assume": assume, **keys}


TRUE = [
    n("n^2 >= n", ()),
    n("(n - 3)*(n - 4) >= 0", ()),
    n("n^2 != 2", ()),
    n("ceil(3*n/8) < ceil(2*n/5)", "n >= 41"),
    n("floor(n/2) + ceil(n/2) == n", ()),
    n("m + 1 <= n", "m < n", ["m", "n"]),
    n("(-1)^(2*n) == 1", ()),
    n("(1 + x)^n >= 1 + n*x", ["n >= 0", "x >= -1"]),
    {"show": "floor(x) + floor(y) <= floor(x + y) <= floor(x) + floor(y) + 1"},
    {"show": "floor(N/3) > N/4", "for_large": "N"},
    n("log(N) < N/5", (), "N", for_large="N"),
    n("Sum(1/sqrt(k), (k, 1, n)) <= 2*sqrt(n)"),
    n("Sum(k^2, (k, 1, n)) == n*(n + 1)*(2*n + 1)/6", "n >= 0"),
    n("Sum(1/k, (k, 1, n)) <= 1 + log(n)"),
    n("Sum(1/(k*(k + 1)), (k, 1, n)) == 1 - 1/(n + 1)"),
    n("Sum(x^k, (k, 0, n)) == (1 - x^(n + 1))/(1 - x)", ["n >= 0", "x != 1"]),
    n("1/2 <= Sum(1/(n + k), (k, 1, n)) < 1"),
    n("Sum(1/k, (k, n + 1, 2*n)) >= 1/2"),
    n("Sum(k, (k, m, n)) == (n - m + 1)*(n + m)/2", "m <= n", ["m", "n"]),
    n("Sum(1/k^2, (k, 1, n)) <= 2"),
    n("Sum(k^3, (k, 1, n)) == Sum(k, (k, 1, n))^2"),
    n("Sum(k/n^2, (k, 1, n)) == (n + 1)/(2*n)"),
    n("1/Sum(exp(k*x), (k, 1, n)) > 0"),
    n("Sum(Sum(j, (j, 1, k)), (k, 1, n)) >= n"),
    {"show": "Sum(x^k, (k, 0, 3)) == (1 + x)*(1 + x^2)"},
    {"show": "diff(diff(x*log(x), x), x) > 0", "assume": "x > 0"},
    {"show": "x*diff(abs(x), x) > 0", "assume": "x != 0"},
    f("strictly decreasing, positive", "F(b)*F(d) < F(a)*F(c)", ["a < b", "c <= d"]),
    f("concave", "F(w*x + (1 - w)*y) >= w*F(x) + (1 - w)*F(y)", "0 <= w <= 1"),
    f("convex", "F(x + h) - F(x) <= F(y + h) - F(y)", ["x <= y", "h > 0"]),
    f("", "F(F(x)) == x", "F(x) == x"),
    f("", "Sum(F(k + 1) - F(k), (k, 0, n)) == F(n + 1) - F(0)", "n >= 0", integers="n"),
    f("increasing", "Sum(F(k), (k, 1, n)) <= n*F(n)", "n >= 1", integers="n"),
]
FALSE = [
    n("ceil(3*n/8) < ceil(2*n/5)", "n >= 8"),
    n("x^n >= 0"),
    n("x > 0", ["x^m > 1", "n == 4"], "m", define={"m": "n/2"}),
    {"show": "y > 0", "assume": ["y^floor(x) > 1", "x == 2"]},
    n("Sum(1/k, (k, 1, n)) <= 3"),
    n("Sum(1/k, (k, 1, n)) <= 7"),
    n("Sum(k, (k, 1, n)) < n*(n + 1)/2"),
    n("Sum(x^k, (k, 0, n)) <= 1/(1 - x)", ["n >= 0", "-1 < x < 1"]),
    {"show": "floor(x + y) == floor(x) + floor(y)"},
    {"show": "floor(sqrt(x))^2 > x - 100", "assume": "x > 0"},
    {"show": "diff(x*log(x), x) > 0", "assume": "x > 0"},
    f("decreasing", "F(b) < F(a)", "a < b"),
    f("strictly increasing, positive", "F(2) < 100*F(1)", "F(0) == 3"),
    f("strictly concave, increasing", "F(2) > 3/2", ["F(0) == 0", "F(1) == 1"]),
    f("convex", "F(0) <= F(5) or F(1) > 2", "F(3) == -7"),
    f("increasing", "Sum(F(k), (k, 1, n)) <= n*F(1)", "n >= 1", integers="n"),
]
UNDEFINED_SOMEWHERE = [
    n("Sum(1/(k - 3), (k, 1, n)) == Sum(1/(k - 3), (k, 1, n))"),
    n("Sum(1, (k, 1, n)) == n", ()),
    n("Sum(1, (k, 1, n)) == n", integers=()),
    n("x^n == x^n", ()),
    {"show": "diff(log(x), x)*x == 1", "assume": "x != 0"},
    {"show": "abs(diff(abs(x), x)) == 1"},
    {"show": "diff(x^(3/2), x) >= 0", "assume": "x >= 0"},
    f("positive", "F(1/x) > 0"),
]


@pytest.fixture(autouse=True)
def _one_solver(monkeypatch):
    monkeypatch.setattr(smt, "is_installed", lambda _: False)  # cvc5 would take most of the time


def verdict(claim):
    result = verify.prove(claim, seconds=120)
    checked = verify.check(result.certificate)
    assert checked.valid
    assert checked.claims[0].verdict == result.claims[0].verdict
    return result.claims[0].verdict


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        pytest.param(claim, expected, id=claim["show"])
        for claims, expected in ((TRUE, "proved"), (FALSE, "refuted"), (UNDEFINED_SOMEWHERE, "undecided"))
        for claim in claims
    ],
)
def test_verdicts(claim, expected):
    assert verdict(claim) == expected


@pytest.mark.parametrize(
    ("true", "change"),
    [
        (n("n^2 >= n", ()), {"integers": []}),
        (n("n^2 >= n", ()), {"integers": ["m"], "define": {"m": "2*n"}}),
        (n("Sum(k, (k, 1, n)) == n*(n + 1)/2"), {"show": ["Sum(k, (k, 2, n)) == n*(n + 1)/2"]}),
        (n("Sum(k, (k, 1, n)) > 0"), {"assume": ["n >= 0"]}),
        (f("strictly increasing", "F(1) > F(0)"), {"functions": {"F": "increasing"}}),
        (f("decreasing", "F(1) < F(0)"), {"functions": {"F": "strictly decreasing"}}),
        (f("convex", "F(1) + F(-1) > 2*F(0)"), {"functions": {"F": "strictly convex"}}),
    ],
)
def test_a_certificate_serves_no_other_claim(true, change):
    certificate = verify.prove(true).certificate
    assert verify.check(certificate)
    certificate["problem"]["claims"][0] |= change
    assert not verify.check(certificate)


def test_an_aid_must_be_proved():
    certificate = verify.prove(n("Sum(1/k^2, (k, 1, n)) <= 2")).certificate
    certificate["problem"]["claims"][0]["show"] = certificate["witness"]["claims"][0]["aids"] = [
        "Sum(1/k^2, (k, 1, n)) <= 1"
    ]
    assert not verify.check(certificate)


@pytest.mark.parametrize(("properties", "expected"), [("strictly increasing", "proved"), ("", "refuted")])
def test_a_claim_is_used_only_with_its_properties(properties, expected):
    lemma, other = f("increasing", "F(1) >= F(0)", id="a"), f(properties, "F(1) >= F(0)", uses="a")
    assert verify.prove(lemma, other).claims[1].verdict == expected


def test_a_claim_about_whole_numbers_is_not_used_for_reals():
    assert verify.prove(n("n^2 >= n", (), id="a"), {"show": "n^2 >= n", "uses": "a"}).claims[1].verdict == "refuted"


@pytest.mark.parametrize("power", ["x^(n*(n + 1)/2)", "x^(2^n)", "Sum(x^(k*(k + 1)/2), (k, 1, n))"])
def test_the_scope_has_the_base_of_a_real_power_that_looks_whole(power):
    claim = {"id": "a", "integers": ["n"], "assume": ["n >= 1", f"{power} > 0"], "show": "n > 0"}
    assert " x >= 0" in verify.prove(claim).claims[0].scope


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        ({"assume": "n == 2, x^n == 4", "show": "x == 2"}, "defined only for x >= 0"),
        ({"assume": "x^(1/3) < 1", "show": "x > -1"}, "defined only for x >= 0"),
        ({"assume": "x >= 0, x^n == 1", "show": "x > 0"}, "(x > 0 or n > 0)"),
        ({"assume": "(-1)^n > 0 or y > 0", "show": "y > 0"}, "(-1)^n, which has none"),
        ({"define": {"r": "x^y"}, "integers": "r", "show": "x >= 0"}, "only for x >= 0"),
        ({"matrix": [["a^n", "0"], ["0", "1"]], "show": "a >= 0"}, "only for a >= 0"),
        ({"field": {"x": "-1 + 0*x^n"}, "assume": "n == 2, x == 1", "along": "x >= 0"}, "only for x >= 0"),
        ({"integers": "n", "assume": "Sum(k, (k, 1, n)) <= 0", "show": "n >= 0"}, "only for n + 1 >= 1;"),
        ({"assume": "Sum(k, (k, 1, n)) <= 0", "show": "n >= 0"}, "only for whole n and"),
        ({"assume": "Sum(1/x, (k, 1, 0)) == 0", "show": "x != 0"}, "only for x != 0"),
        (
            {"integers": "n", "assume": "Sum(1/(k - x), (k, 1, n)) > 0", "show": "n > -1"},
            "k != x at each k from 1 to n",
        ),
        ({"integers": "n", "assume": "diff(x^n, x) == 0, n == 0", "show": "x != 0"}, "(x != 0 or n >= 1)"),
    ],
)
def test_the_scope_has_what_a_power_or_a_sum_assumes(claim, said):
    (row,) = verify.prove(claim).claims
    assert (row.verdict, said in row.scope) == ("proved", True)


def test_the_scope_is_silent_on_a_base_that_is_plainly_positive():
    claim = {"assume": "a >= 2, x > 0, ((a - 1)/x)^n > sqrt(x)", "show": "x > -1"}
    assert "defined" not in verify.prove(claim).claims[0].scope


@pytest.mark.parametrize(
    "game", [{"group": 3, "payoff": ["x1*n1", "1"]}, {"payoffs": [[["x1", 0], [0, 1]], [[1, 0], [0, 2]]]}]
)
def test_a_payoffs_symbol_never_becomes_a_share(game):
    with pytest.raises(verify.InputError, match="has the symbol x1"):
        verify.prove({"game": game, "show": "pi1 < 2"})


def test_the_scope_has_the_functions():
    assert "any function F on the reals that is convex" in verify.prove(f("convex", "F(0) == F(0)")).claims[0].scope


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        (n("n > 5", "0 < n < 1"), "contradict"),
        (f("increasing", "x > 0", "F(1) < F(0)"), "contradict"),
        (f("strictly convex, concave", "F(0) > 0"), "no function has"),
        (f("strictly increasing, concave, positive", "F(0) > 0"), "only a constant"),
        (f("monotone", "F(0) > 0"), "no property 'monotone'"),
        (f("", "F > 0"), "needs an argument"),
        (f("", "diff(F(x), x) > 0"), "need not have a derivative"),
        ({"functions": {"log": ""}, "show": "x > 0"}, "not free"),
        ({"show": "Sum(k, k, 1, 3) > 0"}, "as in Sum"),
        ({"show": "diff(x, 2) > 0"}, "as in diff"),
        ({"show": "diff(" * 14 + "x^x/(1 + x)" + ", x)" * 14 + " > 0"}, "at most 300"),
        ({"game": "example:assurance", "dynamic": "replicator", "along": "diff(x1, t) == 0"}, "hold x1 fixed"),
        ({"field": {"x": "x"}, "show": "diff(x*exp(t), t) == x*exp(t)"}, "hold x fixed"),
        ({"show": "Sum(1/2^k, (k, 1, oo)) == 1"}, "must be finite"),
        ({"matrix": [["k", "k"], [0, 0]], "assume": "k == 1", "show": "Sum(pi1, (k, 1, 2)) == 3"}, "rename the index"),
        ({"matrix": [[1, 0], [0, 0]], "show": "Sum(pi1, (x1, 1, 2)) == 3"}, "rename the index"),
        ({"field": {"x": "k"}, "assume": "k == 1", "show": "Sum(dx, (k, 1, 2)) == 3"}, "rename the index"),
        (n("e^n >= 1 + n"), "write exp"),
        (n("Sum(Sum(e^(-j), (j, k, k)), (k, 1, n)) <= 1"), "write exp"),
    ],
)
def test_refusals(claim, words):
    with pytest.raises(InputError, match=words):
        verify.prove(claim)


def test_a_users_caution_is_listed_as_one():
    assert "## Cautions" in verify.prove({"show": "x > 0", "caution": True}).report()


def test_a_version_1_proof_that_took_a_payoff_for_the_weight_is_rejected():
    certificate = json.loads((Path(__file__).parents[1] / "stored" / "prove-1-weight.json").read_text())
    certificate["problem"]["claims"][0]["show"] = ["p <= 1"]
    checked = verify.check(certificate)
    assert not checked.valid
    assert "it fails at" in str(checked)


@pytest.mark.parametrize(
    ("claim", "forged"),
    [
        (n("n^2 > n"), {"n": "0"}),
        (n("n^2 > n", ()), {"n": "1/2"}),
        (n("Sum(1, (k, 1, n)) > 0", ()), {"n": "-1"}),
        (n("Sum(0/(k - 3), (k, 1, n)) > 0"), {"n": "4"}),
        (f("increasing", "F(1) > F(0)"), {"F(x)": "-x"}),
        (f("positive", "F(1/x) > 2"), {"F(x)": "1", "x": "0"}),
    ],
)
def test_a_counterexample_outside_the_scope_is_rejected(claim, forged):
    certificate = verify.prove(claim).certificate
    assert verify.check(certificate)
    certificate["claim"]["claims"][0]["counterexample"] = certificate["witness"]["claims"][0]["counterexample"] = forged
    assert "does not refute it" in str(verify.check(certificate))


def test_a_whole_exponent_assumes_no_positive_base_for_large_n():
    claim = {"integers": ["n"], "show": "x + 1/N > 0", "for_large": "N"}
    with pytest.raises(verify.InputError, match=r"write exp\(\(n\)\*log\(x\)\)"):
        verify.prove(claim | {"assume": ["x^n > 1"]})  # x = -2 and n = 2 refute it
    assert verify.prove(claim | {"assume": ["x > 2^n"]})


def test_a_floor_behind_an_abbreviation_is_whole():
    claim = {"define": {"m": "floor(z)"}, "assume": ["x^m > 1", "z == 2"], "show": "x > 0"}  # false at x = -2
    assert verify.prove(claim, seconds=0.5).claims[0].verdict != "proved"


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ({"integers": ["n"], "matrix": [["x^n", "0"], ["0", "1"]], "show": "pi1 >= 0"}, "x > 0"),
        ({"integers": ["n"], "field": {"y": "a^n"}, "along": "y >= y_0"}, "a > 0"),
        ({"matrix": [["a^floor(z)", "0"], ["0", "1"]], "assume": "z == 1", "show": "pi1 >= 0"}, "a > 0"),
        ({"field": {"x": "e^t - 1"}, "along": "x >= x_0"}, "write exp"),
    ],
)
def test_a_game_or_a_field_assumes_nothing_of_a_base(claim, message):
    with pytest.raises(verify.InputError, match=message):
        verify.prove(claim)
