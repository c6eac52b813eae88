"""The answers of `verify basin`, as JSON without sentences."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NotRequired, TypedDict, cast, final

from flint import fmpq

from verify.base.errors import LimitError
from verify.exact.expressions import NotRational
from verify.exact.linear import Vector, total
from verify.exact.quantities import Exact, floor, is_formula, rounded
from verify.kernel.dynamics.limits import POINT, SET, Limit, LimitJson, Shown, limit_json
from verify.kernel.dynamics.program import EXACT
from verify.kernel.dynamics.question import Question, Sign
from verify.kernel.dynamics.sets import basin_of, equilibria_on, located

DIGITS = 13
# Where a subdivision is unfinished, each piece counts as a whole number of these.
GRAIN = 10**18

Outcome = tuple[Limit, Exact]  # a limit, or the way in which there is none, and a share of the starts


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


def grouped(question: Question, outcomes: Sequence[Outcome]) -> list[tuple[Limit, list[Exact]]]:
    """Every strict equilibrium and every limit among the outcomes, each with its outcomes' shares, by support."""
    strict = [] if question.symbols else question.strict_vertices
    groups: list[tuple[Limit, list[Exact]]] = [(Limit.at(question.model.vertex(own)), []) for own in strict]
    for limit, share in outcomes:
        if limit.kind in (POINT, SET):
            if (shares := next((own for known, own in groups if known == limit), None)) is None:
                groups.append((limit, shares := []))
            shares.append(share)
    return sorted(groups, key=lambda group: (len(group[0].support or ()), group[0].support))


def decimal(value: Exact, up: bool = False) -> str:
    return "0" if value == 0 else rounded(value, DIGITS, up)


def _bound(question: Question, share: Exact, up: bool = False) -> str:
    return str(share) if question.symbols or not is_formula(share) else decimal(share, up)


def _row(limit: LimitJson, share: str | None, low: str, high: str) -> BasinRow:
    return cast(BasinRow, {**limit, "share": share, "low": low, "high": high})


def shares_claim(question: Question, outcomes: Sequence[Outcome], complete: bool) -> SharesClaim:
    """With `complete`, the outcomes cover the simplex, but for a set without volume."""

    def summed(shares: Sequence[Exact]) -> Exact:
        return total(shares) if complete else fmpq(sum(floor(share * GRAIN) for share in shares), GRAIN)

    basins = [(limit_json(question.model, own), summed(shares)) for own, shares in grouped(question, outcomes)]
    cycling = summed([share for limit, share in outcomes if limit.kind not in (POINT, SET)])
    if complete:
        rows = [
            _row(limit, str(share), _bound(question, share), _bound(question, share, True)) for limit, share in basins
        ]
        undecided, no_limit = _bound(question, cycling, True), _bound(question, cycling)
    else:
        rest = 1 - total([share for _, share in basins])
        rows = [_row(limit, None, decimal(low), decimal(low + rest - cycling, True)) for limit, low in basins]
        undecided, no_limit = decimal(rest, True), decimal(cycling)
    return SharesClaim(
        **head(question),  # type: ignore[typeddict-item]
        basins=rows,
        undecided=undecided,
        no_limit=no_limit,
        confidence="1",
        samples=0,
        status="proved",
    )
