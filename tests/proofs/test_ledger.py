"""The papers' ledgers, which run once for all these tests, and Golman's argument under changes."""

from dataclasses import replace
from fractions import Fraction

import mpmath
import pytest

import proofs
import verify
from proofs import golman
from tests.places import ROOT
from verify.checker import lemmas
from verify.kernel.logic.arguments import least_share
from verify.kernel.logic.ledger import Ledger
from verify.search.prover import numbers
from verify.search.prover.library import Library
from verify.search.prover.search import Search
from verify.search.prover.settle import settle

PAGE = ROOT / "docs/ledger.md"
CLAIMS = {claim.id.removeprefix("golman/"): claim for claim in golman.claims()}
DYNAMICS = {"imitate-best": 2, "replicator": 3, "combination": 4}
START = ["1/10", "1/5", "3/10", "1/4", "3/20"]


def test_every_claim_stands(ledger):
    assert ledger.failing == []
    assert {claim.verdict for claim in ledger.claims} == {"proved", "tested", "refuted"}
    for name in ["theorem-1", "footnote-6", "eq-8", *(f"eq-{number}" for number in range(10, 36))]:
        assert ledger[f"golman/{name}"].verdict == "proved"
    assert ledger["golman/introduction"].verdict == "refuted"


def test_the_theorem_rests_on_every_numbered_step(ledger):
    needed = {"golman/theorem-1"}
    for claim in reversed(ledger.claims):
        needed |= set(claim.uses) if claim.id in needed else set()
    # (18) and (23), which bound x3 from below, are true and never needed.
    assert {number for number in range(10, 36) if f"golman/eq-{number}" not in needed} == {18, 23}


def test_the_page_is_current(ledger):
    assert PAGE.read_text(encoding="utf-8") == ledger.report(), "run: verify prove --report docs/ledger.md"


def test_the_certificate_is_valid(ledger, monkeypatch):
    monkeypatch.setattr(lemmas, "CVC5_SECONDS", 0.2)
    assert verify.check(ledger.certificate).reason is None


def without(name, text):
    return {"assume": [own for own in CLAIMS[name].assume if own != text]}


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("eq-8", {"assume": CLAIMS["eq-8"].assume[:-1]}),
        ("eq-12", {"assume": ["0 <= p < 1", "0 < x4_0 < 1"]}),
        ("eq-13", {"show": CLAIMS["eq-13"].show[0].replace("N^2 + N*x5", "N^2")}),
        ("eq-20", without("eq-20", "x4 > log(N)/N") | {"show": "dx5 < -x5", "steps": []}),
        ("eq-25", {"along": "x5 > x5_0*exp(-X)"}),
        ("eq-25", {"later": False}),
        ("eq-26", {"along": "x5 > x5_0*exp(-t/2)", "cofactor": "1/2"}),
        ("eq-31", {"along": "x1 <= x1_c*exp(F)*exp(-p/N^2*t)"}),
        ("eq-35", {"show": CLAIMS["eq-35"].show[0].replace(" > ", " < ")}),
        ("imitation-second-phase", {"later": False}),
        ("replicator-rise", without("replicator-rise", "x3_0 > log(N)/N")),
        ("replicator-limit", {"tends_to": 4}),
        ("first-phase", without("first-phase", "x4_0 > N^(1-p)*log(N)/N")),
        ("switch", {"falls": 1}),
        ("switch", {"reaches": "x5 > 1/N"}),
        ("combination-limit", {"uses": ["golman/switch", "golman/eq-28", "golman/second-limit"]}),
        ("theorem-1-combination", {"assume": "0 <= p < 1"}),
        ("theorem-1-combination", {"basin_of": 3}),
        ("theorem-1-combination", {"dynamic": "straightforward"}),
        ("theorem-1", {"assume": "0 < p <= 1"}),
        ("theorem-1", {"uses": ["golman/theorem-1-combination", "golman/theorem-1-combination"]}),
    ],
)
def test_a_weakened_or_flipped_step_is_not_proved(name, changes):
    claims = Ledger([replace(claim, **changes) if key == name else claim for key, claim in CLAIMS.items()], {})
    statement = claims.statements[f"golman/{name}"]
    search = Search(600, Library())
    search.work = 3_000_000
    assert settle(search, statement, claims.used(statement)).finding.verdict != "proved"


