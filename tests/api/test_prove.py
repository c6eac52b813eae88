"""Users' claims: each kind is proved where it holds, and is not where a hypothesis is weakened or a sign is flipped."""

import json
import shutil
import subprocess
import sys
import time
from itertools import count
from traceback import format_stack

import pytest

import verify
from verify.exact import smt
from verify.kernel.dynamics.catalogue import DYNAMICS
from verify.kernel.logic import terms
from verify.search.prover.library import Library
from verify.search.prover.search import Search

STAG, CYCLE = [[4, 0], [3, 2]], [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]
GOLMAN = {"game": "example:golman"}


def settled(show=(), *assume, **keys):
    return verify.prove({"show": show, "assume": list(assume), **keys}, seconds=120).claims[0]


def name_of(value):
    return value if isinstance(value, str) else ""


@pytest.mark.parametrize(
    ("show", "assume"),
    [
        ("x^2 + y^2 + z^2 >= x*y + y*z + z*x", []),
        ("x^2 - 2*x + 1 + 1/10^30 > 0", []),
        ("a/(b + c) + b/(a + c) + c/(a + b) >= 3/2", ["a > 0", "b > 0", "c > 0"]),
        ("Max(a, b) + Min(a, b) == a + b", []),
        ("sqrt(x*y) <= (x + y)/2", ["x >= 0", "y >= 0"]),
        ("x/(1 + x) <= log(1 + x) <= x", ["x > -1"]),
        ("log(x*y) == log(x) + log(y)", ["x > 0", "y > 0"]),
        ("N^(1-p)*N^p == N", ["N > 0"]),
        ("eps^p > eps", ["0 < eps < 1", "0 < p < 1/2"]),
        ("(1 + x)^n >= 1 + n*x", ["x > -1", "n >= 1"]),
        ("(1 + 1/n)^n < exp(1)", ["n >= 1"]),
        ("x*log(x) >= -exp(-1)", ["x > 0"]),
        ("p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 0", ["0 < p < 1", "0 < q < 1"]),
        ("log(N)/N < 1/20", ["N >= 100"]),
        ("log(6) == log(2) + log(3)", []),
        ("x > 1", ["log(x) > 0"]),
        ("x <= 0 or (log(x) < x and x > 0)", []),
    ],
    ids=name_of,
)
def test_true_relations_are_proved(show, assume):
    result = verify.prove({"show": show, "assume": assume}, seconds=120)
    assert result.claims[0].verdict == "proved"
    assert verify.check(result.certificate).reason is None


@pytest.mark.parametrize(
    ("show", "assume", "counterexample"),
    [
        ("x^2 - 2*x + 1 - 1/10^30 > 0", [], {"x": "1"}),
        ("exp(x) > 1 + x", [], {"x": "0"}),
        ("sqrt(x^2) == x", [], {"x": "-1"}),
        ("(x^2 - 2)^2 > 0", ["x > 0"], {"x": "2^(1/2)"}),
        ("exp(x) != 2", [], {"x": "log(2)"}),
        ("x*log(x) > -exp(-1)", ["x > 0"], {"x": "exp(-1)"}),
        ("2^x >= x^2", ["x > 0"], {"x": "3"}),
        ("x > 0", ["x < -1 or log(x) > 0"], {"x": "-2"}),
        ("log(2) > 0.6932", [], {}),
    ],
    ids=name_of,
)
def test_false_relations_get_an_exact_counterexample(show, assume, counterexample):
    result = verify.prove({"show": show, "assume": assume})
    assert (result.claims[0].verdict, result.claims[0].counterexample) == ("refuted", counterexample)
    assert not result
    assert verify.check(result.certificate).reason is None


@pytest.mark.parametrize(
    "show", ["x/x == 1", "log(x) <= x - 1", "sqrt(x)^2 == x", "0*log(x) == 0", "x^a >= 0", "1/0 > 0"]
)
def test_a_claim_that_may_be_undefined_is_not_proved(show):
    claim = settled(show)
    assert claim.verdict == "undecided"
    assert "undefined" in claim.reason


def test_integers_get_whole_counterexamples():
    assert settled("n^2 >= n", "n >= 0").verdict == "refuted"
    assert settled("n^2 >= n", "n >= 0", integers="n").verdict == "proved"
    assert settled("(n - 1000)^2 > 1/4", integers="n").counterexample == {"n": "1000"}


