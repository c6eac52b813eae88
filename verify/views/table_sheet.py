"""All that a table says, in no particular markup: its body, with a caption, headings and notes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from verify.kernel.certificate import digest
from verify.kernel.sheets.body import REFUSED, Line, Row, marks
from verify.kernel.sheets.command import Json
from verify.kernel.sheets.entries import Column
from verify.kernel.sheets.grid import Grid
from verify.views.table_words import MAX_HEADING, Heading, caption, game, heading, setting, subject

_STANDINGS = {
    "exact": "proved, and not rounded",
    "enclosed": "proved, with bounds rounded outwards",
    "statistical": "not proved; each range by itself has the stated confidence, rests on numerical paths, and is"
    " rounded outwards",
    "numerical": "not proved; followed at high precision",
    "undecided": "the answer is not known",
    REFUSED: "there is no answer",
}
_MEANINGS = {
    "rate": "the limit of the potential divided by the size",
    "threshold": "the size from which the stable set is proved",
    "gap": "by how much the next class's potential is higher",
    "stable_mass": "the stable classes' share of the time, in the closed class where it is least",
    "wait": "the expected periods until they are reached",
    "target_mass": "the share of the time in the target",
    "target_wait": "the expected periods until it is reached, from the slowest state",
    "elsewhere": "the share of the starts, or of those sampled, that is in none of these basins",
}
_BLANKS = {
    "potential": "A potential is blank where there is no such class, it is left for good, or it is not known exactly.",
    "rate": "A rate is blank where there is no such class, or it is not known exactly.",
    "share": "A share is blank where no starts were found to go there.",
    "basin": "A share is blank where no starts were found to go there.",
}


class Sheet(NamedTuple):
    """A line has an entry for each of the `axes`, and then for each of the `columns`."""

    caption: str
    label: str
    axes: list[str]
    columns: list[Column]
    lines: list[Line]
    remarks: list[str]

    @property
    def headings(self) -> list[Heading]:
        return [*map(Heading, self.axes), *map(heading, self.columns), Heading("Standing")]

    @property
    def notes(self) -> list[str]:
        """Those on the whole table, and those that lines refer to."""
        return [*self.remarks, *(f"({mark}) {own.rstrip('.')}." for own, mark in marks(self.lines).items())]


def _defaults(grid: Grid, rows: Sequence[Row]) -> Iterator[str]:
    """The parameters that nobody set."""
    found: dict[object, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for cell, result, _ in rows:
        for name, value in cast(Json, result["parameters"]).items() if result else ():
            if result and name not in cell.parameters:
                found[result[grid.process]][name].add(setting(name, value))
    for process, own in found.items():
        texts = [min(values) if len(values) == 1 else f"its default {name}" for name, values in own.items()]
        yield f"Unless set above, {process} has {', '.join(texts)}."


def _remarks(grid: Grid, rows: Sequence[Row], columns: Sequence[Column], lines: Sequence[Line]) -> Iterator[str]:
    yield game(grid)
    yield from _defaults(grid, rows)
    results = [row.result for row in rows if row.result]
    if any(row.cell.idle for row in rows):
        yield "A setting is left blank where it has no bearing."
    answered = [zip(columns, own.entries[len(grid.axes) :], strict=True) for own in lines if own.standing != REFUSED]
    blank = {column.key for line in answered for column, entry in line if column.of and not entry.text}
    yield from (note for key, note in _BLANKS.items() if key in blank)
    keys = dict.fromkeys(own.key for own in columns)
    if meanings := [f"{heading(Column(key)).name}: {_MEANINGS[key]}." for key in keys if key in _MEANINGS]:
        yield " ".join(meanings)
    for name in dict.fromkeys(own.of for own in columns if len(own.of) > MAX_HEADING):
        yield f"{heading(Column('share', name)).name} stands for {name}."
    rules = {result.get("rule") for result in results}
    if Column("potential", "D") in columns and rules == {"trial-and-error"}:
        yield "D: everyone is discontent."
    if grid.command.name == "stable":
        from verify.kernel.sheets.stable import OF_POPULATIONS

        if not rules.isdisjoint(OF_POPULATIONS):
            yield "All: the state in which everyone plays, or remembers, only that profile."
    if resting := [result for result in results if result.get("method") == "theorem"]:
        from verify.kernel.theory.theorem import theorem_for

        for title, count in Counter(own.title for own in map(theorem_for, resting) if own).items():
            yield f"{count} of the answers rest on {title}. The hypotheses were checked."
    if places := [row.cell.place for row in rows if row.result and grid.command.may_be_vacuous(row.result)]:
        yield f"No values were found that meet one outcome's conditions, and there may be none: {'; '.join(places)}."
    if any(column.key == "estimate" for column in columns):
        yield "An estimate is the share of the sampled starts that went there."
    for samples, seed in dict.fromkeys((own["samples"], own["seed"]) for own in results if own.get("samples")):
        yield f"A statistical line rests on {samples:,} uniform starts from seed {seed}."
    used = {line.standing for line in lines}
    yield " ".join(f"{name.capitalize()}: {meaning}." for name, meaning in _STANDINGS.items() if name in used)


def sheet_of(grid: Grid, rows: Sequence[Row], columns: list[Column], lines: list[Line]) -> Sheet:
    """The label stays the same when the grid gets more values."""
    label = f"tab:{grid.command.name}-{digest([subject(grid), game(grid)])[:6]}"
    text = caption(grid, [(row.cell, grid.command.populations(row.result)) for row in rows if row.result])
    return Sheet(text, label, list(grid.axes), columns, lines, list(_remarks(grid, rows, columns, lines)))
