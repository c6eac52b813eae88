"""CSV and Markdown: a square of numbers is a symmetric game, and cells such as "30, 40" make a bimatrix."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, filterfalse
from typing import NamedTuple

from verify.base.errors import InputError, brief
from verify.exact.expressions import is_symbol
from verify.games.cells import (
    DECIMAL_COMMA,
    WORD,
    Place,
    payoffs_in,
    plain_arrays,
    refuse_dates,
    refuse_other_locales,
    refuse_summaries,
    refuse_thousands,
)
from verify.games.grids import (
    Comment,
    Row,
    comments_in,
    is_word,
    markdown_rows,
    refuse_blocks,
    refuse_staggered,
    separated_rows,
    separators,
    trimmed,
    without_types,
)
from verify.games.layouts import (
    commented_names,
    margins,
    refuse_list_of_profiles,
    refuse_misplaced_names,
    refuse_words_at_edge,
)
from verify.games.lettering import unusual

SINGLE_PAYOFFS = 'Give --zero-sum or --common, or write each cell as a pair, "30, 40", in quotes.'
# As numpy or Sage writes a row, or as a spreadsheet saves one that was pasted into a single cell: 3,3; 0,5.
_WHOLE_ROW = re.compile(
    r"[(\[ ]*[-−–+]?[0-9.][-+0-9./eE]*(?:\s+[-−–+]?[0-9.][-+0-9./eE]*)+[ )\]]*|(?=.*,)[^(\[]+[;|].+"
)
_STARRED = re.compile(r"(?<!\*)(\*++)[^-−–+*]++\1\s*[-−–+]")  # as in 2*b*-c. Without the sign, both are products
_PLAYER = re.compile(r"^(?:player\s*|p)[12][\s:_-]+|^[VX](?=[0-9]+$)", re.IGNORECASE)  # R calls column 1 V1


class _Table(NamedTuple):
    title: str
    beside: list[str] | None
    above: list[str] | None
    arrays: list[list[list[str]]]  # one, or each player's


def _placer(rows: Sequence[Row], what: str) -> Place:
    def place(cell: str) -> str:
        line, cells = next(row for row in rows if cell in row.cells)
        return f"line {line}, {what} {cells.index(cell) + 1}"

    return place


def _symmetric(table: _Table) -> _Table:
    """With the columns in the order of the rows."""
    (matrix,), beside, above = table.arrays, table.beside, table.above
    if len(matrix) != len(matrix[0]):
        raise InputError(
            f"single payoffs make a symmetric game, so they must form a square, not {len(matrix)}x{len(matrix[0])}."
            f" {SINGLE_PAYOFFS}"
        )
    rows, columns = beside or [], above or []
    if sorted(rows) != sorted(columns):
        rows, columns = ([_PLAYER.sub("", name).lower() for name in names] for names in (rows, columns))
    if beside and above and rows != columns:
        if sorted(set(rows)) != sorted(columns):
            raise InputError(
                f"single payoffs make a symmetric game, but the rows are {brief(', '.join(beside))} and the columns"
                f" {brief(', '.join(above))}. If they are the same actions, name them alike. {SINGLE_PAYOFFS}"
            )
        order = list(map(columns.index, rows))
        matrix = [[row[column] for column in order] for row in matrix]
    return _Table(table.title, beside or above, beside or above, [matrix])


def _arrays(body: list[Row], may_have_decimal_commas: bool, symbols: Sequence[str]) -> list[list[list[str]]]:
    distinct = dict.fromkeys(chain(*(row.cells for row in body)))
    payoffs = payoffs_in(distinct, _placer(body, "payoff cell"), may_have_decimal_commas, symbols)
    players = range(len(payoffs[body[0].cells[0]]))
    return [[[payoffs[cell][player] for cell in row.cells] for row in body] for player in players]


def _table(
    rows: list[Row],
    comments: Iterable[Comment],
    may_have_decimal_commas: bool,
    as_symmetric: bool,
    symbols: Sequence[str],
) -> _Table:
    title, table = trimmed(rows)
    top = table[0].cells
    # A row of dates would pass for names, unless an empty corner says that they are.
    edge = [*top, *(row.cells[0] for row in table)] if top[0] else []
    refuse_dates((own for own in edge if not own.strip("-").replace(".", "", 1).isdigit()), _placer(table, "cell"))
    refuse_list_of_profiles(table)
    has_header, has_names = layout = margins(table, as_symmetric, may_have_decimal_commas)
    if not (has_header or has_names) and len(table) != len(top):
        refuse_blocks([row for row in rows if row.line >= table[0].line])
    left, named = int(has_names), table[1:] if has_header else table
    body = [Row(line, cells[left:]) for line, cells in named]
    grid = [row.cells for row in body]
    if len(grid[0]) == 1 and not has_header and any(_WHOLE_ROW.fullmatch(cell) for (cell,) in grid):
        raise InputError(
            f"line {table[0].line}: spaces do not separate cells, nor does anything in quotes; use commas, or write"
            " each pair as in (3, 0)"
        )
    refuse_other_locales(grid, _placer(body, "payoff cell"), may_have_decimal_commas)
    arrays = (plain := plain_arrays(grid)) or _arrays(body, may_have_decimal_commas, symbols)
    for array in arrays:
        refuse_thousands(array, [row.line for row in body], may_have_decimal_commas)
    is_symmetric = as_symmetric and len(arrays) == 1
    commented = commented_names(comments, table, layout, is_symmetric)
    beside, above = [row.cells[0] for row in named] * has_names, top[left:] if has_header else commented
    refuse_summaries(beside, above, arrays[0], len(arrays) == 1)
    if not plain and (not beside or sorted(beside) != sorted(above)):
        refuse_misplaced_names(beside, above, body)
    if not (plain or as_symmetric or (has_header and has_names)):
        refuse_words_at_edge(body)
    found = _Table(title, beside or None, above or None, arrays)
    return _symmetric(found) if is_symmetric else found


def _is_glued(table: _Table) -> bool:
    """Whether the rows' names, or notes, seem to be halves of the outer pairs, as the wrong separator makes them."""
    if table.above or len(table.arrays) == 1:
        return False
    first, second = table.arrays
    starts = {one[0] for one, two in zip(first, second, strict=True) if WORD.match(one[0]) or not is_word(two[0])}
    names = set(filter(is_symbol, starts)).difference(*second)
    notes = unusual(row[-1] for row in second).difference(*first)
    return (len(names) == len(first) and not table.beside) or len(notes) == len(first) > 1