@pytest.mark.parametrize(
    ("show", "assume", "verdict"),
    [
        ("N^(1-p)*log(N)/N < x", ["0 < p < 1", "x > 0"], "proved"),
        ("N^(1-p)*log(N)/N < x", ["0 <= p < 1", "x > 0"], "refuted"),
        ("log(log(N)) < 100", [], "refuted"),
        ("N^a > N", ["a > 1"], "proved"),
        ("N^a > N", ["a >= 1"], "refuted"),
        ("N^(a^2 - 2) != 1", [], "refuted"),
        ("log(N)^k < N^a < exp(b*N)", ["a > 0", "b > 0"], "proved"),
        ("sqrt(N + 1) - sqrt(N) < e", ["e > 0"], "proved"),
        ("(1 + a/N)^N < exp(a)", ["a != 0"], "proved"),
        ("(1 + 1/N)^(N + 1) < exp(1)", [], "refuted"),
        ("a*N^2 + b*N > 0", ["a >= 0", "b > 0"], "proved"),
        ("Max(N, a*N) > N", ["a >= 1"], "refuted"),
        ("x < 1/2", ["0 < x", "x < 1/N or x < 1/3"], "proved"),
        ("log(5 - N) < N", [], "undecided"),
    ],
    ids=name_of,
)
def test_claims_for_large_n(show, assume, verdict):
    result = verify.prove({"show": show, "assume": assume, "for_large": "N"})
    assert result.claims[0].verdict == verdict
    assert verify.check(result.certificate).reason is None


def test_thresholds_are_explicit_where_the_other_symbols_have_values():
    assert settled("1/log(N) > 1/N^(1/100)", for_large="N").threshold == "1.3*10^281"
    claim = {"show": "log(N)/N^p < x", "assume": ["p > 0", "x > 0"], "for_large": "N"}
    assert verify.prove(claim).claims[0].threshold is None
    assert verify.prove(claim, set={"p": "1/2", "x": "1/5"}).claims[0].threshold == "1300"


@pytest.mark.parametrize("dynamic", [own for own in DYNAMICS if own not in ("logit", "replicator-mutator", "protocol")])
def test_velocities_and_invariants_under_each_dynamic_that_rests_at_equilibria(dynamic):
    game = {"matrix": STAG, "dynamic": dynamic}
    assert settled("dx1 > 0", "x1 > 2/3", **game).verdict == "proved"
    assert settled("dx1 > 0", "x1 > 1/2", **game).verdict == "refuted"
    assert settled("dx1 > 0", "x1 >= 2/3", **game).verdict != "proved"
    assert settled(invariant="x1 > 2/3", **game).verdict == "proved"
    assert settled(invariant="x1 > 1/2", **game).counterexample["x1"] == "1/2"
    assert settled(invariant="x1 <= 3/4", **game).verdict == "refuted"


@pytest.mark.parametrize(
    ("game", "dynamic", "region", "verdict"),
    [
        ({"matrix": CYCLE}, "replicator", "x1*x2*x3 == 1/100", "proved"),
        ({"matrix": CYCLE}, "replicator", "x1 >= 1/3", "refuted"),
        ({"matrix": STAG}, "replicator", "x1 >= 2/3", "proved"),
        # At the tie, one solution leaves.
        ({"matrix": STAG}, "best-response", "x1 >= 2/3", "refuted"),
        # The gradient vanishes on the boundary, so the field seems to touch it, yet paths cross.
        ({"matrix": STAG}, "replicator", "(x1 - 3/4)^3 <= 0", "refuted"),
        # The replicator only nears the mixed equilibrium. Best response arrives, and stays.
        ({"game": "example:hawk-dove"}, "replicator", "x1 < 2/3", "proved"),
        ({"game": "example:hawk-dove"}, "best-response", "x1 < 2/3", "refuted"),
        ({"game": "example:hawk-dove"}, "best-response", "x1 <= 2/3", "proved"),
        ({"matrix": [[1, -1, -2], [3, 0, -2], [1, 2, 3]]}, "imitate-best", "x1 > x2", "proved"),
        # Copies are imitated together.
        ({"matrix": [[1, 1, 1], [1, 1, 1], [0, 0, 0]]}, "imitate-best", "x1 > x2", "proved"),
        ({"matrix": [[1, 1, 1], [1, 1, 1], [0, 0, 0]]}, "best-response", "x1 > x2", "undecided"),
        (GOLMAN | {"for_large": "N"}, "replicator", "x3 > 1/2", "proved"),
        (GOLMAN | {"for_large": "N"}, "replicator", "x5 > 1/2", "refuted"),
        (GOLMAN | {"assume": "N >= 100"}, "replicator", "x3 > log(N)/N", "proved"),
    ],
)
def test_boundaries_that_the_field_only_touches(game, dynamic, region, verdict):
    result = verify.prove({"invariant": region, "dynamic": dynamic, **game}, seconds=120)
    assert result.claims[0].verdict == verdict
    assert verify.check(result.certificate).reason is None


