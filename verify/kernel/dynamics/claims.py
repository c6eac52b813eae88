"""The answers of `verify basin`, as JSON without sentences."""

from contextlib import suppress
from dataclasses import replace
from typing import NotRequired, TypedDict, final

from verify.base.errors import LimitError
from verify.exact.expressions import NotRational
from verify.exact.linear import Vector, total
from verify.kernel.dynamics.limits import POINT, SET, Limit, LimitJson, Shown, limit_json
from verify.kernel.dynamics.program import EXACT
from verify.kernel.dynamics.question import Question, Sign
from verify.kernel.dynamics.sets import basin_of, equilibria_on, located


class Head(TypedDict):
    dynamic: str
    parameters: dict[str, str]
    populations: int


@final
class PathClaim(Head, LimitJson):
    start: Shown[str]
    status: str
    nash: bool | None
    period: NotRequired[str]  # of a numerical cycle, rounded
    note: NotRequired[str | None]  # for people, and never in a certificate


class BasinRow(LimitJson):
    share: str | None
    low: str
    high: str
    count: NotRequired[int]


class Overlap(Head):
    low: str
    high: str
    count: int


@final
class SharesClaim(Head):
    basins: list[BasinRow]
    undecided: str
    no_limit: str
    confidence: str
    samples: int
    status: str
    seed: NotRequired[int]
    cycles: NotRequired[list[BasinRow]]  # where samples have no limit
    overlap: NotRequired[Overlap]


def head(question: Question) -> Head:
    return {"dynamic": question.dynamic, "parameters": dict(question.spelled), "populations": question.populations}


def _is_nash(question: Question, point: Vector, sign: Sign) -> bool | None:
    model = question.model
    try:
        payoffs = model.payoffs(point, EXACT)
    except (NotRational, ZeroDivisionError):
        return None
    means = [total([point[k] * payoffs[k] for k in block]) for block in model.blocks]
    return all(sign(means[owner] - own, weakly=True) >= 0 for owner, own in zip(model.owner, payoffs, strict=True))


def path_claim(question: Question, limit: Limit, status: str, sign: Sign) -> PathClaim:
    if limit.point is not None and question.law.rests_at_ties and not question.symbols:
        limit = located(question.model, limit)
    elif limit.kind == SET and limit.nash and status == "proved" and question.matrix and question.law.rests_at_ties:
        # Its trap knew only the start's face, and the set may go on beyond that.
        used = [k for k, (_, high) in enumerate(limit.bounds or ()) if high > 0]
        with suppress(LimitError):
            corner = equilibria_on(question.model, used)[0]
            limit = replace(limit, support=basin_of(question.model, Limit.at(corner, SET)).support)
    nash = limit.nash if limit.point is None else _is_nash(question, limit.point, sign)
    # A linear game's equilibrium is named as its basin is, by the set of equilibria alone.
    is_named = question.symbols or (nash and question.matrix and question.law.rests_at_ties)
    if limit.kind in (POINT, SET) and not is_named:
        from verify.kernel.dynamics.continua import placed

        limit = placed(question.law, question.model, limit, bool(nash))
    return PathClaim(
        **head(question),
        start=question.model.shown(list(map(str, question.start or ()))),
        **limit_json(question.model, limit),  # type: ignore[typeddict-item]
        status=status,
        nash=nash,
    )
