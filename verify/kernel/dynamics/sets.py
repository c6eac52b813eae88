"""Equilibria of linear payoffs as polytopes, and the connected sets that these make up."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from flint import fmpq

from verify.base.errors import LimitError
from verify.exact.double_description import cut
from verify.exact.linear import Vector, dot
from verify.exact.quantities import Exact, sign
from verify.kernel.dynamics.equilibria import support_of
from verify.kernel.dynamics.limits import SET, Limit
from verify.kernel.dynamics.model import Model

MAX_RAYS, MAX_CORNERS = 300, 1_000
Pattern = tuple[tuple[int, ...], tuple[int, ...]]  # the actions that are used at a point, and the best responses to it


def _cancelled(rays: Sequence[Vector], values: Vector, a: int, b: int) -> Vector:
    """Ray b, plus the multiple of ray a that makes its value 0."""
    factor = values[b] / values[a]
    return [own - factor * other for own, other in zip(rays[b], rays[a], strict=True)] if factor != 0 else rays[b]


def corners(model: Model, allowed: Sequence[int], tied: Sequence[int], beaten: Iterable[int] = ()) -> list[Vector]:
    """Of the mixes of `allowed` at which each population's `tied` actions earn the same, and no `beaten` one more."""
    size, first = model.size, {model.owner[k]: k for k in tied}

    def lag(j: int, ray: Vector) -> Exact:
        return ray[size + first[model.owner[j]]] - ray[size + j]

    def surplus(block: range, ray: Vector) -> Exact:
        return sum((ray[k] for k in block), -sum((ray[k] for k in model.blocks[0]), fmpq(0)))

    # A ray lists its weights, and then the payoffs against them.
    rays: list[Vector] = [[*model.vertex([k]), *(row[k] for row in model.matrix)] for k in allowed]
    for equation in [*(partial(lag, j) for j in tied), *(partial(surplus, block) for block in model.blocks[1:])]:
        values = list(map(equation, rays))
        for pivot in [k for k, value in enumerate(values) if value != 0][:1]:
            rays = [_cancelled(rays, values, pivot, k) for k in range(len(rays)) if k != pivot]
    # Each ray still has a weight that no other has, so these span every solution without a negative weight.
    dimension = len(rays)
    tight = [(1 << dimension) - 1 - (1 << k) for k in range(dimension)]
    walls: list[Callable[[Vector], Exact]] = [partial(lambda k, ray: ray[k], k) for k in allowed]
    walls += [partial(lag, j) for j in beaten]
    for number, wall in enumerate(walls, dimension):
        if min(signs := list(map(sign, values := list(map(wall, rays)))), default=0) < 0:
            kept = list(cut(rays, tight, signs, 1 << number, dimension, partial(_cancelled, rays, values)))
            rays, tight = [ray for ray, _ in kept], [own for _, own in kept]
        if len(rays) > MAX_RAYS:
            raise LimitError(f"a set of rest points has more than {MAX_RAYS} corners")
    return [[weight / mass for weight in ray[:size]] for ray in rays for mass in [sum(ray[: model.sizes[0]], fmpq(0))]]


def equilibria_on(model: Model, actions: Sequence[int]) -> list[Vector]:
    """The corners of the equilibria that use only these actions, and to which all of them are best responses."""
    return corners(model, actions, actions, range(model.size))


def pattern(model: Model, point: Vector) -> Pattern:
    used = support_of(point)
    payoffs = [dot([row[k] for k in used], [point[k] for k in used]) for row in model.matrix]
    tops = list(map(max, model.split(payoffs)))
    return tuple(used), tuple(k for k, own in enumerate(payoffs) if own == tops[model.owner[k]])


def spanned(points: Sequence[Vector], support: Iterable[int], nash: bool) -> Limit:
    """The set with these corners."""
    bounds = tuple((min(own), max(own)) for own in zip(*points, strict=True))
    return Limit(SET, tuple(sorted(support)), None, bounds, nash)


@lru_cache(maxsize=16)
def _basins(_: Model) -> dict[Pattern, Limit]:
    return {}


def basin_of(model: Model, limit: Limit) -> Limit:
    """The whole connected set of equilibria on which an exact limit lies. Any other limit is its own basin.

    Each convex piece through a point is a face of the polytope in which its actions stay best and only its best
    responses are used. So the corners of that which are equilibria are all that it is joined to.
    """
    if limit.point is None or not model.matrix:
        return limit
    known, queue, found = _basins(model), [pattern(model, limit.point)], {}
    if not set(queue[0][0]) <= set(queue[0][1]):
        return limit
    try:
        for used, best in queue:
            if (used, best) in known:
                return known.setdefault(queue[0], known[used, best])
            for corner in corners(model, best, used, range(model.size)):
                if (own := pattern(model, corner)) not in found and set(own[0]) <= set(own[1]):
                    found[own] = corner
                    queue.append(own)
            if len(found) > MAX_CORNERS:
                raise LimitError("too many corners")
        support = {k for used, _ in found for k in used}
        basin = spanned(list(found.values()), support, True) if len(found) > 1 else Limit.at(limit.point)
    except LimitError:
        if len(found) < 2 and limit.kind != SET:  # it may yet be alone
            return limit
        basin = Limit(SET, nash=True)
    known.update(dict.fromkeys(queue, basin))
    return basin


def located(model: Model, limit: Limit) -> Limit:
    """The same point, with the kind and the support of the set of equilibria that it lies on, if there is one."""
    whole = basin_of(model, limit)
    return replace(limit, kind=whole.kind, support=whole.support)
