"""Gains from deviating, welfare W and instability S (Pradelski and Young, (4) to (6))."""

from collections.abc import Callable, Iterator, Sequence
from operator import sub
from typing import TypeVar, cast

T = TypeVar("T")  # any kind of number
Tables = Sequence[Sequence[T]]
Best = Callable[[Sequence[T]], T]


def lines(shape: Sequence[int], strides: Sequence[int], player: int) -> Iterator[slice]:
    """For each choice of the others, the positions among which `player` chooses."""
    stride, block = strides[player], strides[player] * shape[player]
    for start in range(0, strides[0] * shape[0], block):
        for first in range(start, start + stride):
            yield slice(first, start + block, stride)


def _side_by_side(size: int, stride: int, actions: int) -> Iterator[list[slice]]:
    """A slice for each action of a player, whose kth positions differ in that action alone. They are few and long."""
    block = stride * actions
    if stride * block < size:
        return ([slice(first + a * stride, size, block) for a in range(actions)] for first in range(stride))
    return (
        [slice(first + a * stride, first + (a + 1) * stride) for a in range(actions)] for first in range(0, size, block)
    )


def gains(
    tables: Tables[T], shape: Sequence[int], strides: Sequence[int], best: Best[T] | None = None
) -> list[list[T]]:
    """For each player and profile, the most that the player gains by moving alone."""
    result = []
    for player, table in enumerate(tables):
        top = list(table)
        for columns in _side_by_side(len(table), strides[player], shape[player]):
            bests = list(map(best or cast("Best[T]", max), zip(*(table[column] for column in columns), strict=True)))
            for column in columns:
                top[column] = bests
        result.append(list(map(sub, top, table)))
    return result


def welfare(tables: Tables[T]) -> list[T]:
    return list(map(cast("Best[T]", sum), zip(*tables, strict=True)))


def instability(gains_by_player: Tables[T], best: Best[T] | None = None) -> list[T]:
    return list(map(best or cast("Best[T]", max), zip(*gains_by_player, strict=True)))
