"""From the text of a spreadsheet or a Markdown table to a grid of cells, without its titles and players' headings."""

import csv
import html
import io
import re
from collections.abc import Iterator
from itertools import compress, count, pairwise
from typing import NamedTuple

from verify.base.errors import InputError, brief
from verify.games.cells import WORD, is_pair, roughly

_COMMENT = re.compile(r"^(?:# |sep=|```).*", re.MULTILINE | re.IGNORECASE)
_NUMERIC = re.compile(r"[-−–+(\[\s]*\.?[0-9][-−–+*/^.,;|()\[\]\s0-9eE'’]*")
_STAGGERED = re.compile(r'"(?:\s*\n)?([^\S\n]{2,}+)[-−–+]?[0-9./eE]++\s*\n([^\S\n]*+)[-−–+]?[0-9./eE]++\s*+"')
_RULE = re.compile(r"^[ \t]*(?=.*\|)\|?(?:[ \t]*:?-+:?[ \t]*(?:\||$))+[ \t]*$", re.MULTILINE)
# Stars with a space on both sides are an operator, as in a ** 2 + b ** 2.
_EMPHASIS = re.compile(r"(?<![\w)*])(\*{1,3}|`|\$)(?=\**[^\s*])(.+?)(?<=\S)(?<!\s\*)\1(?![\w(*])")
_VERBATIM = re.compile(r"([`$]).+?\1")
# A product that touches a symbol in italics, as in b**c*-1, or pandoc's superscript, as in c^2^-1.
_POWER_OR_MARKUP = re.compile(r"[\w)](?<!_)\*\*[^\W\d_]\w*\*(?:\*[\w(]| *[-−–+])|[\w)]\^[\w.]+\^ *[-−–+(]")
_UNDERSCORED = re.compile(r"(?<!\w)(_{1,3})(?=\S)(.+?)(?<=\S)\1(?!\w)")  # even beside a star, as in **_3_** or 2*_b_
_MARKUP = re.compile(r"<!--.*?-->|</?(?:b|i|u|em|ins|strong)>|\\(?=[-+_.()\[\]])")
_TIMES = re.compile(r"(?<=[\w)])( ?)\\\*(?=\1[\w(])")  # as formatters escape it. Before a sign it may be a mark
_ENTITY = re.compile(r"&#?\w+;")
_SIDE_OF_ROWS = re.compile(r"[↓⇓▼⬇]|\brows?\b", re.IGNORECASE)
_SIDE_OF_COLUMNS = re.compile(r"[→⇒►▶➡]|\bcol(?:umn)?s?\b", re.IGNORECASE)
_BETWEEN_PLAYERS = re.compile(r"[\\/╲\n]+|<br ?/?>|(?<=[↓→]) +(?=p)", re.IGNORECASE)
_NUMPY = re.compile(r"\b(?:np|numpy)\.(?:float|u?int)[0-9]+\(([^()]*)\)")
_FRACTION = re.compile(r"\bFraction\((-?[0-9]+), ([0-9]+)\)")
_FIRST_PLAYER = re.compile(r"(?:player_?|p)\s*(?:1|i|one)\b(?:\s*[(:](?!.*player).*)?", re.IGNORECASE)
_SECOND_PLAYER = re.compile(r"(?:player_?|p)\s*(?:2|ii|two)\b(?:\s*[(:](?!.*player).*)?", re.IGNORECASE)

TURNED = (
    "player 2 chooses the rows here, so it is not clear whose payoff comes first. Rename the players, so that player 1"
    " chooses the row and has the first payoff"
)


class Row(NamedTuple):
    line: int
    cells: list[str]


class Comment(NamedTuple):
    line: int
    name: str
    rest: list[str]
    is_spaced: bool  # after a separator
    is_prose: bool  # it is spaced, and the table is not


def is_word(cell: str) -> bool:
    return bool(cell) and not _NUMERIC.fullmatch(cell)


