"""A question about basins, and its answer, in words."""

from collections.abc import Mapping, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal, localcontext
from fractions import Fraction
from typing import Any

from verify.base.errors import brief
from verify.views.stability_words import number

MAX_ACTIONS_LISTED = 6


def dynamic(answer: Mapping[str, Any]) -> str:
    given = "".join(f" with {name} = {number(value)}" for name, value in answer["parameters"].items())
    return f"the {answer['dynamic']} dynamic{given}"


def point(actions: Sequence[str], shares: Sequence[str]) -> str:
    """ "action 2", "Stag", or "1/3 Hawk + 2/3 Dove"."""
    names = [f"action {name}" if name.isdigit() else name for name in actions]
    used = [(name, share) for name, share in zip(names, shares, strict=True) if share != "0"]
    if len(used) == 1:
        return used[0][0]
    return " + ".join(f"{f'({brief(share)})' if ' ' in share else number(share)} {name}" for name, share in used)


def percent(share: str, up: bool = False) -> str:
    """A bound as a percentage, rounded outwards."""
    value = Fraction(share) * 100
    with localcontext(prec=6, rounding=ROUND_CEILING if up else ROUND_FLOOR):
        return f"{Decimal(value.numerator) / value.denominator:g}%"


def size(basin: Mapping[str, Any]) -> str:
    if basin["share"] is not None and basin["share"] == basin["low"] and len(basin["share"]) <= 40:
        return str(basin["share"])
    try:
        return f"{percent(basin['low'])} to {percent(basin['high'], up=True)}"
    except ValueError:  # a formula
        return brief(basin["share"], 200)


def question(title: str, matrix: Sequence[Sequence[str]], assume: Sequence[str], answer: Mapping[str, Any]) -> str:
    rows = "; ".join(", ".join(map(brief, row)) for row in matrix)
    parts = [f"{dynamic(answer).replace('the', 'The', 1)} in the game{f' {title!r}' if title else ''}"]
    parts += [f"with the rows [{rows}]" if len(matrix) <= MAX_ACTIONS_LISTED else f"with {len(matrix)} actions"]
    parts += [f"assuming {' and '.join(assume)}"] * bool(assume)
    parts += [f"from {', '.join(map(number, answer['start']))}"] if "start" in answer else []
    return f"{', '.join(parts)}."


def outcome(actions: Sequence[str], answer: Mapping[str, Any]) -> str:
    """The answer in a sentence or two."""
    if "start" in answer:
        goes = [f"The population goes to {point(actions, answer['limit'])}."] if answer["limit"] else []
        return " ".join(goes + [answer["note"]] * bool(answer["note"]))
    shares = "; ".join(f"{point(actions, basin['limit'])} attracts {size(basin)}" for basin in answer["basins"])
    return f"Of all starts, {shares}." if shares else "No limit was found to attract a share of the starts."
