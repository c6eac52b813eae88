"""An answer in regions, in words."""

import re
from collections.abc import Iterator, Sequence

from verify.kernel.theory.answer import Answer, Outcome
from verify.kernel.theory.outcomes import may_be_empty
from verify.views.values import number, several

_RELATION = re.compile(r" *([<>=!]=|[<>=]) *")


def conjunction(relations: Sequence[str]) -> str:
    """Relations that all hold. Two bounds on one thing become `1 < x <= 2`."""
    parts = [_RELATION.split(relation) for relation in relations]
    for upper in [own for own in parts if own[1][0] == "<"]:
        if lower := next((own for own in parts if own[0] == upper[0] and own[1][0] == ">"), None):
            upper[:0] = [lower[2], lower[1].replace(">", "<")]
            parts.remove(lower)
    return " and ".join(map(" ".join, parts))


def outcome(row: Outcome) -> str:
    """What is selected in some regions."""
    names, limits = row["stable"], row.get("limits", ())
    if set(limits) - {"1"}:
        names = [f"{name} ({number(limit)})" for name, limit in zip(names, limits, strict=True)]
    if row["closed_classes"] > 1:
        return f"{several(names)}, depending on the start,"
    return f"{several(names)}, tied," if len(names) > 1 else names[0]


def region_sentences(answer: Answer) -> Iterator[str]:
    """One for each outcome."""
    for row in answer["outcomes"]:
        where = ", or if ".join(map(conjunction, row["where"]))
        sentence = f"{outcome(row)} if {where}." if where else f"{outcome(row)} for all values."
        if may_be_empty(answer, row):
            sentence += " (Undecided: no values were found that meet this, and there may be none.)"
        yield sentence
