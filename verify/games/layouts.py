"""Which of a grid's first row and first column name the actions. A grid that has two readings is refused."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from math import prod

from verify.base.errors import InputError, brief
from verify.exact.expressions import is_readable, is_symbol
from verify.games.cells import DATE, WORD, is_pair, parts
from verify.games.grids import Comment, Row, is_word, trends
from verify.games.lettering import (
    GREEK,
    HEADS,
    ROLES,
    are_words,
    could_name,
    is_count,
    is_one_letter_style,
    styles,
    unusual,
)

Layout = tuple[bool, bool]  # whether the first row names the columns, and whether the first column names the rows
PLAIN, HEADER, NAMES, BOTH = (False, False), (True, False), (False, True), (True, True)

_AS_PRINTED = re.compile(rf"[0-9]+-(?:[a-zA-Z]|{GREEK.pattern})|[a-zA-Z]/[0-9]+|[a-z]-[a-z]").fullmatch
_PROFILE = re.compile(r"\(?'?(\w[\w ]*?)'? ?(?:[,;/-]| vs\.? ) ?'?(\w[\w ]*)'?\)?|([A-Z])([A-Z])").fullmatch
_PLAYER = re.compile(r"(?i)(?:row|col\w*|first|second|other)[ _]player|player[ _]?(?:\w|II|one|two)(?![a-z])").search
_PAYOFFS = re.compile(r"(?i)payoff|utility|^[pu]_?[12]$").search
_OUTCOMES = re.compile(r"(?i)\b(outcome|profile)").search


def _in_doubt(row: Row) -> InputError:
    return InputError(
        f"line {row.line}: the first row ({brief(', '.join(row.cells))}) or the first column may hold names or payoffs."
        " Name both the rows and the columns, and leave their corner empty. If there are no names and the first cell"
        " has a symbol or a slash, you may put it in brackets instead."
    )


def _lists_profiles(table: list[Row], is_headed: bool) -> bool:
    top, lines = table[0].cells, [row.cells for row in table[is_headed:]]
    for start in range(1 + (is_headed and is_count([cells[0] for cells in lines]))):  # pandas and R number the lines
        profiles = [tuple(cells[start : start + 2]) for cells in lines]
        own = [list(dict.fromkeys(column)) for column in zip(*profiles, strict=True)]
        is_product = len(set(profiles)) == len(profiles) == prod(map(len, own)) and min(map(len, own), default=0) > 1
        # Without a heading, 0 and 1 could be the payoffs of a game of wins and losses.
        is_plain = profiles == sorted(profiles) and not {"-1", "0", "1"}.issuperset(chain(*lines))
        starts = (0, 1) if is_plain else (1,)
        are_actions = all(are_words(one) or is_count(one, starts) or (is_headed and trends(one) == {1}) for one in own)
        if is_product and are_actions and top[start] and top[start + 2 :]:
            return True
    return False


def _are_players(top: list[str], rest: list[Row]) -> bool:
    """Whether the columns beside the first give each outcome's payoffs, and are no actions of player 2."""
    players = {own[0].lower() for own in map(_PLAYER, top[1:]) if own}  # Player 2: L and Player 2: R name just one
    if len(top) == 2:
        # A corner such as Ann \ Bob heads both margins, and pandas heads a Series with 0.
        is_headed = (top[0] and "\\" not in top[0]) or top[1] == "0" or HEADS.fullmatch(top[1]) or _PAYOFFS(top[1])
        are_worded = all(re.search(r"[^\W\d]", row.cells[0]) for row in rest)
        return bool(_OUTCOMES(top[0]) or ((is_headed or players) and are_worded))
    # Two columns are read only with --zero-sum or --common, and such players get the same but for the sign.
    are_mirrored = all(len({own.lstrip("-−–+") for own in row.cells[1:]}) == 1 for row in rest)
    is_list = _OUTCOMES(top[0]) or all(map(_PAYOFFS, top[1:]))
    return len(top) == 3 and bool(len(players) == 2 or (is_list and are_mirrored))


