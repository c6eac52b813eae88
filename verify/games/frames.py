"""Payoffs in pandas DataFrames, whose labels and not whose order say which action is which."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, cast

from verify.base.errors import InputError, brief
from verify.exact.expressions import DECIMAL
from verify.games.arrays import has_labels, is_frame, rows_of
from verify.games.cells import payoffs_in, refuse_summaries
from verify.games.grids import TURNED, are_turned
from verify.games.unlabelled import has_payoffs_for_labels, lacks_header, names_in, refuse_names_inside, refuse_profiles

if TYPE_CHECKING:
    from pandas import DataFrame, Index

_ENDS = ("(source|from|src|origin)([ _]?state)?", "(target|to|dst|dest|destination|next)([ _]?state)?")


def _keys(labels: Sequence[object]) -> list[str]:
    """Different numbers go by value: read_csv keeps a heading 1 as text, but may make 1.0 of a row's."""
    texts = [str(label).strip() for label in labels]
    values = [str(float(text) + 0) if DECIMAL.fullmatch(text[text[:1] in "+-" :]) else text for text in texts]
    return values if len(set(values)) == len(values) else texts


def _matched(labels: Sequence[object], wanted: Sequence[object]) -> list[int] | None:
    """Their order, if both list the same actions."""
    own, model = _keys(labels), _keys(wanted)
    return list(map(own.index, model)) if sorted(set(own)) == sorted(model) and len(own) == len(model) else None


def _order(labels: Sequence[object], wanted: list[str] | None) -> list[int]:
    if order := _matched(labels, wanted or range(len(labels))):
        return order
    own = names_in(labels)
    if own and wanted is None and all(map(str.isdecimal, own)):
        wanted = list(map(str, range(len(own))))
    if own is None or wanted is None or own == wanted:
        return list(range(len(labels)))
    raise InputError(
        f"the labels {brief(', '.join(own))} and {brief(', '.join(wanted))} should name the same actions. For"
        " single payoffs of two different roles, give zero_sum=True or common=True to verify.load"
    )


def _refuse_moved(labels: list[str], names: list[str]) -> None:
    """New names go by position, which `pivot` sorts. So they may not spell or shorten the labels in another order."""

    def is_like(name: str, label: str) -> bool:
        return name[:1].isalpha() and all(a == b for a, b in zip(name.casefold(), label.casefold(), strict=False))

    is_moved = len(names) == len(labels) and not all(map(is_like, names, labels))
    likes = [[is_like(name, label) for label in labels] for name in names] if is_moved else []
    if likes and all(map(any, (*likes, *zip(*likes, strict=True)))):
        raise InputError(
            f"the actions {brief(', '.join(names))} seem to be the labels {brief(', '.join(labels))} in another order."
            " Name them alike, or use one order"
        )


def _ends(labels: Sequence[object]) -> list[list[int]]:
    """The places of those that name where a step starts, and of those that name where it ends."""
    return [[k for k, own in enumerate(labels) if re.fullmatch(end, str(own).strip().lower())] for end in _ENDS]


def _refuse_misread(frame: "DataFrame", symmetric: bool, is_single: bool) -> None:
    """What a CSV file may not hold is no clearer once pandas has read it."""
    values, labels = frame.to_numpy(), list(frame.columns)
    if all(_ends(labels)) and not any(_ends(frame.index)):
        raise InputError("the DataFrame lists steps between states; give it to verify.Chain(None, frame)")
    refuse_summaries(list(frame.index), labels, list(values), is_single)
    if values.size:
        refuse_profiles(frame)
        refuse_names_inside(frame, symmetric)
    if "Unnamed: 0" in labels:
        raise InputError("the column Unnamed: 0 seems to hold the rows' names; give index_col=0 to pandas")
    if not symmetric and has_payoffs_for_labels(frame):
        raise InputError(
            f"the labels {brief(', '.join(labels))} seem to be payoffs; give header=None to pandas, or label the rows"
        )
    if values.size and values.dtype.kind == "O":
        cells = dict.fromkeys(cell.strip() if isinstance(cell, str) else "1" for cell in values.flat)
        payoffs = payoffs_in(cells, lambda _: "a cell of the DataFrame", False, ())
        if pairs := [cell for cell, own in payoffs.items() if own[1:]]:
            raise InputError(f"the DataFrame holds the pair {brief(pairs[0])}; give one frame for each player")