def test_velocities_in_golmans_game():
    assume = ["N >= 100", "x3 > log(N)/N"]
    assert settled("dx3 > 0", *assume, dynamic="replicator", **GOLMAN).verdict == "proved"
    assert settled("dx4 > 0", *assume, dynamic="replicator", **GOLMAN).verdict == "refuted"


def test_bounds_along_paths():
    path = {"matrix": STAG, "dynamic": "best-response", "during": "x1 > 2/3"}
    assert settled(along="x2 == x2_0*exp(-t)", cofactor="1", **path).verdict == "proved"
    assert settled(along="x2 <= x2_0*exp(-2*t)", cofactor="2", **path).verdict == "refuted"
    assert settled(along="x1 > x1_0", **path).verdict == "refuted"
    assert settled(along="x1 > x1_0", later=True, **path).verdict == "proved"
    assert settled(along="x2 > 1/10", **path | {"assume": "x2 > 1/5"}).verdict == "refuted"


def test_a_limit_needs_a_positive_rate_and_a_region_that_lasts():
    def verdict(start, rate):
        game = {"matrix": STAG, "dynamic": "best-response"}
        region = {"id": "region", "invariant": "x1 > 2/3", **game}
        limit = {"id": "limit", "tends_to": 1, "assume": start, "rate": rate, "uses": "region", **game}
        return verify.prove(region, limit)["limit"].verdict

    assert verdict("x1 > 3/4", "1") == "proved"
    assert verdict("x1 > 1/2", "1") == "refuted"
    assert {verdict("x1 > 3/4", "0"), verdict("x1 > 3/4", "2")} == {"undecided"}


def test_a_claim_is_no_surer_than_those_it_uses():
    false = {"id": "false", "show": "x > 0"}
    lemma = {"id": "lemma", "assume": "x > 1", "show": "x^2 > x"}
    result = verify.prove(false, lemma, {"show": "x > -1", "uses": "false"}, {"show": "x^2 >= 0", "uses": "false"})
    assert [claim.verdict for claim in result.claims] == ["refuted", "proved", "refuted", "undecided"]
    assert verify.prove(lemma, {"show": "x^2 > x", "uses": "lemma"}).claims[1].verdict == "refuted"
    limit = {"id": "limit", "show": "N > 5", "for_large": "N"}
    assert verify.prove(limit, {"show": "N > 5", "uses": "limit"}).claims[1].verdict == "refuted"


def test_a_claim_that_runs_out_of_time_is_undecided():
    claim = verify.prove({"show": "2^x >= x^2", "assume": "x >= 4"}, seconds=0.001).claims[0]
    assert claim.verdict == "undecided"
    assert "within 0.001 s" in claim.reason


HARD = {"show": "(exp(x) + exp(-x))/2 <= exp(x^2/2)"}


def test_a_busy_machine_finds_the_same_proof(monkeypatch):
    alone, ask = verify.prove(HARD).certificate, smt.ask

    def slowly(*question):
        time.sleep(0.01)
        return ask(*question)

    monkeypatch.setattr(smt, "ask", slowly)
    for clock in ("time", "monotonic", "perf_counter"):
        monkeypatch.setattr(time, clock, count(0, 100).__next__)
    assert verify.prove(HARD).certificate == alone
    assert alone["claim"]["claims"][0]["verdict"] == "proved"


def test_z3_gets_no_more_than_the_time_that_is_left(monkeypatch):
    """On this claim it enters a routine that heeds neither its budget nor a signal."""
    ask, allowed = smt.ask, []
    monkeypatch.setattr(smt, "ask", lambda *question: allowed.append(question[-1]) or ask(*question))
    claim = {
        "assume": ["0 < u < (v^2+23)^3", "0 < z < w - 1"],
        "show": "(u + (v^2+23)^3 + z)^3 < (u + (v^2+23)^3 + w + 1)^5",
    }
    assert verify.prove(claim, seconds=0.4).claims[0].reason.endswith("within 0.4 s")
    assert max(allowed) < 0.4


