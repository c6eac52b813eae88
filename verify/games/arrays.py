"""Users' nested payoff arrays as flat lists. In a flat list the last player's action varies fastest."""

from collections.abc import Sequence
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
