"""Two actions, under every dynamic: the better action's share grows until the payoffs tie or it is alone."""

from typing import Protocol

from flint import fmpq

from verify.exact.linear import Matrix, Vector
from verify.exact.reals import Exact

_PURE: list[list[Exact]] = [[fmpq(1), fmpq(0)], [fmpq(0), fmpq(1)]]


class Sign(Protocol):
    def __call__(self, value: Exact, weakly: bool = False) -> int:
        """The sign of a value that may hold symbols. Weakly, 1 may also stand for "not negative"."""


def _edges(matrix: Matrix) -> list[Exact]:
    """How much better each action does against itself than the other does against it."""
    return [matrix[0][0] - matrix[1][0], matrix[1][1] - matrix[0][1]]


def _tie(matrix: Matrix) -> list[Exact]:
    first, second = _edges(matrix)
    return [second / (first + second), first / (first + second)]


def limit_from(matrix: Matrix, start: Vector, sign: Sign) -> list[Exact] | None:
    """None if the payoffs tie at the start."""
    edges = _edges(matrix)
    ahead = sign(edges[0] * start[0] - edges[1] * start[1])
    if not ahead:
        return None
    better = 0 if ahead > 0 else 1
    return _PURE[better] if sign(edges[better], weakly=True) >= 0 else _tie(matrix)


def shares(matrix: Matrix, sign: Sign) -> list[tuple[list[Exact], Exact]]:
    """Each limit that attracts, with its share. There is none if the two actions always earn the same."""
    if len(matrix) == 1:
        return [([fmpq(1)], fmpq(1))]
    first, second = map(sign, _edges(matrix))
    if first == second:
        if first > 0:
            return list(zip(_PURE, _tie(matrix)[::-1], strict=True))
        return [(_tie(matrix), fmpq(1))] if first else []
    return [(_PURE[first < second], fmpq(1))]
