"""Nested payoff arrays to flat lists and back. In a flat list the last player's action varies fastest."""

from collections.abc import Sequence
from itertools import islice, product
from typing import Any

from verify.base.errors import InputError, brief


def rows_of(array: Any) -> Sequence[Any] | None:
    """The items of a list, or of a numpy or sympy array; None for a single entry."""
    if isinstance(array, (list, tuple, range)):
        return array
    if not getattr(array, "shape", ()):
        return None
    if hasattr(array, "to_numpy"):
        array = array.to_numpy()
    if hasattr(array, "dtype") and array.dtype.kind == "f" and array.dtype.itemsize != 8:
        # tolist() would widen a float32 to a double, which prints differently.
        return list(array if hasattr(array, "mask") else array.__array__())
    rows: Sequence[Any] = array.tolist()
    return rows


def spell_shape(shape: Sequence[int]) -> str:
    return "x".join(map(str, shape))


def flatten(array: Any, shape: Sequence[int], name: str) -> list[Any]:
    level = [array]
    for depth, length in enumerate(shape):
        deeper: list[Any] = []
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


def nest(flat: Sequence[Any], shape: Sequence[int]) -> list[Any]:
    level = list(flat)
    for length in reversed(shape[1:]):
        level = [level[start : start + length] for start in range(0, len(level), length)]
    return level
