"""All that a table says, in no particular markup: its caption, columns, lines and notes."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from verify.kernel.sheets.columns import (
    MASS,
    OF_POPULATIONS,
    POTENTIAL,
    SHARE,
    Actions,
    Column,
    Entries,
    basin_entries,
    stable_entries,
)
from verify.kernel.sheets.entries import RANGE, Entry, typed
from verify.kernel.sheets.grid import Cell, Grid, texts_in

MAX_PAYOFFS_LISTED = 36
REFUSED = "refused"
STANDINGS = {
    "exact": "proved, and not rounded",
    "enclosed": "proved, with bounds rounded outwards",
    "statistical": "not proved; each range by itself has the stated confidence, rests on numerical paths, and is"
    " rounded outwards",
    "numerical": "not proved; followed at high precision",
    "undecided": "the answer is not known",
    REFUSED: "there is no answer",
}
_MEANINGS = {
    "Gap": "by how much the next class's potential is higher",
    MASS: "the stable classes' share of the time, in the closed class where it is least",
    "Wait": "the expected periods until they are reached",
    "Elsewhere": "the share of the starts, or of those sampled, that is in none of these basins",
}


class Row(NamedTuple):
    """A cell with its `result`, or with why it was `refused`."""

    cell: Cell
    result: dict[str, Any] | None
    refused: str | None = None


class Line(NamedTuple):
    """`entries` are in the order of the columns. `remark` says why the line is not proved."""

    entries: list[Entry]
    standing: str
    confidence: str
    remark: str


class Sheet(NamedTuple):
    """The first `axes` columns hold what varies."""

    caption: str
    axes: int
    columns: list[Column]
    lines: list[Line]
    notes: list[str]


def standing(row: Row, entries: Entries) -> str:
    if row.result is None:
        return REFUSED
    if (status := row.result.get("status", "proved")) != "proved":
        return str(status)
    if row.result.get("basins") == [] and row.result["no_limit"] == "0":
        return "undecided"
    return "enclosed" if any(entry.kind == RANGE for entry in entries.values()) else "exact"


def _nested(item: Any) -> str:
    return f"[{', '.join(map(_nested, item))}]" if isinstance(item, list) else "default" if item is None else str(item)


def _settings(values: dict[str, Any]) -> list[str]:
    """A list holds each player's own, and is given once if they agree."""
    once = {k: own[0] if isinstance(own, list) and len(set(own)) == 1 else own for k, own in values.items()}
    return [f"its default {name}" if value is None else f"{name} = {_nested(value)}" for name, value in once.items()]


def _caption(grid: Grid) -> str:
    options, title = grid.options, grid.document.get("title")
    if grid.command == "stable":
        subject = "Stochastically stable states"
    elif (start := options["start"]) is None:
        subject = "Basins of attraction"
    else:
        subject = f"The limit from ({start if isinstance(start, str) else ', '.join(start)})"
    text = f"{subject} in the {'chain' if grid.is_chain else 'game'}" + f" “{title}”" * bool(title)
    if process := options[grid.process]:
        text += f", under the {grid.process} {process}"
    fixed = {name: options[name] for name in ("epsilon", "mass") if options.get(name)}
    given = [own for values in (grid.problem["set"], grid.problem["parameters"], fixed) for own in _settings(values)]
    assumed = list(texts_in([grid.document.get("assume"), options["assume"]]))
    text += f", with {', '.join(given)}" * bool(given) + f", assuming {' and '.join(assumed)}" * bool(assumed)
    return f"{text}, by {', '.join(grid.axes)}."


def _game(grid: Grid) -> str:
    key = next(key for key in ("matrix", "payoffs", "transitions") if key in grid.document)
    array, options = grid.document[key], grid.options
    name = {"matrix": "The row player's payoffs", "payoffs": "Each player's payoffs"}.get(key, "The transitions")
    text = f"{name} are {_nested(array)}"
    if len(text) > 600 or len(list(texts_in(array))) > MAX_PAYOFFS_LISTED:
        text = f"{name} are in table.json, with the digest {sha256(json.dumps(array).encode()).hexdigest()[:32]}"
    steps = [f"rounded to {options['round']} places"] * (options["round"] is not None) + ["negated"] * options["costs"]
    steps += [f"rescaled to {_nested(options['rescale'])}"] * (options["rescale"] is not None)
    return text + f", and are then {' and '.join(steps)}" * bool(steps) + "."


