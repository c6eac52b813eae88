"""Certificates of `verify prove`."""

from functools import cache

from verify.api.checking import Words
from verify.api.papers import papers
from verify.api.records import Record
from verify.base.errors import require
from verify.checker.proof import Checked, check_proof
from verify.exact import smt
from verify.kernel.certificate import Certificate, digest, fields, mapping
from verify.kernel.logic.claims import UNDECIDED, Claim, Json
from verify.kernel.logic.ledger import FORMAT
from verify.views.claims import restated, verdicts


@cache
def _claims_of(paper: str) -> dict[str, Claim]:
    return {claim.id: claim for claim in papers().stated_in(paper)} if paper in papers().TITLES else {}


def _lookup(name: str) -> Claim | None:
    return _claims_of(name.partition("/")[0]).get(name)


def _trusted(checked: Checked) -> list[str]:
    rows, statements = checked.ledger.rows, checked.ledger.statements
    ran = [name for name in rows if statements[name].claim.procedure and rows[name]["verdict"] != UNDECIDED]
    derived = [name for name in ran if statements[name].claim.theorem and checked.ledger.findings[name].is_certified]
    tested = [name for name in ran if rows[name]["counterexample"] is not None]
    trusted = [
        "the rules of inference in docs/theory/inference.md",
        "verify.kernel.logic",
        "verify.exact, on python-flint",
    ]
    if any(statement.claim.dynamic for statement in statements.values()):
        trusted.append("verify.kernel.dynamics (fields)")
    if both := checked.solved and checked.seconded:
        trusted.append(f"either of z3 {smt.version('z3')} and cvc5, which agree on {both:,} lemmas")
    if alone := checked.solved - (checked.seconded or 0):
        why = (
            "since cvc5 is not installed" if checked.seconded is None else "where cvc5 gave no answer within its limit"
        )
        trusted.append(f"z3 {smt.version('z3')} alone on {alone:,} lemmas, {why}")
    if derived:
        trusted.append(
            f"the rules in docs/theory/deduction.md, with z3 {smt.version('z3')} alone on each first-order step"
        )
        trusted.append("the definitions in proofs/ of the claims about all games, and the rule's code that they run")
        trusted.append("Young (1993), Theorem 4, where a state of least potential is said to be selected")
    if tested:
        trusted.append("the tests in proofs/ of the claims that a game refutes")
    if len(ran) > len(tested) + len(derived):
        trusted.append("the author's word on what procedures found, since none is run again")
    return trusted


def confirm(certificate: Certificate) -> Words:
    name, version, problem, claim, witness = certificate
    require(version in (1, FORMAT["version"]), f"this release does not read version {version} of {name}")
    if version == 1:
        from verify.api.prove import solve_chain
        from verify.search.migration.prove import migrated

        problem, claim, witness = migrated(problem, claim, witness, _lookup, solve_chain)
    of_chains: list[str] = []

    def confirm_chain(question: Json, chain: object) -> Json:
        from verify.checker.stability import check_stability

        answer, evidence = fields(chain, "the chain", "claim", "witness")
        require(mapping(answer, "the chain's claim").get("method") == "chain", "the chain was not built")
        trusted = check_stability(question, answer, evidence, own=None).trusted
        of_chains.extend(own for own in trusted if "f1/g1" not in own)  # no claim reads the chain's `ratio`
        return mapping(answer, "the chain's claim")

    checked = check_proof(problem, claim, witness, _lookup, confirm_chain)
    ledger, rows = checked.ledger, [checked.ledger.rows[name] for name in checked.shown]
    words = restated(ledger, checked.shown, checked.genuine, papers().TITLES)
    return {
        "problem": f"{words} The problem's fingerprint is {digest(ledger.problem(checked.shown))}.",
        "claim": verdicts(rows),
        "claims": [Record(id=row["id"], verdict=row["verdict"], certified=row["certified"]) for row in rows],
        "trusted": list(dict.fromkeys([*_trusted(checked), *of_chains])),
    }
