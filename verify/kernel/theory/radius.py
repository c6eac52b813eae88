"""Ellison's (2000) radius and modified coradius, and the order of the wait for the stable set."""

from collections.abc import Sequence
from typing import Any

from verify.base.errors import InputError
from verify.exact.rationals import Rational, spell
from verify.kernel.theory.ranking import Ranking

MAX_CLASSES = 400


def check_count(classes: int) -> None:
    if classes > MAX_CLASSES:
        raise InputError(f"there are {classes:,} recurrent classes, and the limit for --radius is {MAX_CLASSES}")


def add_radii(answer: dict[str, Any], ranking: Ranking, resistances: Sequence[dict[int, Rational]]) -> None:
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
    for number, (row, own) in enumerate(zip(answer["classes"], classes, strict=True)):
        others = [k for k, other in enumerate(classes) if k != number and other.closed == own.closed]
        coradius = None if own.closed is None else max(((radii[k] or 0) + beyond[k][number] for k in others), default=0)
        for key, value in (("radius", radii[number]), ("coradius", coradius)):
            row[key] = None if value is None else spell(value, ranking.denominator)
    answer["wait_order"] = spell(ranking.longest_wait(), ranking.denominator)
