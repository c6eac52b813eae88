"""Lemmas that an earlier search found for a paper's claims. They spare the search, and the checker confirms each."""

import json
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import cast

from verify.base.errors import Rejected
from verify.checker.lemmas import Lemmas
from verify.kernel.logic.arguments import argue
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import Open, Term, apply, named, number, symbol
from verify.search.prover.library import Lemma, witness_of


def as_text(found: Mapping[str, Sequence[Lemma]]) -> str:
    """As a witness, but a term or a lemma is cited as "t5" or "l7", so that a reader need not know the rules."""
    witness = witness_of([found], lambda item, place: f"{'t' if isinstance(item, Term) else 'l'}{place}")
    return (
        json.dumps(witness, ensure_ascii=False, separators=(",", ":")).replace(',{"formulas"', ',\n{"formulas"') + "\n"
    )


def read(path: Path, ids: Collection[str]) -> dict[str, list[Lemma]]:
    """The lemmas for those of these claims that the file has."""
    stored = json.loads(path.read_text(encoding="utf-8"))

    @cache
    def term(place: int) -> Term:
        head, *rest = stored["terms"][place]
        if head in ("number", "symbol"):
            return number(Fraction(rest[0])) if head == "number" else symbol(rest[0])
        return named(rest[0], term(rest[1])) if head == "named" else apply(head, *map(term, rest))

    @cache
    def lemma(place: int) -> Lemma:
        hints = {key: restored(value) for key, value in stored["lemmas"][place].items()}
        return Lemma(cast(list[Term], hints.pop("formulas")), str(hints.pop("rule")), hints)

    def restored(item: object) -> object:
        if isinstance(item, dict):
            return {key: restored(value) for key, value in item.items()}
        if isinstance(item, str) and item[:1] in ("t", "l") and item[1:].isdigit():
            return (term if item[0] == "t" else lemma)(int(item[1:]))
        return list(map(restored, item)) if isinstance(item, list) else item

    return {name: cast(list[Lemma], restored(own)) for name, own in stored["claims"][0].items() if name in ids}


class Hints:
    def __init__(self, found: Mapping[str, Sequence[Lemma]]) -> None:
        self._found, witness = found, witness_of([found])
        self._lemmas = Lemmas(witness["terms"], witness["lemmas"])
        (self._cited,) = cast(list[dict[str, list[int]]], witness["claims"])

    def proof(self, statement: Statement, used: Sequence[Statement]) -> Sequence[Lemma] | None:
        """The claim's lemmas, if the checker derives it from them."""
        if (name := statement.claim.id) not in self._found:
            return None
        try:
            argue(Reasoner(self._lemmas.oracle(self._cited[name])), statement, used)
        except (Open, Rejected):
            return None
        return self._found[name]


def shipped(files: Mapping[str, Path], ids: Collection[str]) -> dict[str, list[Lemma]]:
    """The lemmas for these claims, from the file of each one's paper."""
    paths = (files.get(paper) for paper in {name.partition("/")[0] for name in ids})
    return {name: lemmas for path in paths if path for name, lemmas in read(path, ids).items()}
