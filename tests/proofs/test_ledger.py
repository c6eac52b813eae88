"""The papers' ledgers, which run once for all these tests, and Golman's argument under changes."""

import json
import random
import subprocess
import sys
from copy import deepcopy
from dataclasses import replace
from fractions import Fraction
from itertools import chain, compress
from pathlib import Path

import mpmath
import pytest

import proofs
import verify
from proofs import hints
from proofs.golman import general, stability, stated
from proofs.golman import ledger as golman
from tests.places import ROOT
from verify.base.errors import Rejected
from verify.exact.values import are_equal, read_value
from verify.kernel.logic.ledger import Ledger, claim_from
from verify.kernel.logic.shares import least_share
from verify.kernel.logic.terms import negated
from verify.search.prover import numbers
from verify.search.prover.hints import Hints
from verify.search.prover.library import Lemma, Library
from verify.search.prover.search import Search
from verify.search.prover.settle import settle

PAGE = ROOT / "docs/reference/ledger.md"
CLAIMS = {claim.id.removeprefix("golman/"): claim for claim in golman.claims()}
DYNAMICS = {"imitate-best": 2, "replicator": 3, "combination": 4}
START = ["1/10", "1/5", "3/10", "1/4", "3/20"]


def test_every_claim_stands(ledger):
    assert ledger.failing == []
    assert {claim.verdict for claim in ledger.claims} == {"proved", "refuted"}
    golmans = {name: ledger[f"golman/{name}"] for name in CLAIMS}
    assert {name: claim.verdict for name, claim in golmans.items() if claim.verdict != "proved"} == {
        "introduction": "refuted"
    }
    assert all(claim.certified for claim in golmans.values())


def test_the_stored_lemmas_spare_every_search(ledger):
    stored = json.loads(proofs.HINTS["golman"].read_text(encoding="utf-8"))
    certificate = ledger.certificate
    evidence = dict(
        zip((claim["id"] for claim in certificate["problem"]["claims"]), certificate["witness"]["claims"], strict=True)
    )
    found = {
        name: len(own["lemmas"]) for name, own in evidence.items() if name.startswith("golman") and "lemmas" in own
    }
    assert found == {name: len(own) for name, own in stored["claims"][0].items()}, "run: python -m proofs.hints"


def test_the_stored_claims_are_current():
    assert stated.PATH.read_text(encoding="utf-8") == hints.claims_as_text(), "run: python -m proofs.hints"


def test_a_stored_lemma_is_not_taken_on_trust():
    statement = Ledger([claim_from({"id": "false", "show": "x^2 > 0"})], {}).statements["false"]
    lemma = Lemma([negated(statement.goals[0])], "polynomials", {})
    assert Hints({"false": [lemma]}).proof(statement, []) is None
    assert verify.prove({"id": "golman/eq-35", "show": "x^2 > 0"}).claims[0].verdict == "refuted"


def test_the_theorem_rests_on_every_numbered_step(ledger):
    needed = {"golman/theorem-1"}
    for claim in reversed(ledger.claims):
        needed |= set(claim.uses) if claim.id in needed else set()
    # (18) and (23), which bound x3 from below, are true and never needed.
    assert {number for number in range(10, 36) if f"golman/eq-{number}" not in needed} == {18, 23}


def test_the_page_is_current(ledger):
    assert PAGE.read_text(encoding="utf-8") == ledger.report(), "run: verify prove --report docs/reference/ledger.md"


def test_the_certificate_is_valid(ledger):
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
        ("footnote-8/combination", {"assume": [*general.CONSTANTS, "0 <= p < 1"]}),
        ("footnote-8/replicator", {"assume": general.CONSTANTS[1:]}),
        ("two-subpopulations", {"assume": [*general.CONSTANTS, "0 <= rho < 1"]}),
        ("two-subpopulations", {"basin_of": 3}),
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
    assert result["golman/theorem-1-replicator"].reason == "it rests on golman/replicator-limit, which is refuted"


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


