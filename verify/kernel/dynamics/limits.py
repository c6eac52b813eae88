"""Where a path ends, and how answers spell that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NotRequired, TypedDict, TypeVar, cast

from flint import arb

from verify.base.errors import Rejected
from verify.exact.balls import rational
from verify.exact.linear import Vector
from verify.exact.quantities import Exact, floor, is_formula, is_zero
from verify.kernel.dynamics.model import Model

T = TypeVar("T")
POINT, SET, CYCLE, BOUNDARY = "point", "set", "cycle", "boundary"
PLACES = 9  # of the bounds in `near`

Shown = list[T] | list[list[T]]  # with several populations, one list for each


class Untrapped(Rejected):
    """A witness does not show that its path ends in a trap."""


class Range(TypedDict):
    low: str
    high: str


class LimitJson(TypedDict):
    kind: str | None
    limit: Shown[str] | None
    near: Shown[Range] | None
    support: Shown[int] | None
    corners: NotRequired[list[Shown[str]]]
    corners_near: NotRequired[list[Shown[Range]]]


@dataclass(frozen=True)
class Limit:
    """Shares and actions are counted on through the populations, from 0. `Limit()` is one that is not known."""

    kind: str | None = None
    support: tuple[int, ...] | None = None
    point: Vector | None = None
    bounds: tuple[tuple[Exact, Exact], ...] | None = None  # on each share, where `point` is not known
    nash: bool | None = None  # likewise
    corners: tuple[Vector, ...] | None = None
    corner_bounds: tuple[tuple[tuple[Exact, Exact], ...], ...] | None = None  # where `corners` are not known

    @classmethod
    def at(cls, point: Vector, kind: str = POINT) -> "Limit":
        return cls(kind, tuple(k for k, share in enumerate(point) if not is_zero(share)), tuple(point))

    @classmethod
    def within(
        cls, shares: Sequence[arb], support: Sequence[int], kind: str = POINT, nash: bool | None = None
    ) -> "Limit":
        bounds = tuple((rational(share.lower()), rational(share.upper())) for share in shares)
        return cls(kind, tuple(support), None, bounds, nash)


def _places(value: Exact, up: bool) -> str:
    whole = -floor(-value * 10**PLACES) if up else floor(value * 10**PLACES)
    units, rest = divmod(min(max(whole, 0), 10**PLACES), 10**PLACES)
    return f"{units}.{rest:0{PLACES}}".rstrip("0").rstrip(".")


def _range(low: Exact, high: Exact) -> Range:
    if low is high and (not is_formula(low) or low.symbols):
        return Range(low=str(low), high=str(low))
    return Range(low=_places(low, False), high=_places(high, True))


def limit_json(model: Model, limit: Limit) -> LimitJson:
    point, support = limit.point, limit.support
    bounds = limit.bounds if point is None else [(share, share) for share in point]
    used = [[k - block.start + 1 for k in support or () if k in block] for block in model.blocks]
    spelled = LimitJson(
        kind=limit.kind,
        limit=None if point is None else model.shown(list(map(str, point))),
        near=None if bounds is None else model.shown([_range(*own) for own in bounds]),
        support=None if support is None else used if model.populations > 1 else used[0],
    )
    if limit.corners is not None:
        spelled["corners"] = [model.shown(list(map(str, corner))) for corner in limit.corners]
    if limit.corner_bounds is not None:
        spelled["corners_near"] = [model.shown([_range(*own) for own in corner]) for corner in limit.corner_bounds]
    return spelled


def nested(shown: Shown[T]) -> list[list[T]]:
    """One list for each population, even if there is only one."""
    return cast(list[list[T]], shown if shown and isinstance(shown[0], list) else [shown])


def flat(shown: Shown[T]) -> list[T]:
    return [item for own in nested(shown) for item in own]