def test_time_runs_out_within_an_expansion(monkeypatch):
    """The clock moves at each look, so the limit passes before a polynomial is ready for z3."""
    monkeypatch.setattr(smt, "processor_time", count().__next__)
    monkeypatch.setattr(smt, "ask", None)
    show = " + ".join(f"(x + y + z + {k})^20" for k in range(40)) + " > 0"
    assert verify.prove({"show": show}, seconds=50).claims[0].reason.endswith("within 50 s")


def write(path, *claims):
    tables = ("".join(f"{key} = {json.dumps(value)}\n" for key, value in claim.items()) for claim in claims)
    path.write_text("".join(f"[[claim]]\n{table}" for table in tables), encoding="utf-8")
    return path


def test_exit_codes_and_corrections(run, tmp_path):
    wrong, right = {"id": "a", "show": "x^2 > 0"}, {"id": "a-corrected", "show": "x^2 >= 0"}
    done = run("prove", write(tmp_path / "one.toml", wrong))
    assert (done.exit_code, "a: it fails at x = 0." in done.stdout) == (1, True)
    assert run("prove", "one.toml", "--assume", "x > 0").exit_code == 0
    assert run("prove", "one.toml", "--set", "x=3").exit_code == 0
    done = run("prove", write(tmp_path / "two.toml", wrong, right), "--json", "--certificate", "c.json")
    assert (done.exit_code, len(json.loads(done.stdout)["claims"])) == (0, 2)
    assert run("check", "c.json").exit_code == 0
    assert run("prove", "golman/introduction-corrected").exit_code == 0
    assert run("prove", "golman/introduction-corrected", "--require", "proved").exit_code == 0


def test_a_game_file_is_found_beside_the_claims(run, tmp_path):
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper/game.json").write_text('{"matrix": [["a", 0], [0, 1]], "assume": ["a > 1"]}')
    claim = {"id": "a", "game": "game.json", "dynamic": "replicator", "assume": ["x1 >= 1/2"], "show": "dx1 > 0"}
    assert run("prove", write(tmp_path / "paper/claims.toml", claim)).exit_code == 0


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ({"assume": ["x > 1", "x < 0"], "show": "x > 5"}, "assumptions contradict"),
        ({"assume": ["exp(x) < x"], "show": "x > 5"}, "assumptions contradict"),
        ({"assume": ["N < 10"], "show": "N < 5", "for_large": "N"}, "assumptions contradict"),
        ({"assume": ["x1 > 1"], "show": "x2 > 5", **GOLMAN}, "assumptions contradict"),
        ({"show": "x >"}, "show 'x >'"),
        ({"show": "__import__('os') > 0"}, "unknown function"),
        ({"show": 3}, "show must be"),
        ({"assumes": ["x > 0"], "show": "x > 0"}, "unknown key 'assumes'"),
        ({"assume": ["x > 0"]}, "has none"),
        ({"show": "x > 0", "uses": ["b"]}, "no earlier claim"),
        ({"show": "n > 0", "for_large": "N"}, "no free symbol"),
        ({"show": "x6 > 0", **GOLMAN}, "there is no x6"),
        ({"show": "dx1 > 0", **GOLMAN}, "needs a dynamic"),
        ({"invariant": ["x1 > 0"]}, "needs a game"),
        ({"show": "dx1 > 0", "dynamic": "probit", **GOLMAN}, "unknown dynamic"),
    ],
)
def test_refusals_name_the_claim_and_the_cause(run, tmp_path, claim, message):
    done = run("prove", write(tmp_path / "claims.toml", {"id": "mine/1", **claim}))
    assert (done.exit_code, message in done.stderr, "mine/1" in done.stderr) == (2, True, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["golman/eq-36"], "the nearest is"),
        (["missing.toml"], "cannot read"),
        (["golman/eq-35", "--set", "q=1"], "no symbol q"),
        (["golman/eq-35", "--assume", "p > 0"], "claims of a file"),
        (["golman", "--game", "example:stag-hunt"], "5x5"),
        (["golman/theorem-1", "--from", "1/2,1/2,0,0,0"], "positive"),
        (["golman/eq-35", "--report", "report.pdf"], ".md or .tex"),
    ],
)
def test_refused_options(run, arguments, message):
    done = run("prove", *arguments)
    assert (done.exit_code, message in done.stderr) == (2, True)


