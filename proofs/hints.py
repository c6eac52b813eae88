"""`python -m proofs.hints` brings Golman's stored claims and lemmas up to date. With `--anew` it keeps no lemma."""

import json
import sys
from typing import cast

import proofs
from proofs.golman import stated
from verify.api.prove import solve_chain
from verify.kernel.logic.ledger import Ledger, claim_to_json
from verify.search.prover import hints
from verify.search.prover.library import Lemma
from verify.search.prover.run import settle_all

SECONDS = 120  # for one claim


def claims_as_text() -> str:
    rows = [claim_to_json(claim) | {"says": claim.says} for claim in proofs.claims_of("golman") if not claim.procedure]
    return "[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n"


def refresh(anew: bool) -> None:
    path, ledger = proofs.HINTS["golman"], Ledger(proofs.claims_of("golman"), {})
    kept = {} if anew else hints.read(path, ledger.statements)
    evidence = zip(ledger.statements, settle_all(ledger, (), SECONDS, solve_chain, print, kept), strict=True)
    found = {name: cast(list[Lemma], own["lemmas"]) for name, own in evidence if "lemmas" in own}
    path.write_text(hints.as_text(found), encoding="utf-8")
    stated.PATH.write_text(claims_as_text(), encoding="utf-8")


if __name__ == "__main__":
    refresh("--anew" in sys.argv)
