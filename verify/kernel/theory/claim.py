"""The JSON answer of `verify stable`, laid out from a ranking."""

from collections.abc import Sequence
from typing import Any

from verify.exact.rationals import Rational, divide, spell
from verify.kernel.rules.explicit import Explicit
from verify.kernel.theory.hypotheses import Hypotheses
from verify.kernel.theory.problem import Rule
from verify.kernel.theory.ranking import Ranking


def _ratio(hypotheses: Hypotheses, rows: list[dict[str, Any]]) -> dict[str, Any] | None:
    """f1/g1, and the ends of the range in which the same profiles maximise (7). `rows` are the stable classes."""
    f, g = hypotheses.slopes["F"], hypotheses.slopes["G"]
    if hypotheses.unmet or not f or not g or not all(hypotheses.instability):
        return None
    stable = [hypotheses.rule.game.position([action - 1 for action in row["profile"]]) for row in rows]
    best_w, best_s = hypotheses.welfare[stable[0]], hypotheses.instability[stable[0]]
    points = dict.fromkeys(zip(hypotheses.welfare, hypotheses.instability, strict=True))
    low = max((divide(s - best_s, w - best_w) for w, s in points if w < best_w and s < best_s), default=0)
    high = min((divide(s - best_s, w - best_w) for w, s in points if w > best_w), default=None)
    if any(hypotheses.welfare[position] != best_w for position in stable):
        low = high = f / g
    return {"value": spell(f / g), "low": spell(low), "high": None if high is None else spell(high)}


def ranked(rule: Rule, states: int | None, ranking: Ranking) -> dict[str, Any]:
    answer = {"states": states, **ranking.to_json()}
    if isinstance(rule, Explicit):
        for row, own in zip(answer["classes"], ranking.classes, strict=True):
            if own.size > 1:
                row["members"] = [rule.name_of(state) for state in sorted(rule.members(own.root))]
    return answer


def about_the_theorem(hypotheses: Hypotheses, answer: dict[str, Any]) -> dict[str, Any]:
    game = hypotheses.rule.game
    unit = game.scaled[1]
    return {
        "theorem_applies": not hypotheses.unmet,
        "hypotheses": hypotheses.rows,
        "ratio": _ratio(hypotheses, [row for row in answer["classes"] if row["stable"]]),
        "profiles": [
            {"profile": profile, "welfare": spell(w, unit), "instability": spell(s, unit)}
            for profile, w, s in zip(game.numbered_profiles(), hypotheses.welfare, hypotheses.instability, strict=True)
        ],
    }


def resistance_rows(
    answer: dict[str, Any], resistances: Sequence[dict[int, Rational]], denominator: int
) -> list[dict[str, str]]:
    names = [row["name"] for row in answer["classes"]]
    return [
        {"from": names[source], "to": names[target], "resistance": spell(resistance, denominator)}
        for source, row in enumerate(resistances)
        for target, resistance in row.items()
    ]


def outcomes_of(regions: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """The regions, gathered by what is selected in them, and with what weights if those were asked for."""
    outcomes: dict[str, dict[str, Any]] = {}
    for number, region in enumerate(regions):
        outcome = {"stable": region["stable"], "closed_classes": region["closed_classes"]}
        if "limit" in region["classes"][0]:
            outcome["limits"] = [row["limit"] for row in region["classes"] if row["stable"]]
        outcomes.setdefault(repr(outcome), outcome | {"regions": []})["regions"].append(number)
    return list(outcomes.values())
