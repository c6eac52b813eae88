"""The JSON answer of `verify stable`, laid out from classes whose potentials have been found, or checked."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from verify.exact.rationals import Rational, spell
from verify.rules.trial_and_error import State, TrialAndError

if TYPE_CHECKING:
    from verify.theory.hypotheses import Hypotheses


class RecurrentClass(NamedTuple):
    name: str
    profile: list[int] | None  # with actions numbered from 1
    size: int
    closed: int | None  # the closed class that holds it, numbered from 0
    potential: Rational | None


def class_at(
    rule: TrialAndError, state: State, size: int, closed: int | None, potential: Rational | None
) -> RecurrentClass:
    """The class of `size` states that `state` stands for."""
    if size > 1:
        return RecurrentClass(f"{{{rule.name_of(state)};...}}", None, size, closed, potential)
    profile = rule.profile_of(state)
    return RecurrentClass(rule.name_of(state), [a + 1 for a in profile] if profile else None, 1, closed, potential)


def _distinct(names: list[str]) -> list[str]:
    """Names can clash where an action is called D, or has a comma in its name."""
    if len(set(names)) == len(names):
        return names
    taken: dict[str, None] = {}
    for name in names:
        while name in taken:
            name += "'"
        taken[name] = None
    return list(taken)


def _ratio(hypotheses: "Hypotheses", rows: list[dict[str, Any]]) -> dict[str, Any] | None:
    """f1/g1, and the ends of the range in which the same profiles maximise (7). `rows` are the stable classes."""
    f, g = hypotheses.slopes["F"], hypotheses.slopes["G"]
    if hypotheses.unmet or not f or not g or not all(hypotheses.instability):
        return None
    stable = [hypotheses.rule.game.position([action - 1 for action in row["profile"]]) for row in rows]
    best_w, best_s = hypotheses.welfare[stable[0]], hypotheses.instability[stable[0]]
    points = set(zip(hypotheses.welfare, hypotheses.instability, strict=True))
    low = max((Fraction(s - best_s, w - best_w) for w, s in points if w < best_w and s < best_s), default=0)
    high = min((Fraction(s - best_s, w - best_w) for w, s in points if w > best_w), default=None)
    if any(hypotheses.welfare[position] != best_w for position in stable):
        low = high = f / g
    return {"value": spell(f / g), "low": spell(low), "high": None if high is None else spell(high)}


def claim(
    hypotheses: "Hypotheses", method: str, states: int | None, classes: Sequence[RecurrentClass], denominator: int
) -> dict[str, Any]:
    """Potentials are numerators over `denominator`."""
    rule, game = hypotheses.rule, hypotheses.rule.game
    least: dict[int | None, Rational] = {}
    for found in classes:
        if found.potential is not None and (found.closed not in least or found.potential < least[found.closed]):
            least[found.closed] = found.potential
    excess = [None if found.potential is None else found.potential - least[found.closed] for found in classes]
    gap = min(filter(None, excess), default=None)
    rows = [
        {
            "name": name,
            "profile": profile,
            "size": size,
            "closed_class": None if closed is None else closed + 1,
            "potential": None if potential is None else spell(potential, denominator),
            "stable": above == 0,
        }
        for name, (_, profile, size, closed, potential), above in zip(
            _distinct([found.name for found in classes]), classes, excess, strict=True
        )
    ]
    stable = [row for row in rows if row["stable"]]
    unit = game.scaled[1]
    return {
        "rule": rule.name,
        "method": method,
        "parameters": rule.parameters,
        "states": states,
        "closed_classes": len(least),
        "stable": [row["name"] for row in stable],
        "gap": gap and spell(gap, denominator),
        "classes": rows,
        "theorem_applies": not hypotheses.unmet,
        "hypotheses": hypotheses.rows,
        "ratio": _ratio(hypotheses, stable),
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
