"""Settle the claims of a ledger in order."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache
from operator import call

from verify.base.errors import Rejected, at, brief
from verify.base.progress import Progress
from verify.kernel.logic.claims import PROVED, UNDECIDED, Claim, Finding, Json
from verify.kernel.logic.ledger import Ledger
from verify.kernel.logic.models import ModelFlow
from verify.search.prover import numbers
from verify.search.prover.hints import Hints
from verify.search.prover.library import Lemma, Library
from verify.search.prover.rates import refuse_negative
from verify.search.prover.search import Search
from verify.search.prover.settle import Contradiction, Evidence, Settled, settle

# From the `problem` of a certificate of `stable` to the rest of it: its `claim` and `witness`.
SolveChain = Callable[[Json, bool], dict[str, Json]]


def reported(claim: Claim, finding: Finding, solve_chain: SolveChain) -> Settled:
    """What a procedure found, with what it takes to test a counterexample."""
    if finding.counterexample is None:
        return Settled(finding, {"reported": finding.verdict, "count": finding.count})
    evidence: Evidence = {"counterexample": finding.counterexample}

    def solve(problem: Json, resistances: bool) -> Json:
        evidence["chain"] = chain = solve_chain(problem, resistances)
        return chain["claim"]

    is_confirmed = bool(claim.refuted_by and claim.refuted_by(finding.counterexample, solve))
    return Settled(replace(finding, is_certified=is_confirmed), evidence)


def settle_all(
    ledger: Ledger,
    own: Collection[str],
    seconds: float,
    solve_chain: SolveChain,
    progress: Progress,
    found: Mapping[str, Sequence[Lemma]],
) -> list[Evidence]:
    """Record each verdict in the ledger. The user's `own` claims are refused if their assumptions contradict.

    Lemmas that were `found` before are tried first.
    """
    library, witness, theories, hints = Library(), [], cache(call), Hints(found)
    for done, statement in enumerate(ledger.statements.values()):
        claim, used, search = statement.claim, ledger.used(statement), Search(seconds, grown := library.copy())
        progress(f"{done} of {len(ledger.statements)} claims settled; now {brief(claim.id)}")
        with at(f"claim {brief(claim.id)}"):
            if claim.protocol and isinstance(statement.flow, ModelFlow):
                refuse_negative(statement.flow)
            try:
                if claim.procedure and (theorem := claim.theorem):
                    steps = theories(theorem.theory).derive(claim.procedure().steps, theorem.formula)
                    settled = Settled(Finding(PROVED, theorem.scope, is_certified=True), {"steps": steps})
                elif claim.procedure:
                    settled = reported(claim, claim.procedure(), solve_chain)
                elif (lemmas := hints.proof(statement, used)) is not None:
                    settled = Settled(Finding(PROVED, is_certified=True), {"lemmas": lemmas})
                else:
                    settled = settle(search, statement, None if ledger.weak_link(claim) else used, claim.id in own)
            except Rejected as error:
                theories.cache_clear()  # the certificate will lack the steps before the one that failed
                settled = Settled(Finding(UNDECIDED, reason=str(error)), {})
            except Contradiction as error:
                if claim.id in own:
                    raise
                settled = Settled(Finding(UNDECIDED, reason=str(error)), {})  # on a matrix that a paper's step misfits
            if settled.finding.verdict == PROVED and statement.is_limit:
                settled = numbers.with_numbers(settled, search, ledger, statement)
        if not search.is_late():  # where the clock stopped one claim must not shape the proof of the next
            library = grown
        ledger.record(statement, settled.finding)
        witness.append(settled.evidence)
    return witness
