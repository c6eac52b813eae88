"""The step of Motzkin's double description method, for cones by their rays and polytopes by their corners."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Ray = TypeVar("Ray")


def cut(
    rays: Sequence[Ray],
    tight: Sequence[int],
    signs: Sequence[int],
    wall: int,
    dimension: int,
    crossing: Callable[[int, int], Ray],
) -> Iterator[tuple[Ray, int]]:
    """The extreme rays of the part of a pointed cone where a linear function is not negative, each with its `tight`.

    `tight` has a bit for each wall that a ray lies on, and `wall` is the new one's bit. `signs` are the function's on
    the rays. `crossing(a, b)` is where it is 0 between the ath ray, on which it is positive, and the bth.
    """
    yield from (
        (ray, own if sign else own | wall) for ray, own, sign in zip(rays, tight, signs, strict=True) if sign >= 0
    )
    outside = [k for k, sign in enumerate(signs) if sign < 0]
    for a in (k for k, sign in enumerate(signs) if sign > 0):
        for b in outside:
            shared = tight[a] & tight[b]
            # Two rays span an edge if no third lies on every wall that they share.
            if shared.bit_count() >= dimension - 2 and sum(own & shared == shared for own in tight) == 2:
                yield crossing(a, b), shared | wall
