"""Certificates of `verify prove`. The rules are applied again, and each solver step is rebuilt and replayed."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import z3

import proofs
from verify.base.errors import Rejected, brief, require
from verify.exact.rationals import match_fraction
from verify.kernel.certificate import fields, listed, numbers, same, strings
from verify.kernel.logic import second_solver
from verify.kernel.logic.arguments import argue, holds_from, least_share, refutes
from verify.kernel.logic.claims import PROVED, REFUTED, Claim
from verify.kernel.logic.ledger import Ledger, claim_from, claim_to_json
from verify.kernel.logic.reasoner import Oracle, Reasoner
from verify.kernel.logic.rows import tally
from verify.kernel.logic.solvers import SAT, TACTICS, UNSAT, ask_z3
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.steps import MAX_ORDER, Bound, Problem, branches
from verify.kernel.logic.terms import FALSE, Open, Term, read_term

Z3_SECONDS, CVC5_SECONDS, MAX_POWER = (1, 10, 60), 1, 1000


def _table(item: Any, place: str) -> dict[str, str]:
    require(isinstance(item, dict), f"{place} must be an object")
    return dict(zip(item, strings(list(item.values()), place), strict=True))


def _fractions(items: Any, place: str) -> list[Fraction]:
    values = list(map(match_fraction, strings(items, place)))
    require(None not in values, f"{place} must hold fractions")
    return [value for value in values if value is not None]


def _bound(item: Any) -> Bound:
    powers, order, anchor = listed(item, "a bound", 3)
    pairs = [numbers(pair, "a power", -MAX_POWER, MAX_POWER, 2) for pair in listed(powers, "a bound's powers")]
    m, n = numbers(order, "a bound's order", 0, MAX_ORDER + 1, 2)
    require(len(listed(anchor, "an anchor")) in (0, 3), "an anchor has three numbers")
    return Bound(tuple((atom, power) for atom, power in pairs), (m, n), tuple(_fractions(anchor, "an anchor")))


class _Replay:
    def __init__(self) -> None:
        self.scripts: set[str] = set()  # the problems that z3 has refuted

    def oracle(self, steps: Iterator[Any]) -> Oracle:
        def is_refuted(formulas: list[Term]) -> bool:
            if (step := next(steps, None)) is not None:
                self._check(formulas, step)
            return step is not None

        return is_refuted

    def _check(self, formulas: list[Term], step: Any) -> None:
        if isinstance(step, dict) and "cases" in step:
            cases, (own,) = branches(formulas), fields(step, "a step", "cases")
            require(cases, "a step splits into cases where there are none")
            for case, part in zip(cases, listed(own, "a step's cases", len(cases)), strict=True):
                self._check(case, part)
            return
        opaque, facts, bounds, tactic, stated = fields(step, "a step", "opaque", "facts", "bounds", "z3", "smtlib")
        try:
            problem = Problem(formulas, strings(opaque, "opaque"))
            chosen = numbers(facts, "a step's facts", 0, len(problem.facts))
            script = problem.script(chosen, list(map(_bound, listed(bounds, "a step's bounds"))))
        except Open as error:
            raise Rejected(str(error)) from None
        require(stated == script, "a step's SMT-LIB is not the problem that the claim leads to")
        require(isinstance(tactic, str) and tactic in TACTICS, f"there is no tactic {brief(tactic)}")
        if script not in self.scripts:
            runs = ((own, seconds) for seconds in Z3_SECONDS for own in dict.fromkeys([tactic, "nlsat", "core"]))
            answer = next((a for run in runs if (a := ask_z3(script, *run)[0]) in (SAT, UNSAT)), None)
            require(answer == UNSAT, "z3 finds that a step does not hold" if answer else "z3 cannot confirm a step")
            self.scripts.add(script)

    def trusted(self) -> list[str]:
        """Which solver the steps rest on, once cvc5 has had its say."""
        total, name = len(self.scripts), f"z3 {z3.get_version_string()}"
        if not (total and second_solver.is_installed()):
            return [f"{name} alone on {total:,} solver steps, since cvc5 is not installed"] * bool(total)
        answers = second_solver.answers(sorted(self.scripts), CVC5_SECONDS)
        require(SAT not in answers, "cvc5 finds that a step does not hold, though z3 accepts it")
        both = answers.count(UNSAT)
        agreed = [f"either of {name} and cvc5, which agree on {both:,} solver steps"] * bool(both)
        return agreed + [f"{name} alone on {total - both:,}, where cvc5 gave no answer in time"] * (both < total)


def _claim(data: Any) -> Claim:
    require(isinstance(data, dict), "a claim must be an object")
    if "procedure" not in data:
        return claim_from(data)
    name, flag = fields(data, "a claim", "id", "procedure")
    found = [claim for claim in proofs.ledger() if claim.id == name and claim.procedure and flag is True]
    require(found, f"the ledger of this release has no procedure for {brief(name)}")
    return found[0]


def _check_evidence(ledger: Ledger, statement: Statement, evidence: Any, replay: _Replay) -> None:
    used, claim = ledger.used(statement), statement.claim
    require(isinstance(evidence, dict), "its evidence must be an object")
    if claim.procedure:
        fields(evidence, "its evidence")
    elif "open" in evidence:
        strings(fields(evidence, "its evidence", "open"), "open")
    elif "counterexample" in evidence:
        values = _table(fields(evidence, "its evidence", "counterexample")[0], "the counterexample")
        require(refutes(statement, values), "the counterexample does not refute it")
    else:
        require(FALSE not in statement.hypotheses, "its assumptions are false")
        extras = [key for key in ("threshold", "floors") if key in evidence and statement.is_limit]
        steps = iter(listed(fields(evidence, "its evidence", "steps", *extras)[0], "the steps"))
        argue(Reasoner(replay.oracle(steps)), statement, used)
        require(not list(steps), "there are steps left over")
        if "threshold" in evidence:
            least, steps = fields(evidence["threshold"], "the threshold", "least", "steps")
            reasoner = Reasoner(replay.oracle(iter(listed(steps, "the steps"))))
            value = read_term(strings([least], "the threshold")[0])
            require(holds_from(reasoner, statement, used, ledger.point, value), "the threshold is not shown")
        if "floors" in evidence:
            floors = _fractions(evidence["floors"], "the floors")
            require(claim.basin_of and least_share(statement, used, ledger.point, floors), "the floors are too low")


def _as_in_the_papers(ledger: Ledger) -> set[str]:
    """The claims that are this release's own, with all that they use. Anyone may give another claim such an id."""
    if not any(name.partition("/")[0] in proofs.PAPERS for name in ledger.statements):
        return set()
    papers = {claim.id: claim_to_json(claim) for claim in proofs.ledger()}
    genuine: set[str] = set()
    for name, statement in ledger.statements.items():
        claim = statement.claim
        if papers.get(name) == claim_to_json(claim) and genuine.issuperset([*claim.uses, *claim.given]):
            genuine.add(name)
        require(name in genuine or not claim.procedure, f"the procedure {name} rests on claims that are not its own")
    return genuine