def test_the_game_is_that_of_footnote_8_with_each_constant_at_1():
    entries = {name: text.replace(text[:2], "1") for name, text in general.ENTRIES.items()}
    pairs = zip(chain(*general.game(entries)), chain(*golman.GAME), strict=True)
    assert all(are_equal(read_value(mine), read_value(printed)) for mine, printed in pairs)


@pytest.mark.parametrize(("dynamic", "action"), [*DYNAMICS.items(), ("two-subpopulations", 4)])
def test_footnote_8_agrees_with_basin(dynamic, action):
    constants = {"c1": 2, "c2": 1, "c3": "1/2", "c4": 3, "c5": "1/2", "c6": 2, "N": "10^8"}
    path = verify.basin({"matrix": general.game(general.ENTRIES)}, dynamic, start=START, set=constants, seconds=600)
    assert path.limit[action - 1] == 1


def test_with_100_players_the_large_basin_is_not_stable_at_all():
    assert stability.selected(stability.AT_TEN, 100) == ["0,100,0"]


def test_the_chain_selects_a_half_dominant_action():
    chance, count = random.Random(0), 0
    while count < 20:
        first, *others = matrix = [[chance.randint(-9, 9) for _ in range(3)] for _ in range(3)]
        if all(first[0] + first[j] > row[0] + row[j] for row in others for j in range(3)):
            count += 1
            assert all(stability.selected(matrix, players) == [f"{players},0,0"] for players in (3, 5, 7))


@pytest.mark.parametrize(
    ("old", "new", "step"),
    [
        ("n == 2*m + 1", "n == 2*m + 2", "only_reply"),
        ("+ u(first, b) >", "+ u(first, b) >=", "only_reply"),
        ("else 1", "else 2", "meant"),
    ],
)
def test_the_corrected_introduction_needs_its_hypotheses(old, new, step, monkeypatch):
    lines = stability._lines
    monkeypatch.setattr(
        stability, "_lines", lambda name: [line.replace(old, new) if "def" in name else line for line in lines(name)]
    )
    with pytest.raises(Rejected, match=f"step {step}:"):
        stability.theory().derive(CLAIMS["introduction-corrected"].procedure().steps, stability.LIGHTER)


def test_ids_start_with_their_paper():
    assert {claim.id.partition("/")[0] for claim in proofs.ledger()} == proofs.TITLES.keys()


LOADED = """import json, sys, verify
from verify.exact import smt
smt.is_installed, smt.ask = lambda _: False, lambda *_: smt.Reply(smt.UNSAT, {}, 0)
assert verify.check(sys.argv[1])
ours = [name for name in sys.modules if name.startswith(("verify", "proofs"))]
print(json.dumps({name: sys.modules[name].__file__ for name in ours}))"""


@pytest.mark.parametrize(("paper", "budget"), [("golman/", 7000), ("pradelski-young/", 7000), ("", 8800)])
def test_the_check_of_a_whole_ledger_loads_little_and_no_search(ledger, tmp_path, paper, budget):
    """The solvers are stood in for, since the test above has run them on the same lemmas."""
    document = deepcopy(ledger.certificate)
    kept = [name.startswith(paper) for name in document["problem"]["shown"]]
    for part, key in (("problem", "claims"), ("problem", "shown"), ("claim", "claims"), ("witness", "claims")):
        document[part][key] = list(compress(document[part][key], kept))
    (path := tmp_path / "ledger.json").write_text(json.dumps(document), encoding="utf-8")
    done = subprocess.run([sys.executable, "-c", LOADED, path], capture_output=True, text=True, check=True)
    files = json.loads(done.stdout.splitlines()[-1])
    assert [name for name in files if name.startswith("verify.search")] == []
    assert sum(Path(file).read_bytes().count(b"\n") for file in files.values()) <= budget