def test_reports_keep_users_text_as_text(tmp_path):
    claim = {"id": "a|b", "says": "\\input{x} <b>*50%*</b>\n# x", "show": "x_1^2 > 0"}
    result = verify.prove(claim, report=tmp_path / "report.tex")
    latex = (tmp_path / "report.tex").read_text()
    assert r"\textbackslash{}input\{x\}" in latex
    assert r"50\%" in latex
    assert r"It fails at x\_1 = 0." in result.report()
    assert r"\<b\>\*50%\*\</b\>\\n\# x" in result.report()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_a_report_fits_in_a_paper_s_appendix(tmp_path):
    verify.prove({"id": "lemma-1", "assume": "x > 0", "show": "x^2 > 0"}, report=tmp_path / "report.tex")
    paper = r"\documentclass{article}\usepackage{array,longtable}\begin{document}\input{report}\typeout{Goes on}"
    (tmp_path / "paper.tex").write_text(paper + r"\end{document}")
    command = ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=nonstopmode", "paper"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert ("Goes on" in log, "Overfull" in log) == (True, False)


ASSURANCE = {"game": "example:assurance", "dynamic": "replicator"}


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ({**ASSURANCE, "assume": "x1 > 2/3", "invariant": "x1 >= x1_0 + t"}, "t is the time"),
        ({"show": "e^x >= 1 + x"}, "write exp"),
    ],
)
def test_what_would_be_misread_is_refused(claim, message):
    with pytest.raises(verify.InputError, match=message):
        verify.prove(claim)


def test_a_start_at_which_during_fails_is_no_counterexample():
    assert (
        verify.prove({**ASSURANCE, "along": "x1 > 2/3", "during": "x1 > 2/3"}, seconds=2).claims[0].verdict != "refuted"
    )


def test_words_and_commas_change_no_verdict():
    path = {**ASSURANCE, "dynamic": "best-response", "assume": "x1 > 2/3, x2 > 0"}
    region = {"id": "region", "says": "x1 stays high for all t", "invariant": "x1 > 2/3", **path}
    assert verify.prove(region, {"id": "limit", "tends_to": 1, "rate": "1", "uses": "region", **path})


def test_a_certificate_cannot_pass_for_the_ledger():
    claims = [{"id": f"golman/eq-{number}", "show": "1 > 0"} for number in (8, 10, 11, 35)]
    certificate = verify.prove(*claims).certificate
    assert "golman/eq-11 (not the ledger's): 1 > 0" in verify.check(certificate).problem
    certificate["problem"]["claims"][0]["assume"] = ["1 > 2"]
    assert "assumptions are false" in verify.check(certificate).reason


def test_time_runs_out_within_the_search_for_a_closed_form(monkeypatch):
    """Left alone, sympy takes minutes on this sum. The clock moves only while it is at work."""
    clock, before = count(), sys.gettrace()
    monkeypatch.setattr(smt, "processor_time", lambda: next(clock) if "gosper" in "".join(format_stack()) else 0)
    claim = {"integers": ["n"], "assume": ["n >= 0"], "show": "Sum((exp(1/2) + k/2)^(-8), (k, 1, n)) < 1/360"}
    assert "within 50 s" in verify.prove(claim, seconds=50).claims[0].reason
    assert sys.gettrace() is before


@pytest.mark.parametrize(
    ("step", "keys"),
    [
        ("r*@*(1 - @)", {"assume": "0 < x < 1, 0 < r < 4", "show": "a40 < 1"}),
        ("r*@*(1 - @)", {"assume": "0 < x < 1, 0 < r < 4, a40 > 1/2", "show": "x > 0"}),
        ("(@ + 2/@)/2", {"assume": "x > 2, a40 > 1", "show": "x > 1"}),
        ("@ + @/2", {"field": {"x": "x"}, "invariant": "a40 >= 0"}),
        ("@ + @/2", {"assume": "x > 0", "show": "floor(a40) >= 0"}),
    ],
)
def test_time_holds_for_an_iterated_map(step, keys):
    """Written out, the last abbreviation has 2^40 parts."""
    define = {"a0": "x", **{f"a{k + 1}": step.replace("@", f"a{k}") for k in range(40)}}
    assert verify.prove({"define": define, **keys}, seconds=0.3).claims[0].verdict != "refuted"