def _refuse_bits(margins: Sequence["Index"]) -> None:
    """Of one player. By value and by position, True, False beside 0, 1 would be matched in opposite ways."""
    labelled = [list(own) for own in margins if type(own).__name__ != "RangeIndex" and list(own) in ([0, 1], [1, 0])]
    if any(a != b and not _matched(a, b) for a, b in combinations(labelled, 2)):
        raise InputError("True and False label one margin, and 1 and 0 another; label both alike")


def _refuse_turned(first: "DataFrame", last: "DataFrame") -> None:
    """By the names of the axes. The rows' name alone says nothing, since read_csv takes it from any corner."""
    players = [own.name for own in first.axes]
    if players[1] is None:
        return
    if are_turned(*map(str, players)):
        raise InputError(TURNED)
    is_swapped = [own.name for own in last.axes] == players[::-1] != players
    # Names such as own and other are rightly swapped, which the labels may show. first.T makes a symmetric game.
    is_upright = _matched(last.index, first.index) and not _matched(last.index, first.columns)
    if is_swapped and not (is_upright or last.equals(first.T)):
        raise InputError(
            f"the rows are {brief(players[0])} in one frame and {brief(players[1])} in the other, but player 1 chooses"
            " the row in both. If that is so already, mend the names with rename_axis. If not, transpose the second"
        )


def _cells(frame: "DataFrame") -> object:
    """Columns are taken apart where a common type would widen a float32 or round a large integer."""
    kinds = set(frame.dtypes)
    if (len(kinds) > 1 or "Float32" in map(str, kinds)) and all(own.kind in "iuf" for own in kinds):
        return list(zip(*(rows_of(column) or () for _, column in frame.items()), strict=True))
    return frame.to_numpy()


def _stacked(array: object) -> object:
    """A list of Series as the DataFrame that has them for rows. Anything else stays."""
    if not isinstance(array, list | tuple) or not all(hasattr(row, "iloc") and not is_frame(row) for row in array):
        return array
    if len(set(map(len, array))) != 1:
        return array
    from pandas import DataFrame

    top, names = array[0].index, [row.name for row in array]
    cells = [rows_of(row.iloc[_order(row.index, names_in(top))]) for row in array]
    are_named = None not in names and len(set(names)) == len(names)
    return DataFrame(cells, index=names if are_named else None, columns=top, dtype=object)


def _axes(array: object, depth: int = 0) -> Iterator[tuple[int, list[str]]]:
    """Each list of labels within nested lists, and the dimension that it labels."""
    if hasattr(array, "axes"):
        yield from ((k, list(map(str, own))) for k, own in enumerate(array.axes, depth))
    elif isinstance(array, list | tuple) and has_labels(array):
        for row in array:
            yield from _axes(row, depth + 1)


def _refuse_reordered(arrays: Sequence[object], actions: object, symmetric: bool, are_frames: bool) -> None:
    """What has no labels could follow either of two orders, so there must be only one."""
    named = [(k, list(map(str, rows_of(own) or ()))) for k, own in enumerate(rows_of(actions) or ())]
    axes = [(0 if symmetric else k, own) for array in arrays for k, own in _axes(array)]
    numbered = {k for k, own in axes if own == list(map(str, range(len(own))))}
    orders: dict[tuple[int, frozenset[str]], list[str]] = {}
    for depth, own in (*((0 if symmetric else k, own) for k, own in named), *axes):
        # A frame's own numbering is a label like any other only beside the same numbers.
        if are_frames and (depth not in numbered or _matched(own, range(len(own)))):
            continue
        if _keys(own) != _keys(first := orders.setdefault((depth, frozenset(_keys(own))), own)):
            raise InputError(
                f"the labels {brief(', '.join(own))} and {brief(', '.join(first))} are in different orders, and not all"
                " rows and columns have labels. Label them all, or use one order"
            )


