"""Payoffs in pandas DataFrames, whose labels and not whose order say which action is which."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from verify.base.errors import InputError, brief
from verify.games.arrays import rows_of
from verify.games.cells import payoffs_in, refuse_dates, refuse_summaries

if TYPE_CHECKING:
    from pandas import DataFrame


def _names(labels: Sequence[object]) -> list[str] | None:
    """None for pandas' own numbering."""
    return None if list(labels) == list(range(len(labels))) else [str(label).strip() for label in labels]


def _order(labels: Sequence[object], wanted: list[str] | None) -> list[int]:
    own = _names(labels)
    if own is not None and wanted is None:
        wanted = list(map(str, range(len(own)))) if all(map(str.isdecimal, own)) else None
    if own is None and sorted(wanted or ()) == sorted(numbers := list(map(str, labels))):
        own = numbers
    if own is None or wanted is None or own == wanted:
        return list(range(len(labels)))
    if sorted(set(own)) != sorted(wanted):
        raise InputError(
            f"the labels {brief(', '.join(own))} and {brief(', '.join(wanted))} should name the same actions. For"
            " single payoffs of two different roles, give zero_sum=True or common=True to verify.load"
        )
    return list(map(own.index, wanted))


def _like(labels: Sequence[object], model: Sequence[object]) -> list[int]:
    """Labels that are equal may be spelled otherwise, as 1, 1.0 and True are."""
    places = {label: place for place, label in enumerate(labels)}
    is_permuted = len(places) == len(labels) == len(model) and places.keys() == set(model)
    return [places[label] for label in model] if is_permuted else list(range(len(labels)))


def _refuse_misread(frame: "DataFrame", symmetric: bool) -> None:
    """What a CSV file may not hold is no clearer once pandas has read it."""
    values, labels = frame.to_numpy(), list(frame.columns)
    refuse_summaries(list(frame.index), labels, list(values))
    are_words = [all(isinstance(cell, str) and cell[:1].isalpha() for cell in column) for column in values.T]
    may_be_names = not symmetric and _names(labels) and not _names(frame.index) and are_words[0] and not are_words[-1]
    if may_be_names or "Unnamed: 0" in labels:
        name = brief(labels[0]) if may_be_names else "Unnamed: 0"
        raise InputError(
            f"the column {name} seems to hold the rows' names; give index_col=0 to pandas, or label the rows"
        )
    if values.size and values.dtype.kind == "O":
        cells = dict.fromkeys(cell.strip() if isinstance(cell, str) else "1" for cell in values.flat)
        refuse_dates(cells, lambda _: "the DataFrame")
        if pairs := [cell for cell, own in payoffs_in(cells, lambda _: "the DataFrame", False).items() if own[1:]]:
            raise InputError(f"the DataFrame holds the pair {brief(pairs[0])}; give one frame for each player")


def _cells(frame: "DataFrame") -> object:
    """Columns of several types are taken apart, since a common one would widen a float32 or round a large integer."""
    if len(kinds := set(frame.dtypes)) > 1 and all(own.kind in "iuf" for own in kinds):
        return list(zip(*(rows_of(column) or () for _, column in frame.items()), strict=True))
    return frame.to_numpy()


def aligned(frames: Sequence["DataFrame"], actions: object, symmetric: bool = False) -> tuple[list[object], object]:
    """Their arrays in the order of the first frame, or of `actions` if those are its labels, and the actions' names."""
    for frame in frames:
        _refuse_misread(frame, symmetric)
    rows, columns = frames[0].index, frames[0].index if symmetric else frames[0].columns
    frames = [frame.iloc[_like(frame.index, rows), _like(frame.columns, columns)] for frame in frames]
    first = frames[0]
    sides = [_names(first.index), _names(first.index if symmetric else first.columns)]
    for player, given in enumerate((rows_of(actions) or ())[:2]):
        names = list(map(str, rows_of(given) or ()))
        if sorted(names) == sorted(sides[player] or ()):
            sides[player] = names
    arrays = [_cells(frame.iloc[_order(frame.index, sides[0]), _order(frame.columns, sides[1])]) for frame in frames]
    if symmetric and sides[0] is None and (above := _names(first.columns)) and not all(map(str.isdecimal, above)):
        sides = [above, above]
    if actions is None and any(sides):
        actions = [names or range(1, count + 1) for names, count in zip(sides, first.shape, strict=True)]
    return list(arrays), actions
