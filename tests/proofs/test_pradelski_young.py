"""The ledger's claims against the whole chain, and its proof when a hypothesis or the rule is changed."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from types import SimpleNamespace

import pytest
from hypothesis import given

import proofs
import verify
from proofs.pradelski_young import argument, predicates, printed
from proofs.pradelski_young import ledger as paper
from proofs.pradelski_young.process import Numeric
from tests.forgery import changed
from tests.places import ROOT
from verify.api.prove import solve_chain
from verify.base.errors import Rejected
from verify.kernel.logic import deduction
from verify.kernel.rules.agents import CONTENT, Agent
from verify.kernel.rules.probability import always, eps
from verify.kernel.rules.trial_and_error import TrialAndError
from verify.search.conjectures.claims import attempt
from verify.strategies import games

CLAIMS = {claim.id.removeprefix(paper.PAPER): claim for claim in paper.claims()}
CONJECTURES = {name.removeprefix(paper.PAPER): own for name, own in predicates.CONJECTURES.items()}
REFUTED = {name for name in CLAIMS if f"{name}-corrected" in CLAIMS}
LEMMAS = [f"lemma-{k}" for k in range(1, 7)]
PROOF = argument.Proof(paper.STATED)


@cache
def result():
    return verify.prove("pradelski-young", require="proved")


class Hasty(TrialAndError):
    """The manual's rule without the hopeful mood."""

    def update(self, player, agent, action, u):
        mood, benchmark, b = agent
        new = Agent(CONTENT, action, u)
        if mood == "discontent" or (action != benchmark and u > b):
            accept = eps ** (self.F[player](u) if mood == "discontent" else self.G[player](u - b))
            return [(accept, new), (1 - accept, agent)]
        if action != benchmark or u >= b:
            return [(always, agent if action != benchmark else new)]
        return [(always, self.start if mood == "watchful" else Agent("watchful", benchmark, b))]


def failures(monkeypatch, rule=TrialAndError, change=("", "")):
    """Every step that fails, if each is then taken for granted."""
    failed, ask = [], deduction.smt.ask
    theory = deduction.Theory(argument.LETTERS, argument.FINITE, [own.replace(*change) for own in argument.basis(rule)])

    def granted(script, work, tactic):
        reply = ask(script, work // 10, tactic)
        if reply.verdict != "unsat":
            failed.append(name)
        return reply._replace(verdict="unsat")

    monkeypatch.setattr(deduction.smt, "ask", granted)
    for name in PROOF.steps:
        theory._take(PROOF.steps[name], theory._rules)
    return failed


def test_the_proof_needs_interdependence(monkeypatch):
    assert failures(monkeypatch, change=("several and interdependent", "several")) == ["outsider_at"]


def test_the_hasty_rule_is_the_manuals():
    names = {}
    exec((ROOT / "docs/how-to/own-rules.md").read_text(encoding="utf-8").split("```python")[1].split("```")[0], names)
    manual = SimpleNamespace(**names["Hasty"].parameters)
    rule = Hasty(verify.Game.symmetric([[0, 1], [2, 1]]), {"F": [None] * 2, "G": [None] * 2})
    for mood, action, u in product(["discontent", "content", "watchful"], range(2), range(3)):
        agent = rule.start if mood == "discontent" else Agent(mood, 0, 1)
        theirs = names["Hasty"].update(manual, None if mood == "discontent" else agent, action, u)
        assert [own for _, own in rule.update(0, agent, action, u)] == [own or rule.start for _, own in theirs]


def test_the_proof_needs_the_hopeful_mood(monkeypatch):
    assert failures(monkeypatch, Hasty) == ["keeps_benchmarks"]


def test_the_proof_needs_f_to_fall(monkeypatch):
    rising = "F(i, u(a, i)) > F(i, u(b, i))", "F(i, u(a, i)) < F(i, u(b, i))"
    assert failures(monkeypatch, change=rising)[0] == "falls_cost"


@pytest.mark.parametrize(
    ("old", "new", "step"),
    [
        ("general: several and", "general:", "lone_outsider"),
        ("2*n*F(i", "n*F(i", "n_times"),
        ("0 < G(i, x) < 1/2", "0 < G(i, x) < 1", "G_met"),
        ("is_gain(i, x): any(", "is_gain(i, x): any(deviates(a, b, i) and ", "G_met"),  # the paper's domain of G
    ],
)
def test_the_proof_needs_the_other_hypotheses(monkeypatch, old, new, step):
    assert failures(monkeypatch, change=(old, new))[0] == step


def test_a_step_that_fails_is_named_and_leaves_the_other_claims_certified(monkeypatch):
    lines = argument._lines
    monkeypatch.setattr(argument, "_lines", lambda name: [own.replace(" by easy_tree", "") for own in lines(name)])
    broken = verify.prove([paper.PAPER + name for name in ("lemma-5", "eq-15", "lemma-6")], require="proved")
    assert [claim.verdict for claim in broken.claims] == ["undecided", "proved", "undecided"]
    assert broken.claims[0].reason.startswith("step lemma_5: ")
    assert verify.check(broken.certificate).valid


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("lemma-2", "== 2 ==", "== 1 =="),
        ("lemma-6", "- r_star", "+ r_star"),
        ("eq-26-corrected", " - g2)", ")"),
        ("eq-16-corrected", ">=", "<="),
        ("example-1-corrected", " != x3", ""),
        ("example-2", "13*f1", "12*f1"),
    ],
)
def test_a_changed_statement_is_not_derived(monkeypatch, name, old, new):
    monkeypatch.setattr(deduction, "WORK", 300_000)
    *steps, last = CLAIMS[name].procedure().steps
    with pytest.raises(Rejected, match=f"step {name.replace('-', '_')}: z3"):
        argument.theory().derive([*steps, last.replace(old, new)], "True")


