"""Lemmas as the search finds them, and as a certificate stores them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from verify.exact.rationals import spell
from verify.kernel.logic.terms import Term, subterms
from verify.kernel.logic.values import Point


@dataclass(frozen=True, eq=False)
class Lemma:
    """The formulas cannot all hold. `rule` is one of `checker/lemmas.py`, whose `hints` may hold terms and lemmas."""

    formulas: Sequence[Term]
    rule: str
    hints: Mapping[str, object]


class Holds(Exception):
    """The formulas have a solution, so no lemma can refute them."""

    def __init__(self, point: Point | None) -> None:
        self.point = point


class Library:
    """What is known so far. Claims share it, since they often ask the same."""

    def __init__(self) -> None:
        self._by_last: dict[Term, tuple[Lemma, ...]] = {}
        self.solved: dict[tuple[Term, ...], Holds] = {}

    def add(self, lemma: Lemma) -> None:
        last = lemma.formulas[-1]
        self._by_last[last] = (*self._by_last.get(last, ()), lemma)

    def copy(self) -> "Library":
        own = Library()
        own._by_last, own.solved = self._by_last.copy(), self.solved.copy()
        return own

    def answer(self, formulas: Sequence[Term]) -> Lemma | Holds | None:
        known = set(formulas)
        near = (lemma for formula in formulas for lemma in self._by_last.get(formula, ()))
        return next((lemma for lemma in near if known.issuperset(lemma.formulas)), self.solved.get(tuple(formulas)))


def witness_of(
    evidence: Sequence[Mapping[str, object]], cite: Callable[[Term | Lemma, int], object] = lambda _, place: place
) -> dict[str, object]:
    """Each term and lemma is written once, after its parts, and is cited by its place."""
    places: dict[Term | Lemma, int] = {}
    terms: list[list[str | int]] = []
    lemmas: list[object] = []

    def written(item: object) -> object:
        if isinstance(item, Term):
            for term in subterms([item], places.__contains__):
                if places.setdefault(term, len(terms)) == len(terms):
                    own = [spell(term.value)] if term.head == "number" else [term.label] if term.label else []
                    terms.append([term.head, *own, *(places[arg] for arg in term.args)])
        elif isinstance(item, Lemma):
            if item not in places:
                lemmas.append(written({"formulas": item.formulas, "rule": item.rule, **item.hints}))
                places[item] = len(lemmas) - 1
        elif isinstance(item, Mapping):
            return {key: written(value) for key, value in item.items()}
        else:
            return list(map(written, item)) if isinstance(item, list | tuple) else item
        return cite(item, places[item])

    return {"terms": terms, "lemmas": lemmas, "claims": written(evidence)}
