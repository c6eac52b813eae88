"""How a table of `verify basin` names the places where paths end."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import cycle
from typing import cast

from verify.kernel.dynamics.claims import BasinRow
from verify.kernel.dynamics.limits import BOUNDARY, POINT, LimitJson, Shown, nested
from verify.kernel.sheets.command import Json
from verify.kernel.sheets.entries import Entry

_MIXING = ("logit", "replicator-mutator")  # every action is used at their limits


def actions_of(problem: Json) -> list[list[str]]:
    return nested(cast(Mapping[str, Shown[str]], problem["game"])["actions"])


def _names(problem: Json) -> Iterator[list[str]]:
    """Without end, since the one population of a symmetric game may be several in another cell."""
    return cycle([f"action {k}" if k.isascii() and k.isdigit() else k for k in own] for own in actions_of(problem))


def _together(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({'; '.join(parts)})"


def _mix(names: Sequence[str], shares: Sequence[str]) -> str:
    used = [(name, share) for name, share in zip(names, shares, strict=True) if share != "0"]
    if len(used) == 1:
        return used[0][0]
    return " + ".join(f"({share}) {name}" if " " in share else f"{share} {name}" for name, share in used)


def _roughly(end: LimitJson) -> list[list[float]]:
    return [[round(float(Fraction(own["low"])), 5) for own in mix] for mix in nested(end["near"] or [])]


def by_support(end: LimitJson, answer: Json, problem: Json) -> str:
    """A name that stays the same while a parameter moves the limit."""
    supports, most = nested(end.get("support") or []), "mostly " * (answer["dynamic"] in _MIXING and bool(end["near"]))
    if most:
        supports = [[k for k, share in enumerate(mix, 1) if share == max(mix)] for mix in _roughly(end)]
    elif "support" not in end:
        supports = [[k for k, share in enumerate(mix, 1) if share != "0"] for mix in nested(end["limit"] or [])]
    parts = [" + ".join(names[k - 1] for k in own) for names, own in zip(_names(problem), supports, strict=False)]
    return most + _together(parts) or "a large set"


def by_place(end: LimitJson, answer: Json, problem: Json) -> str:
    """A point by its shares, and anything else by its kind and its actions."""
    if end["limit"] is not None:
        return _together(list(map(_mix, _names(problem), nested(end["limit"]))))
    if end["near"] and (end["kind"] == POINT or "start" in end):
        rounded = [[f"{share:g}" for share in mix] for mix in _roughly(end)]
        return f"about {_together(list(map(_mix, _names(problem), rounded)))}"
    return f"a set on {by_support(end, answer, problem)}" if end["support"] else "a large set"


def basins(answer: Json) -> list[BasinRow]:
    return cast(list[BasinRow], answer.get("basins", []))


def limit_entry(answer: Json, problem: Json) -> Entry:
    if answer.get("limit") or answer.get("near"):
        return Entry(by_place(cast(LimitJson, answer), answer, problem))
    has_none = "start" in answer and answer["status"] != "undecided"
    return Entry(("none: it spirals out" if answer.get("kind") == BOUNDARY else "none: it cycles") * has_none)
