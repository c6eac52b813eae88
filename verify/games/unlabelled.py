"""Names that pandas has left among a DataFrame's payoffs, and payoffs that it has made labels of."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from verify.base.errors import InputError, brief
from verify.exact.expressions import DECIMAL, is_readable
from verify.exact.values import as_text
from verify.games.grids import Row, is_word, trends
from verify.games.layouts import refuse_list_of_profiles
from verify.games.lettering import (
    COMPUTED,
    HEADS,
    ROLES,
    are_words,
    could_name,
    is_count,
    is_one_letter_style,
    styles,
    symbols_of,
)

if TYPE_CHECKING:
    from pandas import DataFrame

_LEFT_OVER = re.compile(rf"{HEADS.pattern}|index|names?|labels?|rows?|nan", re.IGNORECASE)  # as the heading of names
# A number as read_csv makes a heading of it, with .1 added if it repeats. 01 is a code, such as a plan or a history.
_AS_HEADING = re.compile(rf" *[-−–+]?(?!0[0-9]){DECIMAL.pattern}(/[0-9]+)?(\.[0-9]+)?")
_UNNAMED = re.compile(r"Unnamed: [0-9]+(_level_[0-9]+)?").fullmatch  # what read_csv makes of an empty heading


def _is_headed_as_names(line: list[str], corner: str, across: list[str]) -> bool:
    """As under Strategy, C, D. Or it repeats the other headings, or both are numbers that run the same way."""
    is_title = [bool(_LEFT_OVER.fullmatch(own) or ROLES.fullmatch(own)) for own in (corner, *across)]
    are_numbers = not any(map(is_word, across + line)) and trends(across) == trends(line)
    return is_word(corner) and (sorted(line) == sorted(across) or are_numbers or is_title[0] > any(is_title[1:]))


def _may_name(line: list[str], corner: str, across: list[str], inside: Iterable[str], is_square: bool) -> bool:
    """Whether a line of a DataFrame could be names that pandas took for data. `corner` heads it, and `across` the rest.

    Numbers are payoffs unless their heading tells, and different words are names unless something vouches for them.
    """
    is_list = len(set(line)) == len(line) > (not corner)  # of two names, read_csv may have made one the heading
    if not (is_list and across[1:] and could_name(line)) or line[0].startswith("("):
        return False
    if _is_headed_as_names(line, corner, across):
        return True
    words = list(filter(is_word, line))
    if words != line and not (words and line[2:] and words[0].istitle()):  # as Out, 1, 2
        return False
    rest, symbols, small = set(inside), symbols_of(line), {"a", "a1"}
    usual = styles(rest) | small if is_square else styles(rest) & small
    has_title = is_one_letter_style(across) and not is_one_letter_style([corner, *across])  # as Ann, L, R
    are_letters = is_one_letter_style(line) and styles(line) <= usual and not has_title
    by_chance = 0 if is_square else len(symbols) / 2  # C may stand both for Cooperate and for a cost
    return not are_letters and len(symbols & symbols_of(rest)) <= by_chance


def _may_both_name(rows: list[list[str]], is_square: bool) -> bool:
    """Whether the first row and column of a DataFrame without labels could be names, with a corner between them."""
    (corner, *top), side = rows[0], [own[0] for own in rows[1:]]
    inside = [cell for own in rows[1:] for cell in own[1:]]
    are_small = styles([corner, *top, *side]) <= {"a", "a1"}
    is_payoff = are_small or corner.startswith("(") or symbols_of([corner]) & symbols_of(inside)
    if is_payoff or not (top[1:] and side[1:] and are_words([corner])):
        return False
    lines = (top, side), (side, top)
    return any(could_name(other) and _may_name(own, corner, other, inside, is_square) for own, other in lines)


def _are_formulas_of(headings: list[str], cells: Iterable[str]) -> bool:
    """Whether they hold a formula, such as -c or a k beside a number, and share a symbol with the payoffs."""
    has_number = not all(map(is_word, headings))
    formulas = [own for own in headings if is_word(own) and (has_number or COMPUTED(own))]
    return bool(formulas) and all(map(is_readable, formulas)) and not symbols_of(headings).isdisjoint(symbols_of(cells))


def names_in(labels: Sequence[object]) -> list[str] | None:
    """None for pandas' own numbering."""
    texts = [str(label).strip() for label in labels]
    return None if list(labels) == list(range(len(labels))) and "False" not in texts else texts


