"""The columns of a table of `verify basin` that hold shares of the starts."""

from collections.abc import Mapping
from fractions import Fraction
from typing import cast

from verify.base.errors import Rejected, brief
from verify.exact.rationals import to_digits
from verify.kernel.dynamics.claims import BasinRow
from verify.kernel.sheets.command import Json
from verify.kernel.sheets.entries import NUMBER, Column, Entry
from verify.kernel.sheets.limits import basins, by_place, by_support
from verify.kernel.sheets.values import MAX_FRACTION, between, exact, joined


def _estimate(basin: BasinRow, answer: Json) -> Entry:
    """The share of the samples that went there: a decimal if that is exact."""
    if "count" not in basin:
        return Entry()
    share = Fraction(basin["count"], cast(int, answer["samples"]))
    text = f"{to_digits(9).divide(*share.as_integer_ratio()):f}" if 10**8 % share.denominator == 0 else str(share)
    return Entry(text, NUMBER, text, text)


def _share(basin: BasinRow, places: int | None) -> Entry:
    if places is None and (share := basin["share"]) and (len(share) <= MAX_FRACTION or share == basin["low"]):
        entry = exact(share)
        return entry if share == basin["low"] else entry._replace(low=basin["low"], high=basin["high"])
    return between(basin["low"], basin["high"], places)


def _of_basins(column: Column, answer: Json, problem: Json, places: int | None) -> Entry:
    """`of` names a "share" by place, an "estimate" either way, and the others by support. Without it, all."""
    found = []
    for basin in basins(answer):
        place, support = by_place(basin, answer, problem), by_support(basin, answer, problem)
        if column.of in ["", *{"share": [place], "estimate": [place, support]}.get(column.key, [support])]:
            others = {"estimate": _estimate(basin, answer), "place": Entry(place)}
            found.append((place, others.get(column.key, _share(basin, places))))
    if column.key == "place":
        return Entry("; ".join(place for place, _ in found))
    return found[0][1] if len(found) == 1 and column.of else joined([own for own in found if own[1].text])


def share_entry(column: Column, answer: Json, problem: Json) -> Entry:
    # A sampled range is about as wide as one over the root of the samples.
    places = len(str(answer["samples"])) // 2 + 2 if answer["status"] == "statistical" else None
    match column:
        case ("share" | "basin" | "estimate" | "place", _):
            return _of_basins(column, answer, problem, places)
        case ("elsewhere", ""):
            if answer.get("undecided", "0") == "0":
                return Entry()
            return between(str(answer["no_limit"]), str(answer["undecided"]), places)
        case ("overlap", dynamic) if dynamic:
            overlap = cast(Mapping[str, str], answer.get("overlap") or {})
            return between(overlap["low"], overlap["high"], places) if overlap.get("dynamic") == dynamic else Entry()
    raise Rejected(f"a table of basin has no column {brief(' of '.join(filter(None, column)))}")
