"""Version 1 of `eqverify/prove`. Its counterexamples, thresholds and floors are kept, and its proofs are found anew."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import count

from verify.base.errors import Rejected, brief, require
from verify.exact.expressions import TOKEN
from verify.kernel.certificate import fields, listed, mapping, strings, typed
from verify.kernel.logic.claims import PROVED, REFUTED, TESTED, Claim, Finding, Json
from verify.kernel.logic.flows import weight_of
from verify.kernel.logic.ledger import Ledger, claim_from
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import read_term
from verify.kernel.logic.thresholds import holds_from
from verify.search.prover.budget import Exhausted
from verify.search.prover.library import Library, witness_of
from verify.search.prover.run import SolveChain, reported
from verify.search.prover.search import Search
from verify.search.prover.settle import LATE_MOVES, MAX_EFFORT, Evidence, proof_or_refutation

SECONDS = 300  # for one claim
_NO_TERMS = ("id", "says", "note", "dynamic", "since", "uses", "given")
_SENTENCES = ("statement", "scope", "reason")
# Version 1 does not store what a procedure uses. This is what those of Pradelski and Young did.
_PAPER = "pradelski-young/"
_USES = {
    "theorem-1-2x2": "eq-7",
    "lemma-5": "lemma-2 lemma-3",
    "eq-10": "lemma-5",
    "eq-11": "eq-10",
    "eq-12": "eq-11",
    "eq-13": "lemma-4",
    "eq-15": "eq-14-corrected",
    "lemma-6": "lemma-5 eq-12 proof-of-lemma-6",
    "theorem-1": "lemma-1 lemma-2 lemma-3 lemma-4 lemma-5 lemma-6 eq-25 proof-of-17-iii-corrected eq-26-corrected",
    "eq-31-corrected": "eq-30",
    "section-6-i": "section-6-lemmas",
    "section-6-ii": "section-6-lemmas eq-31-corrected",
}


def _clash(item: object) -> dict[str, str]:
    """Version 1 took a payoff's symbol p or rho for the dynamic's weight. Such a symbol, and a new name for it."""
    if "procedure" in (data := mapping(item, "a claim")):
        return {}
    claim = claim_from(data)
    weight = weight_of(claim.dynamic)
    if not any(weight in read_term(text).symbols for row in claim.matrix for text in row):
        return {}
    return {weight: next(name for k in count() if (name := f"{weight}_payoff{k or ''}") not in str(item))}


def _renamed(item: object, names: Mapping[str, str]) -> object:
    """The texts of a claim, with new names for symbols."""
    if isinstance(item, dict):
        return {key: value if key in _NO_TERMS else _renamed(value, names) for key, value in item.items()}
    if isinstance(item, list):
        return [_renamed(part, names) for part in item]
    return TOKEN.sub(lambda token: names.get(token[0], token[0]), item) if isinstance(item, str) else item


def _doubled(holder: object, key: str, names: Mapping[str, str]) -> object:
    """A value of the old symbol is one of both the weight and the payoff's symbol."""
    if not (isinstance(holder, dict) and isinstance(values := holder.get(key), dict)):
        return holder
    return holder | {key: values | {new: values[old] for old, new in names.items() if old in values}}


def _weights_apart(problem: object, answer: object, witness: object) -> tuple[object, object, object]:
    """A claim then stands only if it holds for every weight. One that had no such clash is left as it is."""
    items, renamed = list(listed(mapping(problem, "problem").get("claims"), "the claims")), dict[str, str]()
    olds = list(listed(witness, "witness", len(items)))
    rows = list(listed(fields(answer, "claim", "claims")[0], "claim.claims"))
    for place, item in enumerate(items):
        if names := _clash(item):
            renamed |= names
            items[place], olds[place] = _renamed(item, names), _doubled(olds[place], "counterexample", names)
            own = mapping(item, "a claim")["id"]
            rows = [_doubled(r, "counterexample", names) if mapping(r, "a row").get("id") == own else r for r in rows]
    return _doubled({**mapping(problem, "problem"), "claims": items}, "values", renamed), {"claims": rows}, olds


def _claim(item: object, lookup: Callable[[str], Claim | None]) -> Claim:
    data = mapping(item, "a claim")
    if "procedure" not in data:
        return claim_from(data)
    name, flag = fields(data, "a claim", "id", "procedure")
    if not (claim := lookup(typed(name, str, "an id"))) or flag is not True:
        raise Rejected(f"the ledger of this release has no procedure for {brief(name)}")
    if not claim.procedure:  # it was only tested then
        return Claim(id=claim.id, procedure=lambda: Finding(TESTED))
    uses = [_PAPER + own for own in _USES.get(claim.id.removeprefix(_PAPER), "").split()]
    return replace(claim, uses=uses) if claim.theorem else claim


