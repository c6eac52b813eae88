"""Rest points in a table of `verify basin`."""

from typing import TYPE_CHECKING, cast

from verify.kernel.dynamics.limits import nested
from verify.kernel.sheets.command import Json
from verify.kernel.sheets.entries import RANGE, TEXT, Column, Entry
from verify.kernel.sheets.values import between

if TYPE_CHECKING:
    from verify.kernel.dynamics.rest_points import RestPoint

COLUMNS = [Column("sinks"), Column("other_rest_points")]


def _place(own: "RestPoint") -> str:
    if own["kind"] == "set":
        return f"a set on the actions {'; '.join(', '.join(map(str, used)) for used in nested(own['support'] or []))}"
    near = (
        [[between(ends["low"], ends["high"], 6).text for ends in mix] for mix in nested(own["near"] or [])]
        if own["point"] is None
        else nested(own["point"])
    )
    return f"({'; '.join(map(', '.join, near))})"


def rest_entry(column: Column, answer: Json) -> Entry:
    is_sinks, points = column == COLUMNS[0], cast("list[RestPoint]", answer.get("rest_points", []))
    chosen = [own for own in points if (own["stability"] == "sink") == is_sinks]
    texts = [_place(own) + ("" if is_sinks else f" {own['stability'] or 'of unknown stability'}") for own in chosen]
    texts += ["and perhaps others" if texts else "none found"] * (not answer.get("complete", True))
    return Entry(", ".join(texts), RANGE if any("[" in text for text in texts) else TEXT)
