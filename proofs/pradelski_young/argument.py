"""The theory in which the ledger's claims about games are stated, and the steps that derive each."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from proofs.pradelski_young.periods import period
from verify.kernel.logic.claims import PROVED, Claim, Finding
from verify.kernel.logic.deduction import Theory
from verify.kernel.rules.agents import AgentRule
from verify.kernel.rules.trial_and_error import TrialAndError

FINITE = {"Player": "ijk", "Profile": "abce", "State": "stw", "Group": "J"}
LETTERS = FINITE | {"Tree": "T", "Int": "mpq", "Real": "xy", "Bool": "h"}


def _lines(name: str) -> list[str]:
    """Without comments. An indented line goes on from the one before."""
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    return [line for line in re.sub(r"\n +", " ", text).splitlines() if line and line[0] != "#"]


def basis(rule: type[AgentRule] = TrialAndError) -> Iterator[str]:
    for line in _lines("definitions.txt"):
        yield from period(rule) if line == "the rule" else [line]


def theory() -> Theory:
    return Theory(LETTERS, FINITE, basis())


class Proof:
    """The steps of `proof.txt`, by name. A claim's step is named by its id, with `_` for each hyphen."""

    def __init__(self, claims: Sequence[Claim]) -> None:
        self._claims = {_name(claim): claim for claim in claims}
        self.steps, hypotheses = dict[str, str](), "True"
        for line in _lines("proof.txt"):
            rule, name, rest = re.findall(r"(\w+) (\w+)(.*)", line)[0]
            formula, by, cited = rest.removeprefix(": ").partition(" by ")
            if rule == "assuming":
                hypotheses = name
            elif rule == "claim" and (theorem := self._claims[name].theorem):
                self.steps[name] = f"show {name}: {theorem.formula}{rest}"
            else:
                self.steps[name] = (
                    f"show {name}: implies({hypotheses}, {formula}){by}{cited}" if rule == "show" else line
                )
        self._cited = {name: self.steps.keys() & re.findall(r"\w+", step) for name, step in self.steps.items()}

    def _needed(self, name: str, stops: Container[str] = ()) -> list[str]:
        """The steps that this one rests on, and itself, in order."""
        needed = set(self._cited[name])
        for other in reversed(self.steps):
            if other in needed and other not in stops:
                needed |= self._cited[other]
        return [other for other in self.steps if other in needed]

    def attached(self, claim: Claim) -> Claim:
        name = _name(claim)
        uses = [self._claims[own].id for own in self._needed(name, self._claims)[:-1] if own in self._claims]
        return replace(
            claim, uses=uses, procedure=lambda: Finding(PROVED, steps=[self.steps[own] for own in self._needed(name)])
        )


def _name(claim: Claim) -> str:
    return claim.id.partition("/")[2].replace("-", "_")
