"""Sets of rest points that no polytope describes. Each is known by points of it, and by segments between them."""

from collections import deque
from collections.abc import Sequence
from math import dist

from flint import fmpq

from verify.exact.linear import Vector
from verify.exact.quantities import to_float
from verify.kernel.dynamics.catalogue import BNN, Law
from verify.kernel.dynamics.equilibria import support_of
from verify.kernel.dynamics.limits import POINT, SET, Limit
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.vanishing import is_at_rest, vanishes
from verify.kernel.dynamics.velocities import Field
from verify.search.basins.kinks import has_kinks

PIECES = 128  # of a segment, which is halved again and again round a kink that it crosses
KEPT = 32  # points of a set, to any of which a new one may be joined


def spanning(model: Model, is_used: Sequence[object]) -> list[list[int]]:
    """The moves that span a face."""
    faces = [[k for k in block if is_used[k]] for block in model.blocks]
    return [[(i == k) - (i == own[0]) for i in range(model.size)] for own in faces for k in own[1:]]


def towards(model: Model, point: Vector, k: int, part: fmpq) -> Vector:
    """The point after this part of a population has switched to its action k."""
    block = model.blocks[model.owner[k]]
    return [own + (int(i == k) - own) * int(i in block) * part for i, own in enumerate(point)]


def inside(population: Population, near: Vector) -> Vector | None:
    """This point or one beside it, if all of its face is at rest round that."""
    model, places = population.model, [near]
    axes = [[fmpq(entry, 10**6) for entry in move] for move in spanning(model, near)]
    if has_kinks(population):  # paths from outside stop at the kink round a set
        places += ([a + side * b for a, b in zip(near, own, strict=True)] for side in (100, -100) for own in axes)
        places += (towards(model, near, k, fmpq(1, 1000)) for k in support_of(near))  # or at a corner of it
    return next((own for own in places if axes and vanishes(population.field.velocity, own, axes)), None)


class Continua:
    """An answer tells such sets apart only by their supports. So of each support, just one is a basin."""

    def __init__(self, population: Population) -> None:
        self.population = population
        # The replicator also rests where an unused action is better, but `bnn` rests only at equilibria.
        bnn = Field(Law(BNN, fmpq(1), imitates=False), population.model)
        self.field = bnn if population.law.rests_at_ties else population.field
        self.known: dict[tuple[int, ...] | None, list[Vector]] = {}
        self.has_others = False

    def _are_joined(self, a: Vector, b: Vector) -> bool:
        """Whether the segment is at rest, but for slivers that are tested only at their middles."""
        pieces = deque([(a, b)])
        for _ in range(PIECES):
            a, b = pieces.popleft()
            middle = [(p + q) / 2 for p, q in zip(a, b, strict=True)]
            if not is_at_rest(self.field.velocity, middle):
                return False
            if not vanishes(self.field.velocity, middle, [[p - q for p, q in zip(a, middle, strict=True)]]):
                pieces += (a, middle), (middle, b)
            if not pieces:
                break
        return True

    def basin(self, limit: Limit) -> Limit | None:
        """The set that an exact limit lies on, or None if that is not shown to be the basin. Any other is its own."""
        if (point := limit.point) is None:
            return limit
        if limit.kind == POINT:  # which may be the end of a set
            beside = has_kinks(self.population) and inside(self.population, point)
            if not (beside and self._are_joined(point, beside)):
                return limit
        known = self.known.setdefault(limit.support, [])
        # A short segment crosses the fewest kinks, each of which is slow to test.
        known.sort(key=lambda own: dist(map(to_float, own), map(to_float, point)))
        if not any(self._are_joined(point, own) for own in known or [point]):
            self.has_others = True
            return None
        if len(known) < KEPT:
            known.append(point)
        return Limit(SET, limit.support)
