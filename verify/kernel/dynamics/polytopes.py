"""Convex pieces of a product of simplices by their corners, and their exact volumes."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from math import factorial, prod
from typing import NamedTuple

from flint import fmpq

from verify.exact.double_description import cut
from verify.exact.linear import Vector, absolute_determinant, dot, total
from verify.exact.quantities import Exact, sign


class Piece(NamedTuple):
    """A corner starts with its `size` coordinates, and carries more that are linear in them.

    Bit k of `tight[corner]` says that it lies on the k-th of `walls` hyperplanes.
    """

    sizes: Sequence[int]  # of the simplices
    corners: list[list[Exact]]
    tight: list[int]
    walls: int

    @property
    def size(self) -> int:
        return sum(self.sizes)

    @property
    def dimension(self) -> int:
        return self.size - len(self.sizes)

    def values(self, row: Vector) -> list[Exact]:
        """A linear function of the carried coordinates, at each corner."""
        size = self.size
        return [dot(row, corner[size:]) for corner in self.corners]


def whole(sizes: Sequence[int], corners: list[list[Exact]]) -> Piece:
    """The product of simplices itself, from all its vertices. Each wall is where one coordinate is 0."""
    size = sum(sizes)
    return Piece(sizes, corners, [sum(1 << k for k in range(size) if own[k] == 0) for own in corners], size)


def _cut(piece: Piece, values: Sequence[Exact]) -> Piece | None:
    """The part where a linear function with these values at the corners is not negative, if it has any volume."""
    signs = list(map(sign, values))
    if min(signs) >= 0:
        return piece
    if max(signs) <= 0:
        return None

    def crossing(a: int, b: int) -> list[Exact]:
        t = values[a] / (values[a] - values[b])
        return [x + t * (y - x) for x, y in zip(piece.corners[a], piece.corners[b], strict=True)]

    kept = list(cut(piece.corners, piece.tight, signs, 1 << piece.walls, piece.dimension + 1, crossing))
    return Piece(piece.sizes, [corner for corner, _ in kept], [tight for _, tight in kept], piece.walls + 1)


def split(piece: Piece, rows: Sequence[Vector]) -> list[Piece | None]:
    """For each linear function, the part where it is the first of the least. The parts make up the piece."""
    values = [piece.values(row) for row in rows]
    parts = []
    for own, row in enumerate(rows):
        part = None if values[own] in values[:own] else piece
        for other in rows:
            if part and other is not row:
                part = _cut(part, part.values([a - b for a, b in zip(other, row, strict=True)]))
        parts.append(part)
    return parts


def simplices(piece: Piece) -> list[tuple[int, ...]]:
    """A triangulation: each face is the cone from its first corner over its facets that leave that corner out."""
    walls = {sum(1 << k for k, mask in enumerate(piece.tight) if mask >> wall & 1) for wall in range(piece.walls)}

    @cache
    def within(face: int) -> list[tuple[int, ...]]:
        apex = face & -face
        if face == apex:
            return [(apex.bit_length() - 1,)]
        sides = {face & wall for wall in walls} - {face}
        facets = [a for a in sides if not a & apex and not any(a != b and a & b == a for b in sides)]
        return [(*rest, apex.bit_length() - 1) for facet in facets for rest in within(facet)]

    return within((1 << len(piece.corners)) - 1)


def volume(piece: Piece, triangulation: Sequence[Sequence[int]]) -> Exact:
    """As a share of the whole. In each simplex after the first, one coordinate follows from the others."""
    implied = set(accumulate(piece.sizes))
    starts = [[corner[k] for k in range(piece.size) if k not in implied] for corner in piece.corners]
    unit = fmpq(prod(factorial(size - 1) for size in piece.sizes), factorial(piece.dimension))
    return unit * total([absolute_determinant([starts[k] for k in corners]) for corners in triangulation])
