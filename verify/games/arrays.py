"""Users' nested payoff arrays as flat lists. In a flat list the last player's action varies fastest."""

from collections.abc import Iterable, Sequence
from itertools import islice, product
from math import prod
from typing import TYPE_CHECKING, cast

from verify.base.errors import InputError, LimitError, brief
from verify.games.normal_form import spell_shape

if TYPE_CHECKING:
    from numpy import generic
    from numpy.typing import NDArray

MAX_PAYOFFS = 10_000_000
MAX_PLAYERS = 32


def check_size(shape: Sequence[int]) -> None:
    if len(shape) > MAX_PLAYERS:
        raise LimitError(f"the game has {len(shape)} players, and the limit is {MAX_PLAYERS}")
    if len(shape) * prod(shape) > MAX_PAYOFFS:
        raise LimitError(f"a {brief(spell_shape(shape))} game is too large: the limit is {MAX_PAYOFFS:,} payoffs")


def rows_of(array: object) -> Sequence[object] | None:
    """The items of a list, or of a numpy or sympy array; None for a single entry."""
    if isinstance(array, (list, tuple, range)):
        return array
    if not getattr(array, "shape", ()):
        return None
    own = cast("NDArray[generic]", array.to_numpy() if hasattr(array, "to_numpy") else array)
    if hasattr(own, "dtype") and own.dtype.kind == "f" and own.dtype.itemsize != 8:
        # tolist() would widen a float32 to a double, which prints differently.
        return list(own if hasattr(own, "mask") else own.__array__())
    return cast(list[object], own.tolist())


def is_frame(array: object) -> bool:
    return hasattr(array, "columns") and hasattr(array, "iloc")


def has_labels(array: object, depth: int = MAX_PLAYERS) -> bool:
    """Whether it is a DataFrame or a Series, or a list that has one, or starts with such a list."""
    if not (isinstance(array, list | tuple) and array and depth):
        return hasattr(array, "iloc")
    return any(hasattr(row, "iloc") for row in array) or has_labels(array[0], depth - 1)


def _labels(index: Iterable[object]) -> list[str]:
    """A DataFrame's `value_counts` puts each label in a tuple."""
    return [str(own[0] if isinstance(own, tuple) and len(own) == 1 else own) for own in index]


def by_name(array: object, names: object) -> Sequence[object]:
    """Its rows, if any, in the order of `names` where pandas labels them with just those, and does not just count."""
    rows = rows_of(array) or ()
    wanted = list(map(str, rows_of(names) or range(1, len(rows) + 1)))
    labels = _labels(array.index) if hasattr(array, "iloc") and hasattr(array, "index") else []
    are_names = labels != list(map(str, range(len(labels)))) and sorted(labels) == sorted(wanted)
    if not are_names and len(labels) == len(wanted):
        loose = [[name.strip().casefold() for name in own] for own in (labels, wanted)]
        words = {name for name in loose[1] if not name.isdecimal()}
        is_moved = any(own in words - {name} for own, name in zip(*loose, strict=True))
        counts = ([str(k + first) for k in range(len(labels))] for first in (0, 1))
        if is_moved or any(labels != own and {*labels} == {*own} for own in counts):  # sorted, perhaps by their values
            raise InputError(f"the labels {brief(', '.join(labels))} should be the actions {brief(', '.join(wanted))}")
    return [rows[labels.index(name)] for name in wanted] if are_names else rows


def in_order(given: object, names: Sequence[object]) -> object:
    """A Series, or one for each population in a list or a DataFrame, in the order of `names`. Anything else stays."""
    if hasattr(given, "iterrows") and hasattr(given, "T"):
        words = {str(name).casefold() for own in names for name in rows_of(own) or () if not str(name).isdecimal()}
        across, down = (words & {*map(str.casefold, _labels(own))} for own in (cast(Iterable[object], given), given.T))
        given = [row for _, row in (given.T if down and not across else given).iterrows()]
    if hasattr(given, "iloc"):
        return by_name(given, names[0] if names else None)
    if isinstance(given, list | tuple) and has_labels(given):
        return [in_order(own, names[k:] or names) for k, own in enumerate(given)]
    return given


def as_lists(array: object) -> object:
    """A vector or a matrix of any kind as plain lists. A single entry stays."""
    if (rows := rows_of(array)) is None:
        return array
    return [row if (items := rows_of(row)) is None else list(items) for row in rows]


def flatten(array: object, shape: Sequence[int], name: str) -> list[object]:
    level = [array]
    for depth, length in enumerate(shape):
        deeper: list[object] = []
        for position, item in enumerate(level):
            rows = rows_of(item)
            if rows is None or len(rows) != length:
                path = next(islice(product(*map(range, shape[:depth])), position, None))
                place = f"row {','.join(str(k + 1) for k in path)} of {name}" if path else name
                found = f"is {brief(repr(item))}" if rows is None else f"has length {len(rows)}"
                raise InputError(f"{place} {found}, but the shape {spell_shape(shape)} needs {length} entries")
            deeper.extend(rows)
        level = deeper
    return level