def test_a_users_algebra_may_use_a_theorem():
    assume = ["r_De == total", "total == -f1*W_e + n*f2", "f1 > 0", "W_e > 0"]
    claims = [{"assume": assume, "show": f"r_De {sign} n*f2", "uses": paper.PAPER + "eq-19"} for sign in "<>"]
    own = verify.prove(*claims)
    assert [(claim.verdict, claim.certified) for claim in own.claims] == [("proved", True), ("refuted", True)]
    assert verify.check(own.certificate).valid


def test_check_states_a_theorem_with_its_hypotheses():
    checked = verify.check(verify.prove(paper.PAPER + "sum-of-f").certificate)
    assert f"Scope: {paper.LINEAR[1]}." in checked.problem
    assert any(own.startswith("Young (1993)") for own in checked.trusted)


def test_forged_steps_are_rejected():
    document, path = verify.prove(paper.PAPER + "sum-of-f").certificate, ("witness", "claims", 0, "steps")
    formula, misread = CLAIMS["sum-of-f"].theorem.formula, "sums(i, 0 + implies(True, True))"
    assert verify.check(document).claims[0].certified
    for steps, reason in [
        ([], "do not end in its statement"),
        (["show other: True"], "do not end in its statement"),
        ([f"show it: {formula}"], "step it: z3"),
        ([f"axiom it: {formula}"], "no rule"),
        (["let linear: False"], "taken"),
        (["define implies(h1, h2): sum(-1 for i in Player)", f"show it: {formula} by {misread}"], "taken"),
        ([1], "its steps"),
    ]:
        assert reason in verify.check(changed(document, path, steps)).reason


@pytest.mark.parametrize("name", ["lemma-1", "theorem-1", "section-6-i"])
def test_without_interdependence_the_search_refutes(name):
    requires = {key: own for key, own in CONJECTURES[name].requires.items() if key != "interdependent"}
    assert verify.falsify(replace(CONJECTURES[name], requires=requires), examples=500).verdict == "refuted"


def test_each_predicate_is_a_claim_that_falsify_knows():
    assert CONJECTURES.keys() <= CLAIMS.keys()
    assert predicates.CONJECTURES.keys() <= proofs.conjectures().keys()


