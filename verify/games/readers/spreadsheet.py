"""CSV: a square of numbers is a symmetric game, and cells such as "30, 40" make a bimatrix."""

import csv
import io
import re
from typing import Any, NamedTuple

from verify.base.errors import InputError, at, brief
from verify.exact.values import read_value

_DECIMAL_COMMA = re.compile(r"[-−+]?[0-9]+,[0-9]+(?:[eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"[-−+]?[1-9][0-9]{0,2},[0-9]{3}")
_COMMENT = re.compile(r"^(?:# |sep=).*", re.MULTILINE | re.IGNORECASE)
_BRACKETED = re.compile(r"\(\s*[0-9.]+\s*\)")
_NUMERIC = re.compile(r"[-−–+(\[\s]*\.?[0-9][-−–+*/^.,;()\[\]\s0-9eE]*")


class Row(NamedTuple):
    line: int
    cells: list[str]


def _rejoined(cells: list[str], separator: str) -> list[str]:
    """The cells, with those put together again that a separator split inside brackets, as in an unquoted (3, 4)."""
    result: list[str] = []
    depth = 0
    for cell in cells:
        result.append(result.pop() + separator + cell if depth > 0 else cell)
        depth = max(depth, 0) + cell.count("(") - cell.count(")")
    return [cell.strip() for cell in (cells if depth > 0 else result)]


def _rows(text: str, separator: str) -> list[Row]:
    """The rows that hold anything, other than comments and Excel's `sep=` line."""
    reader = csv.reader(io.StringIO(_COMMENT.sub("", text)), delimiter=separator, skipinitialspace=True)
    try:
        rows = [Row(reader.line_num, _rejoined(cells, separator)) for cells in reader]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None
    return [row for row in rows if any(row.cells)]


def _table(text: str) -> tuple[list[Row], str]:
    """The rows and their separator. Commas come last because they also occur inside cells."""
    unquoted = re.sub(r'"[^"]*"', "", text)
    for separator in (mark for mark in "\t;|" if mark in unquoted):
        rows = _rows(text, separator)
        wide = [row for row in rows if sum(map(bool, row.cells)) > 1 or (len(row.cells) > 1 and not row.cells[0])]
        if len(wide) > 1 or (wide and len(rows) == 1):
            return rows, separator
    return _rows(text, ","), ","


def _parts(cell: str) -> list[str]:
    """A cell's payoffs: one, or a pair with or without brackets."""
    for text in (cell, cell[1:-1]) if cell[:1] + cell[-1:] in ("()", "[]") else (cell,):
        depth = 0
        for position, character in enumerate(text):
            depth += (character in "([") - (character in ")]")
            if depth < 0:
                break
            if depth == 0 and character in ",;":
                return [text[:position].strip(), text[position + 1 :].strip()]
    return [cell]


def _is_word(cell: str) -> bool:
    return bool(cell) and not _NUMERIC.fullmatch(cell)


def _trim(rows: list[Row]) -> tuple[str, list[Row]]:
    """The title, and the table without its title rows and empty margins."""
    titles = []
    is_wide = any(any(row.cells[1:]) for row in rows)
    while is_wide and len(rows) > 1 and sum(map(bool, rows[0].cells)) == 1 and _is_word(rows[0].cells[0]):
        titles.append(rows.pop(0).cells[0])
    used = [column for row in rows for column, cell in enumerate(row.cells) if cell]
    if not used:
        raise InputError("the table is empty")
    left, right = min(used), max(used) + 1
    table = [Row(line, (cells + [""] * right)[left:right]) for line, cells in rows]
    if len(table) > 2 and right - left > 2 and sum(map(bool, table[0].cells)) == 1 and not any(table[0].cells[2:]):
        word = "".join(table[0].cells)
        if _is_word(word):
            titles.append(word)
            table.pop(0)
    return " ".join(titles), table


def _margins(table: list[Row]) -> tuple[bool, bool]:
    """Whether the first row and the first column hold action names, as against payoffs or symbols."""
    corner, *top = table[0].cells
    side = [row.cells[0] for row in table[1:]]
    if not top or not side:
        return False, False
    if len(_parts(table[-1].cells[-1])) == 2 and len(table[-1].cells) > 1:
        # Among pairs, whatever is no pair is a name.
        header, names = (all(len(_parts(cell)) == 1 for cell in cells) for cells in (top, side))
        if (header or names) and (not corner or _is_word(corner) or (header and names and len(top) > 1)):
            return header, names
    words_above, words_beside = all(map(_is_word, top)), all(map(_is_word, side))
    if not corner:
        both = words_above or words_beside or (top == side and len(top) > 1)
        if not both:
            raise InputError(
                f"line {table[0].line}: the first cell is empty. Fill it in or, if this row and the first column number"
                " the actions, give both the same numbers."
            )
        return both, both
    if len(side) == len(top):
        same = [cell.lower() for cell in top] == [cell.lower() for cell in side]
        # With two columns, [[a, b], [b, c]] is a game in symbols.
        numbers = not any(_is_word(cell) for row in table[1:] for cell in row.cells[1:])
        both = len(top) > 1 and _is_word(corner) and numbers and (same or (words_above and words_beside))
        return both, both
    header = len(side) == len(top) + 1 and words_above and _is_word(corner)
    return header, len(top) == len(side) + 1 and words_beside and _is_word(corner)


def _decimal_commas(cells: dict[str, str]) -> bool:
    """Whether the commas inside cells are decimal commas. Refuses where they could as well be something else."""
    commas = {place: cell for place, cell in cells.items() if "," in cell and len(_parts(cell)) == 2}
    if not commas or not all(map(_DECIMAL_COMMA.fullmatch, commas.values())):
        return False
    place, cell = next(iter(commas.items()))
    point = cell.replace(",", ".")
    if len(commas) == len(cells):
        raise InputError(f"{place}: {cell} may be a decimal or two payoffs; write {point} or ({cell})")
    if all(map(_THOUSANDS.fullmatch, commas.values())) or any("." in other for other in cells.values()):
        raise InputError(f"{place}: the comma in {cell} is ambiguous; write {point} or {cell.replace(',', '')}")
    return True


def _payoffs(cells: dict[str, str], separator: str) -> list[list[str]]:
    """Each cell's one or two payoffs."""
    for place, cell in cells.items():
        if not cell:
            raise InputError(f"{place} is empty")
        if cell.lower() in ("n/a", "na", "null", "none"):
            raise InputError(f"{place}: the payoff is missing ({cell})")
        if _BRACKETED.fullmatch(cell):
            raise InputError(f"{place}: spreadsheets show negative numbers as {brief(cell)}; use a sign, not brackets")
    if all(map(_THOUSANDS.fullmatch, cells.values())):
        place, cell = next(iter(cells.items()))
        raise InputError(
            f"{place}: {cell} is ambiguous; write {cell.replace(',', '')} for one payoff, or ({cell}) for two"
        )
    if separator != "," and _decimal_commas(cells):
        cells = {place: cell.replace(",", ".") if len(_parts(cell)) == 2 else cell for place, cell in cells.items()}
    result = [_parts(cell) for cell in cells.values()]
    for (place, cell), parts in zip(cells.items(), result, strict=True):
        with at(place):
            if len(parts) != len(result[0]):
                raise InputError(
                    f"{brief(cell)!r} and the first cell differ in their number of payoffs: every cell needs one,"
                    " or every cell two. Decimals take a point, and thousands no separator."
                )
            for part in parts:
                read_value(part)
    return result


def _symmetric_names(above: list[str] | None, beside: list[str] | None) -> list[str] | None:
    if above and beside:
        columns, rows = [name.lower() for name in above], [name.lower() for name in beside]
        if columns != rows and set(columns) & set(rows):
            raise InputError(
                "the rows and the columns of a symmetric game must list the same actions in the same order,"
                f" not {brief(', '.join(beside))} and {brief(', '.join(above))}"
            )
    return beside or above


def read_csv(text: str) -> dict[str, Any]:
    rows, separator = _table(text)
    title, table = _trim(rows)
    if (
        len(table) > 1
        and not table[0].cells[-1]
        and all(map(_is_word, [*table[0].cells[:-1], *(r.cells[0] for r in table)]))
    ):
        table[0].cells.insert(0, table[0].cells.pop())  # R leaves the corner out of the header
    header, names = _margins(table)
    above = table[0].cells[names:] if header else None
    body = table[header:]
    beside = [row.cells[0] for row in body] if names else None
    width = len(body[0].cells) - names
    cells = {
        f"line {line}, payoff cell {column}": cell for line, row in body for column, cell in enumerate(row[names:], 1)
    }
    payoffs = _payoffs(cells, separator)
    arrays = [[own[k : k + width] for k in range(0, len(own), width)] for own in zip(*payoffs, strict=True)]
    if len(arrays) == 2:
        actions = [beside or range(1, len(body) + 1), above or range(1, width + 1)]
        return {"title": title, "actions": actions, "payoffs": arrays}
    if len(body) != width:
        raise InputError(
            f"lines {body[0].line} to {body[-1].line} make a {len(body)}x{width} table, but single payoffs must form"
            ' a square. For a bimatrix, write each cell as "30, 40", in quotes.'
        )
    return {"title": title, "actions": _symmetric_names(above, beside), "matrix": arrays[0]}