def test_another_matrix_names_the_step_that_breaks():
    riskless = {"matrix": [row if k != 1 else ["log(N)"] * 5 for k, row in enumerate(golman.GAME)]}
    result = verify.prove("golman/theorem-1-replicator", "golman/replicator-field", game=riskless)
    assert result["golman/replicator-field"].verdict == "refuted"
    assert result["golman/theorem-1-replicator"].reason == "it rests on golman/replicator-rise, which is refuted"


@pytest.mark.parametrize(("dynamic", "action"), DYNAMICS.items())
def test_thresholds_and_shares_agree_with_basin(dynamic, action):
    claims = Ledger(list(CLAIMS.values()), {"p": "1/2", "N": "1000"} | {f"x{k}_0": x for k, x in enumerate(START, 1)})
    statement = claims.statements[f"golman/theorem-1-{dynamic}"]
    question = statement, claims.used(statement), claims.point
    threshold = numbers.threshold(Search(600, Library()), *question)[0]
    share = least_share(*question, numbers.floors_for(*question))
    for n in (threshold, f"1000*{threshold}"):
        path = verify.basin("example:golman", dynamic, start=START, set={"N": n})
        assert (path.status, path.limit[action - 1]) == ("proved", 1)
    shares = verify.basin("example:golman", dynamic, set={"N": 1000}, samples=None if action == 2 else 2000)
    (basin,) = (basin for basin in shares.basins if basin.limit[action - 1] == 1)
    assert Fraction(1, 3) < share <= basin.high


def test_the_bounds_hold_on_a_path_from_mpmath():
    n, p = mpmath.mpf(2000), mpmath.mpf(1) / 2
    start, log, exp = (
        [mpmath.mpf(Fraction(share).numerator) / Fraction(share).denominator for share in START],
        mpmath.log(n),
        mpmath.exp,
    )

    def payoffs(x):
        return [n * x[4], log - n * (x[2] + x[3]), x[2] + (1 - 1 / n) * x[3], 1 - 1 / n + x[3] / n**2, -(n**2)]

    def phase(best, begin, integrand):
        """Equation (4), and one integral, while `best` leads."""

        def field(_, state):
            x, pi = state[:5], payoffs(state)
            rates = [p * (own - mpmath.fdot(x, pi)) / (pi[best] - pi[4]) - (1 - p) * x[best] for own in pi]
            rates[best] += 1 - p
            return [*(share * rate for share, rate in zip(x, rates, strict=True)), integrand(x, rates)]

        return mpmath.odefun(field, 0, [*begin, 0])

    first = phase(0, start, lambda x, _: x[0])
    switch = mpmath.findroot(lambda t: mpmath.log(payoffs(first(t))[0] / payoffs(first(t))[3]), (5, 12), "anderson")
    x1, _, x3, x4, x5 = start
    for t in mpmath.linspace(switch / 10, switch, 10):
        x = first(t)
        assert x[0] > 1 / (1 + (1 - x1) / x1 * exp(-(1 - p) * t))  # (22)
        assert min(x[2] / x3, x[3] / x4) > exp(-(1 - p) * x[5])  # (23), (24)
        assert exp(-t) < x[4] / x5 < exp(-x[5])  # (25), (26)
    then = first(switch)[:5]
    assert then[0] > 1 / (1 + (1 - x1) / x1 * (1 / (n * x5)) ** (1 - p))  # (29)
    second = phase(3, then, lambda _, rates: rates[2])
    for t in (1, 5, 20):
        x = second(t)
        assert max(payoffs(x)) == payoffs(x)[3]
        assert mpmath.almosteq(x[2], then[2] * exp(x[5]), 1e-10)  # (30)
        assert x[0] >= then[0] * exp(x[5] - p * t / n**2)  # (31)
        assert x[3] >= then[3] * exp(x[5] + (1 - p) * t)  # (32)


def test_ids_start_with_their_paper():
    assert {claim.id.partition("/")[0] for claim in proofs.ledger()} == proofs.TITLES.keys()