def _restated(ledger: Ledger, shown: list[str], genuine: set[str]) -> str:
    """Every claim in full, but for a long run of the papers' own."""
    own = [name for name in shown if name in genuine]
    parts = [f"{len(own)} claims as the ledger states them, from {own[0]} to {own[-1]}."] if len(own) > 3 else []
    games: dict[str, int] = {}
    for name in [name for name in shown if name not in genuine] if parts else shown:
        row, matrix = ledger.rows[name], ledger.statements[name].claim.matrix
        game = f", in game {games.setdefault(str(list(map(list, matrix))), len(games) + 1)}" if matrix else ""
        other = " (not the ledger's)" * (name not in genuine and name.partition("/")[0] in proofs.PAPERS)
        parts.append(f"{name}{other}: {row['statement']}, for {row['scope']}{game}.")
    return " ".join([*parts, *(f"Game {number} is {matrix}." for matrix, number in games.items())])


def check_proof(problem: Any, claim: Any, witness: Any) -> dict[str, Any]:
    claims, shown, values = fields(problem, "problem", "claims", "shown", "values")
    ledger = Ledger(list(map(_claim, listed(claims, "the claims"))), _table(values, "the values"))
    require(set(strings(shown, "shown")) <= ledger.statements.keys(), "a claim is shown that the problem lacks")
    replay, genuine = _Replay(), _as_in_the_papers(ledger)
    for statement, evidence in zip(ledger.statements.values(), listed(witness, "witness", len(claims)), strict=True):
        try:
            _check_evidence(ledger, statement, evidence, replay)
        except (Rejected, Open) as error:
            raise Rejected(f"claim {brief(statement.claim.id)}: {error}") from None
        except RecursionError:
            raise Rejected("the steps are nested too deeply") from None
        ledger.record(statement, evidence)
    same(claim, ledger.answer(shown), "claim")
    rows = [ledger.rows[name] for name in shown]
    rerun = [name for name, statement in ledger.statements.items() if statement.claim.procedure]
    decided = any(row["verdict"] in (PROVED, REFUTED) for row in ledger.rows.values())
    return {
        "problem": _restated(ledger, shown, genuine),
        "claim": f"{tally(rows)}.",
        "trusted": [
            *["the rules of inference in docs/trust.md, and python-flint's arithmetic"] * decided,
            *replay.trusted(),
            *[f"this release's own procedures for {len(rerun)} claims, which were run again"] * bool(rerun),
        ],
    }
