"""The outcomes of an answer in regions."""

from collections.abc import Sequence
from typing import Any


def outcomes_of(regions: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """The regions, gathered by what is selected in them, and with what weights if those were asked for."""
    outcomes: dict[str, dict[str, Any]] = {}
    for number, region in enumerate(regions):
        outcome = {"stable": region["stable"], "closed_classes": region["closed_classes"]}
        if "limit" in region["classes"][0]:
            outcome["limits"] = [row["limit"] for row in region["classes"] if row["stable"]]
        outcomes.setdefault(repr(outcome), outcome | {"regions": []})["regions"].append(number)
    return list(outcomes.values())
