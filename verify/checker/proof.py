"""Certificates of `verify prove`. The rules are applied again, and each question that they ask must have a lemma."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from operator import call
from typing import NamedTuple

from verify.base.errors import InputError, Rejected, brief, require
from verify.checker.lemmas import Lemmas, fractions
from verify.kernel.certificate import fields, listed, mapping, same, strings, typed
from verify.kernel.logic.arguments import argue
from verify.kernel.logic.claims import LISTS, PROVED, REFUTED, TESTED, UNDECIDED, Claim, Finding, Json
from verify.kernel.logic.ledger import REMARKS, Ledger, claim_from, claim_to_json
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import FALSE, Open, read_term

# From an id to the claim that this release's papers have under it.
Lookup = Callable[[str], Claim | None]
# From a problem of `stable`, and the rest of a certificate for it, to the claim that its checker confirms.
ConfirmChain = Callable[[Json, object], Json]


class Checked(NamedTuple):
    ledger: Ledger
    shown: list[str]
    genuine: set[str]  # the claims that are the papers' own, with all that they rest on
    solved: int  # the problems that z3 refuted
    seconded: int | None  # those that cvc5 refuted too, if it is installed


def _texts(item: object, place: str) -> dict[str, str]:
    return {key: typed(value, str, place) for key, value in mapping(item, place).items()}


def _never_run() -> Finding:
    raise Rejected("a procedure is not run again")


def _claim(item: object, lookup: Lookup) -> Claim:
    data = mapping(item, "a claim")
    require(data.keys().isdisjoint(REMARKS), "a claim has remarks, which nothing confirms")
    for key in data.keys() & LISTS:
        strings(data[key], f"a claim's {key}")
    if "procedure" not in data:
        return claim_from(data)
    name, flag, uses, given = fields(data, "a procedure", "id", "procedure", uses=[], given=[])
    claim = claim_from({"id": name, "uses": uses, "given": given})
    if flag is not True or not (own := lookup(claim.id)):
        raise Rejected(f"the ledger of this release has no claim {brief(name)}")
    return replace(claim, says=own.says, theorem=own.theorem, procedure=_never_run)


def _reported(own: Claim, evidence: Json, confirm_chain: ConfirmChain) -> Finding:
    """What a procedure is said to have found. Only a counterexample can be confirmed."""
    if "counterexample" in evidence:
        item, chain = fields(evidence, "its evidence", "counterexample", chain=None)
        example = mapping(item, "the counterexample")

        def solve(problem: Json, resistances: bool) -> Json:
            answer = confirm_chain(problem, chain)
            require("resistances" in answer or not resistances, "the chain lacks its resistances")
            return answer

        require(own.refuted_by and own.refuted_by(example, solve), "the counterexample does not refute it")
        return Finding(REFUTED, counterexample=example, is_certified=True)
    verdict, count = fields(evidence, "its evidence", reported=UNDECIDED, count=None)
    may_prove = own.theorem or not own.procedure
    require(verdict in (TESTED, UNDECIDED) or (verdict == PROVED and may_prove), "its procedure cannot find that")
    return Finding(str(verdict), count=None if count is None else typed(count, int, "count"))


def _derived(ledger: Ledger, statement: Statement, evidence: Json, lemmas: Lemmas) -> Finding:
    if not evidence:
        return Finding(UNDECIDED)
    if "counterexample" in evidence:
        example, path = fields(evidence, "its evidence", "counterexample", path=None)
        values = _texts(example, "the counterexample")
        if path is None:
            from verify.kernel.logic.refutations import refutes

            require(refutes(statement, values), "the counterexample does not refute it")
        else:
            from verify.checker.tubes import follow

            follow(statement, values, path)
        return Finding(REFUTED, counterexample=values, is_certified=True)
    extras: Json = {"threshold": None, "floors": [], "cuts": [], "aids": []}
    cited, threshold, floors, cuts, aids = fields(evidence, "its evidence", "lemmas", **extras)
    used, finding = ledger.used(statement), Finding(PROVED, is_certified=True, floors=fractions(floors, "the floors"))
    require(FALSE not in statement.hypotheses, "its assumptions are false")
    argue(lemmas.reasoner(cited, cuts), statement.aided(strings(aids, "the aids")), used)
    if finding.floors:
        require(ledger.has_share(statement) and ledger.share(statement, finding.floors), "the floors are too low")
    if threshold is None:
        return finding
    from verify.kernel.logic.thresholds import holds_from

    least, cited = fields(threshold, "the threshold", "least", "lemmas")
    text, reasoner = typed(least, str, "the threshold"), lemmas.reasoner(cited, [])
    is_shown = statement.is_limit and holds_from(reasoner, statement, used, ledger.point, read_term(text))
    require(is_shown, "the threshold is not shown")
    return replace(finding, threshold=text)


def check_proof(problem: object, answer: object, witness: object, lookup: Lookup, confirm: ConfirmChain) -> Checked:
    claims, names, values = fields(problem, "problem", "claims", "shown", values={})
    ledger = Ledger([_claim(item, lookup) for item in listed(claims, "the claims")], _texts(values, "the values"))
    shown, genuine = strings(names, "shown"), set[str]()
    require(ledger.statements.keys() >= set(shown), "a claim is shown that the problem lacks")
    evidences, terms, items = fields(witness, "witness", "claims", terms=[], lemmas=[])
    lemmas, pieces = Lemmas(terms, items), listed(evidences, "witness.claims", len(ledger.statements))
    theories = cache(call)
    for statement, piece in zip(ledger.statements.values(), pieces, strict=True):
        claim, own = statement.claim, lookup(statement.claim.id)
        if own and claim_to_json(own) == claim_to_json(claim) and genuine.issuperset([*claim.uses, *claim.given]):
            genuine.add(claim.id)
        try:
            evidence = mapping(piece, "its evidence")
            if claim.theorem and "steps" in evidence:
                steps = strings(fields(evidence, "its evidence", "steps")[0], "its steps")
                theories(claim.theorem.theory).derive(steps, claim.theorem.formula)
                finding = Finding(PROVED, claim.theorem.scope, is_certified=True)
            elif own and claim.procedure:
                is_whole = claim.id in genuine or "counterexample" not in evidence
                require(is_whole, "it does not rest on the claims that the ledger gives it")
                finding = _reported(own, evidence, confirm)
            else:
                finding = _derived(ledger, statement, evidence, lemmas)
        except (Rejected, InputError, Open) as error:
            raise Rejected(f"claim {brief(claim.id)}: {error}") from None
        ledger.record(statement, finding)
    same(answer, ledger.answer(shown), "claim", ("threshold", "share"))
    return Checked(ledger, shown, genuine, len(lemmas.scripts), lemmas.seconded())
