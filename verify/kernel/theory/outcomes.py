"""The outcomes of an answer in regions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from verify.exact.relations import differences, is_algebraic

if TYPE_CHECKING:
    from verify.kernel.theory.answer import Answer, Outcome


def outcomes_of(regions: Sequence["Answer"]) -> list["Outcome"]:
    """The regions, gathered by what is selected in them, and with what weights if those were asked for."""
    outcomes: dict[str, Outcome] = {}
    for number, region in enumerate(regions):
        outcome: Outcome = {"stable": region["stable"], "closed_classes": region["closed_classes"]}
        if "limit" in region["classes"][0]:
            outcome["limits"] = [row["limit"] for row in region["classes"] if row["stable"]]
        outcomes.setdefault(repr(outcome), {**outcome, "regions": []})["regions"].append(number)
    return list(outcomes.values())


def may_be_empty(answer: "Answer", outcome: "Outcome") -> bool:
    """z3 decides whether algebraic conditions can hold, even where no rational values meet them."""
    regions = [answer["regions"][number] for number in outcome["regions"]]
    links = (differences([*region["when"], *answer["assume"]], any_length=True) for region in regions)
    has_example = any(region["example"] for region in regions)
    return not has_example and not any(all(is_algebraic(tree) for tree, _ in own) for own in links)