def trends(cells: list[str]) -> set[int]:
    """The signs of the steps from each number to the next."""
    try:
        return {(a < b) - (a > b) for a, b in pairwise(map(roughly, cells))}
    except (ValueError, ZeroDivisionError):
        return set()


def without_types(text: str) -> str:
    """Python writes the numbers inside a pair or a dict as np.float64(0.5) or Fraction(1, 2)."""
    text = _NUMPY.sub(r"\1", text) if "p" in text else text
    return _FRACTION.sub(r"\1/\2", text) if "F" in text else text


def _rejoined(cells: list[str], separator: str) -> list[str]:
    """The cells, with those put together again that a separator split inside brackets, as in an unquoted (3, 4)."""
    result: list[str] = []
    depth = 0
    for cell in cells:
        result.append(result.pop() + separator + cell if depth > 0 else cell)
        depth = max(depth, 0) + cell.count("(") - cell.count(")")
    return cells if depth > 0 else result


def separated_rows(text: str, separator: str) -> list[Row]:
    """The rows that hold anything, other than comments, fences and Excel's `sep=` line."""
    reader = csv.reader(io.StringIO(_COMMENT.sub("", text)), delimiter=separator, skipinitialspace=True)
    has_brackets = "(" in text
    try:
        rows = [
            Row(reader.line_num, list(map(str.strip, _rejoined(cells, separator) if has_brackets else cells)))
            for cells in reader
        ]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None
    return [row for row in rows if any(row.cells)]


def refuse_staggered(text: str) -> None:
    """Schelling's cells have the column player's payoff at the upper right, so it comes first in the file."""
    if found := next((own for own in _STAGGERED.finditer(text) if len(own[1]) > len(own[2]) + 1), None):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(
            f"line {line}: a payoff at the upper right of a cell may be either player's. Write each pair on one line,"
            ' as in "3, 0", with the row player first'
        )


def comments_in(text: str, separator: str) -> Iterator[Comment]:
    if "# " in text:
        lines = [*text.split("\n"), _COMMENT.sub("", text).rstrip().rpartition("\n")[2]]
        for line, (name, *rest) in separated_rows(re.sub(r"(?m)^(?:# |.*)", "", text), separator):
            own, last = (f"{separator} " in re.sub(r'"[^"]*"|\(.*?\)', "", lines[k]) for k in (line - 1, -1))
            yield Comment(line, name, list(filter(None, rest)), own, own and not last)


def separators(text: str) -> list[str]:
    """Those that may part the cells, the likeliest first. Commas come last because they also occur inside cells."""
    if not any(mark in text for mark in "\t;|"):
        return [","]
    unquoted = re.sub(r'"[^"]*"', "", _COMMENT.sub("", text))

    def parts_cells(separator: str) -> bool:
        rows = separated_rows(text, separator)
        wide = [row for row in rows if sum(map(bool, row.cells)) > 1 or (len(row.cells) > 1 and not row.cells[0])]
        return len(wide) > 1 or len(wide) == len(rows) == 1

    found = [mark for mark in "\t;|" if mark in unquoted and parts_cells(mark)]
    found += [","] * (not found or ("," in unquoted and parts_cells(",")))
    # What parts every line alike is not given up for what leaves a line unparted, which would pass for a title.
    widths = [{len(row.cells) for row in separated_rows(text, mark)} for mark in found] if found[1:] else []
    is_even = any(len(own) == 1 and min(own) > 2 for own in widths)
    return [mark for mark, own in zip(found, widths, strict=True) if 1 not in own] if is_even else found


