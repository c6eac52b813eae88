"""Connected sets of rest points, which under imitation need hold no equilibrium."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations, islice, product
from math import prod
from operator import add

from flint import fmpq

from verify.base.errors import LimitError
from verify.exact.linear import Vector, dot
from verify.kernel.dynamics.catalogue import Law
from verify.kernel.dynamics.equilibria import support_of
from verify.kernel.dynamics.limits import POINT, SET, Limit
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.sets import corners, equilibria_on
from verify.kernel.dynamics.vanishing import is_at_rest, vanishes
from verify.kernel.dynamics.velocities import Field

MAX_JOINED = 255  # faces
NUDGE = fmpq(1, 10**9)  # the length of the axes on which the field must vanish: short, to miss its kinks
Face = tuple[int, ...]


def faces_of(model: Model) -> Iterator[Face]:
    parts = [[own for size in range(len(b)) for own in combinations(b, size + 1)] for b in model.blocks]
    return (tuple(chain(*own)) for own in product(*parts))


def pieces_on(model: Model, faces: Iterable[Face], beaten: Sequence[int] = ()) -> dict[Face, Sequence[Vector]]:
    """The corners of the mixes at which a face's actions tie, for each face that has such a mix inside it."""
    found = ((face, corners(model, face, face, beaten)) for face in faces)
    return {face: points for face, points in found if {k for own in points for k in support_of(own)} == set(face)}


def joined(pieces: Mapping[Face, Sequence[Vector]]) -> list[list[Face]]:
    """The connected sets. A piece meets that of each of its corners' supports, and those are all the meetings."""
    groups = {face: {face} for face in pieces}
    for face, points in pieces.items():
        merged = groups[face].union(*(groups.get(tuple(support_of(point)), ()) for point in points))
        groups.update(dict.fromkeys(merged, merged))
    return list({min(group): sorted(group) for group in groups.values()}.values())


def _among_ties(model: Model, limit: Limit, point: Vector) -> Limit:
    """With linear payoffs. The set holds `point`, and at each of its states the actions in use tie."""
    used, payoffs = tuple(support_of(point)), [dot(row, point) for row in model.matrix]
    earned = {model.owner[k]: payoffs[k] for k in used}
    tied = [j for j, own in enumerate(payoffs) if j not in used and own == earned[model.owner[j]]]
    near = ((*used, *own) for size in range(len(tied) + 1) for own in combinations(tied, size))
    with suppress(LimitError):  # only a set has so many corners
        if all(len(corners(model, face, face)) == 1 for face in islice(near, MAX_JOINED)):
            return limit
        if prod(2**size - 1 for size in model.sizes) <= MAX_JOINED:
            (faces,) = (own for own in joined(pieces_on(model, faces_of(model))) if used in own)
            best = [support_of(own) for face in faces for own in equilibria_on(model, face)]
            return replace(limit, kind=SET, support=tuple(sorted({*chain(*(best or faces))})))
    return replace(limit, kind=SET, support=None)


def _on_flat_face(field: Field, limit: Limit, point: Vector, is_nash: bool) -> Limit:
    """The field vanishes round the point on its face or, unless it is an equilibrium, on one with a further action."""
    model, used = field.model, support_of(point)
    first = {model.owner[k]: k for k in used}
    for face in (used, *(sorted([*used, j]) for j in range(model.size) if j not in used and not is_nash)):
        moves = [(k, first[model.owner[k]]) for k in face if k not in first.values()]
        axes = [[NUDGE * (int(i == k) - int(i == own)) for i in range(model.size)] for k, own in moves]
        is_likely = axes and is_at_rest(field.velocity, list(map(add, point, axes[-1])))
        if is_likely and vanishes(field.velocity, point, axes):
            return replace(limit, kind=SET, support=tuple(face))
    return limit


def placed(law: Law, model: Model, limit: Limit, is_nash: bool) -> Limit:
    """The limit, with the kind and the support of the continuum of rest points that it lies on, if one is found."""
    point = limit.point
    if not (model.matrix and law.rests_at_ties):
        is_open = limit.kind == POINT and not law.jumps
        return _on_flat_face(Field(law, model), limit, point, is_nash) if point and is_open else limit
    if point is None and limit.kind == SET and limit.bounds:
        used = [k for k, (_, high) in enumerate(limit.bounds) if high > 0]
        with suppress(LimitError):
            point = next(iter(corners(model, used, used)), None)
    return _among_ties(model, limit, point) if point and law.imitates and not law.may_wait else limit
