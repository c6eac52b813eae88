"""Which columns a table gets.

Version 1 did not record them, so its migration chooses them again. To choose otherwise, leave it a copy of this.
"""

from collections.abc import Sequence
from typing import cast

from verify.kernel.sheets.command import Json
from verify.kernel.sheets.entries import Column

# With more classes or limits than this in a whole table, they do not get a column each.
MAX_COLUMNS = 8


def _stable(answers: Sequence[Json], problem: Json) -> list[Column]:
    from verify.kernel.sheets.stable import classes

    plain = [answer for answer in answers if "regions" not in answer]
    rows = [row for answer in plain for row in classes(answer, problem, answer["rule"])]
    names = dict.fromkeys(row["name"] for row in rows)
    has_each = len(names) <= MAX_COLUMNS and len({answer["rule"] for answer in answers}) == 1
    potentials = [Column("potential", name) for name in names] if has_each or not plain else [Column("potential")]
    if any("for_large" in answer for answer in answers):
        rate, threshold = ([Column(kind)] if plain else [] for kind in ("rate", "threshold"))
        return [Column("stable"), *([Column("rate", name) for name in names] if has_each else rate), *threshold]
    present = {key for own in [*plain, *rows] for key in own}
    keys = ("gap", "limit", "radius", "coradius", "wait_order", "stable_mass", "wait", "sufficient")
    only_ranges = bool(rows) and all("limit_range" in row for row in rows)  # then every class is stable
    more = [Column(key) for key in keys[only_ranges:] if key in present]
    more += [Column("target_mass"), Column("target_wait")] if "target" in present else []
    ranges = [Column("limit_range", name) for name in (names if has_each else [""])] if "limit_range" in present else []
    return ([] if only_ranges else [Column("stable"), *potentials]) + ranges + more


def _shares(answers: Sequence[Json], problem: Json, is_first: bool) -> list[Column]:
    """A column for each limit or, if some limit moves, for each support."""
    from verify.kernel.sheets.limits import basins, by_place, by_support

    rows = [(basin, answer, problem) for answer in answers for basin in basins(answer)]
    supports = {by_place(*row): by_support(*row) for row in rows}
    ends = {str(basin["limit"]) for basin, _, _ in rows if basin["limit"]}  # two may read alike
    moves = not is_first and len(set(supports.values())) < len(supports)
    # Pure limits come first, and action 10 after action 9.
    names = set(supports.values() if moves else supports)
    ranked = sorted(names, key=lambda name: (" + " in name, len(name) if name[-1].isdigit() else 0, name))
    is_sampled = not is_first and any(answer["samples"] for answer in answers)
    if len(ends) > len(supports) or len(names) > MAX_COLUMNS:
        return [Column("share"), Column("estimate")] if is_sampled else [Column("share")]
    columns = []
    for name in ranked:
        columns.append(Column("basin" if moves else "share", name))
        if is_sampled:
            columns.append(Column("estimate", name))
    return columns + [Column("place", name) for name in ranked if moves and supports.get(name) != name]


def _basin(answers: Sequence[Json], problem: Json, is_first: bool) -> list[Column]:
    from verify.kernel.sheets.rest import COLUMNS

    if any("start" in answer for answer in answers):
        return [Column("limit")]
    if any("rest_points" in answer for answer in answers):
        return COLUMNS
    columns = _shares(answers, problem, is_first)
    for answer in answers:
        if answer["undecided"] != "0":
            columns.append(Column("elsewhere"))
        if overlap := cast(dict[str, str] | None, answer.get("overlap")):
            columns.append(Column("overlap", overlap["dynamic"]))
    return list(dict.fromkeys(columns))


def choose(command: str, answers: Sequence[Json], problem: Json, is_first: bool = False) -> list[Column]:
    """`is_first` chooses as version 1 did."""
    return _stable(answers, problem) if command == "stable" else _basin(answers, problem, is_first)


def as_json(columns: Sequence[Column]) -> list[dict[str, str]]:
    return [{"key": key, "of": of} if of else {"key": key} for key, of in columns]