def _of_procedure(claim: Claim, row: Json | None, solve_chain: SolveChain) -> Evidence:
    """Version 1 has a row only for what is shown, and that row may be weaker than what the procedure found."""
    if row is None and claim.refuted_by and claim.procedure:
        return reported(claim, claim.procedure(), solve_chain).evidence
    if row is None:
        return {"reported": PROVED if claim.id == _PAPER + "theorem-1-2x2" else TESTED}
    if row.get("counterexample") is None:
        return {"reported": row.get("verdict"), "count": row.get("count")}
    example = mapping(row["counterexample"], "the counterexample")
    return reported(claim, Finding(REFUTED, counterexample=example), solve_chain).evidence


def _threshold(search: Search, ledger: Ledger, statement: Statement, old: object) -> Evidence:
    least, shown = typed(fields(old, "the threshold", "least", "steps")[0], str, "the threshold"), [False]
    question, search.effort = (statement, ledger.used(statement), ledger.point, read_term(least)), 1
    while True:
        search.gave_up = False
        lemmas = search.lemmas_for(lambda reasoner: shown.append(holds_from(reasoner, *question)))
        if shown[-1] or not search.gave_up or search.effort > MAX_EFFORT:
            return {"least": least, "lemmas": lemmas}
        search.effort *= 4


def _of_statement(ledger: Ledger, statement: Statement, old: Json, library: Library) -> Evidence:
    if "steps" not in old:
        return {key: value for key, value in old.items() if key != "open"}
    _, threshold, floors = fields(old, "its evidence", "steps", threshold=None, floors=[])
    search, place = Search(SECONDS, library), f"claim {brief(statement.claim.id)}"
    search.moves_from = LATE_MOVES  # version 1 was proved without them
    finding, evidence = proof_or_refutation(search, statement, ledger.used(statement), lambda: None)
    why = f"it fails at {finding.counterexample}" if finding.verdict == REFUTED else finding.reason
    require(finding.verdict == PROVED, f"{place}: {why}")
    try:
        return evidence | {
            "floors": floors,
            "threshold": threshold and _threshold(search, ledger, statement, threshold),
        }
    except Exhausted:
        raise Rejected(f"{place}: the threshold is not shown") from None


def migrated(
    problem: object, answer: object, witness: object, lookup: Callable[[str], Claim | None], solve_chain: SolveChain
) -> tuple[object, object, object]:
    problem, answer, witness = _weights_apart(problem, answer, witness)
    items, shown, values = fields(problem, "problem", "claims", "shown", "values")
    claims = [_claim(item, lookup) for item in listed(items, "the claims")]
    olds = listed(witness, "witness", len(claims))
    # Version 1 proved each claim for all reals, and let later claims use it so.
    is_proved = [isinstance(old, dict) and "steps" in old for old in olds]
    claims = [replace(own, integers=()) if is_real else own for own, is_real in zip(claims, is_proved, strict=True)]
    ledger = Ledger(claims, {name: typed(text, str, "a value") for name, text in mapping(values, "values").items()})
    rows = [mapping(row, "a row of the claim") for row in listed(fields(answer, "claim", "claims")[0], "claim.claims")]
    by_id = {typed(row.get("id"), str, "an id"): row for row in rows}
    library, evidence, certified = Library(), [], set[str]()
    for statement, old in zip(ledger.statements.values(), olds, strict=True):
        claim = statement.claim
        if claim.procedure:
            own = _of_procedure(claim, by_id.get(claim.id), solve_chain)
        else:
            own = _of_statement(ledger, statement, mapping(old, "its evidence"), library)
        evidence.append(own)
        rests_on = [] if "counterexample" in own and not claim.procedure else [*claim.uses, *claim.given]
        if ("counterexample" in own or "lemmas" in own) and certified.issuperset(rests_on):
            certified.add(claim.id)
    current = [
        {key: value for key, value in row.items() if key not in _SENTENCES}
        | {"certified": row["id"] in certified and row.get("verdict") in (PROVED, REFUTED)}
        for row in rows
    ]
    return ledger.problem(strings(shown, "shown")), {"claims": current}, witness_of(evidence)