def _between_bars(line: str) -> list[str]:
    return [cell.replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", line)]


def _without(marks: re.Pattern[str], text: str) -> str:
    """They may be nested."""
    return marks.sub(lambda found: _without(marks, found[2]), text)


def _as_shown(cell: str) -> str:
    """Without emphasis, comments and escapes, and with a space for &nbsp;."""
    plain = _without(_EMPHASIS, _TIMES.sub(r"\1*", _without(_UNDERSCORED, _MARKUP.sub("", cell))))
    return _ENTITY.sub(lambda found: html.unescape(found[0]).replace("\xa0", " "), plain).strip()


def _refuse_power_or_markup(text: str, line: int) -> None:
    if "**" in text or "^" in text:
        for cell in _between_bars(text):
            if _POWER_OR_MARKUP.search(_VERBATIM.sub("x", cell)):
                raise InputError(
                    f"line {line}: {brief(cell.strip())} reads differently as a formula and as Markdown. Write the"
                    " formula without emphasis or superscripts, between backticks"
                )


def markdown_rows(text: str) -> list[Row] | None:
    """The rows of the one Markdown table in the text, if it has any."""
    rules = [text.count("\n", 0, found.start()) for found in _RULE.finditer(text)] if "|" in text else []
    if not rules:
        return None
    lines, first, last = text.split("\n"), rules[0], rules[0]
    while first and "|" in lines[first - 1]:
        first -= 1
    while last + 1 < len(lines) and "|" in lines[last + 1]:
        last += 1
    barred = sorted({*rules, *(k for k, line in enumerate(lines) if line.lstrip().startswith("|"))})
    if stray := [k for k in barred if not first <= k <= last]:
        raise InputError(f"line {stray[0] + 1} is apart from the table in lines {first + 1} to {last + 1}")
    for k in range(first, last + 1):
        _refuse_power_or_markup(lines[k], k + 1)
    rows = [Row(k + 1, list(map(_as_shown, _between_bars(lines[k])))) for k in range(first, last + 1) if k not in rules]
    rows = [row for row in rows if any(row.cells)]
    if rows and rows[0].line <= rules[0]:
        _refuse_numbered_headings(rows)
    return rows


def _refuse_numbered_headings(rows: list[Row]) -> None:
    top, *rest = (row.cells for row in _cropped(rows))
    numbers = list(map(str, range(len(top) + 1)))
    has_margins = len(top) > 2 and top[0].isdigit() and top[1:] == [cells[0] for cells in rest] == numbers[1:-1]
    if has_margins or (top in (numbers[1:], numbers[:-1]) and len(top) != len(rows)):
        raise InputError(
            f"line {rows[0].line}: these headings may number the actions or be payoffs. For payoffs, put empty headings"
            " above them. For names, number the rows too, and leave the corner empty."
        )


def _cropped(rows: list[Row]) -> list[Row]:
    """Without the columns that are wholly empty."""
    used = sorted({column for row in rows for column in compress(count(), row.cells)})
    if not used:
        raise InputError("the table is empty")
    return [Row(line, [cells[column] if column < len(cells) else "" for column in used]) for line, cells in rows]


def _heading(cells: list[str]) -> str:
    """The one word of a row or column that was merged in the spreadsheet."""
    words = set(cells) - {""}
    return min(words) if len(words) == 1 and is_word(min(words)) else ""


def _is_player(cell: str) -> bool:
    return bool(_FIRST_PLAYER.fullmatch(cell) or _SECOND_PLAYER.fullmatch(cell))


def _column_players_heading(table: list[Row]) -> str:
    top = table[0].cells
    if len(table) < 3 or len(top) < (2 if top[0] else 3):  # beside an empty corner, one word may name a single column
        return ""
    is_repeated, corner = sum(map(bool, top)) > 1, table[1].cells[1 - bool(top[1])]
    may_be_names = corner and not _is_player(top[-1]) and any(table[2].cells[1:])  # else pandas' two-line corner
    return "" if is_repeated and (top[0] or may_be_names) else _heading(top)


def _row_players_heading(table: list[Row]) -> str:
    if len(table) < 3 or len(top := table[0].cells) < 3:
        return ""
    side, names = ([row.cells[column] for row in table] for column in (0, 1))
    return _heading(side) if not top[1] or (sum(map(bool, side)) == 1 and all(map(is_word, names))) else ""


def are_turned(beside: str, above: str) -> bool:
    """Whether these headings give the rows to player 2."""
    return bool(_FIRST_PLAYER.fullmatch(above) or _SECOND_PLAYER.fullmatch(beside))


def _turns(corner: str) -> bool:
    """Whether it names both players, and player 2 for the rows: first, unless an arrow or a word says which."""
    parts = _BETWEEN_PLAYERS.split(corner, maxsplit=1)
    parts.sort(key=lambda part: bool(_SIDE_OF_COLUMNS.search(part)) - bool(_SIDE_OF_ROWS.search(part)))
    *first, last = (re.sub(r"^[\W_]*(?:player\b|p)?|[^\w)]+$", "", part, flags=re.IGNORECASE) for part in parts)
    is_second = any(_SECOND_PLAYER.fullmatch(f"p{own}") for own in first)
    return is_word(corner) and is_second and bool(_FIRST_PLAYER.fullmatch(f"p{last}"))


def _with_one_corner(table: list[Row]) -> list[Row]:
    """pandas shows the rows' player on a line of its own, below a corner that is empty or has the columns' player."""
    if not (table[2:] and is_word(player := table[1].cells[0])) or any(table[1].cells[1:]):
        return table
    (line, (corner, *top)), side = table[0], [row.cells[0] for row in table[2:]]
    # Any other word may be an action without payoffs, as P1 may, unless the columns list just the remaining rows.
    is_alone = _FIRST_PLAYER.fullmatch(player) and "player" in player.lower()
    is_no_action = is_word(corner) and top[1:] and sorted(top) == sorted(side) and player not in side
    if not (is_no_action or (_is_player(corner) and _is_player(player) if corner else is_alone)):
        return table
    return [Row(line, [f"{player} \\ {corner}" if corner else player, *top]), *table[2:]]


def _with_players_apart(table: list[Row]) -> list[Row]:
    """The rows' player may share the first line with the columns', in a cell that is merged with the one below."""
    line, (player, *rest) = table[0]
    if table[2:] and is_word(player) and not (_is_player(player) or all(rest)) and (heading := _heading(rest)):
        is_title = "player" in heading.lower() and _is_player(heading) and _is_player(table[1].cells[0])
        if is_title or not table[1].cells[0]:
            return [Row(line, ["", *rest]), *table[1:]]  # in the corner, any other name could pass for a payoff
    below = ("", player) if "player" in player.lower() else ("",)  # p1 may be a payoff
    if not (table[2:] and _is_player(player) and _is_player(_heading(rest)) and table[1].cells[0] in below):
        return table
    return [Row(line, ["", *rest]), Row(table[1].line, [player, *table[1].cells[1:]]), *table[2:]]


def _refuse_gaps(table: list[Row]) -> None:
    """Only the corner may be empty. A gap is a missing payoff, or shows a note beside or below the table."""
    for line, cells in table:
        if "" in cells[line == table[0].line :]:
            column = cells.index("", line == table[0].line)
            beside = [row for row in table if row.cells[column]]
            note_line, note = (
                (line, max(cells, key=len)) if len(beside) > 1 else (beside[0].line, beside[0].cells[column])
            )
            advice = (
                f"If {brief(note)!r} in line {note_line} is a note, delete it, or give it a line that starts with '# '"
                if is_word(note) and (len(beside) == 1 or line == table[-1].line)
                else 'Fill it in, delete any notes beside the table, and put a pair in quotes, as in "3, 0"'
            )
            if table[2:] and line == table[1].line and is_word(cells[0]) and not any(cells[1:]):
                advice = f"Fill it in or, if {brief(cells[0])!r} is a player, delete this line and empty the corner"
            raise InputError(f"line {line}, cell {column + 1} of the table is empty. {advice}")


def refuse_blocks(rows: list[Row]) -> None:
    """Without names, only an empty row or column shows where one table ends and the next begins."""
    columns = sorted({column for row in rows for column in compress(count(), row.cells)})
    for what, places in (("row", [row.line for row in rows]), ("column", columns)):
        ends = [k for k in range(1, len(places)) if places[k] > places[k - 1] + 1]
        if ends and ends[0] > 1 and [*ends, len(places)] == list(range(ends[0], len(places) + 1, ends[0])):
            line = rows[ends[0] if what == "row" else 0].line
            raise InputError(
                f"line {line}: an empty {what} seems to part several tables. Keep one"
                f' table, with a pair such as "3, 0" in each cell if the players differ, or delete the empty {what}'
            )


def _refuse_numbers_beside(heading: Row, table: list[Row]) -> None:
    """A player's heading that spares the first column may be centred, or may stand only over the payoffs."""
    side = [row.cells[0] for row in table]
    is_centred = len(side) == len(heading.cells) and sum(map(bool, heading.cells)) == 1  # over a square
    is_list = side == ["1", "2"] or ((side[2:] or all(heading.cells[1:])) and trends(side) == {1})
    if is_list and not (heading.cells[0] or is_centred or is_pair(table[-1].cells[-1], False)):
        raise InputError(
            f"line {heading.line}: the first column may hold names or payoffs, since the heading starts beside it."
            " Delete the heading, and if these are names, name the columns too and leave the corner empty"
        )


def _refuse_names_below(table: list[Row], is_padded: bool) -> None:
    """A first line that lacks a cell may be a title and a player, as in a pivot table, over the real names."""
    top, (corner, *names), *rest = (row.cells for row in table)
    side = [cells[0] for cells in rest]
    are_alike = all(own.isidentifier() and own[0].isupper() == side[0][0].isupper() for own in names if side)
    # R writes no separator after its header, and two headings are no letters such as L, R or V1, V2.
    are_headings = is_padded and len(names) == 2 and any(map(WORD.match, top)) and not is_pair(names[0], False)
    are_alike |= are_headings and (all(map(str.isidentifier, names)) or trends(names) == {1})
    are_new = len(set(names).difference(*(filter(is_word, cells[1:]) for cells in rest))) == len(names)
    if side[1:] and is_word(corner) and are_alike and are_new and sorted(top[:-1]) != sorted([corner, *side]):
        raise InputError(
            f"line {table[1].line}: {brief(', '.join(names))} may be names or payoffs. If they are names, delete line"
            f" {table[0].line}. If not, start that line with an empty corner"
        )


def trimmed(rows: list[Row]) -> tuple[str, list[Row]]:
    """The title, and the table as a rectangle without its title rows, players' headings and empty margins."""
    titles = []
    is_wide = any(any(row.cells[1:]) for row in rows)
    while is_wide and len(rows) > 1 and sum(map(bool, rows[0].cells)) == 1 and is_word(rows[0].cells[0]):
        titles.append(rows[0].cells[0])
        rows = rows[1:]
    table, above = _with_players_apart(_cropped(rows)), ""
    while heading := _column_players_heading(table):
        titles.append(above := heading)
        _refuse_numbers_beside(table[0], table[1:])
        table = _cropped(table[1:])
    if beside := _row_players_heading(table := _with_one_corner(table)):
        table = _cropped([Row(line, cells[1:]) for line, cells in table if any(cells[1:])])
    margins = (_FIRST_PLAYER, table[0].cells[1:]), (_SECOND_PLAYER, [row.cells[0] for row in table[1:]])
    is_turned = _turns(table[0].cells[0]) or all(
        not table[0].cells[0] and names and all(map(player.match, names)) for player, names in margins
    )
    if is_turned or are_turned(beside, above):
        raise InputError(TURNED)
    if above and (beside or _SECOND_PLAYER.match(above)):
        titles.pop()
    top, side = table[0].cells, [row.cells[0] for row in table[1:]]
    are_named = all(map(is_word, top[:-1])) and (
        all(map(is_word, side)) or side == list(map(str, range(1, len(table))))
    )
    if (
        side
        and not top[-1]
        and are_named
        and (top[:-1] == side or not is_word(table[-1].cells[-1]) or "," in table[-1].cells[-1])
    ):
        _refuse_names_below(table, len(rows[0].cells) >= len(rows[-1].cells))
        top.insert(0, top.pop())  # R leaves the corner out of the header
    _refuse_gaps(table)
    return " ".join(titles), table
