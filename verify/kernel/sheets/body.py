"""A table's body: its lines, and how LaTeX, Markdown and CSV spell them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from verify.base.markup import latex_text, markdown_text, spreadsheet_text
from verify.kernel.sheets.command import Json
from verify.kernel.sheets.entries import FORMULA, NUMBER, RANGE, TEXT, Column, Entry, typed
from verify.kernel.sheets.grid import Cell, Grid

REFUSED = "refused"
STANDINGS = ("exact", "enclosed", "statistical", "numerical", "undecided", REFUSED)
# In LaTeX, an entry with more characters than this may run over several lines.
WIDEST = 44


class Row(NamedTuple):
    """A cell with its `result`, or with why it was `refused`."""

    cell: Cell
    result: Json | None
    refused: str | None = None


class Line(NamedTuple):
    """`entries` are those of the axes, and then of the columns. `remark` says why the line is not proved."""

    entries: list[Entry]
    standing: str
    confidence: str = ""
    remark: str = ""


def line_of(grid: Grid, columns: Sequence[Column], row: Row, problem: Json) -> Line:
    """`problem` is that of any cell, since all have the same actions."""
    values, result = list(map(typed, row.cell.shown)), row.result
    if result is None:
        return Line(values + [Entry()] * len(columns), REFUSED, remark=row.refused or "")
    entries = [grid.command.entry(column, result, problem) for column in columns]
    status = grid.command.status(result)
    if status == "proved":
        return Line(values + entries, "enclosed" if any(entry.kind == RANGE for entry in entries) else "exact")
    if status == "statistical":
        return Line(values + entries, status, confidence=str(result["confidence"]))
    return Line(values + entries, status, remark=str(result.get("note") or ""))


def marks(lines: Sequence[Line]) -> dict[str, int]:
    """The number by which the lines refer to each remark."""
    return {remark: k for k, remark in enumerate(dict.fromkeys(line.remark for line in lines if line.remark), 1)}


def with_standings(lines: Sequence[Line]) -> list[list[Entry]]:
    """Each line's entries, and its standing in words as the last."""
    numbers, rows = marks(lines), []
    for entries, standing, confidence, remark in lines:
        word = f"{standing}, {confidence}" if confidence else standing
        rows.append([*entries, Entry(f"{word} ({numbers[remark]})" if remark else word)])
    return rows


def is_numeric(entry: Entry) -> bool:
    return entry.kind == NUMBER or (entry.kind == RANGE and bool(entry.low))


def _maths(number: str) -> str:
    number = re.sub(r"\^(-?[0-9]+)", r"^{\1}", number)
    return re.sub(r"[eE]\+?(-?[0-9]+)", r"\\times10^{\1}", number).removeprefix(r"1\times")


def latex_entry(entry: Entry) -> str:
    if is_numeric(entry):
        return f"${_maths(entry.text)}$" if entry.kind == NUMBER else rf"$[{_maths(entry.low)},\,{_maths(entry.high)}]$"
    text = latex_text(entry.text, may_break=len(entry.text) > WIDEST)
    return rf"\texttt{{{text}}}" if entry.kind == FORMULA else text


def latex(lines: Sequence[Line]) -> list[str]:
    return [" & ".join(map(latex_entry, row)) + r" \\" for row in with_standings(lines)]


def markdown(lines: Sequence[Line]) -> list[str]:
    rows = ([own.text if is_numeric(own) else markdown_text(own.text) for own in row] for row in with_standings(lines))
    return [f"| {' | '.join(row)} |" for row in rows]


def split_columns(lines: Sequence[Line]) -> list[bool]:
    """In CSV a column with ranges becomes two, of the low ends and the high."""
    return [
        any(own.kind == RANGE for own in column) and all(own.low or own.kind in (TEXT, FORMULA) for own in column)
        for column in zip(*(line.entries for line in lines), strict=True)
    ]


def _halves(entry: Entry, is_split: bool) -> list[Entry]:
    if not is_split:
        return [entry]
    return [Entry(entry.low, NUMBER), Entry(entry.high, NUMBER)] if entry.kind == RANGE else [entry, entry]


def flat(lines: Sequence[Line]) -> Iterator[list[Entry]]:
    """The rows of the CSV file."""
    split = split_columns(lines)
    for entries, standing, confidence, remark in lines:
        yield [*chain(*map(_halves, entries, split)), Entry(standing), Entry(confidence), Entry(remark)]


def csv_line(texts: Iterable[str]) -> str:
    csv.writer(line := io.StringIO(), lineterminator="").writerow(texts)
    return line.getvalue()


def comma_separated(lines: Sequence[Line]) -> list[str]:
    return [
        csv_line(own.text if own.kind == NUMBER else spreadsheet_text(own.text) for own in row) for row in flat(lines)
    ]


BODIES: dict[str, Callable[[Sequence[Line]], list[str]]] = {
    "table.tex": latex,
    "table.md": markdown,
    "table.csv": comma_separated,
}