def _separated(text: str, as_symmetric: bool, symbols: Sequence[str]) -> _Table:
    """A separator may also stand between a cell's two payoffs, so each is tried."""
    refuse_staggered(text)
    readings: dict[str, _Table] = {}
    marks, errors = separators(text), []
    for mark in marks:
        try:
            rows, comments = separated_rows(text, mark), comments_in(text, mark)
            readings[mark] = _table(rows, comments, mark != ",", as_symmetric, symbols)
        except InputError as error:
            errors.append(error)

    def holds(table: _Table, after: str) -> bool:
        names = (*(table.beside or ()), *(table.above or ()))
        # Where both margins have names, an action may be the price 0,5.
        texts = filterfalse(DECIMAL_COMMA.fullmatch, names) if table.above and table.beside else names
        return any(re.search(f"[{''.join(marks)}]{after}", name) for name in texts)

    # The wrong separator leaves the right one inside the names, and often a payoff after it.
    fit = [own for own in readings.values() if not (errors and (holds(own, r"\(?[-−]?[0-9]") or _is_glued(own)))]
    found = [own for own in fit if not holds(own, "")] or fit
    if len(found) > 1:
        raise InputError(
            f"either {' or '.join(map(repr, readings))} may part the cells. Put each pair in brackets, as in (3, 0)"
        )
    if not found:
        raise errors[0]
    return found[0]


def _refuse_markup(payoffs: Iterable[str]) -> None:
    """Markdown that is also arithmetic."""
    for own in payoffs:
        if "--" in own:  # as pandoc writes the dash that a word processor makes of a minus sign
            raise InputError(f"the -- in the payoff {brief(own)} may be one minus sign or two; write - or +")
        if "*" in own and _STARRED.search(own):
            raise InputError(
                f"the stars in the payoff {brief(own)} may be emphasis or products; write 2*b - c, or 2*b*(-c)"
            )


def read_table(text: str, as_symmetric: bool, symbols: Sequence[str] = ()) -> dict[str, object]:
    """Unless `as_symmetric`, the `matrix` of single payoffs may have any shape and names. `symbols` name some."""
    rows = markdown_rows(text := without_types(text))
    title, beside, above, arrays = (
        _separated(text, as_symmetric, symbols) if rows is None else _table(rows, [], False, as_symmetric, symbols)
    )
    if rows:
        _refuse_markup(chain(*chain(*arrays)))
    shape = len(arrays[0]), len(arrays[0][0])
    actions = [own or [str(k + 1) for k in range(count)] for own, count in zip((beside, above), shape, strict=True)]
    if len(arrays) == 2:
        return {"title": title, "actions": actions, "payoffs": arrays}
    return {"title": title, "actions": beside if as_symmetric else actions, "matrix": arrays[0]}