def test_time_runs_out_while_roots_are_multiplied_out():
    claim = {"show": "Sum(1/(sqrt(k) + sqrt(k + 1)), (k, 1, 99)) == 9"}
    assert verify.prove(claim, seconds=0.5).claims[0].verdict != "refuted"


def test_a_long_chain_of_abbreviations_is_refused():
    define = {"a0": "x", **{f"a{k + 1}": f"a{k}/2 + 1" for k in range(600)}}
    with pytest.raises(verify.InputError, match="nested too deeply"):
        verify.prove({"define": define, "show": "a600 >= 0"})


def test_an_integrand_that_unfolds_without_end_is_refused():
    define = {"a0": "x", **{f"a{k + 1}": f"a{k}*(1 - a{k})" for k in range(30)}}
    with pytest.raises(verify.InputError, match="integrals X: an integrand may unfold to at most 100,000 parts"):
        verify.prove({"field": {"x": "-x"}, "define": define, "integrals": {"X": "a30"}, "along": "X >= 0"})


@pytest.mark.parametrize(
    ("first", "step", "keys"),
    [
        ("n", "@ + @*@", {"show": "y^a40 >= 0"}),
        ("n", "@ + @*@", {"assume": "floor(a40) > 1", "show": "y > 0"}),
        ("k", "r*@*(1 - @)", {"assume": "1/Sum(a40, (k, 1, n)) > 0", "show": "y > 0"}),
        ("n", "@ + Sum(log(k + @), (k, 1, n))", {"assume": "a40 > 0", "show": "a40 > y"}),
    ],
)
def test_an_iterated_map_is_never_unfolded_among_whole_numbers_and_sums(first, step, keys):
    define = {"a0": first, **{f"a{k + 1}": step.replace("@", f"a{k}") for k in range(40)}}
    assert verify.prove({"define": define, "integers": "n", **keys}, seconds=0.3).claims[0].verdict != "proved"


def test_a_condition_that_is_free_of_the_index_is_said_once():
    scope = verify.prove({"assume": "Sum(1/(k - y) + log(x), (k, 1, 2)) > 0", "show": "x > 0"}).claims[0].scope
    assert scope.count("x > 0") == 1
    assert "k != y at each k from 1 to 2" in scope


@pytest.mark.parametrize("dynamic", ["best-response", "two-subpopulations"])
@pytest.mark.parametrize("keys", [{"invariant": "x1 > 9/10"}, {"along": "x1 >= x1_0"}, {"tends_to": 1}])
def test_time_holds_on_the_largest_game(monkeypatch, dynamic, keys):
    """The clock counts the operations on terms. Without a limit, they run to hundreds of thousands."""
    made, make = [], terms._term
    monkeypatch.setattr(terms, "_term", lambda *args, **named: made.append(None) or make(*args, **named))
    monkeypatch.setattr(smt, "processor_time", lambda: looks.append(len(made)) or len(made) / 1000)
    matrix, looks = [[(7 * i * j + 3 * i + j) % 31 for j in range(30)] for i in range(30)], []
    assert "within 1 s" in verify.prove({"matrix": matrix, "dynamic": dynamic, **keys}, seconds=1).claims[0].reason
    assert len(made) - looks[0] < 40_000


def test_where_the_clock_stops_one_claim_leaves_no_mark_on_the_next(monkeypatch):
    """The first claim runs out of time either at once, or after it has proved more than the second one needs."""

    def certificate(lemmas):
        found, add = [], Library.add
        with monkeypatch.context() as patch:
            patch.setattr(Library, "add", lambda library, lemma: found.append(lemma) or add(library, lemma))
            patch.setattr(
                Search, "is_late", lambda own: own is searches.setdefault(lemmas, own) and len(found) >= lemmas
            )
            result = verify.prove(first, {"assume": "x > 3", "show": "x^4 + 1 > x"})
        assert [claim.verdict for claim in result.claims] == ["undecided", "proved"]
        return result.certificate

    first, searches = {"show": ["x^4 + 1 > x", "exp(y) >= 1 + y"]}, {}
    assert certificate(0) == certificate(1)