def aligned(arrays: Sequence[object], actions: object, symmetric: bool = False) -> tuple[Sequence[object], object]:
    """The arrays, of which some have labels, and the actions' names."""
    stacked = list(map(_stacked, arrays))
    frames = [cast("DataFrame", own) for own in stacked if is_frame(own)]
    _refuse_reordered(stacked, actions, symmetric, are_frames := len(frames) == len(arrays) <= 2)
    if are_frames:
        return _aligned_frames(frames, actions, symmetric)
    if frames and len(arrays) == 2:
        (cells,), actions = _aligned_frames(frames, actions, symmetric)
        return [cells if is_frame(own) else own for own in stacked], actions
    return arrays, actions


def steps(table: object, only_orders: bool) -> object:
    """A chain's rows as (from, to, entry), by the headings of the columns where those say which is which."""
    if not is_frame(frame := cast("DataFrame", _stacked(table))) or len(labels := list(frame.columns)) != 3:
        return table
    if names_in(labels) and set(labels) == set(frame.index):
        raise InputError("this DataFrame looks like a matrix. Give it the columns from, to and probability")
    ends = _ends(labels)
    order = [own[0] for own in ends] if list(map(len, ends)) == [1, 1] else [0, 1]
    order += {0, 1, 2} - set(order)
    names = [str(labels[k]).strip().lower() for k in order]
    meant, other = ("resist", "prob") if only_orders else ("prob", "resist")
    is_misplaced = any(own not in ([], [k]) for own, k in zip(ends, order, strict=False))
    if is_misplaced or names[2].startswith(other) or any(name.startswith((meant, other)) for name in names[:2]):
        wanted = "resistance" if only_orders else "probability; resistances are given as resistances="
        raise InputError(f"the columns are {brief(', '.join(map(str, labels)))}, but should be from, to and {wanted}")
    return list(zip(*(rows_of(frame.iloc[:, k]) or () for k in order), strict=True))


def _aligned_frames(frames: Sequence["DataFrame"], actions: object, symmetric: bool) -> tuple[list[object], object]:
    """Their arrays in the order of the first frame, or of `actions` if those are its labels, and the actions' names."""
    for frame in frames:
        _refuse_misread(frame, symmetric, len(frames) == 1)
    for axes in [(0, 1)] if symmetric else [(0,), (1,)]:
        _refuse_bits([frame.axes[k] for frame in frames for k in axes])
    first, is_counted = frames[0], False
    if not symmetric:
        _refuse_turned(first, frames[-1])
    if symmetric and lacks_header(first) and len(first) == first.shape[1]:
        frames = [first := first.set_axis(first.index, axis=1)]
    if symmetric and not names_in(first.index) and (above := names_in(first.columns)) and len(above) == len(first):
        order = _order(first.columns, None)
        # pandas' own numbering, which read_csv brings back as text
        is_counted = all(map(str.isdecimal, above)) or not names_in(first.columns[order])
        frames = [first := first.set_axis([above[k] for k in order])]
    sides = [names_in(first.index), names_in(first.index if symmetric else first.columns)]
    for player, given in enumerate((rows_of(actions) or ())[:2]):
        names = list(map(str, rows_of(given) or ()))
        if _matched(sides[player] or [], names):
            sides[player] = names
        _refuse_moved(sides[player] or [], names)
    arrays = [_cells(frame.iloc[_order(frame.index, sides[0]), _order(frame.columns, sides[1])]) for frame in frames]
    if actions is None and any(sides) and not is_counted:
        actions = [names or range(1, count + 1) for names, count in zip(sides, first.shape, strict=True)]
    return list(arrays), actions
