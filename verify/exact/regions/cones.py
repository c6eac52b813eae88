"""Convex sets given by linear conditions, strict or not, held as the rays and lines that span their closure.

All numbers are integers. A point x is the ray through (1, x).
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice
from math import gcd
from operator import mul
from random import Random
from typing import NamedTuple

from verify.base.errors import LimitError
from verify.exact.double_description import cut

Vector = tuple[int, ...]
Signs = frozenset[int]

ANY_SIGN: Signs = frozenset((-1, 0, 1))
MAX_RAYS = 5_000


def _dot(a: Vector, b: Vector) -> int:
    return sum(map(mul, a, b))


def _between(a: Vector, at_a: int, b: Vector, at_b: int) -> Vector:
    """The combination of a and b on which a linear function with those values is 0."""
    vector = [at_a * y - at_b * x for x, y in zip(a, b, strict=True)]
    common = gcd(*vector)
    return tuple(entry // common for entry in vector)


class Cone(NamedTuple):
    """Never empty. Bit k of a ray's `tight` says that it meets condition k with equality, as every line does."""

    rays: Sequence[Vector]
    tight: Sequence[int]
    lines: Sequence[Vector]
    strict: int  # a bit for each strict condition
    walls: int

    def signs(self, normal: Vector) -> Signs:
        """Those that the linear function takes."""
        if self.lines and any(_dot(normal, line) for line in self.lines):
            return ANY_SIGN
        found, on_face = set(), -1
        for ray, tight in zip(self.rays, self.tight, strict=True):
            if value := sum(map(mul, normal, ray)):
                found.add(1 if value > 0 else -1)
            else:
                on_face &= tight
        # With one sign, it is 0 only on a face of the closure, and a strict condition may cut that face off whole.
        return frozenset(found | {0} if len(found) == 2 or not on_face & self.strict else found)

    def where(self, normal: Vector, signs: Signs) -> "Cone":
        """The part in which the function has one of these signs. There must be such a part. `!=` cuts nothing."""
        cone = self if -1 in signs else self._cut(normal, 0 not in signs)
        return cone if 1 in signs else cone._cut(tuple(-entry for entry in normal), 0 not in signs)

    def _cut(self, normal: Vector, strictly: bool) -> "Cone":
        bit = 1 << self.walls
        strict = self.strict | bit if strictly else self.strict
        for line in self.lines:
            if slope := _dot(normal, line):
                up = line if slope > 0 else tuple(-entry for entry in line)
                rays, lines = (
                    [_between(up, abs(slope), other, _dot(normal, other)) for other in own if other is not line]
                    for own in (self.rays, self.lines)
                )
                return Cone([*rays, up], [*(own | bit for own in self.tight), bit - 1], lines, strict, self.walls + 1)
        values = [_dot(normal, ray) for ray in self.rays]

        def crossing(a: int, b: int) -> Vector:
            return _between(self.rays[a], values[a], self.rays[b], values[b])

        kept = list(islice(cut(self.rays, self.tight, values, bit, len(normal) - len(self.lines), crossing), MAX_RAYS))
        if len(kept) == MAX_RAYS:
            raise LimitError(f"a region has reached the limit of {MAX_RAYS:,} corners; --set some symbols")
        return Cone([ray for ray, _ in kept], [tight for _, tight in kept], self.lines, strict, self.walls + 1)


def whole_space(dimension: int) -> Cone:
    axes = [tuple(int(j == k) for j in range(dimension + 1)) for k in range(dimension + 1)]
    return Cone([], [], axes, 0, 0).where(axes[0], frozenset([1]))


def inner_point(cone: Cone) -> list[Fraction]:
    """One that is unlikely to lie on a tie that the cone does not force."""
    source = Random(0)
    weighted = [(source.randrange(1, 10**6), own) for own in (*cone.rays, *cone.lines)]
    scale, *values = (sum(w * vector[k] for w, vector in weighted) for k in range(len(cone.rays[0])))
    return [Fraction(value, scale) for value in values]