def _with_actions_apart(table: list[Row]) -> list[Row]:
    """Empty unless each profile is one cell, as (C, D), ('C', 'D') or CD, and no plan beside player 2's actions."""
    (line, top), *rest = table
    if len(top) == 2 and _PROFILE(top[0]) and is_word(top[0]) and is_pair(top[1], False):
        top, rest = ["outcome", "payoffs"], table  # no heading
    if not _are_players(top, rest):
        return []
    rows = [Row(k, [*filter(None, own.groups()), *cells[1:]]) for k, cells in rest if (own := _PROFILE(cells[0]))]
    return [Row(line, ["row", "column", *top[1:]]), *rows] if 3 < len(rows) == len(rest) else []


def refuse_list_of_profiles(table: list[Row]) -> None:
    """A line for each profile would pass for a row of a larger game, with the two actions as payoffs."""
    lines = table
    if 1 < len(table) < 4:  # too few rows for such a list, unless it runs across
        lines = [Row(table[0].line, list(own)) for own in zip(*(row.cells for row in table), strict=True)]
    table = _with_actions_apart(lines) or table
    if not 3 <= len(top := table[0].cells) <= 5:
        return
    is_worded = all(map(is_word, top[1:]))
    may_head = all(map(is_word, top[1:-1])) and (is_worded or top[-1] == "0")  # pandas heads stacked payoffs with 0
    # A first line of words may be a profile too, as C, C, R, R is, if no action is also a payoff.
    are_apart = {own for row in table for own in row.cells[:2]}.isdisjoint(chain(*(row.cells[2:] for row in table)))
    if (may_head and _lists_profiles(table, True)) or ((are_apart or not is_worded) and _lists_profiles(table, False)):
        raise InputError(
            "each row or column seems to hold one profile. Give a row for each action of player 1 and a column for each"
            ' of player 2, with their names and an empty corner, and a payoff or a pair such as "3, 0" in each cell'
        )


def _are_alike(names: list[str]) -> bool:
    """As one list is written: all as numbers, as letters or as words, and all with a capital or none."""
    return len({(is_word(own), bool(WORD.match(own)), own[:1].isupper()) for own in names}) == 1


def commented_names(comments: Iterable[Comment], table: list[Row], layout: Layout, is_symmetric: bool) -> list[str]:
    """The columns' names, if a comment gives them. One that fits the table is dropped only if no payoff could move."""
    names: list[str] = []
    side, cells = [row.cells[0] for row in table], [row.cells for row in table]
    for line, name, rest, is_spaced, is_prose in comments:
        fits, above = 1 < len(rest) == len(table[0].cells) - 1, [name, *rest][-len(side) :]
        are_actions = sorted(above) == sorted(side)
        is_old_row = _are_alike([name, side[0]]) and set(filter(is_word, rest)).issubset(chain(*cells))
        is_list = fits and len(set(rest)) == len(rest) and "=" not in rest[0]
        is_list = is_list and could_name(rest[: max(2, len(rest) - 1)])  # the last may head a total
        may_head = are_actions or (is_list and not (is_prose or is_old_row))
        if line > table[0].line:  # a row that is numbered, as # 1
            is_numbered = len(name) < 3 and name.isdecimal() and not all(map(is_word, rest))
            is_row = is_numbered and ((fits and layout[1]) or not side[1:])
        elif layout == NAMES:  # a heading, which in a symmetric game must repeat the rows' names
            is_row = is_symmetric and may_head and str(above).lower() != str(side).lower()
            names = rest if fits and may_head and not (is_spaced or is_symmetric) else names
        else:  # a heading with a corner, which would make names of the first column
            is_saved = _are_alike([name.rpartition(" ")[2], *rest])  # as numpy heads a matrix with no names of rows
            is_saved |= is_symmetric and len(side) == len(cells[0]) and any(map(is_word, rest))  # the square vouches
            has_corner = fits and is_word(name) and (not is_saved or (is_count(side, [1]) and not is_symmetric))
            may_be_names = could_name(side) or (_is_label(name) and not is_pair(side[0], False))
            names_rows = are_actions or (layout == PLAIN and may_be_names)
            is_row = has_corner and names_rows and (may_head or trends(rest) == {1})
        if is_row:
            raise InputError(f"line {line} may be a comment or a row. Delete it, or put its first cell in quotes")
    return names


