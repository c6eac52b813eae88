"""The outcomes of an answer in regions."""

from collections.abc import Sequence

from verify.kernel.theory.answer import Answer, Outcome


def outcomes_of(regions: Sequence[Answer]) -> list[Outcome]:
    """The regions, gathered by what is selected in them, and with what weights if those were asked for."""
    outcomes: dict[str, Outcome] = {}
    for number, region in enumerate(regions):
        outcome = Outcome(stable=region["stable"], closed_classes=region["closed_classes"])
        if "limit" in region["classes"][0]:
            outcome["limits"] = [row["limit"] for row in region["classes"] if row["stable"]]
        outcomes.setdefault(repr(outcome), {**outcome, "regions": []})["regions"].append(number)
    return list(outcomes.values())
