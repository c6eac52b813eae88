"""Payoffs in pandas DataFrames, whose labels and not whose order say which action is which."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from verify.base.errors import InputError, brief
from verify.games.arrays import rows_of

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


def aligned(frames: Sequence["DataFrame"], actions: object, symmetric: bool = False) -> tuple[list[object], object]:
    """Their arrays in the order of the first frame, or of `actions` if those are its labels, and the actions' names."""
    first = frames[0]
    sides = [_names(first.index), _names(first.index if symmetric else first.columns)]
    for player, given in enumerate((rows_of(actions) or ())[:2]):
        names = list(map(str, rows_of(given) or ()))
        if sorted(names) == sorted(sides[player] or ()):
            sides[player] = names
    arrays = [frame.iloc[_order(frame.index, sides[0]), _order(frame.columns, sides[1])].to_numpy() for frame in frames]
    if symmetric and sides[0] is None and (columns := _names(first.columns)) and not all(map(str.isdecimal, columns)):
        sides = [columns, columns]
    if actions is None and any(sides):
        actions = [names or range(1, count + 1) for names, count in zip(sides, first.shape, strict=True)]
    return list(arrays), actions