def lacks_header(frame: "DataFrame") -> bool:
    """With header=None and index_col=0, read_csv counts the columns from 1."""
    return bool(frame.index.name == 0 and list(frame.columns) == list(range(1, frame.shape[1] + 1)))


def has_payoffs_for_labels(frame: "DataFrame") -> bool:
    """Whether read_csv took a first row of payoffs for headings: formulas, or numbers that are no count."""
    labels = list(frame.columns)
    if names_in(frame.index) or frame.index.name or set(labels) == set(map(str, frame.index)):
        return False
    if all(isinstance(own, str) for own in labels) and _are_formulas_of(labels, map(_text, frame.to_numpy().flat)):
        return True
    numbers = [isinstance(own, str) and _AS_HEADING.fullmatch(own) for own in labels]
    return len(labels) > 1 and (any(numbers) if len(frame) == 1 else all(numbers) and not is_count(labels))


def _text(cell: object) -> str:
    """`str` would refuse a number of thousands of digits."""
    return as_text(Fraction(cell)) if isinstance(cell, int | Fraction) else str(cell).strip()


def _may_hold_names(what: str, options: str) -> InputError:
    return InputError(
        f"the {what} may hold names; give {options} to pandas. If these are payoffs, label the rows and the"
        " columns, or pass frame.to_numpy()"
    )


def refuse_names_inside(frame: "DataFrame", symmetric: bool) -> None:
    """Beside a margin that pandas has numbered."""
    values, beside, above = frame.to_numpy(), names_in(frame.index), names_in(frame.columns)
    if lacks_header(frame):
        above = None
    # A player's name in a merged cell labels one row or column, and leaves the actions' names among the payoffs.
    gaps = [_UNNAMED(str(own)) for own in frame.columns.get_level_values(-1)]
    is_above, is_beside = any(gaps[1:]), bool(gaps[0] and beside and "Unnamed: 0" not in frame.columns)
    if is_beside and len(gaps) == 2:  # it heads the second of two columns
        is_above, is_beside = True, False
    above, beside = None if is_above else above, None if is_beside else beside
    is_square = symmetric and len(frame) == frame.shape[1]
    are_numbered = beside and frame.index.dtype.kind == "i" and frame.index.name is None
    if are_numbered and above and all(map(is_word, [*above, *map(_text, values[:, 0])])):
        beside, is_square = None, True  # perhaps by pandas, before sorting or filtering. They vouch as a square does
    is_bare = not (above or beside) and isinstance(values[0, 0], str)
    if is_bare and _may_both_name([list(map(_text, row)) for row in values], is_square):
        raise _may_hold_names("first row and column", "header=0 and index_col=0")
    margins = [
        ("first row", values, above, beside, f"header={int(is_above)}", is_square),
        ("first column", values.T, beside, above, "index_col=" + ("[0, 1]" if is_beside else "0"), is_square),
        ("last column", values.T[::-1], beside or symmetric, above and above[::-1], "index_col=-1", True),
    ]
    for what, lines, labels, across, option, is_vouched in margins:
        line, inside = list(map(_text, lines[0])), map(_text, lines[1:].flat)
        corner, *others = across or [""] * len(lines)
        is_suspect = not labels and (not is_vouched or any(map(is_word, line)))
        if is_suspect and _may_name(line, corner, others, inside, is_vouched):
            raise _may_hold_names(f"{what} ({brief(', '.join(line))})", option)


def refuse_profiles(frame: "DataFrame") -> None:
    above = names_in(frame.columns)
    if frame.shape[1] == 1 and frame.index.nlevels == 2 and frame.index.unique(0).size > 1:  # as groupby and stack give
        raise InputError("each line seems to hold one profile; unstack() makes a table of them")
    if frame.index.dtype.kind == "i" and frame.shape[1] < 6:
        rows = [list(map(_text, row)) for row in frame.to_numpy()]
        if all(cell[:1].isalpha() for row in rows for cell in row[:2]):  # perhaps sorted, or with no heading
            refuse_list_of_profiles([Row(line, cells) for line, cells in enumerate(rows)])
        if above and not names_in(frame.index):
            refuse_list_of_profiles([Row(line, cells) for line, cells in enumerate([above, *rows])])
    elif above and min(frame.shape) < 3 and (beside := names_in(frame.index)):
        corner = " \\ ".join(str(axis.name) for axis in frame.axes if axis.name)
        named = ([name, *map(_text, row)] for name, row in zip(beside, frame.to_numpy(), strict=True))
        refuse_list_of_profiles([Row(line, cells) for line, cells in enumerate([[corner, *above], *named])])