def _defaults(grid: Grid, rows: Sequence[Row]) -> Iterator[str]:
    """The parameters that nobody set."""
    found: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for cell, result, _ in rows:
        for name, value in (result["parameters"] if result else {}).items():
            if name not in cell.parameters:
                found[cell.options[grid.process]][name].update(_settings({name: value}))
    for process, own in found.items():
        texts = [min(values) if len(values) == 1 else f"its default {name}" for name, values in own.items()]
        yield f"Unless set above, {process} has {', '.join(texts)}."


def _notes(grid: Grid, rows: Sequence[Row], columns: Sequence[Column], lines: Sequence[Line]) -> Iterator[str]:
    yield _game(grid)
    yield from _defaults(grid, rows)
    results = [row.result for row in rows if row.result]
    if any(row.cell.idle for row in rows):
        yield "A setting is left blank where it has no bearing."
    answered = (line.entries[len(grid.axes) :] for line in lines if line.standing != REFUSED)
    blank = {own.group for entries in answered for own, entry in zip(columns, entries, strict=True) if not entry.text}
    if POTENTIAL in blank:
        yield "A potential is blank where there is no such class, or it is left for good."
    if SHARE in blank:
        yield "A share is blank where no starts were found to go there."
    if meanings := [f"{c.name}: {_MEANINGS[c.name]}." for c in columns if not c.group and c.name in _MEANINGS]:
        yield " ".join(meanings)
    if any(column == Column("D", POTENTIAL) for column in columns) and grid.options["rule"] == "trial-and-error":
        yield "D: everyone is discontent."
    if any(result.get("rule") in OF_POPULATIONS for result in results):
        yield "All: the state in which everyone plays, or remembers, only that profile."
    if count := sum(result.get("method") == "theorem" for result in results):
        yield f"{count} of the answers rest on Theorem 1 of Pradelski and Young, whose hypotheses were checked."
    for samples, seed in dict.fromkeys((own["samples"], own["seed"]) for own in results if own.get("samples")):
        yield f"A statistical line rests on {samples:,} uniform starts from seed {seed}."
    used = {line.standing for line in lines}
    yield " ".join(f"{name.capitalize()}: {meaning}." for name, meaning in STANDINGS.items() if name in used)


def _columns(found: Sequence[Entries]) -> list[Column]:
    """In the order of the answers, with a group's columns side by side."""
    met = list(dict.fromkeys(column for entries in found for column in entries))
    grouped = [column for column in met if column.group]
    if grouped and grouped[0].group == SHARE:
        grouped.sort(key=lambda column: (" + " in column.name, len(column.name) * column.name[-1].isdigit(), column))
    first = [column for column in met if column == Column("Stable")]
    return [*first, *grouped, *(column for column in met if not column.group and column not in first)]


def sheet_of(grid: Grid, rows: Sequence[Row], actions: Actions) -> Sheet:
    """Rows that differ only in what has no bearing on them make one line."""
    distinct: dict[tuple[str, ...], Row] = {}
    for row in rows:
        distinct.setdefault(row.cell.shown, row)
    rows = list(distinct.values())
    answers = [row.result for row in rows if row.result is not None]
    is_stable = grid.command == "stable"
    found = stable_entries(answers, grid.options, actions) if is_stable else basin_entries(answers, actions[0])
    columns, own, lines = _columns(found), iter(found), []
    for shown, row in distinct.items():
        entries, result = ({}, {}) if row.result is None else (next(own), row.result)
        word = standing(row, entries)
        remark = row.refused or (result.get("note") if word in ("numerical", "undecided") else None) or ""
        cells = [*map(typed, shown), *(entries.get(column, Entry()) for column in columns)]
        lines.append(Line(cells, word, result["confidence"] if word == "statistical" else "", remark))
    notes = list(_notes(grid, rows, columns, lines))
    return Sheet(_caption(grid), len(grid.axes), [*map(Column, grid.axes), *columns], lines, notes)


def with_footnotes(sheet: Sheet) -> tuple[list[str], list[str]]:
    """Each line's standing in words, and the notes with the remarks that those refer to."""
    marks = {remark: k for k, remark in enumerate(dict.fromkeys(filter(None, (own.remark for own in sheet.lines))), 1)}
    words = [
        line.standing
        + f", {line.confidence}" * bool(line.confidence)
        + (f" ({marks[line.remark]})" if line.remark else "")
        for line in sheet.lines
    ]
    return words, [*sheet.notes, *(f"({mark}) {remark.rstrip('.')}." for remark, mark in marks.items())]
