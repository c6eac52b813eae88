"""`python -m proofs.hints` searches again for the lemmas that the ledger ships. With ids, it does so only for those."""

import sys
from typing import cast

import proofs
from verify.api.prove import solve_chain
from verify.kernel.logic.ledger import Ledger
from verify.search.prover import hints
from verify.search.prover.library import Lemma
from verify.search.prover.run import settle_all

SECONDS = 120  # for one claim


def refresh(paper: str, anew: list[str]) -> None:
    path, ledger = proofs.HINTS[paper], Ledger(proofs.claims_of(paper), {})
    kept = hints.read(path, ledger.statements.keys() - anew) if anew else {}
    evidence = zip(ledger.statements, settle_all(ledger, (), SECONDS, solve_chain, print, kept), strict=True)
    found = {name: cast(list[Lemma], own["lemmas"]) for name, own in evidence if "lemmas" in own}
    path.write_text(hints.as_text(found), encoding="utf-8")


if __name__ == "__main__":
    for name in proofs.HINTS:
        refresh(name, sys.argv[1:])
