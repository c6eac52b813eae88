"""What follows from the resistances between classes: Ellison's (2000) radius and modified coradius, and the wait."""

from collections.abc import Sequence
from typing import cast

from verify.base.errors import LimitError
from verify.exact.rationals import Rational, spell
from verify.kernel.theory.ranking import Ranking

MAX_CLASSES = 400

Resistances = Sequence[dict[int, Rational]]  # from each class to each other that it can reach


def resistance_rows(ranking: Ranking, resistances: Resistances) -> list[dict[str, str]]:
    names = ranking.names
    return [
        {"from": names[source], "to": names[target], "resistance": spell(resistance, ranking.denominator)}
        for source, row in enumerate(resistances)
        for target, resistance in row.items()
    ]


def check_count(classes: int) -> None:
    if classes > MAX_CLASSES:
        raise LimitError(f"there are {classes:,} recurrent classes, and the limit for --radius is {MAX_CLASSES}")


def _longest_wait(ranking: Ranking) -> Rational:
    """The order in 1/ε of the expected time to reach the stable set, from the slowest state of a closed class."""
    parents, depth = ranking.parent, ranking.depth
    goal: list[int | None] = [None] * len(parents)  # by group: the lowest above it that holds a stable class
    for group in (number for own in ranking.stable.values() for number in own):
        while group >= 0 and goal[group] is None:
            goal[group], group = group, parents[group]
    for group, parent in reversed(list(enumerate(parents))):
        if goal[group] is None and parent >= 0:
            goal[group] = goal[parent]
    return max(depth[c] - depth[own] for c, own in enumerate(goal[: len(ranking.classes)]) if own is not None)


def add_radii(answer: dict[str, object], ranking: Ranking, resistances: Resistances) -> None:
    """A path's modified cost leaves out the radius of each class that it passes through."""
    classes = ranking.classes
    check_count(len(classes))
    radii = [min(row.values(), default=None) for row in resistances]
    # What each step costs beyond its source's radius, and then, by Floyd and Warshall, each path.
    beyond = [
        {target: r - (radius or 0) for target, r in row.items()} for row, radius in zip(resistances, radii, strict=True)
    ]
    for middle, onward in enumerate(beyond):
        for source, row in enumerate(beyond):
            if (first := row.get(middle)) is not None:
                row |= {b: first + r for b, r in onward.items() if b != source and first + r < row[b]}
    for number, (entry, own) in enumerate(zip(cast(list[dict[str, object]], answer["classes"]), classes, strict=True)):
        others = [k for k, other in enumerate(classes) if k != number and other.closed == own.closed]
        coradius = None if own.closed is None else max(((radii[k] or 0) + beyond[k][number] for k in others), default=0)
        for key, value in (("radius", radii[number]), ("coradius", coradius)):
            entry[key] = None if value is None else spell(value, ranking.denominator)
    answer["wait_order"] = spell(_longest_wait(ranking), ranking.denominator)