@pytest.mark.parametrize("name", sorted(CONJECTURES.keys() - REFUTED))
def test_what_is_proved_holds_on_the_chain(name):
    shapes = CONJECTURES[name].shape or "2x2,2x3,3x2,3x3,3x4,2x2x2,2x2x2,2x2x3"
    examples = 200 if name in (*LEMMAS, "theorem-1") else 40
    assert verify.falsify(CONJECTURES[name], shapes, examples=examples).verdict == "tested"


@pytest.mark.parametrize(
    ("ratio", "stable"),
    [("1/6", "B,B"), ("3/17", "B,A B,B"), ("1/4", "B,A"), ("4/13", "A,A B,A"), ("1/3", "A,A"), ("1", "A,A")],
)
def test_example_2_on_the_chain(ratio, stable):
    found = verify.stable("example:pradelski-young-2", F=f"6/25 - {ratio}*u/200", G="9/20 - du/200", method="chain")
    assert list(found.stable) == stable.split()


def test_the_known_counterexamples_fail_the_predicates():
    stag_hunt = verify.Game.symmetric([[3, 3], [0, 4]])
    assert "selects (1,1), not (2,2)" in attempt(CONJECTURES["example-1"].holds, stag_hunt).reason
    for c in ("2.99", "3.01"):
        assert attempt(CONJECTURES["example-1"].holds, verify.Game.symmetric([[3, c], [0, 4]])) is None
    p = Numeric(
        verify.Game([[[4, 1, 3], [2, 4, 0]], [[0, 4, 2], [4, 3, 5]]]), {"F": "9/40 - u/30", "G": "9/20 - du/15"}
    )
    assert printed.eq_31(p).reason == "the chain selects (2,2), not (2,1)"
    assert predicates.eq_31_corrected(p) is True
    assert p.coefficients == tuple(map(Fraction, ["1/30", "9/40", "1/15", "9/20"]))


def test_the_verdicts():
    assert result().failing == []
    assert {name for name in CLAIMS if result()[paper.PAPER + name].verdict != "proved"} == REFUTED
    assert {"example-1", "eq-16", "eq-26", "eq-31"} <= REFUTED
    assert all(claim.certified and not claim.given for claim in result().claims)
    assert "author's word" not in " ".join(verify.check(result().certificate).trusted)
    for name in REFUTED:
        game = verify.load(result()[paper.PAPER + name].counterexample)
        assert attempt(CONJECTURES[name].holds, game).crash is None
        assert max(map(max, game.tables)) <= 5


def test_what_the_paper_does_not_print_is_no_error():
    errors, cautions = result().report().split("## Remarks")[0].split("## Cautions")
    for name in REFUTED:
        is_caution = name in ("section-6-after-13", "rescaling", "domain-of-g", "proof-of-17-iii")
        assert f"- `{paper.PAPER}{name}`" in (cautions if is_caution else errors)


@pytest.mark.parametrize(
    ("name", "payoffs"),
    [
        ("eq-14", [[["0", "1"], ["0", "1"]], [["0", "0"], ["0", "0"]]]),  # not interdependent
        ("eq-26", [[["0", "1"], ["0", "1"]], [["0", "0"], ["1", "1"]]]),  # with an equilibrium
        ("generic", [[["0", "0"]], [["0", "1"]]]),  # with a tie
        ("example-1", [[["2", "2"], ["0", "3"]], [["3", "0"], ["2", "2"]]]),  # not symmetric
    ],
)
def test_a_game_outside_a_claims_hypotheses_does_not_refute_it(name, payoffs):
    assert not printed.refutes(name, {"payoffs": payoffs}, lambda *question: solve_chain(*question)["claim"])


@given(games(shape="2x2,2x3,2x2x2"))
def test_the_plain_walk_finds_the_states_of_the_chain(game):
    p = Numeric(game, printed.default(game))
    assert len(p.states()) == verify.stable(game, method="chain").states
    assert verify.stable(game, **p.functions).potentials == verify.stable(game).potentials