def _starts_with_names(beside: list[str], above: list[str], rows: list[list[str]]) -> bool:
    """Whether pandas or R seems to have numbered rows whose names are in a column, written unlike any payoff."""
    if not (is_count(beside) and above[2:] and is_word(above[0])):
        return False
    names, rest = [own[0] for own in rows], chain(*(own[1:] for own in rows))
    if styles(names) <= {"a", "a1"} and is_one_letter_style(above) and above[0] != "X":  # R's heading for names
        return False
    return len(set(filter(is_symbol, names))) == len(names) and styles(names).isdisjoint(styles(rest))


def _rare_words(body: list[Row]) -> tuple[set[str], set[str]]:
    """The words that occur once and are no usual symbols, and all other words and numbers."""
    uses = Counter(re.findall(r"\w+", " ".join(chain(*(row.cells for row in body)))))
    once = {own for own in unusual(uses) if uses[own] == 1}
    return once, uses.keys() - once


def refuse_misplaced_names(beside: list[str], above: list[str], body: list[Row]) -> None:
    """Words that keep to one row or column are names or notes, though each would pass for a symbol."""
    rows = [row.cells for row in body]
    columns = list(map(list, zip(*rows, strict=True)))
    if min(len(rows), len(columns)) < 2 or len(rows) == len(columns) == 2:
        return
    across, down = (
        [k for k, own in enumerate(lines) if all(map(is_symbol, own)) and len(set(own)) > 1]
        for lines in (rows, columns)
    )
    lines = [*(rows[k] for k in across), *(columns[k] for k in down)]
    is_list = any(sorted(set(rows[i])) == sorted(columns[j]) for i in across[:1] for j in down[-1:] if i != j)
    rest = [cell for i, own in enumerate(rows) if i not in across for j, cell in enumerate(own) if j not in down]
    is_remnant = across and down and min(len(rows) - len(across), len(columns) - len(down)) < 2  # and so no game
    is_amid_numbers = rest and not is_remnant and not any(map(is_word, rest))
    if _starts_with_names(beside, above, rows):
        down = [0]
    elif not (is_amid_numbers and (is_list or any(styles(own) == {"word"} for own in lines))):
        once, _ = _rare_words(body)  # as notes are, which shows them among formulas too
        if not once.issuperset(columns[-1]) or once.issuperset(columns[-2]):
            return
        down = [len(columns) - 1]
    place = f"line {body[0].line}, payoff cell {down[0] + 1}" if down else f"line {body[across[0]].line}"
    raise InputError(
        f"{place}: {brief(', '.join(columns[down[0]] if down else rows[across[0]]))} may be names, notes or payoffs."
        " Names go in the first row and column, with an empty corner. If these are payoffs, put one in brackets"
    )


def refuse_words_at_edge(body: list[Row]) -> None:
    """Where no square vouches for a layout, a first line of words that occur once may be names that it has missed."""
    once, others = _rare_words(body)
    for line in body[0].cells, [row.cells[0] for row in body]:
        if once.issuperset(line) and others:
            raise InputError(
                f"line {body[0].line}: {brief(', '.join(line))} may be names or payoffs. Name both the rows and the"
                " columns, and leave their corner empty"
            )


def _is_label(cell: str) -> bool:
    """Whether it is text that no payoff could be, even one whose computation failed."""
    if re.fullmatch("nan|inf(inity)?|err:[0-9]+", cell, re.IGNORECASE):  # the last is from LibreOffice
        return False
    return bool(ROLES.fullmatch(cell)) or ((cell[:1].isalpha() or cell[:2] == "# ") and not is_readable(cell))


def _layouts(corner: str, top: list[str], side: list[str], inside: set[str], as_symmetric: bool) -> list[Layout]:
    """Those that fit a table of single payoffs whose corner is filled."""
    edge, is_square = [corner, *top, *side], len(top) == len(side)
    formulas = set(filter(is_word, inside))
    is_same, has_roles = sorted(map(str.lower, top)) == sorted(map(str.lower, side)), bool(ROLES.fullmatch(corner))

    is_own_action = corner.isupper() and corner in top and all(map(is_symbol, top))  # player A, with actions A and B
    if is_own_action and top == side and not formulas and 1 < len(set(top)) == len(top):
        return [BOTH]

    def heads_alone(line: list[str], other: list[str]) -> bool:
        return are_words([corner, *line]) and len({corner, *line}) > len(line) and len(other) > 1

    def is_no_payoffs(line: list[str], other: list[str]) -> bool:
        """Words beside numbers are names, unless they are all small letters, or the one line of words in a square."""
        stands_out = heads_alone(other, line) or not (is_square or any(map(is_word, other)))
        are_names = heads_alone(line, other) and stands_out and not formulas and styles(edge) != {"a"}
        return are_names or any(map(_is_label, line))

    def fits_alone(line: list[str], other: list[str]) -> bool:
        has_shape = len(other) == len(line) + 1 or not as_symmetric
        is_heading = has_roles and not any(map(ROLES.fullmatch, line))
        return heads_alone(line, other) and has_shape and not is_heading and not is_no_payoffs(other, line)

    header, names = fits_alone(top, side), fits_alone(side, top)
    both = all(1 < len(set(cells)) == len(cells) for cells in (top, side))
    both = both and (is_same or has_roles or (could_name(top) and could_name(side)))
    both = both and (has_roles or not is_word(corner) or corner not in top + side)
    if both and header != names:  # then the other margin may be in order by chance, but it does not count by chance
        line, other = (top, side) if header else (side, top)
        heads_values = is_symbol(corner) and not any(map(is_symbol, line))  # as p, q=1, q=2
        is_chance = as_symmetric or (is_one_letter_style([corner, *line]) and not heads_values)
        both = not is_chance or is_count(other) or (are_words(other) and not is_one_letter_style([*other, *formulas]))
    named = [layout for layout, fits in ((BOTH, both), (HEADER, header), (NAMES, names)) if fits]
    if as_symmetric and not is_square:
        return named or [PLAIN]
    if not (named or heads_alone(top, side) or heads_alone(side, top)):
        return [PLAIN]
    is_worded = could_name(top) and (corner[0].isupper() or any(map(is_word, top)))
    is_telling = not formulas and (trends(top) == {1} or is_worded)
    is_named = all(is_symbol(own.strip()) for own in corner.split("/")) and styles([corner]) == {"word"}  # or Ann/Bob
    is_title = HEADS.fullmatch(corner) or (is_telling and is_named)
    is_heading = _is_label(corner) or (top == side and is_title)
    if is_heading or is_no_payoffs(top, side) or is_no_payoffs(side, top):
        return named
    # Margins that could be names are payoffs if they recur inside, or are in the same letters and no obvious list.
    is_list = both and (top == side or is_count(top) or is_count(side) or (is_same and bool(formulas)))
    is_list = is_list or (not formulas and (are_words(edge) or not as_symmetric))
    are_letters = styles([*edge, *formulas]) in ({"a"}, {"a1"})
    if as_symmetric and (formulas or not any(map(is_word, top + side))):  # where the square vouches for capitals too
        are_letters = is_one_letter_style([*edge, *formulas])
    if inside.issuperset(edge) or (are_letters and not is_list) or (formulas and not named):
        return [PLAIN]
    return [*named, PLAIN] if named else []


def _are_payoff_pairs(line: list[str], names: list[str], inside: list[list[str]]) -> bool:
    """Pairs of symbols are payoffs if they are written like the rest, and the corner like the `names` that it starts.

    Plans such as (L, L) and (L, R) are told by their moves, which recur in the same place.
    """
    pairs = list(map(parts, line))
    moves = Counter(chain(*map(enumerate, pairs)))
    are_plans = all(any(moves[move] > 1 for move in enumerate(pair)) for pair in pairs)
    is_heading = ROLES.fullmatch(names[0]) or HEADS.fullmatch(names[0])
    rest = styles(chain(*inside))
    are_alike = styles(line) <= rest if rest else is_one_letter_style(names) and is_one_letter_style(line)
    return are_alike and not (are_plans or is_heading or any(map(_is_label, chain(*pairs))))


def _layouts_of_pairs(corner: str, top: list[str], side: list[str], inside: list[list[str]]) -> list[Layout]:
    """Whatever is no pair is a name, but a name such as (L, R) looks like a pair."""
    header, names = (top == side or not any(is_pair(cell, False) for cell in cells) for cells in (top, side))
    if not is_word(corner) and not (header and names and len(top) > 1):
        return [PLAIN]
    other = side if header else top
    is_listed = all(1 < len(set(cells)) == len(cells) for cells in (top, side))
    may_be_both = (
        header != names
        and is_listed
        and all(part[:1].isalpha() and (is_symbol(part) or _is_label(part)) for part in chain(*map(parts, other)))
        and not set(chain(*map(parts, chain(*inside)))).issuperset(chain(*map(parts, other)))
        and not _are_payoff_pairs(other, [corner, *(top if header else side)], inside)
    )
    has_roles = bool(ROLES.fullmatch(corner)) and not any(map(ROLES.fullmatch, top + side))
    paired = [cells for cells, are_names in ((top, header), (side, names)) if not are_names]
    if is_listed and has_roles and all(_are_plans(own, chain(*inside)) or _are_labels(own) for own in paired):
        return [BOTH]
    may_be_both |= header != names and is_listed and has_roles
    return [(header, names), BOTH] if may_be_both else [(header, names)]


def _are_labels(line: list[str]) -> bool:
    """Whether no cell could be a pair of payoffs, as (L, L') and (L, L, R) cannot."""
    return all(any(map(_is_label, parts(cell))) for cell in line)


def _are_plans(line: list[str], rest: Iterable[str]) -> bool:
    """Whether its pairs combine moves in both places, as (L, L), (L, R), (R, L) do, and no payoff has such a symbol."""
    pairs = list(map(parts, line))
    if len(set(line)) < len(line) or not all(len(pair) == 2 and all(map(is_symbol, pair)) for pair in pairs):
        return False
    are_combined = all(1 < len(set(moves)) < len(moves) for moves in zip(*pairs, strict=True))
    return are_combined and {*chain(*pairs)}.isdisjoint(re.findall(r"\w+", " ".join(rest)))


def _may_head_both(corner: str, top: list[str], side: list[str], inside: list[list[str]], found: Layout) -> bool:
    """Whether a corner that `found` takes for a payoff or an action could as well head names, even in no order."""
    if corner in ("1/2", "2/1"):  # the players
        return is_count(top, [1]) and is_count(side, [1])
    is_framed = is_word(corner) and top[2:] and len(unusual([top[0], top[-1]])) == 2  # as Out, 1, 2, Sum
    if is_framed and not any(map(is_word, chain(top[1:-1], *inside))):
        return True
    if not all(1 < len(set(cells)) == len(cells) for cells in (top, side)) or not corner.isalpha():
        return False
    if corner.isupper() and corner in top + side and all(map(is_symbol, top + side)):  # player A, with actions A and B
        return {*top, *side}.isdisjoint(re.findall(r"\w+", " ".join(chain(*inside))))
    if found != PLAIN:
        return bool(HEADS.fullmatch(corner))
    is_title = HEADS.fullmatch(corner) or (corner.istitle() and styles([corner]) == {"word"})
    return bool(is_title) and not any(map(is_word, chain(top, side, *inside)))


def _may_be_payoffs(table: list[Row], found: Layout, as_symmetric: bool) -> bool:
    """Whether what `found` takes for names is written as payoffs are: as pairs with a space, formulas or dates."""
    top, side = table[0].cells, [row.cells[0] for row in table]
    line = top[found == BOTH :] if found[0] else side
    if found != PLAIN and top != side and all(own.count(" ") == 1 for own in [*line, *table[-1].cells[1:]]):
        return not (re.match(r"[A-Z][a-z]|\(", line[0]) or ROLES.fullmatch(top[0]) or HEADS.fullmatch(top[0]))
    if as_symmetric or top == side or _is_label(top[0]) or HEADS.fullmatch(top[0]):  # the square or corner vouches
        return False
    names = top * found[0] + side * found[1]
    months = {own.lstrip("0123456789") for own in names if DATE.fullmatch(own)}  # 2-star and 3-star have only one
    starts_list = found == BOTH and ["I", "II"] in (top[:2], side[:2])
    return starts_list or any(map(_AS_PRINTED, names)) or len(months) > (found == BOTH)


def _is_allocation(cell: str, may_have_decimal_commas: bool = True) -> bool:
    return is_pair(cell, may_have_decimal_commas) or bool(re.fullmatch("[0-9]+([-–][0-9]+)+", cell))


def _refuse_lone_heading(line: int, alone: list[str], other: list[str], inside: list[str], has_pairs: bool) -> None:
    """One word beside two rows or columns without names may be their player, and not a single action."""
    are_alike = all(is_pair(cell, False) == has_pairs for cell in other)  # as the payoffs are written
    is_list = is_count(other) or (are_words(other) and styles(other) != styles(inside))
    is_letter = not WORD.match(alone[0]) and alone[0] not in ("P1", "P2")  # and so seldom a player
    is_list |= is_letter and could_name(other) and trends(other) != {-1}
    are_names = not are_alike or (is_list and not has_pairs)
    if ROLES.fullmatch(alone[0]) or (is_word(alone[0]) and not are_names):
        raise InputError(
            f"line {line}: {brief(alone[0])} may be a heading or a player's only action. Name both the rows and the"
            " columns by words, and leave their corner empty"
        )


def _may_number(line: list[str], rest: Iterable[str]) -> bool:
    """Whether it counts from 0 as pandas does, or lists whole numbers in order where every other cell has decimals."""
    is_list = len(line) > 2 and all(map(str.isdecimal, line)) and could_name(line)
    return is_count(line, [0]) or (is_list and all("." in own or "," in own for own in rest))


def margins(table: list[Row], as_symmetric: bool, may_have_decimal_commas: bool) -> Layout:
    """The one layout that fits."""
    corner, *top = table[0].cells
    side, last = [row.cells[0] for row in table[1:]], table[-1].cells[-1]
    if not top or not side:
        return PLAIN
    inside = [row.cells[1:] for row in table[1:]]
    has_pairs = is_pair(last, False) and (
        any(is_pair(cell, may_have_decimal_commas) for cell in chain(*inside))
        or (is_word(corner) and all(is_pair(cell, False) for cell in chain(*inside)))  # the cells' reader then asks
    )
    if not corner:
        if (len(top) == 1) != (len(side) == 1):
            alone, other = sorted((top, side), key=len)
            _refuse_lone_heading(table[0].line, alone, other, [*chain(*inside)], has_pairs)
        is_reordered = sorted(top) == sorted(set(side)) and all(map(str.isdecimal, top))
        are_numbered = ((top == side or is_reordered) and len(top) > 1) or (is_count(top) and is_count(side))
        are_named = any(all(map(is_word, cells)) for cells in (top, side)) or (has_pairs and not is_pair(top[0], False))
        # Beside single payoffs a pair is a name, as an allocation such as (2, 1) or 2-1 is.
        are_named |= not _is_allocation(last, False) and any(all(map(_is_allocation, x)) for x in (top, side))
        if not (are_numbered or are_named):
            raise InputError(
                f"line {table[0].line}: the first cell is empty. Fill it in or, if this row and the first column number"
                " the actions, give both the same numbers."
            )
        return BOTH
    lines = (HEADER, [corner, *top], side), (NAMES, [corner, *side], top)
    if has_pairs and is_pair(corner, False):
        found = [PLAIN, *(own for own, line, other in lines if _are_plans(line, chain(other, *inside)))]
    elif has_pairs:
        found = _layouts_of_pairs(corner, top, side, inside)
    elif corner[0] == "(" and is_readable(corner):
        found = [PLAIN]
    else:
        has_words = any(map(is_word, [corner, *top, *side]))
        found = _layouts(corner, top, side, set(chain(*inside)), as_symmetric) if has_words else [PLAIN]
        if found == [PLAIN] and not as_symmetric:  # only a square shows that no line of numbers holds names
            found += [own for own, line, other in lines if other[1:] and _may_number(line, chain(other, *inside))]
    if len(found) != 1 or (not has_pairs and _may_be_payoffs(table, found[0], as_symmetric)):
        raise _in_doubt(table[0])
    if found != [BOTH] and not has_pairs and _may_head_both(corner, top, side, inside, found[0]):
        raise _in_doubt(table[0])
    return found[0]
